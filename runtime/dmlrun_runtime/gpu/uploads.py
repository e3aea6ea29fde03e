"""The device's copies of host matrices, so that a matrix which a loop reads crosses once."""

from __future__ import annotations

from collections import defaultdict
from math import inf
from sys import getrefcount
from types import SimpleNamespace

import numpy as np

from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.gpu.csr import GpuMatrix
from dmlrun_runtime.gpu.residence import OnGpu, bytes_of, seconds_to_move
from dmlrun_runtime.jit.loop import address_of

_BYTES_TO_SWEEP_ONE = 4096
_UNSHARED = SimpleNamespace(host=object())


class Uploads:
    """Both copies of an entry are lent, so that neither changes. It goes when nothing else holds the host's."""

    def __init__(self) -> None:
        self._by_id: dict[int, OnGpu] = {}
        self._unswept = 0
        self._spent: dict[int, float] = defaultdict(float)  # seconds, on moving parts of each array

    def is_on_device(self, host: Matrix) -> bool:
        value = self._by_id.get(id(host)) or self._by_id.get(id(_parent_of(host)))
        return value is not None and value.cells is not None

    def add(self, host: Matrix) -> OnGpu:
        if value := self._by_id.get(id(host)):
            return value
        if (parent := _parent_of(host)) is not None and (cells := self._cells_of(parent, host)) is not None:
            first = (address_of(host) - address_of(parent)) // 8
            return OnGpu(cells.reshape(-1)[first : first + host.size].reshape(host.shape), host)
        return self._entered(OnGpu(host=host))

    def adopt(self, value: OnGpu) -> Matrix:
        """The host's copy of a value, which then leads back to the device's."""
        host = value.to_local()
        if id(host) not in self._by_id:
            self._entered(value)
        return host

    def _cells_of(self, parent: Matrix, part: Matrix) -> GpuMatrix | None:
        """An array crosses as a whole once its batches of rows have taken as long as that would."""
        if (value := self._by_id.get(id(parent))) is None or value.cells is None:
            self._spent[id(parent)] += seconds_to_move(part)
            if self._spent[id(parent)] < seconds_to_move(parent):
                return None
            self._spent[id(parent)] = 0.0
        try:
            return (value or self._entered(OnGpu(host=parent))).to_device()
        except MemoryError:
            self._spent[id(parent)] = -inf
            return None

    def _entered(self, value: OnGpu) -> OnGpu:
        self._unswept += bytes_of(value) + _BYTES_TO_SWEEP_ONE // 8
        if self._unswept > _BYTES_TO_SWEEP_ONE * len(self._by_id):
            self.sweep()
        self._by_id[id(value.host)] = lend(value)
        if (whole := _parent_of(value.host, or_equal=True)) is not None and whole.size == value.stored:
            self._by_id.setdefault(id(whole), value)  # the parent of a batch of its rows
        return value

    def sweep(self) -> None:
        self._by_id = {key: value for key, value in self._by_id.items() if not _is_forgotten(value)}
        self._unswept = 0

    def clear(self) -> None:
        self._by_id = {}


def _parent_of(x: Matrix | None, or_equal: bool = False) -> Dense | None:
    """The array that `x` is one stretch of, if both are stored row by row."""
    if type(x) is not np.ndarray:
        return None
    parent = x.base
    if type(parent) is np.ndarray and parent.size + or_equal > x.size and parent.dtype == x.dtype:
        return parent if x.flags.c_contiguous and parent.flags.c_contiguous and x.flags.aligned else None
    return None


def _is_forgotten(value: OnGpu) -> bool:
    """A wrong guess costs only memory, or another upload."""
    return getrefcount(value.host) == getrefcount(_UNSHARED.host)
