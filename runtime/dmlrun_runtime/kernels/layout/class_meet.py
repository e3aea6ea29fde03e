"""The common refinement of two labellings, row by row."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Matrix, is_sparse


def row_class_meet(left: Matrix, right: Matrix) -> tuple[Matrix, Matrix]:
    """A class number for each pair of labels in a row, and the size of that class. The label 0 is in no class.

    The smaller matrix counts as filled up with zeros, but a single row on the right applies to every row.
    """
    shape = max(left.shape[0], right.shape[0]), max(left.shape[1], right.shape[1])
    rows, cols = left.nonzero()
    right_rows = np.zeros_like(rows) if right.shape[0] == 1 else rows
    inside = (right_rows < right.shape[0]) & (cols < right.shape[1])
    rows, right_rows, cols = rows[inside], right_rows[inside], cols[inside]
    labelled = np.column_stack([rows, _labels(left, rows, cols), _labels(right, right_rows, cols)])
    in_class = labelled[:, 1:].all(axis=1)
    classes, firsts, members, sizes = np.unique(
        labelled[in_class], axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    places = rows[in_class], cols[in_class]
    numbers = _numbers(classes, firsts)
    return _placed(numbers[members.ravel()], places, shape), _placed(sizes[members.ravel()], places, shape)


def _labels(x: Matrix, rows: Any, cols: Any) -> Any:
    cells = x[rows, cols] if len(rows) or not is_sparse(x) else np.zeros(0)
    return np.clip(np.nan_to_num(cells), -(2**31), 2**31 - 1).astype(np.int64)


def _numbers(classes: Any, firsts: Any) -> Any:
    """SystemDS numbers a row's classes as a Java hash map lists them: by bucket, and then by first appearance."""
    rows, left, right = classes.T
    starts = np.searchsorted(rows, rows)
    needed = (np.searchsorted(rows, rows, side="right") - starts) / 0.75
    buckets = np.maximum.accumulate(2 ** np.ceil(np.log2(np.maximum(needed, 16)))).astype(np.int64)
    hashes = (31 * (31 + left) + right) & 0xFFFFFFFF
    numbers = np.empty(len(rows))
    numbers[np.lexsort((firsts, (hashes ^ hashes >> 16) % buckets, rows))] = np.arange(len(rows)) - starts + 1
    return numbers


def _placed(values: Any, places: tuple[Any, Any], shape: tuple[int, int]) -> Matrix:
    if storage.prefers_sparse(*shape, len(values)):
        return storage.sparse((values, places), shape)
    memory.require_dense(*shape)
    result = np.zeros(shape)
    result[places] = values
    return result
