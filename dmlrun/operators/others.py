"""Cumulative aggregates, the matrix product and grouped aggregates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from dmlrun.operators.aggregates import AggregateOperator, Direction, Folding
from dmlrun.operators.calling import as_matrix, run
from dmlrun_generated.opcodes import TAGGED
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.kernels.aggregates.cumulative import accumulate
from dmlrun_runtime.kernels.statistics.grouped import find_statistic


@dataclass(frozen=True)
class CumulativeOperator(Folding):
    """Blocks accumulate apart: the running aggregate of their `totals` gives each next block its offset."""

    aggregate: AggregateOperator | None  # the plain aggregate of the same fold; the sum-product has none

    def __call__(self, x: Any, offset: Any = None) -> Dense:
        """With an offset, it goes on from there: that is the last row, or column, of the result before this block."""
        block = storage.dense(as_matrix("x", x))
        with np.errstate(all="ignore"):
            if offset is None:
                return storage.dense(accumulate(self.op, block))
            axis = int(self.direction == Direction.ROW)
            start = storage.dense(as_matrix("offset", offset))
            if self.aggregate is None and start.shape == (1, 1):
                start = np.append(start, [[0.0]], axis=1)  # a first term, with any factor
            if start.shape[axis] != 1 or start.shape[1 - axis] != block.shape[1 - axis]:
                raise ShapeError(f"a {size_text(start)} offset does not fit a {size_text(block)} block")
            return np.delete(storage.dense(accumulate(self.op, np.concatenate([start, block], axis))), 0, axis)

    def totals(self, x: Any) -> Any:
        """The one row, or column, that has the same effect on later results as the whole block."""
        if self.aggregate is not None:
            return self.aggregate(x)
        last = self(x)[-1:].sum()
        with np.errstate(all="ignore"):
            return np.array([[last, storage.dense(as_matrix("x", x))[:, 1].prod()]])


@dataclass(frozen=True)
class MatrixProduct:
    def __call__(self, left: Any, right: Any) -> Any:
        return run(TAGGED["matrix_product"][0], left, right)


@dataclass(frozen=True)
class GroupedAggregate:
    function: str
    order: int | None

    def __post_init__(self) -> None:
        find_statistic(self.function, self.order)

    def __call__(self, target: Any, groups: Any, weights: Any = None, ngroups: int | None = None) -> Any:
        return run(TAGGED["grouped_aggregate"][0], target, groups, self.function, weights, ngroups, self.order)
