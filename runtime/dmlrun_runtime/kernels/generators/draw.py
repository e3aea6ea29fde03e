"""Draws random matrices and samples."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from dmlrun_runtime.core import convert, memory, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError, did_you_mean
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, DMLList, Matrix, Scalar, Value
from dmlrun_runtime.kernels.generators.generate import fill
from dmlrun_runtime.numerics.randomness import distributions, samples
from dmlrun_runtime.numerics.randomness.grid import SeedGrid
from dmlrun_runtime.numerics.randomness.matrices import RandomMatrix, is_one_chunk, one_chunk
from dmlrun_runtime.state import session

_UNSEEDED = -1
_SHORT_RESERVOIR = 1000  # a pass over this many members is quicker than loading NumPy's generators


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
    constant = distribution is distributions.UNIFORM and low == high
    if sparsity == 0 or rows * cols == 0 or (constant and low == 0):
        return storage.zeros(rows, cols)
    if sparsity == 1:
        if constant:
            return fill(low, rows, cols)
        if is_one_chunk(rows, cols, blocksize, distribution):
            cells = one_chunk(rows * cols, blocksize, seed_for(seed), distribution, low, high, dialect)
            return cells.reshape(rows, cols)
        memory.require_dense(rows, cols)
    else:
        memory.require(rows * cols * sparsity * 8, f"a random {rows}x{cols} matrix")
    grid = SeedGrid(rows, cols, min(blocksize, max(rows, cols)), seed_for(seed))
    matrix = RandomMatrix(grid, distribution, low, high, mean, dialect)
    return matrix.full() if sparsity == 1 else matrix.thinned(sparsity)


def rand_of_dims(
    dims: Value, blocksize: int, low: float, high: float, sparsity: float, seed: int, pdf: str, mean: float,
    dialect: str,
) -> Matrix:  # fmt: skip
    return rand(*shape_in(dims), blocksize, low, high, sparsity, seed, pdf, mean, dialect)


def shape_in(dims: Value) -> tuple[int, int]:
    """`dims` gives the two sizes as a list, a vector or text."""
    sizes: Sequence[Value]
    if isinstance(dims, str | DMLList):
        sizes = dims.split() if isinstance(dims, str) else dims.items
    else:
        sizes = convert.to_dense(dims).ravel().tolist()
    if len(sizes) != 2:
        raise ShapeError(f"dims must have 2 sizes, found {len(sizes)}", "dmlrun has matrices, and no tensors")
    rows, cols = map(convert.to_int, sizes)
    return rows, cols


def sample(population: int, size: int, replace: Scalar, seed: int) -> Dense:
    memory.require_dense(size, 1)
    if size == 0:
        return np.empty((0, 1))
    method, seed = sampling(population, size, replace, seed)
    return method(population, size, seed)


def sampling(population: int, size: int, replace: Scalar, seed: int) -> tuple[samples.Method, int]:
    """Chooses the method and seed of a sample. An integer in the place of `replace` is the seed, if it has none."""
    if type(replace) is int and seed == _UNSEEDED:
        replace, seed = False, replace
    if population < 1:
        raise ArgumentError(f"cannot sample from a range of {population}")
    if convert.to_bool(replace):
        return samples.with_replacement, seed_for(seed)
    if size > population:
        raise ArgumentError(f"cannot sample {size} different values from a range of {population}", "use replace=TRUE")
    is_short = population <= (_SHORT_RESERVOIR if seed == _UNSEEDED else samples.MAX_RESERVOIR)
    return samples.without_replacement if is_short else samples.of_any_population, seed_for(seed)


def seed_for(given: int) -> int:
    return session.current().fresh_seed() if given == _UNSEEDED else given
