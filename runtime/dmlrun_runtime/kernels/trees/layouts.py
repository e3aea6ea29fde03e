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

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.kernels.trees.nodes import LEAF, Trees

MOST_HEAP_LEVELS = 30  # a row of more would be longer than a matrix can be
_SCALE, _CATEGORICAL = 1, 2
_ALWAYS_DENSE = 2**20  # cells


class Links(NamedTuple):
    """Trees as a traversal needs them. A node sends a value from `lows` to `highs` to `lefts`, and any other one on."""

    roots: Any
    features: Any  # from 0, or LEAF
    lows: Dense | None  # where some node has a lower bound
    highs: Dense  # or the prediction of a leaf
    lefts: Any  # always after the node itself


def as_heaps(trees: Trees, used: Any) -> Matrix:
    """Lays the trees out as heaps, with as many levels as the deepest tree has."""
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
    # The nodes are the roots, and then the two children of each split in turn.
    owners, splits = _splits(heaps)
    if len(splits) and 2 * int(splits.max()) + 6 > width:
        raise ArgumentError("the model has a split with no nodes below it", "was it trained on the columns of X?")
    roots = np.arange(count)
    trees, cells = np.concatenate((roots, owners.repeat(2))), np.zeros(count + 2 * len(splits), np.int64)
    cells[count::2], cells[count + 1 :: 2] = 2 * splits + 2, 2 * splits + 4
    numbers, values = heaps[trees, cells], heaps[trees, cells + 1]
    lefts = count + 2 * (owners * width + splits).searchsorted(trees * width + cells)
    inner, features = numbers != 0, np.full(len(cells), LEAF)
    users, columns = used.nonzero()
    bounds = users.searchsorted(np.arange(count + 1))
    numbers, trees = numbers[inner], trees[inner]
    _check_features(numbers, bounds[trees + 1] - bounds[trees])
    features[inner] = columns[bounds[trees] + numbers.astype(np.int64) - 1]
    return Links(roots, features, None, values, lefts)


def linked(heaps: Matrix, used: Dense) -> tuple[Dense, int]:
    """Gives DML each node's feature, value and left child, which for a leaf is itself, and the number of levels."""
    links = from_heaps(heaps, used)
    inner = links.features != LEAF
    levels, reached = 1, links.roots
    while len(reached := links.lefts[reached[inner[reached]]]):
        levels, reached = levels + 1, np.concatenate((reached, reached + 1))
    lefts = np.where(inner, links.lefts, np.arange(len(inner)))
    return np.column_stack((links.features + 1, links.highs, lefts + 1)), levels


def _splits(heaps: Matrix) -> tuple[Any, Any]:
    """Gives the row and the first cell of each split, in order."""
    if not is_sparse(heaps):
        trees, nodes = heaps[:, ::2].nonzero()
        return trees, 2 * nodes
    are_features = (heaps.indices % 2 == 0) & (heaps.data != 0)
    return storage.stored_rows(heaps)[are_features].astype(np.int64), heaps.indices[are_features].astype(np.int64)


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
    lows = np.where(is_category, categories, -inf) if is_category.any() else None
    return Links(roots, features, lows, highs, lefts.astype(np.int64))


def _check_features(numbers: Dense, most: Any) -> None:
    if not (is_known := (numbers >= 1) & (numbers <= most)).all():
        unknown = numbers[~is_known][0]
        raise ShapeError(f"the model splits on feature {unknown:g}, which X lacks", "was it trained on other columns?")
