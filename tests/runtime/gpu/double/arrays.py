"""Device memory and `cupy.ndarray`, on NumPy."""

import operator
import threading
import weakref
from bisect import bisect, insort
from contextlib import nullcontext
from math import inf, prod
from types import SimpleNamespace

import numpy as np

from tests.runtime.gpu.double import real

DEVICE = SimpleNamespace(capacity=inf, used=0, launches=0, waits=0, uploaded=0, downloaded=0)
_MARGIN = 512
_POISON = b"\xff" * _MARGIN  # NaN as doubles, so what was never written, or lies out of bounds, shows in a result

# Those whose meaning in CuPy is NumPy's, for the arguments that its signature allows.
UFUNCS = """absolute add bitwise_and divide equal exp fmax greater greater_equal isfinite less less_equal log maximum
minimum multiply negative not_equal power remainder floor_divide sin subtract tanh""".split()  # noqa: SIM905
FUNCTIONS = """argsort concatenate copyto count_nonzero diag diff einsum flatnonzero ones_like searchsorted stack unique
where""".split()  # noqa: SIM905
_METHODS = "all any argmax astype copy diagonal max min reshape sum swapaxes transpose view".split()  # noqa: SIM905


class _Thread(threading.local):
    has_context = False


THREAD = _Thread()


class Device(nullcontext):
    def __init__(self, device=0):
        super().__init__()
        self.id, self.attributes = device, {"MultiProcessorCount": 2}

    def use(self):
        THREAD.has_context = True


LEGACY, PER_THREAD = (real.find(f"cupy.cuda.runtime.{name}") for name in ("streamLegacy", "streamPerThread"))


class _Streams(threading.local):
    entered = ()


class Stream:
    """Each thread has its own current one. Only the legacy stream and the threads' default ones wait for each other."""

    _streams = _Streams()
    captured = None  # during a capture, each node's work and the nodes that it waits for, which count from 1

    def __init__(self, non_blocking=False, ptds=False):
        assert non_blocking or ptds
        self.ptr = PER_THREAD if ptds else id(self)

    @classmethod
    def from_external(cls, other):
        stream = cls(True)
        _, stream.ptr = other.__cuda_stream__()
        return stream

    def queue(self):
        """Where this thread's work goes."""
        return self.ptr, self.ptr == PER_THREAD and threading.get_ident()

    def waits_for(self, queue):
        return queue == self.queue() or {queue[0], self.ptr} == {LEGACY, PER_THREAD}

    @classmethod
    def current(cls):
        return (_DEFAULT_STREAM, *cls._streams.entered)[-1]

    def submit(self, work):
        if self.captured is None:
            DEVICE.launches += 1
            work()
        else:
            self.captured.append((work, self.last))
            self.last = [len(self.captured)]

    def synchronize(self):
        assert self.captured is None
        DEVICE.waits += 1

    def begin_capture(self):
        assert self is not _DEFAULT_STREAM
        self.captured, self.last = [], []

    def end_capture(self):
        """Its nodes run in the order furthest from their capture that the edges allow, so that a missing one shows."""
        nodes, self.captured, order = self.captured, None, []
        while left := [n for n in range(1, len(nodes) + 1) if n not in order]:
            order.append(max(n for n in left if set(nodes[n - 1][1]) <= set(order)))
        return SimpleNamespace(launch=lambda: Stream.current().submit(lambda: [nodes[n - 1][0]() for n in order]))

    def __enter__(self):
        self._streams.entered += (self,)

    def __exit__(self, *_):
        self._streams.entered = self._streams.entered[:-1]


_DEFAULT_STREAM = Stream(True)


