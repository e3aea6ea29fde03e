"""Contingency tables and one-hot encodings: matrices whose cells are named by the values of others."""

from __future__ import annotations

from math import inf, isnan, nan, prod
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel, rates, storage
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, describe, is_sparse, size_text
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout import copies, one_hot
from dmlrun_runtime.kernels.layout.filters import axis_of
from dmlrun_runtime.kernels.layout.one_hot import ALMOST_WHOLE
from dmlrun_runtime.numerics import ordering, sorting
from dmlrun_runtime.numerics.array_math import truncate

_UNKNOWN = -1
_LIFT = np.array(ALMOST_WHOLE)  # NumPy would otherwise make this array in every call
_ARRAY = np.ndarray
_FEW = 2**12  # pairs, and cells of their table
_CHUNK = 2**15  # pairs whose temporaries stay in the cache
_PAIRS_PER_PRIVATE_CELL = 4  # each thread has a table of its own, which must be small beside its share of the pairs


def table(
    a: Matrix | float, b: Matrix | float, weights: Matrix | float, rows: int, cols: int, ignore_zeros: bool = False
) -> Matrix:
    """Adds each weight to the cell [a, b]. It skips triples with a NaN, and cells outside a size that is given."""
    if type(a) is _ARRAY and 0 < a.size <= _FEW and (result := _of_few(a, b, weights, rows, cols)) is not None:
        return result
    is_dense = type(a) is type(b) is _ARRAY and not is_sparse(weights)
    if is_dense and one_hot.counts_rows(a) and (hot := one_hot.of_sequence(len(a), b, weights, rows, cols)) is not None:  # type: ignore[arg-type]
        return hot
    matrices: list[Matrix] = [each for each in (a, b, weights) if not isinstance(each, float)]
    if not matrices:
        raise ArgumentError("table needs a matrix, but is given only scalars")
    # A row may pair with a column, as in the library's `km`.
    if len({prod(x.shape) if 1 in x.shape else x.shape for x in matrices}) > 1:
        raise ShapeError(f"table needs matrices of one size, found {' and '.join(map(size_text, matrices))}")
    if (
        type(a) is _ARRAY
        and type(b) is float
        and b == 1
        and (result := _of_one_column(a, weights, rows, cols)) is not None
    ):
        return result
    at_rows, at_cols, amounts = _triples(a, b, weights, ignore_zeros)
    least, last_row, last_col = _extent(at_rows, at_cols)
    if not least >= 1 or (isnan(amounts) if isinstance(amounts, float) else np.isnan(amounts).any()):
        at_rows, at_cols, amounts = valid_pairs(at_rows, at_cols, amounts, ignore_zeros)
        least, last_row, last_col = _extent(at_rows, at_cols)
    if _UNKNOWN in (rows, cols):
        rows, cols = last_row, last_col
    memory.require_shape(rows, cols)
    if last_row > rows or last_col > cols:
        inside = (truncate(at_rows) <= rows) & (truncate(at_cols) <= cols)
        at_rows, at_cols, amounts = _only(inside, at_rows, at_cols, amounts)
    return _summed(at_rows, at_cols, amounts, rows, cols)


def _of_few(a: Any, b: Any, weights: Any, rows: int, cols: int) -> Dense | None:
    """A small table in few calls of NumPy. None if a pair must be skipped or refused, or for unusual operands."""
    if type(b) is float:
        first_col = last_col = b
    elif type(b) is _ARRAY and b.shape == a.shape:
        first_col, last_col = sorting.extremes(b)
    else:
        return None
    first_row, last_row = sorting.extremes(a)
    if not (first_row >= 1 and first_col >= 1 and last_row * last_col < _FEW):
        return None
    if rows == _UNKNOWN or cols == _UNKNOWN:
        rows, cols = int(last_row + ALMOST_WHOLE), int(last_col + ALMOST_WHOLE)
    elif not (last_row <= rows and last_col <= cols and rows * cols < _FEW):
        return None
    keys, first = _places(a), 1
    if cols > 1:
        keys, first = keys * cols + (int(b + ALMOST_WHOLE) if type(b) is float else _places(b)), cols + 1
    if type(weights) is float and weights == 1:
        sums: Any = np.bincount(keys, None, first + rows * cols)[first:].astype(np.float64)
    elif type(weights) is _ARRAY and weights.shape == a.shape and not isnan(weights.item(weights.argmax())):
        sums = np.bincount(keys, weights.ravel(), first + rows * cols)[first:]
    else:
        return None
    return sums.reshape(rows, cols)  # type: ignore[no-any-return]


