"""Central moments and the covariance from sums over the parts: first the means, and then the deviations from them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.jit.two_sum import restored

# A product of powers: for each factor, a column's position, what is subtracted from its cells, and the exponent.
Term = Sequence[tuple[int, float, int]]
# Of some columns, their weights and some terms, the weighted sum of each term over the rows.
Sums = Callable[[Sequence[Matrix], Matrix | None, Sequence[Term]], Any]


def moment(sums: Sums, columns: Sequence[Matrix], weights: Matrix | None, order: int) -> float:
    total, (mean,) = _means(sums, columns, weights)
    return mean if order == 0 else float(sums(columns, weights, [[(0, mean, order)]])[0] / total)


def covariance(sums: Sums, columns: Sequence[Matrix], weights: Matrix | None) -> float:
    total, (first, second) = _means(sums, columns, weights)
    return 0.0 if total == 1 else float(sums(columns, weights, [[(0, first, 1), (1, second, 1)]])[0] / (total - 1))


def _means(sums: Sums, columns: Sequence[Matrix], weights: Matrix | None) -> tuple[np.float64, list[float]]:
    """The total weight, and each column's mean. A second pass restores lost digits, as on CP."""
    total, *plain = sums(columns, weights, [[], *([(at, 0.0, 1)] for at in range(len(columns)))])
    if total == 0:
        return total, [0.0] * len(columns)
    rough = np.array(plain) / total
    lost = sums(columns, weights, [[(at, mean, 1)] for at, mean in enumerate(rough.tolist())]) / total
    return total, restored(rough, lost).tolist()
