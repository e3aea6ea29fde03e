"""Gradient boosting by Newton steps (Chen and Guestrin, 2016), for squared error and the logistic loss."""

from __future__ import annotations

from math import frexp, inf, ldexp

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.formulas import exp
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lane_sum, lanes, load
from dmlrun_runtime.kernels.trees import layouts
from dmlrun_runtime.kernels.trees.binning import STEPS, Bins, Resolution
from dmlrun_runtime.kernels.trees.grower import NEWTON, Grower, Rules, Targets, checked_response
from dmlrun_runtime.kernels.trees.nodes import END, FIELDS, ID, LEAF, MOST_LEVELS, TREE, Trees
from dmlrun_runtime.kernels.trees.shards import Shards

_RESOLUTION = Resolution(exact=254, exact_ordinals=254, quantiles=254, strict=True)  # so that a code is a byte
_LEAST_HESSIAN = 1e-3  # of a leaf
_LONGEST_LOGIT_STEP = 10.0  # where a confident prediction is wrong, Newton's step has no bound
_BLOCK = 2048
_MOST_ROWS = 2**15  # of a subtree that one core grows


def boost(
    x: Matrix, y: Dense, nominal: Dense, logistic: bool, start: float, trees: int, rate: float, levels: int,
    penalty: float,
) -> Dense:  # fmt: skip
    response, unit = checked_response(x, y)
    rows, features = x.shape
    if nominal.shape != (1, features):
        raise ShapeError("{} features need a row of as many types, found {}x{}".format(features, *nominal.shape))
    if not (trees >= 0 and levels >= 1 and 0 < rate < inf and 0 <= penalty < inf):
        raise ArgumentError("boosting needs a depth and a rate above 0, and no negative number of trees or penalty")
    memory.require(8.0 * FIELDS * trees, f"a model of {trees} trees")
    unit = 1.0 if logistic else unit
    response, bins = response / unit, Bins(x, _RESOLUTION)
    is_nominal = ((nominal[0] != 0) & bins.is_exact).astype(np.int64)
    longest = _LONGEST_LOGIT_STEP / rate if logistic else inf
    rules = Rules(NEWTON, min(levels, MOST_LEVELS), _LEAST_HESSIAN, penalty=penalty, longest_step=longest)
    targets = Targets(gradients=np.empty(rows), hessians=np.ones(rows), margins=np.full(rows, start / unit), rate=rate)
    grower = Grower(bins, rules, targets, np.arange(features), np.array([features]), is_nominal)
    shards, sizes = Shards(bins, rules, targets, is_nominal), np.empty(-(-rows // _BLOCK))
    split, tables = parallel.split(len(sizes), rows), [np.empty((0, FIELDS))]
    for tree in range(trees):
        _differentiate.run(
            STEPS, split, rows, logistic, response, targets.margins, targets.gradients, targets.hessians, sizes
        )
        if not (size := float(sizes.sum())) < 1e100:
            raise ArgumentError("boosting diverged", "lower the learning rate")
        shifts = _shift_above(size), _shift_above(rows)
        if shards.levels:
            done, tasks, index = shards.grow(tree, shifts)
            tables.append(done)
        else:
            tasks, index = np.zeros((1, FIELDS)), np.arange(rows, dtype=np.int32)
            tasks[0, TREE], tasks[0, ID], tasks[0, END] = tree, 1, rows
        if len(tasks):
            tables += grower.grow(tasks, index, _MOST_ROWS, shifts)
    grown = Trees.of(tables, bins)
    grown.values[grown.features == LEAF] *= unit
    return layouts.as_columns(grown)


def _shift_above(total: float) -> float:
    """Gives `on_grid` a shift, which stays between the same powers of two when up to `total` is added or taken."""
    return ldexp(1.5, frexp(total)[1] + 1)


@parallel_loop
def _differentiate(
    first: int, last: int, rows: int, logistic: int, y: Array, margins: Array, gradients: Array, hessians: Array,
    sizes: Array,
) -> None:  # fmt: skip
    """`sizes` gets the sum of the sizes of the gradients in each block."""
    for block in range(first, last):
        top, end = block * _BLOCK, min(rows, (block + 1) * _BLOCK)
        if logistic:
            for row in range(top, end):
                chance = 1.0 / (1.0 + exp(-margins[row]))
                gradients[row], hessians[row] = y[row] - chance, chance * (1.0 - chance)
        else:
            for row in range(top, end):
                gradients[row] = y[row] - margins[row]
        total = lanes(0.0)
        for row in range(top, end, LANES):
            total += abs(load(gradients, row, end - row))
        sizes[block] = lane_sum(total)