class Memory:
    _starts, _by_start = [], weakref.WeakValueDictionary()

    def __init__(self, size, letter=None):
        assert Stream.current().captured is None, "a graph would go on using this memory after it is freed"
        self.size, self.queue = 0, Stream.current().queue()
        if DEVICE.used + size > DEVICE.capacity:
            raise real.find("cupy.cuda.memory.OutOfMemoryError")(size, DEVICE.used, DEVICE.capacity)
        self.size, self.bytes = size, np.full(size + 2 * _MARGIN, 255, np.uint8)
        self.ptr, self.letter = self.bytes.ctypes.data + _MARGIN, letter
        DEVICE.used += size
        if len(self._starts) > 4 * len(self._by_start) + 64:
            self._starts[:] = sorted(self._by_start)
        self._by_start[self.ptr] = self
        insort(self._starts, self.ptr)

    @classmethod
    def at(cls, address):
        """The allocation that holds an address, which must not have been freed."""
        earlier = map(cls._by_start.get, reversed(cls._starts[: bisect(cls._starts, address)]))
        memory = next(filter(None, earlier), None)
        assert memory and address <= memory.ptr + memory.size, "this address is not on the device"
        return memory

    def __del__(self):
        DEVICE.used -= self.size

    def is_intact(self):
        return self.bytes[:_MARGIN].tobytes() == _POISON == self.bytes[-_MARGIN:].tobytes()


def empty(shape, dtype=float, order="C"):
    shape = shape if isinstance(shape, tuple) else (shape,)
    memory = Memory(prod(shape) * np.dtype(dtype).itemsize, np.dtype(dtype).char)
    return ndarray(np.ndarray(shape, dtype, memory.bytes, _MARGIN, order=order), memory, None)


def holding(cells, order="C"):
    """A new array. CuPy gives one with no dimensions where NumPy gives a scalar."""
    cells = np.asarray(cells)
    out = empty(cells.shape, cells.dtype, order)
    out.cells[...] = cells
    return out


def unwrapped(value):
    if isinstance(value, np.ndarray):
        raise TypeError("a host array met a device array")
    if type(value) in (list, tuple):
        return type(value)(map(unwrapped, value))
    return value.cells if isinstance(value, ndarray) else value


def computed(name, function, *arguments, **keywords):
    """Calls NumPy's function. A result in the memory of the first argument is a view of it."""
    # CuPy sorts doubles by their bits, which puts a NaN with its sign set first.
    assert name not in ("cupy.argsort", "cupy.unique") or (arguments[0].size and arguments[0].dtype == np.int64)
    if name:
        real.check_call(name, len(arguments), tuple(keywords))
    DEVICE.waits += name in ("cupy.flatnonzero", "cupy.unique")  # for the size of the result
    with np.errstate(all="ignore"):
        result = function(*unwrapped(arguments), **{key: unwrapped(value) for key, value in keywords.items()})
    if result is None or "out" in keywords:
        return keywords.get("out")
    if arguments and isinstance(first := arguments[0], ndarray):
        if result is first.cells:
            return first
        if getattr(result, "base", None) is first.memory.bytes:
            return ndarray(result, first.memory, first if first.base is None else first.base)
    return holding(result)


def ufunc(name):
    function = getattr(np, name)

    def call(*operands, **keywords):
        assert name in UFUNCS, f"cupy.{name} has not been checked against CuPy"
        types = (type(x) if type(x) in (int, float) else np.asarray(x).dtype for x in unwrapped(operands))
        real.check_types(name, function.resolve_dtypes((*types, None)))
        return computed(f"cupy.{name}", function, *operands, **keywords)

    return call


def matmul(a, b, **keywords):
    """It adds from the last term to the first, as cuBLAS does not round like the host's BLAS."""
    assert a.dtype == b.dtype == np.float64 and (a.ndim <= b.ndim == 2 or a.ndim == b.ndim == 3)
    return computed(
        "cupy.matmul",
        lambda a, b, **out: np.matmul(a[..., ::-1].copy(), b[..., ::-1, :].copy(), **out),
        a,
        b,
        **keywords,
    )


def _index(index):
    """An array index that is out of bounds raises here, where CuPy would wrap it round."""
    parts = index if type(index) is tuple else (index,)
    DEVICE.waits += any(isinstance(each, ndarray) and each.dtype == bool for each in parts)  # to count a mask
    is_basic = not any(isinstance(each, ndarray) for each in parts)
    return (*unwrapped(parts), ...) if is_basic and not any(each is ... for each in parts) else unwrapped(parts)


