"""Groups the rows of a frame by the Jaccard similarity of their cells' sets of characters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.frames.columns import Column
from dmlrun_runtime.kernels.frames.frame import Frame

_PAIRS_AT_ONCE = 2**21


class _Sets(NamedTuple):
    codes: Any  # each row's set, or -1 where its cell is missing
    members: Any  # a row for each set, with 1 for each of its characters
    threshold: float


def groups(x: Frame, features: Dense, thresholds: Dense) -> Dense:
    if features.size != thresholds.size:
        raise ShapeError(f"there are {features.size} columns to compare, but {thresholds.size} thresholds")
    if not np.isin(features, np.arange(1, len(x.columns) + 1)).all():
        raise ArgumentError(f"the columns to compare must be between 1 and {len(x.columns)}")
    if not ((thresholds >= 0) & (thresholds <= 1)).all():
        raise ArgumentError("a threshold of similarity must be between 0 and 1")
    pairs = zip(features.ravel().tolist(), thresholds.ravel().tolist(), strict=True)
    columns = [_sets_of(x.columns[int(at) - 1], threshold) for at, threshold in pairs if threshold > 0]
    codes = np.column_stack([np.zeros(x.rows, np.intp), *(each.codes for each in columns)])
    rows = np.flatnonzero((codes >= 0).all(1))
    distinct, row_keys = np.unique(codes[rows], axis=0, return_inverse=True)
    labels = _linked(distinct[:, 1:], columns)[row_keys.ravel()]
    last = np.zeros(len(distinct))
    last[labels] = rows + 1
    out = np.zeros((x.rows, 1))
    out[rows, 0] = np.where(np.bincount(labels)[labels] > 1, last[labels], 0)
    return out


def _sets_of(column: Column, threshold: float) -> _Sets:
    codes, words = column.words()
    numbers: dict[frozenset[str], int] = {}
    of_word = [numbers.setdefault(frozenset(word or [""]), len(numbers)) for word in words]
    places = {character: at for at, character in enumerate(frozenset().union(*numbers))}
    members = np.zeros((len(numbers), len(places)), np.float32)
    for number, characters in enumerate(numbers):
        members[number, [places[each] for each in characters]] = 1
    return _Sets(np.array([*of_word, -1])[codes], members, threshold)


def _linked(keys: Any, columns: list[_Sets]) -> Any:
    """A label for each of some distinct rows of codes. Links are merged in batches, so memory stays linear."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    labels = np.arange(len(keys))
    pending: list[Any] = []

    def merge() -> Any:
        ends = labels[np.concatenate([np.empty((2, 0), np.intp), *pending], axis=1)]
        pending.clear()
        return connected_components(coo_array((np.ones(ends.shape[1]), ends), (len(keys),) * 2))[1][labels]

    waiting = 0
    for links in _links(keys, columns):
        pending.append(links)
        if (waiting := waiting + links.shape[1]) > max(_PAIRS_AT_ONCE, len(keys)):
            labels, waiting = merge(), 0
    return merge()


def _links(keys: Any, columns: list[_Sets]) -> Iterator[Any]:
    """Finds the similar pairs. Only rows that agree in every column whose threshold is 1 are compared in the others."""
    exact = [each.threshold == 1 for each in columns]
    blocks = np.unique(keys[:, exact], axis=0, return_inverse=True)[1].ravel() if any(exact) else np.zeros(len(keys))
    order = np.argsort(blocks, kind="stable")
    for block in np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1):
        step = max(1, _PAIRS_AT_ONCE // max(len(block), 1))
        for start in range(0, len(block) - 1, step):
            some, later = block[start : start + step], block[start:]
            alike = np.ones((len(some), len(later)), bool)
            for at, (_, members, threshold) in enumerate(columns):
                if threshold < 1:
                    left, right = members[keys[some, at]], members[keys[later, at]]
                    shared = (left @ right.T).astype(np.float64)
                    alike &= shared / (left.sum(1)[:, None] + right.sum(1) - shared) >= threshold
            first, second = np.nonzero(alike)
            yield np.stack([some[first], later[second]])
