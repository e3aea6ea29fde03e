"""Cell operators on matrices, dense or sparse, with scalars and broadcast vectors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Shaped, array_module, is_sparse, size_text
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import Cell, Input
from dmlrun_runtime.kernels.cells import sparse_cells, sparse_outer

_ARRAY = np.ndarray
_LARGE = 2**18  # cells, from which a native pass gains by using all cores
_FOR_THREADS = 2**21  # cells, from which NumPy gains by them even for a cheap operator
_BLOCK_CELLS = 2**15


def unary(op: CellOp, x: Matrix) -> Matrix:
    return op.array(x) if type(x) is _ARRAY and x.size < _LARGE else _apply(op, (x,), x.shape)


def binary(op: CellOp, left: Matrix | float, right: Matrix | float, scripted: bool = False) -> Matrix:
    if type(left) is _ARRAY and left.size < _LARGE:
        if type(right) is float or (
            type(right) is _ARRAY and (left.shape == right.shape or stretches(right.shape, left.shape))
        ):
            return op.array(left, right)
    elif type(left) is float and type(right) is _ARRAY and right.size < _LARGE:
        return op.array(left, right)
    if not scripted and _are_column_and_row(left, right) and (pairs := sparse_outer.apply(op, left, right)) is not None:  # type: ignore[arg-type]
        return pairs
    return _apply(op, (left, right), broadcast_shape(op.opcode, left, right, scripted))


def ternary(op: CellOp, first: Matrix | float, second: Matrix | float, third: Matrix | float) -> Matrix:
    operands = (first, second, third)
    shapes = {x.shape if type(x) is _ARRAY and x.size < _LARGE else None for x in operands if type(x) is not float}
    if len(shapes) == 1 and None not in shapes:
        return op.array(first, second, third)
    return _apply(op, operands, ternary_shape(op.opcode, operands))


def ternary_shape(opcode: str, operands: Sequence[Any]) -> tuple[int, int]:
    matrices: list[Any] = [x for x in operands if type(x) is not float]
    largest = max(matrices, key=lambda x: (x.shape[0] != 1) + (x.shape[1] != 1))
    for other in matrices:
        if not stretches(other.shape, largest.shape):
            raise _mismatch(opcode, largest, other)
    return largest.shape  # type: ignore[no-any-return]


def nary(op: CellOp, inputs: Sequence[Matrix | float]) -> Matrix:
    # The largest goes first, as only the right side broadcasts; otherwise the order, and so the rounding, stays.
    ordered = sorted(inputs, key=lambda x: -1 if isinstance(x, float) else x.shape[0] * x.shape[1], reverse=True)
    return reduce(lambda left, right: binary(op, left, right, scripted=True), ordered)  # type: ignore[return-value]  # one is a matrix


def broadcast_shape(opcode: str, left: Any, right: Any, scripted: bool) -> tuple[int, int]:
    """The right side stretches to the left's size, as does a 1x1 matrix on the left.

    An instruction on a column and a row is also how SystemDS writes outer(). In a script it is a mistake.
    """
    if type(left) is float or type(right) is float:
        return (right if type(left) is float else left).shape  # type: ignore[no-any-return]
    if stretches(right.shape, left.shape):
        return left.shape  # type: ignore[no-any-return]
    if left.shape == (1, 1):
        return right.shape  # type: ignore[no-any-return]
    if _are_column_and_row(left, right) and not scripted:
        memory.require_dense(left.shape[0], right.shape[1])
        return left.shape[0], right.shape[1]
    raise _mismatch(opcode, left, right)


def outer(operator: CellOp, left: Matrix, right: Matrix) -> Matrix:
    """Every cell of a column against every cell of a row. Equal sizes go cell by cell, which `mdedup` relies on."""
    if not fit_outer(left, right):
        raise ShapeError(f"outer needs a column and a row, found {size_text(left)} and {size_text(right)}")
    shape = left.shape[0], right.shape[1]
    if _are_column_and_row(left, right) and (result := sparse_outer.apply(operator, left, right)) is not None:
        return result
    memory.require_dense(*shape)
    return _apply(operator, (storage.dense(left), storage.dense(right)), shape)


def _are_column_and_row(left: Any, right: Any) -> bool:
    return type(left) is not float and type(right) is not float and left.shape[1] == 1 == right.shape[0]


def fit_outer(left: Shaped, right: Shaped) -> bool:
    return left.shape == right.shape or (left.shape[1] == 1 and right.shape[0] in (1, left.shape[0]))


def stretches(shape: tuple[int, int], target: tuple[int, int]) -> bool:
    return shape[0] in (1, target[0]) and shape[1] in (1, target[1])


def _mismatch(opcode: str, left: Matrix, right: Matrix) -> ShapeError:
    if left.shape == right.shape[::-1] or _are_column_and_row(left, right):
        hint = "did you mean to transpose one side? outer() pairs every cell of a column with every cell of a row"
    elif stretches(left.shape, right.shape):
        hint = "only the right side is broadcast, so put the vector there"
    else:
        *others, last = dict.fromkeys([size_text(left), f"{left.shape[0]}x1", f"1x{left.shape[1]}", "1x1"])
        hint = f"the right side must be {', '.join(others)} or {last}"
    return ShapeError(f"cannot apply {opcode} cell by cell to {size_text(left)} and {size_text(right)}", hint)


@cache
def _pass(op: CellOp) -> KernelPass:
    return KernelPass(*[Input()] * op.arity, Cell(op.formula, tuple(range(op.arity))))


def _by_threads(op: CellOp, operands: tuple[Any, ...], shape: tuple[int, int]) -> Matrix:
    """NumPy's own functions, on blocks of rows."""
    (rows, cols), out = shape, buffers.empty(shape)

    def fill(block: slice) -> None:
        out[block] = op.array(*(x if type(x) is float or len(x) < rows else x[block] for x in operands))

    parallel.map_blocks(fill, rows, max(1, _BLOCK_CELLS // cols), 4 * rows * cols)
    return out


def _apply(op: CellOp, operands: tuple[Any, ...], shape: tuple[int, int]) -> Matrix:
    if any(map(is_sparse, operands)):
        result = sparse_cells.apply(op.array, operands, shape)
        if result is not None:
            return result
        operands = tuple(map(storage.dense, operands))
    cells = shape[0] * shape[1]
    if cells >= _LARGE and op.in_lanes:
        native: Dense | None = _pass(op).run(cells * 2 * (rates.CELL if op.costly else rates.READ), *operands)
        if native is not None:
            return native
    in_blocks = cells >= _LARGE and (not op.in_lanes or (cells >= _FOR_THREADS and parallel.available() > 1))
    if in_blocks and all(type(x) in (float, _ARRAY) for x in operands):
        return _by_threads(op, operands, shape)
    result = op.array(*operands)
    return result if result.shape == shape else array_module(result).broadcast_to(result, shape).copy()
