"""Joins matrices side by side or one above another."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np

from dmlrun_runtime.core import buffers, kinds, memory, parallel, storage
from dmlrun_runtime.core.convert import to_matrix, to_str
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, DMLList, Matrix, Scalar, Value, kind_of, size_text
from dmlrun_runtime.kernels.control import lists
from dmlrun_runtime.kernels.layout import copies, headroom, sparse_joins
from dmlrun_runtime.kernels.layout.deferred import is_csr

_SMALL = 2**12  # cells, for which the checks of `bind` would cost more than the copy
_MANY = 8  # items of a list, which are then likely to be alike


def matrices(left: Matrix, right: Matrix, by_column: bool) -> Matrix:
    return bind((left, right), by_column)


def strings(left: Scalar, right: Scalar) -> str:
    return f"{to_str(left)}\n{to_str(right)}"


def bind(inputs: Sequence[Matrix], by_column: bool) -> Matrix:
    axis = 1 if by_column else 0
    if len(inputs) == 2:
        left, right = inputs
        if type(left) is np.ndarray and type(right) is np.ndarray and left.shape[1 - axis] == right.shape[1 - axis]:
            if 0 < (cells := left.size + right.size) <= _SMALL:
                return np.concatenate(inputs, axis)  # type: ignore[arg-type]
            if 0 < cells <= memory.MAX_DIMENSION and memory.fits(8 * cells):
                return headroom.joined(inputs, axis, _concatenated)  # type: ignore[no-any-return]
    # An empty matrix is where a loop starts from, whatever its other size.
    parts = [part for part in inputs if part.shape != (0, 0)] or list(inputs[:1]) or [np.zeros((0, 0))]
    for part in parts:
        if part.shape[1 - axis] != parts[0].shape[1 - axis]:
            name, what = ("cbind", "rows") if by_column else ("rbind", "columns")
            raise ShapeError(f"{name} needs equal numbers of {what}, found {size_text(parts[0])} and {size_text(part)}")
    if len(parts) == 1:
        return parts[0]
    across, along = parts[0].shape[1 - axis], sum(part.shape[axis] for part in parts)
    rows, cols = (across, along) if by_column else (along, across)
    if any(map(is_csr, parts)) and (joined := sparse_joins.joined(parts, by_column, (rows, cols))) is not None:
        return joined
    memory.require_dense(rows, cols)
    return headroom.joined([*map(storage.dense, parts)], axis, _concatenated)  # type: ignore[no-any-return]


def _concatenated(blocks: Sequence[Dense], axis: int) -> Dense:
    if sum(block.size for block in blocks) < len(blocks) * copies.THREADED_FROM // 2 or parallel.available() == 1:
        return np.concatenate(blocks, axis=axis)
    across, along = blocks[0].shape[1 - axis], sum(block.shape[axis] for block in blocks)
    rows, cols = (across, along) if axis else (along, across)
    # As NumPy would lay it out: by column only if that suits every block that has a layout.
    layouts = {abs(block.strides[0]) < abs(block.strides[1]) for block in blocks if 1 not in block.shape}
    out, start = buffers.empty((rows, cols), order="F" if layouts == {True} else "C"), 0
    for block in blocks:
        place = slice(start, start := start + block.shape[axis])
        copies.assign(out[:, place] if axis else out[place], block)
    return out


def unlisted(inputs: Sequence[Value]) -> list[Value]:
    """Replaces each list by its items."""
    return [*chain.from_iterable(each.items if isinstance(each, DMLList) else (each,) for each in inputs)]


def bind_lists(inputs: Sequence[Value], by_column: bool) -> Value:
    """Binds operands among which there are lists, whose items take their place.

    Strings are joined as lines, and a list with one more operand is `append`.
    """
    if len(inputs) == 2 and isinstance(inputs[0], DMLList):
        return lists.append(inputs[0], inputs[1])
    lines = [each for each in inputs if isinstance(each, str)]
    if lines and len(lines) == len(inputs):
        return "\n".join(lines)
    parts = unlisted(inputs)
    if len(parts) > _MANY and {*map(type, parts)} == {np.ndarray} and len({part.shape for part in parts}) == 1:
        rows, cols = parts[0].shape
        memory.require_dense(*((rows, cols * len(parts)) if by_column else (rows * len(parts), cols)))
        return _concatenated(parts, int(by_column))
    if parts and all(kind_of(part) == kinds.FRAME for part in parts):
        from dmlrun_runtime.kernels.frames import append

        return append.bind(parts, by_column)
    return bind([*map(to_matrix, parts)], by_column)
