"""Whether a script's expression may leave out the cells whose weight is not stored: 0 / 0 and 0 * log(0) are NaN.

The product is never built. Its cells are bounded, and the formula is tried where it would first fail.
"""

from __future__ import annotations

from types import ModuleType

import numpy as np

from dmlrun_runtime.core.values import Dense, Matrix, array_module, is_sparse
from dmlrun_runtime.kernels.cells.sparse_cells import same_pattern
from dmlrun_runtime.kernels.weighted.factored import Factored, Formula
from dmlrun_runtime.numerics import sorting

Interval = tuple[float, float]


def give_zero(formula: Formula, operands: Factored) -> bool:
    """Tells whether bounds show that zero weights give zero. Loose bounds come first, as they take less time."""
    w, u, v, x = operands
    if is_sparse(x) and is_sparse(w) and same_pattern(w, x):
        x = 0.0  # wherever no weight is stored
    xp = array_module(w)
    corners = np.outer(_extremes(u), _extremes(v)) * operands.rank
    products = corners.min(), corners.max()
    if not np.isfinite(products).all():
        return False
    others = (x, x) if isinstance(x, float) else _extremes(x)
    if _is_zero_within(xp, formula, products, others):
        return True
    if u.size and v.size and not is_sparse(u) and not is_sparse(v):
        products = _bounds_by_column(u, v)
    return _is_zero_within(xp, formula, products, others)


def _is_zero_within(xp: ModuleType, formula: Formula, products: Interval, others: Interval) -> bool:
    """A formula overflows at the corners, and has a pole only where the product, or its sum with `x`, is zero."""
    (low, high), (least, most) = products, others
    pole = min(max(-least, low), high)
    p = np.array([low, low, high, high, min(max(0.0, low), high), pole])
    x = np.array([least, most, least, most, least, min(max(-pole, least), most)])
    return not formula(0.0, xp.asarray(p), xp.asarray(x)).any()


def _extremes(x: Matrix) -> Interval:
    cells = x.data if is_sparse(x) else x
    if not cells.size:
        return 0.0, 0.0
    least, most = sorting.extremes(cells) if type(cells) is np.ndarray else (float(cells.min()), float(cells.max()))
    return (min(least, 0.0), max(most, 0.0)) if is_sparse(x) else (least, most)


def _bounds_by_column(u: Dense, v: Dense) -> Interval:
    xp = array_module(u)
    positive, negative = xp.maximum(u, 0.0), xp.minimum(u, 0.0)
    least, most = v.min(axis=0)[:, None], v.max(axis=0)[:, None]
    return float((positive @ least + negative @ most).min()), float((positive @ most + negative @ least).max())