def _of_one_column(a: Dense, weights: Matrix | float, rows: int, cols: int) -> Dense | None:
    """`table(a, 1)` without a column of ones to fill and check. None unless it is a short table of valid pairs."""
    at_rows, amounts = _flat(a), weights if isinstance(weights, float) else _flat(weights)
    first, last = sorting.extremes(at_rows)
    if _UNKNOWN in (rows, cols) and 1 <= first <= last <= a.size:
        rows, cols = to_int(last), 1
    if not (1 <= first <= last <= rows <= a.size and cols == 1 and _add_pairs.should_compile(a.size * rates.GATHER)):
        return None
    sums = _added_natively(at_rows, np.ones(1), amounts, rows, 1)
    return None if np.isnan(sums).any() else sums  # a weight that is NaN must be skipped


def _places(values: Dense) -> Any:
    return (values.ravel() + _LIFT).astype(np.intp)


def table_of_rows(b: Dense, weights: Dense | float, rows: int, cols: int) -> Matrix:
    """`table(seq(1, nrow(b)), b)`."""
    return table(np.arange(1.0, len(b) + 1).reshape(-1, 1), b, weights, rows, cols)


def expand(target: Dense, max_: int, dir_: str, cast: bool = True, ignore: bool = False) -> Matrix:
    """A row or column for each value, with a one in the place that it names, if that is from 1 to `max_`."""
    if target.shape[1] != 1:
        raise ShapeError(f"rexpand needs a column, found {describe(target)}")
    values = truncate(target[:, 0]) if cast else target[:, 0]
    if not ignore and (refused := values <= 0).any():
        raise ArgumentError(f"rexpand needs positive values, found {double_text(float(target[refused][0, 0]))}")
    memory.require_shape(len(values), max_)
    places = np.flatnonzero((values >= 1) & (values <= max_) & (values == np.floor(values)))
    if axis_of(dir_):
        return _summed(places + 1.0, values[places], 1.0, len(values), max_)
    return _summed(values[places], places + 1.0, 1.0, max_, len(values))


def _triples(a: Any, b: Any, weights: Any, ignore_zeros: bool) -> tuple[Any, Any, Any]:
    """Flattens the operands by row, but for a scalar weight. Sparse sides lose the pairs of zeros to ignore."""
    operands = a, b, weights
    if ignore_zeros and is_sparse(a) and is_sparse(b) and len({x.shape for x in operands if type(x) is not float}) == 1:
        places = (abs(a) + abs(b)).nonzero()
        if not len(places[0]):
            return np.empty(0), np.empty(0), 0.0
        return a[places], b[places], weights if isinstance(weights, float) else weights[places]
    a, b, weights = [x if isinstance(x, float) else _flat(x) for x in operands]
    if isinstance(a, float):
        a = np.full(len(weights if isinstance(b, float) else b), a)
    return a, np.full(len(a), b) if isinstance(b, float) else b, weights


def _flat(x: Matrix) -> Dense:
    """The cells by row, next to each other, as they are read more than once."""
    cells = storage.dense(x)
    return (cells if cells.flags.c_contiguous else copies.copy_of(cells)).reshape(-1)


def _extent(at_rows: Any, at_cols: Any) -> tuple[float, int, int]:
    """The least value, or NaN if there is one; the last row; and the last column."""

    def part(start: int, stop: int) -> tuple[float, ...]:
        return sorting.extremes(at_rows[start:stop]) + sorting.extremes(at_cols[start:stop])

    least, last_row, last_col = inf, 0.0, 0.0
    for top, bottom, left, right in parallel.map_ranges(part, len(at_rows), len(at_rows)):
        if isnan(top) or isnan(left):
            return nan, 0, 0
        least, last_row, last_col = min(least, top, left), max(last_row, bottom), max(last_col, right)
    return least, to_int(last_row), to_int(last_col)


def _only(marks: Any, at_rows: Any, at_cols: Any, amounts: Any) -> tuple[Any, Any, Any]:
    return at_rows[marks], at_cols[marks], amounts if isinstance(amounts, float) else amounts[marks]


def valid_pairs(at_rows: Any, at_cols: Any, amounts: Any, ignore_zeros: bool, before: int = 0) -> tuple[Any, Any, Any]:
    """Drops the pairs that a table skips. `before` counts the pairs that come before these."""
    skipped = np.isnan(at_rows) | np.isnan(at_cols) | np.isnan(amounts)
    if ignore_zeros:
        skipped |= (truncate(at_rows) == 0) & (truncate(at_cols) == 0)
    refused = ~skipped & (truncate(np.minimum(at_rows, at_cols)) < 1)
    if refused.any():
        at = int(refused.argmax())
        pair = ", ".join(double_text(float(each[at])) for each in (at_rows, at_cols))
        raise ArgumentError(f"table needs values of 1 or more, but pair {before + at + 1} is ({pair})")
    return _only(~skipped, at_rows, at_cols, amounts)


