"""The table of nodes that a grower writes, and the trees that it stands for."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.trees.binning import Bins

# The columns. The root has the ID 1, and the children of node i have 2i and 2i + 1. The codes from LOW to HIGH go left,
# and NEXT is the following one among the node's rows, which are those from BEGIN to END in the grower's index.
TREE, ID, FEATURE, LOW, HIGH, NEXT, VALUE, BEGIN, END, SEED = range(10)
FIELDS = 10
LEAF, OPEN = -1, -2  # in place of a feature; an open node is yet to be grown
CATEGORY = -1  # in place of NEXT, where the code HIGH alone goes left
MOST_LEVELS = 53  # an ID is a double


def open_node(nodes: Array, at: int, tree: float, number: int, begin: int, end: int, seed: int) -> None:
    nodes[at + TREE], nodes[at + ID], nodes[at + FEATURE], nodes[at + VALUE] = tree, number, OPEN, 0.0
    nodes[at + BEGIN], nodes[at + END], nodes[at + SEED] = begin, end, seed


def split_node(nodes: Array, at: int, feature: int, high: int, following: int) -> None:
    nodes[at + FEATURE], nodes[at + HIGH], nodes[at + NEXT] = feature, high, following
    nodes[at + LOW] = high if following == CATEGORY else 0


class Trees(NamedTuple):
    """Nodes in the order of their tree, and within it of their ID."""

    trees: Any  # from 0
    ids: Any
    features: Any  # from 0, or LEAF
    values: Dense  # a threshold, a category or the prediction of a leaf
    is_category: Any

    @classmethod
    def of(cls, tables: list[Dense], bins: Bins) -> Trees:
        nodes = np.concatenate(tables)
        nodes = nodes[np.lexsort((nodes[:, ID], nodes[:, TREE]))]
        trees, ids, features = nodes[:, TREE : FEATURE + 1].T.astype(np.int64)
        inner, values, is_category = features != LEAF, nodes[:, VALUE], np.zeros(len(nodes), bool)
        high, following = nodes[inner, HIGH : NEXT + 1].T.astype(np.int64)
        used, is_category[inner] = features[inner], following == CATEGORY
        thresholds = bins.thresholds(used, high, following)
        values[inner] = np.where(following == CATEGORY, bins.highs[bins.starts[used] + high], thresholds)
        return cls(trees, ids, features, values, is_category)
