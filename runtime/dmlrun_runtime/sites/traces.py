"""What a site knows of each variable: how many of its owner's rows lie along each axis."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.values import Value, is_sparse

CONTEXT = ("operands", "result", "least")  # what a rule may take besides its kernel's parameters

_FIRST_LOOK = 64  # lines; most data shows itself to be dense within these


class Trace(NamedTuple):
    """For each axis, a number of distinct rows that its positions are sure to hold, or 0 if they stand for none.

    A file's table has its own number of rows `down`, and its transpose has them `across`. An aggregate has neither.
    """

    down: int = 0
    across: int = 0

    def along(self, axis: int, count: int) -> Trace:
        return Trace(self.down, count) if axis else Trace(count, self.across)

    def less(self, axis: int, dropped: int, left: int) -> Trace:
        """After positions were dropped. Any of those that are left may be padding, or a copy of another."""
        return self.along(axis, max(1, min(self[axis] - dropped, left))) if self[axis] else self

    def flipped(self) -> Trace:
        return Trace(self.across, self.down)


FREE = Trace()  # it may leave the site
SEALED = Trace(1, 1)  # it may be one row in disguise, so no aggregate of it may leave


def fewest(*counts: int) -> int:
    return min(filter(None, counts), default=0)


def combined(*traces: Trace) -> Trace:
    return Trace(*map(fewest, *traces))


class Traced:
    """A variable of a site. Its value never changes, so what is found out about its cells is kept."""

    __slots__ = ("_counts", "trace", "value")

    def __init__(self, value: Value, trace: Trace = FREE) -> None:
        self.value = value
        self.trace = trace
        self._counts: dict[tuple[int, int], Any] = {}

    def length(self, axis: int) -> int:
        return int(self.value.shape[axis]) if hasattr(self.value, "shape") else 1

    def nonzeros(self, axis: int, enough: int) -> Any:
        """Of each line that runs along the axis, counted at least as far as `enough`. Only finite ones count."""
        if (axis, enough) not in self._counts:
            x = self.value.T if axis else self.value
            if is_sparse(x):
                stored = x.tocoo()
                counts = np.bincount(stored.col[_hiding(stored.data)], minlength=x.shape[1])
            else:
                counts = _hiding(x[: max(_FIRST_LOOK, enough)]).sum(axis=0)
                if (short := counts < enough).any():
                    counts[short] = _hiding(x[:, short]).sum(axis=0)
            self._counts[axis, enough] = counts
        return self._counts[axis, enough]


def _hiding(cells: Any) -> Any:
    """Marks those that can hide another cell in an aggregate."""
    return (cells != 0) & np.isfinite(cells)
