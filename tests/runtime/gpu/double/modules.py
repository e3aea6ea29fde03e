"""The modules `cupy` and `cupyx`, with only the names that dmlrun may use. `MODULES` is for `sys.modules`."""

from contextlib import contextmanager
from functools import partial
from math import inf
from types import ModuleType, SimpleNamespace

import numpy as np
import scipy.sparse

from tests.runtime.gpu.double import arrays, real
from tests.runtime.gpu.double.arrays import Device, Memory, Stream, computed, holding, ndarray
from tests.runtime.gpu.double.kernels import RawModule

_PINNED = []
_ERRORS = SimpleNamespace(linalg="ignore")


def _checked(name, function):
    def call(*arguments, **keywords):
        real.check_call(name, len(arguments), tuple(keywords))
        return function(*arguments, **keywords)

    return call


def _asarray(a):
    return holding(a, "F" if a.flags.f_contiguous else "C")


def _as_strided(x, shape, strides):
    """NumPy refuses a view that would reach outside the memory."""
    view = np.ndarray(shape, x.dtype, x.memory.bytes, x.data.ptr - x.memory.bytes.ctypes.data, strides)
    return ndarray(view, x.memory, None)


class _Pinned(np.ndarray):
    """Memory of the host's that kernels can reach."""


def _pinned(size):
    capacity, arrays.DEVICE.capacity = arrays.DEVICE.capacity, inf
    memory = Memory(size)
    arrays.DEVICE.capacity = capacity + size
    pinned = np.ndarray(size, np.uint8, memory.bytes, memory.ptr - memory.bytes.ctypes.data).view(_Pinned)
    pinned.ptr = memory.ptr
    _PINNED.append(memory)
    return pinned


def _solve(a, b):
    """By default, CuPy gives whatever the division by a zero pivot gives."""
    assert a.dtype == b.dtype == np.float64
    try:
        return holding(np.linalg.solve(a.cells, b.cells), "F")
    except np.linalg.LinAlgError:
        if _ERRORS.linalg == "raise":
            raise
        return holding(np.zeros(b.shape))


def _eigh(a, UPLO):
    """cuSOLVER chooses signs of its own."""
    values, vectors = np.linalg.eigh(a.cells, UPLO)
    return holding(values), holding(vectors * (-1.0) ** np.arange(len(a)), "F")


@contextmanager
def _errstate(*, linalg):
    before, _ERRORS.linalg = _ERRORS.linalg, linalg
    try:
        yield
    finally:
        _ERRORS.linalg = before


class csr_array:
    ndim = 2

    def __init__(self, arg1, shape=None):
        real.check_call("cupyx.scipy.sparse.csr_array", 1, ("shape",))
        if scipy.sparse.issparse(arg1):
            arg1, shape = map(holding, (arg1.data, arg1.indices, arg1.indptr)), arg1.shape
        (self.data, self.indices, self.indptr), self.shape = arg1, shape
        assert all(type(each) is ndarray and each.ndim == 1 for each in (self.data, self.indices, self.indptr))
        self.dtype, self.nnz = self.data.dtype, len(self.data)
        self.has_canonical_format = self.get().has_canonical_format

    def get(self):
        cells = (each.cells.copy() for each in (self.data, self.indices, self.indptr))
        return scipy.sparse.csr_array(tuple(cells), shape=self.shape)

    def tocsr(self):
        return self

    def copy(self):
        return csr_array(self.get())

    def sum_duplicates(self):
        self.__init__(self.get().tocoo().tocsr())

    def __matmul__(self, other):
        assert self.has_canonical_format and other.has_canonical_format
        assert self.indices.dtype == other.indices.dtype == np.int32 and self.dtype == other.dtype == np.float64
        return csr_array((self.get() @ other.get()).sorted_indices())


class _Module(ModuleType):
    def __init__(self, name, **members):
        super().__init__(name)
        for key, member in members.items():
            real.find(f"{name}.{key}")
            setattr(self, key, member)


def _numpy_functions(*names):
    return {name: partial(computed, f"cupy.{name}", getattr(np, name)) for name in names}


_cupy = _Module(
    "cupy",
    **_numpy_functions(*arrays.FUNCTIONS, "arange", "ascontiguousarray", "eye", "full", "ones", "tri", "zeros"),
    **{name: arrays.ufunc(name) for name in arrays.UFUNCS},
    ndarray=ndarray,
    int64=np.int64,
    int32=np.int32,
    matmul=arrays.matmul,
    empty=_checked("cupy.empty", arrays.empty),
    asarray=_checked("cupy.asarray", _asarray),
    RawModule=_checked("cupy.RawModule", RawModule),
    get_default_memory_pool=lambda: _Module("cupy.cuda.MemoryPool", free_all_blocks=lambda: None),
    lib=_Module("cupy.lib", stride_tricks=_Module("cupy.lib.stride_tricks", as_strided=_as_strided)),
    linalg=_Module(
        "cupy.linalg",
        solve=_checked("cupy.linalg.solve", _solve),
        eigh=_checked("cupy.linalg.eigh", _eigh),
        qr=partial(computed, "cupy.linalg.qr", np.linalg.qr),
    ),
    cuda=_Module(
        "cupy.cuda",
        Device=Device,
        Stream=Stream,
        alloc=Memory,
        alloc_pinned_memory=_pinned,
        driver=_Module("cupy.cuda.driver", CUDADriverError=real.find("cupy.cuda.driver.CUDADriverError")),
        get_current_stream=Stream.current,
        memory=_Module("cupy.cuda.memory", OutOfMemoryError=real.find("cupy.cuda.memory.OutOfMemoryError")),
        nvrtc=_Module("cupy.cuda.nvrtc", getVersion=lambda: (12, 0)),
        runtime=_Module(
            "cupy.cuda.runtime",
            streamLegacy=arrays.LEGACY,
            streamPerThread=arrays.PER_THREAD,
            getDevice=lambda: 0,
            getDeviceCount=lambda: 1,
            getDeviceProperties=lambda device: {"name": b"a test double"},
            deviceSynchronize=lambda: None,
        ),
    ),
)
MODULES = {
    "cupy": _cupy,
    "cupyx": _Module("cupyx", errstate=_checked("cupyx.errstate", _errstate)),
    "cupyx.scipy.sparse": _Module("cupyx.scipy.sparse", csr_array=csr_array, issparse=lambda x: type(x) is csr_array),
}