def _keys(at_rows: Any, at_cols: Any, stride: int) -> Any:
    """The position of each cell, from 0, among rows that start `stride` apart."""
    keys = np.empty(len(at_rows), np.int64)

    def fill(chunk: slice) -> None:
        cells = np.multiply(_places(at_rows[chunk]), stride, out=keys[chunk])
        cells += _places(at_cols[chunk])
        cells -= stride + 1

    parallel.map_blocks(fill, len(keys), _CHUNK, len(keys))
    return keys


def _summed(at_rows: Any, at_cols: Any, amounts: Any, rows: int, cols: int) -> Matrix:
    if storage.prefers_sparse(rows, cols, len(at_rows)) or (cols > 1 and not memory.fits(rows * cols * 8)):
        return _summed_sparse(at_rows, at_cols, amounts, rows, cols)
    memory.require_dense(rows, cols)
    pairs = len(at_rows)
    if pairs > rows * cols and _add_pairs.should_compile(pairs * rates.GATHER):
        return _added_natively(at_rows, at_cols, amounts, rows, cols)
    out = np.zeros((rows, cols))
    np.add.at(out.reshape(-1), _keys(at_rows, at_cols, cols), amounts)
    return out


def _added_natively(at_rows: Any, at_cols: Any, amounts: Any, rows: int, cols: int) -> Dense:
    """One column number, or one amount, stands for all."""
    pairs, steps = len(at_rows), (int(len(at_cols) > 1), int(not isinstance(amounts, float)))
    split = parallel.split(pairs, pairs, rows * cols, pairs // (_PAIRS_PER_PRIVATE_CELL * max(1, rows * cols)))
    sums = PerPart.zeros(split, rows, cols)
    _add_pairs(split, *map(np.ascontiguousarray, (at_rows, at_cols, amounts)), *steps, cols, sums)
    return sums.total().reshape(rows, cols)


@parallel_loop
def _add_pairs(
    first: int,
    last: int,
    at_rows: Array,
    at_cols: Array,
    amounts: Array,
    col_step: int,
    step: int,
    cols: int,
    sums: Array,
) -> None:
    for at in range(first, last):
        row, col = int(at_rows[at] + ALMOST_WHOLE) - 1, int(at_cols[at * col_step] + ALMOST_WHOLE) - 1
        sums[row * cols + col] += amounts[at * step]


def _summed_sparse(at_rows: Any, at_cols: Any, amounts: Any, rows: int, cols: int) -> Sparse:
    """Sorts the cells' positions, which puts them in the order of CSR and brings equal ones together."""
    memory.require(rows * 16, f"a sparse {rows}x{cols} matrix")
    col_bits = (cols - 1).bit_length()
    keys = _keys(at_rows, at_cols, 1 << col_bits)
    uniform = isinstance(amounts, float)
    if not (keys[1:] >= keys[:-1]).all():
        if uniform:
            sorting.sort_in_place(keys)
        else:
            order = ordering.stable_order(keys)
            keys, amounts = sorting.taken(keys, order), sorting.taken(amounts, order)
    starts = np.zeros(rows + 1, np.int32 if len(keys) <= memory.MAX_DIMENSION else np.int64)
    if not _merge.should_compile(len(keys) * rates.SEARCH):
        places = tuple(each.astype(starts.dtype) for each in np.divmod(keys, 1 << col_bits))
        return storage.sparse((np.full(len(keys), amounts), places), (rows, cols))
    sums, indices = np.empty(len(keys)), np.empty(len(keys), starts.dtype)
    used = _merge(len(keys), keys, np.ascontiguousarray(amounts), int(not uniform), col_bits, sums, indices, starts)
    np.cumsum(starts, out=starts)
    return storage.sparse((sums[:used], indices[:used], starts), (rows, cols))


@native
def _merge(
    count: int, keys: Array, amounts: Array, step: int, col_bits: int, sums: Array, indices: Array, lengths: Array
) -> int:
    """Writes the sum and the column of each distinct key, and gives their number. `lengths[1:]` counts them by row."""
    used, previous = 0, -1
    for at in range(count):
        key = keys[at]
        if key == previous:
            sums[used - 1] += amounts[at * step]
        else:
            sums[used], indices[used] = amounts[at * step], key & ((1 << col_bits) - 1)
            lengths[(key >> col_bits) + 1] += 1
            used, previous = used + 1, key
    return used
