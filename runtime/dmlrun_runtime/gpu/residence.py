"""Matrices that live on the GPU, and their moves to and from the host."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import count
from typing import Any
from weakref import ref

import cupy
import numpy as np

from dmlrun_runtime.core import memory, rates, storage
from dmlrun_runtime.core.ownership import is_lent, lend
from dmlrun_runtime.core.values import Matrix, is_sparse
from dmlrun_runtime.gpu.copying import copy
from dmlrun_runtime.gpu.csr import Csr, GpuMatrix, Pattern, require_storable
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.transfers import STAGED_FROM, download, upload
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import GPU, PlacedMatrix

LOCK = threading.RLock()  # the device's memory belongs to the process, and one thread may evict another's values
# Not a WeakSet: it runs Python code whenever a value dies, and a Ctrl-C that arrives there is lost.
_RESIDENT: set[ref[OnGpu]] = set()
_USES = count()
_HOST_SHARE = 4  # a matrix comes to the host unasked only if there is room for this many


class _LegacyStream:
    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, cupy.cuda.runtime.streamLegacy


def stream_for_any_thread() -> Any:
    """The current one, unless that is each thread's own default. The legacy stream keeps order with all of those."""
    stream = cupy.cuda.get_current_stream()
    is_per_thread = stream.ptr == cupy.cuda.runtime.streamPerThread
    return cupy.cuda.Stream.from_external(_LegacyStream()) if is_per_thread else stream


class OnGpu(PlacedMatrix):
    """A matrix with a copy on the device, on the host, or both. What the caller shares is never evicted.

    A matrix of one `constant` starts with neither, and is made wherever it is needed.
    """

    __slots__ = (
        "_stream",
        "cells",
        "constant",
        "host",
        "is_shared",
        "is_sparse",
        "last_use",
        "lost",
        "parent",
        "shape",
        "stored",
    )
    home = GPU
    shape: tuple[int, int]
    stored: int

    def __init__(
        self,
        cells: GpuMatrix = None,
        host: Matrix | None = None,
        is_shared: bool = False,
        constant: float | None = None,
        shape: Any = None,
    ) -> None:
        self.cells, self.host, self.is_shared, self.constant = cells, host, is_shared, constant
        either: GpuMatrix = host if cells is None else cells
        self.shape, self.stored = (shape, shape[0] * shape[1]) if shape else (either.shape, either.size)
        self.is_sparse = type(cells) is Csr if host is None else is_sparse(host)
        self._stream = stream_for_any_thread()
        self.last_use = next(_USES)
        self.lost = 0.0  # seconds, on work that was too small for the device
        self.parent: ref[OnGpu] | None = None  # of a view
        if not is_shared:
            _RESIDENT.add(ref(self, _RESIDENT.discard))

    def to_local(self) -> Matrix:
        if self.host is not None:
            return self.host
        with LOCK:
            if self.host is None and self.constant is not None:
                self.host = np.full(self.shape, self.constant) if self.constant else np.zeros(self.shape)
            if self.host is None:
                # A worker, or another run that evicts it, has a device and a stream that would not wait for its cells.
                with (self.cells.data if self.is_sparse else self.cells).device, self._stream:
                    self.host = _downloaded(self.cells)
                _record("down", bytes_of(self))
                if parent := self.parent and self.parent():
                    parent.lost += seconds_to_move(self)
                    if parent.is_worth_fetching(parent.lost):
                        parent.to_local()
            return self.host

    def is_worth_fetching(self, seconds_lost: float) -> bool:
        return self.host is not None or (
            seconds_lost >= seconds_to_move(self) and memory.fits(_HOST_SHARE * bytes_of(self))
        )

    def to_python(self) -> Any:
        if not self.is_shared:
            return None
        return self.cells.to_cupyx() if self.is_sparse else self.cells

    def to_device(self) -> GpuMatrix:
        if self.cells is None:
            if self.constant is None:
                assert self.host is not None
                self.cells = _uploaded(self.host)
                _record("up", bytes_of(self))
            else:
                self.cells = _filled(self.shape).one(self.constant)
            if is_lent(self):
                lend(self)
        self.last_use = next(_USES)
        return self.cells

    def arrays(self) -> Iterable[Any]:
        return self.cells, self.host

    def is_private(self) -> bool:
        """Tells whether its dense cells on the device may be written to, as `ownership.is_private` does."""
        return type(self.cells) is cupy.ndarray and not (self.is_shared or is_lent(self) or is_lent(self.cells))


def bytes_of(x: Matrix | OnGpu) -> int:
    """Gives the size of a matrix on the host, or of an `OnGpu`."""
    stored, sparse = (x.stored, x.is_sparse) if type(x) is OnGpu else (x.size, type(x) is not np.ndarray)
    return 12 * stored + 4 * (x.shape[0] + 1) if sparse else 8 * stored


def seconds_to_move(x: Matrix | OnGpu) -> float:
    if type(x) is OnGpu and x.constant is not None:
        return 0.0
    size = bytes_of(x)
    staged = max(0, size - STAGED_FROM)
    return rates.GPU_COPY + (size - staged) * rates.GPU_COPY_BYTE + staged * rates.GPU_STAGED_BYTE


def _record(move: str, size: int) -> None:
    back_end: Any = session.current().places.started.get(GPU)
    if back_end:
        back_end.moves.update({move: 1, f"{move} bytes": size})


@lru_cache
def _filled(shape: tuple[int, int]) -> Taped:
    return Taped(lambda tape, value: [copy(tape, value, tape.array(*shape))])


def _uploaded(x: Matrix) -> GpuMatrix:
    if not is_sparse(x):
        return upload(x, np.float64)
    require_storable(x.nnz)
    return Csr(upload(x.data, np.float64), Pattern(upload(x.indices, np.int32), upload(x.indptr, np.int32), x.shape))


def _downloaded(x: GpuMatrix) -> Matrix:
    if type(x) is Csr:
        return storage.sparse(tuple(map(download, (x.data, x.indices, x.indptr))), x.shape)
    try:
        cells: Matrix = download(x)
        return cells
    except cupy.cuda.memory.OutOfMemoryError:  # a view is first packed on the device, and there is no room for that
        if x.base is None:
            raise
        whole = x.base.get(order="A").ravel("K")
        return np.ndarray(x.shape, x.dtype, whole, x.data.ptr - x.base.data.ptr, x.strides).copy()


def evict(share: float, kept: Collection[object]) -> bool:
    """Moves that share of the device's bytes to the host, those unused for longest first. False if none can go."""
    living = filter(None, [each() for each in _RESIDENT.copy()])
    values = [each for each in living if each.cells is not None and not any(each is other for other in kept)]
    wanted = share * sum(map(bytes_of, values))
    for value in sorted(values, key=lambda each: each.last_use):
        value.parent = None
        if value.constant is None:
            value.to_local()
        value.cells = None
        _record("evicted", bytes_of(value))
        if (wanted := wanted - bytes_of(value)) <= 0:
            break
    return bool(values)
