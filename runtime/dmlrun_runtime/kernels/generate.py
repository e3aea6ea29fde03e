"""Makes matrices from scalars and text: constant, listed, counted and random."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

import numpy as np

from dmlrun_runtime import convert, kinds, memory, session, storage
from dmlrun_runtime.errors import ArgumentError, ShapeError, did_you_mean
from dmlrun_runtime.kernels.reorganise import reshape
from dmlrun_runtime.randomness import distributions, samples
from dmlrun_runtime.randomness.grid import Grid
from dmlrun_runtime.randomness.matrices import FEW, RandomMatrix, few_cells
from dmlrun_runtime.text import double_text, parse_double
from dmlrun_runtime.values import Dense, DMLList, Matrix, Scalar, Value, describe, kind_of

_UNSEEDED = -1
_EXACT = 2**53  # doubles hold all integers up to here
_SHORT_RESERVOIR = 1000  # a pass over this many members is quicker than loading NumPy's generators


def fill(value: float, rows: int, cols: int) -> Matrix:
    if value == 0:
        return storage.zeros(rows, cols)
    memory.require_dense(rows, cols)
    out = np.empty((rows, cols))
    out.fill(value)
    return out


def from_text(text: str, rows: int, cols: int) -> Dense:
    memory.require_shape(rows, cols)
    words = text.split()
    if len(words) != rows * cols:
        raise ShapeError(f"a {rows}x{cols} matrix needs {rows * cols} values, but the text has {len(words)}")
    values = [*map(parse_double, words)]
    if None in values:
        raise ArgumentError(f"expected a number, found {describe(words[values.index(None)])}", "spaces part the values")
    return np.array(values, np.float64).reshape(rows, cols)


def from_data(data: Value, rows: int, cols: int, by_row: bool) -> Matrix:
    if isinstance(data, str):
        return from_text(data, rows, cols)
    if kind_of(data) & kinds.NUMBER:
        return fill(float(data), rows, cols)
    if isinstance(data, DMLList):
        data = np.array([*map(convert.to_float, data.items)]).reshape(-1, 1)
    return reshape(convert.to_matrix(data), rows, cols, by_row)


def sequence(first: float, last: float, step: float) -> Dense:
    """A step of 1 also counts down."""
    if first > last and step == 1:
        step = -1.0
    if not math.isfinite(first + last + step) or step == 0 or (last - first) * math.copysign(1, step) < 0:
        raise ArgumentError("seq cannot go from {} to {} in steps of {}".format(*map(double_text, (first, last, step))))
    steps = min((last - first) / step, _EXACT)
    if first.is_integer() and step.is_integer() and abs(first) + abs(last) < _EXACT:
        count = int(steps) + 1
        memory.require_dense(count, 1)
        return np.arange(first, first + (count - 0.5) * step, step).reshape(-1, 1)
    rounding = min(2 * sys.float_info.epsilon * (abs(first) + abs(last)) / abs(step), 1e-3)
    count = int(steps + rounding) + 1
    memory.require_dense(count, 1)
    out = np.full(count, step)
    out[0] = first
    return np.cumsum(out, out=out).reshape(-1, 1)  # repeated addition, which rounds as SystemDS does


def rand(
    rows: int, cols: int, blocksize: int, low: float, high: float, sparsity: float, seed: int, pdf: str, mean: float,
    dialect: str,
) -> Matrix:  # fmt: skip
    memory.require_shape(rows, cols)
    distribution = distributions.BY_NAME.get(pdf.lower())
    if distribution is None:
        hint = did_you_mean(pdf, distributions.BY_NAME) or f"it knows {', '.join(distributions.BY_NAME)}"
        raise ArgumentError(f"rand has no distribution {pdf!r}", hint)
    if not 0 <= sparsity <= 1:
        raise ArgumentError(f"the sparsity must be from 0 to 1, found {double_text(sparsity)}")
    if distribution is distributions.POISSON and not 0 < mean < math.inf:
        raise ArgumentError(f"lambda must be positive and finite, found {double_text(mean)}")
    if blocksize < 1:
        raise ArgumentError(f"the block size must be positive, found {blocksize}")
    constant = distribution.bounded and low == high
    if sparsity == 0 or rows * cols == 0 or (constant and low == 0):
        return storage.zeros(rows, cols)
    if sparsity == 1:
        if constant:
            return fill(low, rows, cols)
        if rows * cols <= min(FEW, blocksize) and distribution in (distributions.UNIFORM, distributions.NORMAL):
            return np.array(few_cells(rows * cols, _seed(seed), distribution, low, high, dialect)).reshape(rows, cols)
        memory.require_dense(rows, cols)
    else:
        memory.require(rows * cols * sparsity * 8, f"a random {rows}x{cols} matrix")
    grid = Grid(rows, cols, min(blocksize, max(rows, cols)), _seed(seed))
    matrix = RandomMatrix(grid, distribution, low, high, mean, dialect)
    return matrix.full() if sparsity == 1 else matrix.thinned(sparsity)


def rand_of_dims(
    dims: Value, blocksize: int, low: float, high: float, sparsity: float, seed: int, pdf: str, mean: float,
    dialect: str,
) -> Matrix:  # fmt: skip
    """`dims` gives the two sizes as a list, a vector or text."""
    sizes: Sequence[Value]
    if isinstance(dims, str | DMLList):
        sizes = dims.split() if isinstance(dims, str) else dims.items
    else:
        sizes = convert.to_dense(dims).ravel().tolist()
    if len(sizes) != 2:
        raise ShapeError(f"dims must have 2 sizes, found {len(sizes)}", "dmlrun has matrices, and no tensors")
    rows, cols = map(convert.to_int, sizes)
    return rand(rows, cols, blocksize, low, high, sparsity, seed, pdf, mean, dialect)


def sample(population: int, size: int, replace: Scalar, seed: int) -> Dense:
    """An integer in the place of `replace` is the seed, if there is no other."""
    if type(replace) is int and seed == _UNSEEDED:
        replace, seed = False, replace
    memory.require_dense(size, 1)
    if size == 0:
        return np.empty((0, 1))
    if population < 1:
        raise ArgumentError(f"cannot sample from a range of {population}")
    if convert.to_bool(replace):
        return samples.with_replacement(population, size, _seed(seed))
    if size > population:
        raise ArgumentError(f"cannot sample {size} different values from a range of {population}", "use replace=TRUE")
    if population <= (_SHORT_RESERVOIR if seed == _UNSEEDED else samples.MAX_RESERVOIR):
        return samples.without_replacement(population, size, _seed(seed))
    # SystemDS has no stream to match here, so the time need not grow with the population.
    members = np.random.default_rng(_seed(seed) % 2**64).choice(population, (size, 1), replace=False)
    return (members + 1).astype(np.float64)


def _seed(given: int) -> int:
    return session.current().fresh_seed() if given == _UNSEEDED else given
