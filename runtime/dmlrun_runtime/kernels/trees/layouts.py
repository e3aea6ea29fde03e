"""The two layouts in which models store their trees, to and from the tables that the kernels work on.

As heaps, each row is a tree, and node i has the cells 2i - 1 and 2i: a feature and the greatest value that goes left,
or 0 and a prediction. Features are numbered among those that the tree may use.

As columns, each is a node: its ID, its tree, the distance to its left child, a feature, a type and a value. The type 1
sends what is below the value left, 2 what equals it (or 1, where it is 0), and a leaf has 0.
"""

from __future__ import annotations

from math import inf
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime import memory, storage
from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.kernels.trees.nodes import LEAF, Trees
from dmlrun_runtime.values import Dense, Matrix, is_sparse

MOST_HEAP_LEVELS = 30  # a row of more would be longer than a matrix can be
_SCALE, _CATEGORICAL = 1, 2
_ALWAYS_DENSE = 2**20  # cells


class Links(NamedTuple):
    """Trees as a traversal needs them. A node sends a value from `lows` to `highs` to `lefts`, and any other one on."""

    roots: Any
    features: Any  # from 0, or LEAF
    lows: Dense
    highs: Dense  # or the prediction of a leaf
    lefts: Any  # always after the node itself


def as_heaps(trees: Trees, used: Any) -> Matrix:
    """With as many levels as the deepest tree has."""
    shape = len(used), 2 * ((1 << int(trees.ids.max()).bit_length()) - 1)
    numbers = np.where(trees.features == LEAF, 0, used.cumsum(1)[trees.trees, trees.features])
    cells, columns = np.concatenate((numbers, trees.values)), np.concatenate((2 * trees.ids - 2, 2 * trees.ids - 1))
    places = np.concatenate((trees.trees, trees.trees)), columns
    if shape[0] * shape[1] > _ALWAYS_DENSE and storage.prefers_sparse(*shape, len(cells)):
        return storage.sparse((cells, places), shape)
    memory.require_dense(*shape)
    heaps = np.zeros(shape)
    heaps[places] = cells
    return heaps


def from_heaps(heaps: Matrix, used: Dense) -> Links:
    count, width = heaps.shape
    if count == 0 or width == 0 or width % 2 or len(used) != count:
        raise ShapeError(f"a {count}x{width} matrix is not a model of trees", "was it trained on the columns of X?")
    # Only the nodes that a root reaches are read, a level at a time.
    trees, ids, levels, total = np.arange(count), np.ones(count, np.int64), [], 0
    while len(ids):
        numbers, values = _cells(heaps, trees, 2 * ids - 2), _cells(heaps, trees, 2 * ids - 1)
        inner, total = numbers != 0, total + len(ids)
        levels.append((trees, numbers, values, total + 2 * inner.cumsum() - 2))
        trees, ids = trees[inner].repeat(2), (2 * ids[inner, None] + (0, 1)).ravel()
        if len(ids) and 2 * ids.max() > width:
            raise ArgumentError("the model has a split with no nodes below it", "was it trained on the columns of X?")
    trees, numbers, values, lefts = map(np.concatenate, zip(*levels, strict=True))
    sizes, columns = np.count_nonzero(used, axis=1), np.append(np.nonzero(used)[1], LEAF)
    _check_features(numbers[numbers != 0], sizes[trees[numbers != 0]])
    features = columns[np.where(numbers == 0, -1, (sizes.cumsum() - sizes)[trees] + numbers.astype(np.int64) - 1)]
    return Links(np.arange(count), features, np.full(total, -inf), values, lefts)


def linked(heaps: Matrix, used: Dense) -> tuple[Dense, int]:
    """For DML: each node's feature, value and left child, which for a leaf is itself, and the number of levels."""
    links = from_heaps(heaps, used)
    inner = links.features != LEAF
    levels, first, last = 1, 0, len(links.roots)
    while last < len(inner):
        levels, first, last = levels + 1, last, last + 2 * int(inner[first:last].sum())
    lefts = np.where(inner, links.lefts, np.arange(len(inner)))
    return np.column_stack((links.features + 1, links.highs, lefts + 1)), levels


def _cells(x: Matrix, rows: Any, columns: Any) -> Any:
    return np.asarray(x[rows, columns]).ravel() if is_sparse(x) else x[rows, columns]


def as_columns(trees: Trees) -> Dense:
    inner, places = trees.features != LEAF, np.arange(len(trees.ids))
    # Besides its root, a tree has two nodes for each split, in the order of the splits.
    lefts = trees.trees + 2 * inner.cumsum() - 1
    values = np.where(trees.is_category & (trees.values == 1), 0.0, trees.values)
    types = np.where(trees.is_category, _CATEGORICAL, _SCALE * inner)
    return np.array((trees.ids, trees.trees + 1, (lefts - places) * inner, trees.features + 1, types, values))


def from_columns(model: Dense, feature_count: int) -> Links:
    if len(model) < 6:
        raise ShapeError("a {}x{} matrix is not a boosted model, which has 6 rows".format(*model.shape))
    _, trees, offsets, numbers, types, values = model[:6]
    inner, is_category, places = types != 0, types == _CATEGORICAL, np.arange(len(trees))
    lefts = np.where(inner, places + offsets, 0)
    if not (((offsets >= 1) & (lefts + 1 < len(trees)) & (is_category | (types == _SCALE))) | ~inner).all():
        raise ArgumentError("the model has a split of an unknown type, or with no nodes below it")
    _check_features(numbers[inner], feature_count)
    categories = np.where(values == 0, 1.0, values)
    with np.errstate(over="ignore"):
        highs = np.where(is_category, categories, np.where(inner, np.nextafter(values, -inf), values))
    roots = np.flatnonzero(trees != np.concatenate(((0,), trees[:-1])))
    features = np.where(inner, numbers - 1, LEAF).astype(np.int64)
    return Links(roots, features, np.where(is_category, categories, -inf), highs, lefts.astype(np.int64))


def _check_features(numbers: Dense, most: Any) -> None:
    if not (is_known := (numbers >= 1) & (numbers <= most)).all():
        unknown = numbers[~is_known][0]
        raise ShapeError(f"the model splits on feature {unknown:g}, which X lacks", "was it trained on other columns?")
