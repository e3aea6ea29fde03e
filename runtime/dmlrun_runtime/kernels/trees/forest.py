"""Classification and regression trees (Breiman et al., 1984), each on a sample of the rows and of the features."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError, did_you_mean
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.kernels.generators import draw
from dmlrun_runtime.kernels.statistics.ranks import dense_rank
from dmlrun_runtime.kernels.trees import layouts
from dmlrun_runtime.kernels.trees.binning import Bins, Resolution
from dmlrun_runtime.kernels.trees.grower import (
    ENTROPY,
    GINI,
    MODULUS,
    SQUARED_ERROR,
    Grower,
    Rules,
    Targets,
    checked_response,
)
from dmlrun_runtime.kernels.trees.nodes import BEGIN, END, FIELDS, ID, LEAF, SEED, TREE, Trees

_RESOLUTION = Resolution(exact=4096, exact_ordinals=2**16 - 2, quantiles=1022, strict=False)
_CRITERIA = {"gini": GINI, "entropy": ENTROPY, "rss": SQUARED_ERROR}
_ROWS_PER_BATCH = 2**21  # of the trees that grow together, unless each core needs more
_MOST_ROWS = 2**20  # of a subtree that one core grows,
_SUBTREES = 32  # and so many at least, over all trees, if each has
_LEAST_ROWS = 2**13
_BLOCK_SIZE = 1000  # as `rand` has in DML


def grow(
    x: Matrix, y: Dense, classify: bool, impurity: str, seeds: Dense, row_share: float, feature_share: float,
    levels: int, min_leaf: int, min_split: int, feature_power: float, cut_power: float, dialect: str,
) -> tuple[Dense, Matrix]:  # fmt: skip
    response, unit = checked_response(x, y)
    if impurity not in _CRITERIA:
        hint = did_you_mean(impurity, _CRITERIA) or f"the choices are {', '.join(_CRITERIA)}"
        raise ArgumentError(f"there is no impurity measure {impurity!r}", hint)
    if not 1 <= levels <= layouts.MOST_HEAP_LEVELS:
        raise ArgumentError(f"a tree has from 1 to {layouts.MOST_HEAP_LEVELS} levels, found {levels}")
    if not (row_share > 0 and feature_share > 0 and feature_power >= 0 and cut_power >= 0):
        raise ArgumentError("a share of the rows or features must be above 0, and a power cannot be negative")
    if seeds.shape[1] != 3 or not len(seeds) or not (np.abs(seeds) < 2**63).all():
        raise ShapeError("each tree needs a row of three seeds")
    criterion = _CRITERIA[impurity] if classify else SQUARED_ERROR
    rules = Rules(criterion, levels, float(max(min_leaf, 1)), min_split, min(feature_power, 1.0), min(cut_power, 1.0))
    targets = Targets(gradients=response / unit)
    if classify:
        ranks, names = (each[:, 0] for each in dense_rank(y))
        if (names != np.floor(names)).any():
            raise ArgumentError("class labels must be whole numbers", "for regression, end ctypes with 1")
        targets = targets._replace(classes=len(names), labels=ranks.astype(np.int32) - 1)
    (rows, features), trees = x.shape, len(seeds)
    row_seeds, feature_seeds, node_seeds = seeds.astype(np.int64).T.tolist()
    memory.require_dense(trees, features)
    used, candidates = np.zeros((trees, features), bool), np.zeros((trees, features), np.int64)
    for tree, seed in enumerate(feature_seeds):
        chosen = _sample(features, feature_share, 1, seed, dialect)
        used[tree, chosen], candidates[tree, : len(chosen)] = True, chosen
    bins = Bins(x, _RESOLUTION)
    grower = Grower(bins, rules, targets, candidates, used.sum(1), np.zeros(features, np.int64))
    size = max(1, int(rows * min(row_share, 1)))
    most_rows = min(max(trees * size // _SUBTREES, _LEAST_ROWS) * 9 // 8, _MOST_ROWS)
    batch, tables = parallel.available() * max(1, _ROWS_PER_BATCH // (size * parallel.available())), []
    for first in range(0, trees, batch):
        samples = [_sample(rows, row_share, 2, seed, dialect) for seed in row_seeds[first : first + batch]]
        tasks, sizes = np.zeros((len(samples), FIELDS)), np.array([*map(len, samples)])
        tasks[:, TREE], tasks[:, ID], tasks[:, END] = first + np.arange(len(samples)), 1, sizes.cumsum()
        tasks[:, BEGIN] = tasks[:, END] - sizes
        tasks[:, SEED] = [_scrambled(seed) for seed in node_seeds[first : first + batch]]
        tables += grower.grow(tasks, np.concatenate(samples, dtype=np.int32), most_rows)
    grown = Trees.of(tables, bins)
    leaves = grown.features == LEAF
    grown.values[leaves] = names[grown.values[leaves].astype(np.intp)] if classify else grown.values[leaves] * unit
    return used.astype(np.float64), layouts.as_heaps(grown, used)


def _sample(count: int, share: float, least: int, seed: int, dialect: str) -> Any:
    """Takes each with the chance `share`, and if that gives too few, those that came nearest."""
    if share >= 1:
        return np.arange(count)
    draws = storage.dense(draw.rand(count, 1, _BLOCK_SIZE, 0.0, 1.0, 1.0, seed, "uniform", 1.0, dialect))[:, 0]
    chosen = np.flatnonzero(draws <= share)
    return chosen if len(chosen) >= least else np.sort(np.argsort(draws)[:least])


def _scrambled(seed: int) -> int:
    """Seeds that are multiples of each other would give related draws."""
    return 1 + pow(seed + 12345, 5, MODULUS) % (MODULUS - 1)
