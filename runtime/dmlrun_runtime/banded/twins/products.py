"""Matrix products. Whatever the opcode, the method is the one that moves the fewest bytes.

broadcast   one side stays in bands, and every task gets the other whole                      (mapmm)
zip         both are cut along the inner size, and the products of their bands are added up   (zipmm, tsmm, cpmm)
replicate   one side stays in bands, and the other's are shuffled to every task               (rmm)
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from math import inf
from typing import Any

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.driver import is_small_vector
from dmlrun_runtime.banded.graph import AnyMatrix, Blocked, BlockedMatrix
from dmlrun_runtime.banded.moving import (
    broadcast,
    by_rows,
    fetched,
    is_flipped,
    replicated,
    shuffled,
    sliced,
    transposed,
)
from dmlrun_runtime.banded.operators import (
    Operand,
    folded,
    layout_for,
    looks_sparse,
    mapped,
    node_of,
    real_size,
    require_room,
    size_of,
)
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import Sizes, broadcast_limit
from dmlrun_runtime.banded.twins.cells import as_stored
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.values import Matrix, Value, is_sparse
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.rules import task_of

Multiply = Callable[[Matrix, Matrix], Matrix]

_PARTIAL_BROADCASTS = 4  # a task may hold a partial result of so many times the size of a broadcast
_FLOPS_PER_BYTE = 32  # that a core does while it reads one
_ADDITIONS_PER_MOVE = 16  # of a matrix in memory, in the time that moving it takes


def transpose(x: AnyMatrix) -> Value:
    return x.T if isinstance(x, BlockedMatrix) else by_rows(x).T


def contract(call: Call, left: AnyMatrix, right: AnyMatrix, flip_left: bool, flip_right: bool) -> Value:
    """A kernel may treat its two sides differently, so the transposed methods call it in its own order."""
    return _product(transposed(left) if flip_left else left, transposed(right) if flip_right else right, call.kernel)


def self_product(x: AnyMatrix, side: str) -> Value:
    tall = x if side == "LEFT" else transposed(x)
    if not is_flipped(tall) and _fits_a_task(8.0 * tall.shape[1] ** 2):
        return added_up(lambda band: products.self_product(band, "LEFT"), [by_rows(tall)], (tall.shape[1],) * 2)
    return _product(transposed(tall), tall, products.multiply)


def chain(call: Call, x: AnyMatrix, v: Matrix, w: AnyMatrix | None) -> Value:
    if is_flipped(x) or real_size(v) > broadcast_limit() or not _fits_a_task(8.0 * v.shape[0] * v.shape[1]):
        return NotImplemented
    weights = by_rows(w) if w is not None and w.shape[0] == x.shape[0] else broadcast(w)
    return added_up(task_of(call, ["x", "v", "w"]), [by_rows(x), broadcast(v), weights], v.shape)


def _fits_a_task(size: float) -> bool:
    return size <= _PARTIAL_BROADCASTS * broadcast_limit()


def _product(a: AnyMatrix, b: AnyMatrix, multiply: Multiply) -> Value:
    if (size := a.shape[0] * _row_bytes(a, b)) > max(size_of(a), size_of(b)):
        require_room(size)
    tasks, result = current_runner().parallelism, 8.0 * a.shape[0] * b.shape[1]
    partials = tasks + max(size_of(a), size_of(b)) / Sizes.band / _ADDITIONS_PER_MOVE  # each band has its own
    turned_a, turned_b = transposed(a), transposed(b)

    def turned(second: Matrix, first: Matrix) -> Value:
        return transposed(multiply(transposed(first), transposed(second)))

    def zipped() -> Value:
        operands = [by_rows(turned_a), by_rows(b)]
        return added_up(lambda left, right: multiply(transposed(left), right), operands, (a.shape[0], b.shape[1]))

    methods: list[tuple[float, Callable[[], Value]]] = [
        (_to_bands(a) + _to_every_task(b, tasks), lambda: _by_bands(a, b, multiply)),
        (_to_bands(turned_a) + _to_bands(b) + partials * result if _fits_a_task(result) else inf, zipped),
        (_to_bands(turned_b) + _to_every_task(a, tasks), lambda: transposed(_by_bands(turned_b, turned_a, turned))),
    ]
    return min(methods, key=lambda method: method[0])[1]()


def _to_bands(x: AnyMatrix) -> float:
    """The bytes that move to get a matrix in bands of rows. A shuffle counts twice: it is written, and then read.

    A row is never cut, so very long ones are avoided.
    """
    if isinstance(x, Blocked) and not x.flipped:
        return 0.0
    return inf if size_of(x) / x.shape[0] > Sizes.broadcast else size_of(x) * (1 + isinstance(x, Blocked))


def _to_every_task(x: AnyMatrix, tasks: int) -> float:
    return size_of(x) * (tasks + isinstance(x, Blocked)) * (1 if size_of(x) <= broadcast_limit() else 2)


def _row_bytes(a: AnyMatrix, b: AnyMatrix) -> float:
    """Estimates the bytes of a row of the product, as if the cells of sparse sides are spread evenly."""
    if not (looks_sparse(a) and looks_sparse(b)):
        return float(8 * b.shape[1])
    terms = size_of(a) / a.shape[0] / bands.SPARSE_CELL
    return float(min(8 * b.shape[1], bands.SPARSE_ROW + terms * size_of(b) / b.shape[0]))


def _by_bands(a: AnyMatrix, b: AnyMatrix, multiply: Multiply) -> Value:
    (rows, inner), cols = a.shape, b.shape[1]
    x, row_bytes = by_rows(a), _row_bytes(a, b)
    if real_size(b) <= broadcast_limit():
        work = 2.0 + x.node.row_bytes / 8 / _FLOPS_PER_BYTE
        product = mapped(multiply, [x, broadcast(b)], cols, row_bytes, work)
        # A vector that is no longer than the one that came from the driver is most likely needed there again.
        return fetched(product) if is_small_vector(rows, cols) and rows <= inner else product
    by_columns = is_flipped(b)

    def band_of_product(span: slice, pieces: Iterable[Any], band: Matrix) -> Matrix:
        if by_columns:
            return append.bind([multiply(band, transposed(piece)) for _, piece in pieces], by_column=True)
        return reduce(added, (multiply(band[:, inside], piece) for inside, piece in pieces))

    return BlockedMatrix(replicated(as_stored(b), node_of(band_of_product, [x], row_bytes)), cols)


def added(a: Matrix, b: Matrix) -> Matrix:
    return storage.settle(a + b) if is_sparse(a) and is_sparse(b) else storage.dense(a) + storage.dense(b)


def added_up(part: Callable[..., Matrix], operands: Sequence[Operand], shape: tuple[int, int]) -> Value:
    """The sum of `part` of every band. Each task adds up its own; if that is too much for the driver, a shuffle
    adds up the tasks' sums.
    """
    (rows, cols), tasks = shape, next(x for x in operands if isinstance(x, Blocked)).node.layout.partitions
    if 8 * rows * cols <= broadcast_limit() and 8 * rows * cols * tasks <= 2 * Sizes.collected:
        return folded(part, operands, added)

    sender, row_bytes = (lambda layout, span, *values: part(*values), operands), 8.0 * cols
    return shuffled(
        [sender],
        lambda span, pieces: reduce(added, pieces),
        layout_for(rows, row_bytes),
        cols,
        row_bytes,
        finish=lambda layout, parts: sliced(layout, reduce(added, parts)),
    )