class ndarray:
    __slots__ = ("__weakref__", "base", "cells", "memory")
    __hash__ = None
    device = Device()

    def __init__(self, cells, memory=None, base=None, order="C"):
        """As in CuPy, the first may be a shape."""
        if memory is None:
            fresh = empty(cells, order=order)
            cells, memory = fresh.cells, fresh.memory
        self.cells, self.memory, self.base = cells, memory, base

    @property
    def flags(self):
        return SimpleNamespace(c_contiguous=self.cells.flags.c_contiguous, f_contiguous=self.cells.flags.f_contiguous)

    @property
    def data(self):
        return SimpleNamespace(ptr=self.cells.ctypes.data)

    @property
    def T(self):
        return self.transpose()

    def get(self, order="C", out=None, blocking=True):
        real.check_call("cupy.ndarray.get", 1, ("order", "out", "blocking"))
        assert Stream.current().waits_for(self.memory.queue), "this stream does not wait for the array's own"
        if not self.cells.flags.forc:
            holding(self.cells)  # CuPy packs it on the device first
        DEVICE.waits += blocking
        DEVICE.downloaded += self.cells.nbytes
        if out is not None:
            assert (out.shape, out.dtype) == (self.shape, self.dtype)
            return np.copyto(out, self.cells)
        return self.cells.copy(order)

    def set(self, arr):
        assert type(arr) is np.ndarray and (arr.shape, arr.dtype) == (self.shape, self.dtype) and self.cells.flags.forc
        DEVICE.uploaded += arr.nbytes
        self.cells[...] = arr

    def __getitem__(self, index):
        return computed(None, lambda cells: cells[_index(index)], self)

    def __setitem__(self, index, value):
        index = _index(index)
        if isinstance(value, ndarray) and value.memory is self.memory:  # CuPy may use a plain memory copy
            target = self.cells[index]
            assert target.ctypes.data == value.data.ptr or not np.shares_memory(target, value.cells), "they overlap"
        self.cells[index] = unwrapped(value)

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        return (self[at] for at in range(len(self)))

    def __bool__(self):
        return bool(self.get())

    def __int__(self):
        assert not self.ndim
        return int(self.get())

    def __float__(self):
        assert not self.ndim
        return float(self.get())

    __matmul__ = matmul

    def __abs__(self):
        return ufunc("absolute")(self)

    def __neg__(self):
        return ufunc("negative")(self)

    def __array__(self, *_, **__):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")

    def __array_ufunc__(self, function, method, *operands, **keywords):
        assert method == "__call__"
        return ufunc(function.__name__)(*operands, **keywords)

    def __array_function__(self, function, types, arguments, keywords):
        assert function.__name__ in FUNCTIONS, f"cupy.{function.__name__} has not been checked against CuPy"
        return computed(f"cupy.{function.__name__}", function, *arguments, **keywords)


def _method(name):
    return lambda *values, **keywords: computed(f"cupy.ndarray.{name}", getattr(np.ndarray, name), *values, **keywords)


def _operators(sign, function):
    setattr(ndarray, f"__{sign}__", lambda a, b: function(a, b))
    setattr(ndarray, f"__r{sign}__", lambda a, b: function(b, a))
    setattr(ndarray, f"__i{sign}__", lambda a, b: function(a, b, out=a))


for _name in ("shape", "strides", "ndim", "size", "dtype", "nbytes"):
    setattr(ndarray, _name, property(operator.attrgetter(f"cells.{_name}")))
for _name in _METHODS:
    setattr(ndarray, _name, _method(_name))
for _sign, _name in {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide",
    "mod": "remainder", "pow": "power", "and": "bitwise_and", "eq": "equal", "ne": "not_equal", "lt": "less",
    "le": "less_equal", "gt": "greater", "ge": "greater_equal",
}.items():  # fmt: skip
    _operators(_sign, ufunc(_name))
