"""Half a step of alternating least squares: a small ridge regression for each row, on the cells that are not zero."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, load, store
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of, structure

_BATCH = 64  # cells whose rows of the factor are gathered, and then added to the equations together
_DEPENDENT = 1e-14  # of its diagonal cell; a smaller pivot is only rounding
_WORK_PER_CALL = 2**30  # between two chances for Ctrl-C
_STEPS_PER_VECTOR = 100  # lanes are slow to interpret


def solve_rows(x: Matrix, factor: Dense, penalty: float) -> Dense:
    """Row i minimises `sum((x[i, j] - u . factor[j])^2 + penalty * |u|^2)` over the j where `x[i, j]` is not zero."""
    (rows, cols), rank = x.shape, factor.shape[1]
    if len(factor) != cols:
        raise ShapeError(f"a {size_text(x)} matrix needs a factor of {cols} rows, found {size_text(factor)}")
    width = (rank // LANES + 1) * LANES  # whole lanes, with room for the right side
    memory.require_dense(rows + (2 * width + _BATCH) * parallel.available(), width)
    if is_sparse(x):
        (_, starts, columns), values = structure(x), np.ascontiguousarray(x.data)
    else:
        starts, columns = np.arange(rows + 1) * cols, np.arange(cols)
        values = x if x.flags.c_contiguous else copies.copy_of(x)
    inputs = rows, starts, columns, values, 0 if is_sparse(x) else cols, np.ascontiguousarray(factor), rank, width
    out = np.empty((rows, rank))
    length = values.size + rows  # as `rows_of` counts
    per_unit = width * width // LANES * (values.size + rows * width) // max(length, 1) + 1
    step = max(1, _WORK_PER_CALL // per_unit)
    for start in range(0, length if rank else 0, step):
        units = min(step, length - start)
        split = parallel.split(units, units * per_unit, most_threads=rows)
        space = [PerPart.zeros(split, size) for size in (width * width, _BATCH * width, width)]
        _solve_rows.run(units * per_unit * _STEPS_PER_VECTOR, split, start, *inputs, penalty, *space, out)
    return out


@parallel_loop
def _solve_rows(
    first: int, last: int, start: int, rows: int, starts: Array, columns: Array, values: Array, dense_cols: int,
    factor: Array, rank: int, width: int, penalty: float, system: Array, batch: Array, diagonal: Array, out: Array,
) -> None:  # fmt: skip
    """A row of `batch` ends with its cell of x, so the Gram matrix of the rows holds both sides of the equations."""
    top, bottom = rows_of(start + first, start + last, rows, starts)
    for row in range(top, bottom):
        for at in range(width * width):
            system[at] = 0.0
        count = 0
        for at in range(starts[row], starts[row + 1]):
            if values[at] != 0.0:
                source, target = columns[at - row * dense_cols] * rank, count % _BATCH * width
                for k in range(0, rank, LANES):
                    store(batch, target + k, load(factor, source + k, rank - k))
                batch[target + rank] = values[at]
                count += 1
                if count % _BATCH == 0:
                    _add_gram(batch, _BATCH, rank, width, system)
        _add_gram(batch, count % _BATCH, rank, width, system)
        for i in range(rank):
            diagonal[i] = system[i * width + i] + penalty * count
            system[i * width + i] = diagonal[i]
        _eliminate(system, diagonal, rank, width)
        for back in range(rank):
            i = rank - 1 - back
            total = system[i * width + rank]
            for j in range(i + 1, rank):
                total -= system[i * width + j] * out[row * rank + j]
            out[row * rank + i] = total * diagonal[i]


def _add_gram(batch: Array, count: int, rank: int, width: int, system: Array) -> None:
    """Only the upper triangle counts. Four of its rows at a time stay in registers. No fma: it would round otherwise
    when interpreted, and a seeded call must repeat.
    """
    for i in range(0, rank, 4):
        for k in range(i - i % LANES, width, LANES):
            at = i * width + k
            a, b = load(system, at), load(system, at + width)
            c, d = load(system, at + 2 * width), load(system, at + 3 * width)
            for line in range(0, count * width, width):
                cells = load(batch, line + k)
                a, b = a + batch[line + i] * cells, b + batch[line + i + 1] * cells
                c, d = c + batch[line + i + 2] * cells, d + batch[line + i + 3] * cells
            store(system, at, a)
            store(system, at + width, b)
            store(system, at + 2 * width, c)
            store(system, at + 3 * width, d)


def _eliminate(system: Array, diagonal: Array, rank: int, width: int) -> None:
    """Leaves 1 / pivot in `diagonal`, or 0 for an unknown that the others make needless, which then comes out as 0."""
    for i in range(rank):
        pivot = system[i * width + i]
        if pivot <= _DEPENDENT * diagonal[i]:
            diagonal[i] = 0.0
        else:
            diagonal[i] = 1.0 / pivot
            for j in range(i + 1, rank):
                share = -system[i * width + j] * diagonal[i]
                for k in range(j - j % LANES, width, LANES):
                    store(system, j * width + k, load(system, j * width + k) + share * load(system, i * width + k))
