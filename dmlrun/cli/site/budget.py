"""The memory that the variables of all a site's coordinators take."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.values import DMLList, Value, is_sparse
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, Column, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame

_PER_VARIABLE = 512  # bytes, so that their number has a limit too
_PER_LINE = 64  # bytes that a kernel may need for each row or column of a sparse matrix, however empty


class Budget:
    """A buffer counts once, for as long as any variable or view of it lives."""

    def __init__(self, limit: int) -> None:
        self.used = 0
        self._limit = limit
        self._buffers: dict[int, list[int]] = {}  # by id: its size, and the number of its holders
        self._lock = threading.Lock()

    def take(self, value: Value) -> None:
        if is_sparse(value) and max(value.shape) * _PER_LINE > self._limit:
            raise self.exceeded()
        with self._lock:
            self.used += _PER_VARIABLE
            for buffer in _buffers(value):
                if id(buffer) not in self._buffers:
                    self._buffers[id(buffer)] = [size := _size(buffer), 0]
                    self.used += size
                self._buffers[id(buffer)][1] += 1
            fits = self.used <= self._limit
        if not fits:
            self.give_back(value)
            raise self.exceeded()

    def give_back(self, value: Value) -> None:
        with self._lock:
            self.used -= _PER_VARIABLE
            for buffer in _buffers(value):
                entry = self._buffers[id(buffer)]
                entry[1] -= 1
                if not entry[1]:
                    self.used -= self._buffers.pop(id(buffer))[0]

    def exceeded(self) -> LimitError:
        """It gives no size, since a cell's value can be one."""
        problem = f"this needs more than the site's {self._limit / 2**20:,.0f} MiB of memory"
        return LimitError(problem, "its owner sets that with --max-memory")


def _buffers(value: Value) -> Iterator[Any]:
    if isinstance(value, DMLList):
        for item in value.items:
            yield from _buffers(item)
    elif isinstance(value, Frame):
        for column in value.columns:
            yield from _buffers(column.values) if isinstance(column, NumberColumn) else (column,)
    elif is_sparse(value):
        for array in (value.data, value.indices, value.indptr):
            yield from _buffers(array)
    else:
        yield value.base if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray) else value


def _size(buffer: Any) -> int:
    if isinstance(buffer, ArrowColumn):
        return sum(8 * len(piece) + len(piece.used_bytes()) for piece in buffer.pieces())
    if isinstance(buffer, Column):
        return 8 * len(buffer) + sum(map(sys.getsizeof, set(buffer.cells())))
    return buffer.nbytes if isinstance(buffer, np.ndarray) else sys.getsizeof(buffer)
