"""How arrays of any layout reach a pass. Its code gets only their addresses, so most need no conversion."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from dmlrun_runtime.core import buffers, parallel
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.fusion.blocks import copy_block
from dmlrun_runtime.jit.fusion.operations import Factor, Given, Input, Piece
from dmlrun_runtime.jit.fusion.schedule import (
    NUMBER,
    PACKED_FROM,
    PANEL,
    InputShape,
    Layout,
    ShapeMismatch,
    has_lone_column,
    padded,
)
from dmlrun_runtime.jit.loop import address_of
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array

Conversion: TypeAlias = Callable[[Any], Any]

_ARRAY = np.ndarray
_LARGEST_HALO = 2**16  # cells


class Frame(NamedTuple):
    """How a pass that goes cell by cell sees matrices of one `shape`, so that it walks along their memory."""

    shape: tuple[int, int] | None = None
    order: Literal["C", "F"] = "C"
    as_column: bool = False

    def entered(self, x: Any) -> Any:
        if type(x) is not _ARRAY or x.shape != self.shape:
            return x
        x = x.T if self.order == "F" else x
        return x.reshape(-1, 1) if self.as_column else x


def frame_of(values: Iterable[Any]) -> Frame:
    """With nothing broadcast, contiguous matrices are one long column, and views of columns are transposed."""
    matrices = [x for x in values if type(x) is _ARRAY and x.size != 1]
    if len({x.shape for x in matrices}) != 1:
        return Frame()
    shape = matrices[0].shape
    if 1 in shape or all(x.flags.c_contiguous for x in matrices):
        return Frame(shape, "C", True)
    by_column = all(x.strides[0] == x.itemsize for x in matrices)
    return Frame(shape, "F", all(x.flags.f_contiguous for x in matrices)) if by_column else Frame()


class Argument(NamedTuple):
    form: InputShape
    convert: Conversion | None = None  # from any value of the same shape and strides
    steps: Sequence[int] = ()


def described(role: Given, x: Any) -> Argument:
    if type(x) is not _ARRAY:
        return Argument(NUMBER, None if type(x) is float else float)
    if isinstance(role, Factor):
        return _factor(x.T, lambda x: x.T) if role.transposed else _factor(x, lambda x: x)
    if x.size == 1 and isinstance(role, Input):
        return Argument(NUMBER, _ARRAY.item)
    if x.flags.c_contiguous or len(x) == 1:
        return Argument(InputShape(*x.shape), None if x.flags.c_contiguous else np.ascontiguousarray)
    down, along = steps_of(x)
    layout = Layout.STRIDED if along == 1 else Layout.SCATTERED
    return Argument(InputShape(len(x), x.shape[1], layout), origin, (down, along))


def origin(x: Any) -> Any:
    """A contiguous array with the same address."""
    return x[:1, :1]


def steps_of(x: Dense) -> tuple[int, int]:
    return x.strides[0] // x.itemsize, x.strides[1] // x.itemsize if x.shape[1] > 1 else 1


def offset_in(target: Dense, x: Dense) -> int | None:
    """How many cells after the target's start an array starts, or None if the two are apart."""
    return (address_of(x) - address_of(target)) // x.itemsize if np.may_share_memory(target, x) else None


def halo_of(target: Dense, inputs: Sequence[tuple[Given, Any]]) -> int:
    """How many rows away from its own a row of the inputs may lie in `target`. Raises if that has no small bound."""
    (rows, cols), (down, along), halo = target.shape, steps_of(target), 0
    if along != 1 or down < cols or any(isinstance(role, Piece) for role, _ in inputs):  # a stack cuts blocks short
        raise ShapeMismatch
    for role, x in inputs:
        if type(x) is _ARRAY and (offset := offset_in(target, x)) is not None and described(role, x).form != NUMBER:
            if not isinstance(role, Input) or len(x) != rows or steps_of(x) != (down, 1):
                raise ShapeMismatch
            halo = max(halo, (offset + x.shape[1] - 1) // down, (cols - 1 - offset) // down)
    if 2 * halo > rows or halo * cols > _LARGEST_HALO:
        raise ShapeMismatch
    return halo


def _factor(x: Dense, oriented: Conversion) -> Argument:
    """A wide factor's steps are from one row of a panel to the next, and for each column from one panel to the next."""
    (rows, cols), form = x.shape, InputShape(len(x), x.shape[1])
    if x.flags.c_contiguous and (cols == 1 or cols % LANES == 0) and (cols <= PANEL or x.size < PACKED_FROM):
        return Argument(form, None, (cols, 1))
    if cols <= PANEL:
        return Argument(form, lambda x: _in_whole_lanes(oriented(x)))
    return Argument(form, lambda x: _in_panels(oriented(x)), (PANEL, rows))


def _in_panels(factor: Dense) -> Dense:
    rows, cols = factor.shape
    panels = buffers.empty((-(-cols // PANEL), rows * PANEL))
    if cols % LANES:
        panels[-1] = 0.0  # the spare lanes are multiplied too, and stray bits could be slow
    _pack(parallel.split(len(panels), factor.size / 4), panels, origin(factor), rows, cols, *steps_of(factor))
    return panels


@parallel_loop
def _pack(first: int, last: int, panels: Array, x: Array, rows: int, cols: int, down: int, along: int) -> None:
    for col in range(first * PANEL, last * PANEL, PANEL):
        copy_block(panels, col * rows, PANEL, x, col * along, down, along, rows, min(PANEL, cols - col))


def _in_whole_lanes(factor: Any) -> Any:
    rows, cols = factor.shape
    if cols == 1 or cols % LANES == 0:
        return np.ascontiguousarray(factor)
    if has_lone_column(rows, cols):
        return np.concatenate([factor[:, :-1], factor[:, -1]], axis=None)
    wider = np.zeros((rows, padded(cols)))
    wider[:, :cols] = factor
    return wider
