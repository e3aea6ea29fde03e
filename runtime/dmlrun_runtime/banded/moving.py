"""Moves cells: from the driver, to the driver, and between executors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import Any, TypeGuard

import numpy as np

from dmlrun_runtime.banded import bands, driver
from dmlrun_runtime.banded.graph import BandNode, Blocked, BlockedFrame, BlockedMatrix, Columns, blocked
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.operators import (
    COSTLY,
    Operand,
    layout_for,
    looks_sparse,
    node_of,
    real_size,
    shortened,
    size_of,
)
from dmlrun_runtime.banded.runner import current_runner, only_piece
from dmlrun_runtime.banded.sizes import Sizes, broadcast_limit
from dmlrun_runtime.banded.tasks import Shared
from dmlrun_runtime.core import kinds, memory, storage
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.values import Matrix, Value, describe, is_sparse, kind_of
from dmlrun_runtime.io.files import entries
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.state.placement import Placed

Assemble = Callable[[slice, Iterable[Any]], Any]  # a band, from its rows and the pieces that it was sent
Send = Callable[..., Any]  # pieces, from the layout of the result, a band's rows and its operands
Targets = Callable[..., Any]  # for a band's rows and its operands, the row that each goes to, or a negative number


def _columns_of(x: Value) -> Columns:
    if kind_of(x) != kinds.FRAME:
        return x.shape[1]
    return x.header if isinstance(x, BlockedFrame) else bands.taken(x, np.arange(0))


def like(x: Value, node: BandNode) -> Any:
    """A value with the columns of `x`."""
    return blocked(node, _columns_of(x))


def by_rows(x: Value) -> Any:
    """The value in bands of its own rows."""
    if not isinstance(x, Blocked):
        return driver.current().once("rows", x, lambda: _sent(x))
    if not x.flipped:
        return x
    return by_rows(fetched(x)) if real_size(x) <= Sizes.small else _turned(x)


def settled(x: Value) -> Value:
    """Where a preferred back end keeps a new value: a matrix in bands unless it is a small vector, a frame if large."""
    if isinstance(x, Placed) or not kind_of(x) & (kinds.BLOCK | kinds.FRAME) or 0 in x.shape:
        return x
    stays = bands.size_of(x) <= broadcast_limit() if kind_of(x) == kinds.FRAME else driver.is_small_vector(*x.shape)
    return x if stays else by_rows(x)


def transposed(x: Value) -> Value:
    return x.T if isinstance(x, BlockedMatrix) else products.transpose(x)


def is_flipped(x: Value) -> TypeGuard[BlockedMatrix]:
    return isinstance(x, Blocked) and x.flipped


def broadcast(x: Value) -> Shared:
    """An operand for every band."""
    if x is None or kind_of(x) & kinds.SCALAR:
        return Shared(x)
    cells = fetched(x) if isinstance(x, Blocked) else x
    size = bands.size_of(cells)
    if size <= Sizes.inline:
        return current_runner().shared(cells, size)
    return driver.current().once("broadcast", cells, lambda: current_runner().shared(cells, size))


def aligned(x: Value) -> Operand:
    """An operand with a cell or a row for each row of the others. A row vector is turned, and a scalar is shared."""
    if x is None or type(x) is float:
        return Shared(x)
    operand: Blocked = by_rows(transposed(x) if x.shape[0] == 1 < x.shape[1] else x)
    return operand


def _sent(x: Value) -> Value:
    rows, size, running = x.shape[0], bands.size_of(x), current_runner()
    layout = layout_for(rows, size / rows)
    if size <= Sizes.band:
        node = BandNode(
            lambda span, cells: bands.taken(cells, span), [running.shared(x, size)], layout, size / rows, COSTLY
        )
    else:
        node = BandNode(only_piece, [], layout, size / rows)
        running.load(node, sliced(layout, x))
        running.spill(node)
    node.local, node.measured = x, True
    return like(x, node)


def fits_the_driver(x: Blocked) -> bool:
    with x.exports.working():
        return x.node.local is not None or memory.fits(real_size(x))


def fetched(x: Blocked) -> Value:
    with x.exports.working():
        if (cells := x.node.local) is None:
            if not fits_the_driver(x):
                needed, present = memory.in_units(size_of(x), memory.capacity())
                where = "in memory" if current_runner().is_local else "on the driver"
                problem = f"this needs all of {describe(x)} {where}, where it would take {needed} of {present}"
                hint = "docs/large-data.md lists what is streamed; aggregate or index it first, or write it to a file"
                raise LimitError(f"{problem} of memory", hint)
            cells = rows_of(x, 0, x.node.layout.rows)
            x.node.local = cells if size_of(x) <= broadcast_limit() else None
        return products.transpose(cells) if x.flipped else cells


def rows_of(x: Blocked, start: int, stop: int) -> Value:
    """Some of its stored rows, on the driver."""
    final, most = node_of(lambda span, band: band, [x], 0), min(Sizes.collected, memory.capacity() // 8)
    step = max(1, int(most / x.node.row_bytes))
    loads = (current_runner().run(final, rows=(at, min(at + step, stop))) for at in range(start, stop, step))
    if isinstance(x, BlockedFrame) or looks_sparse(x):
        return bands.stacked([*chain.from_iterable(loads)])
    cells, filled = np.empty((stop - start, x.width)), 0
    for band in chain.from_iterable(loads):
        cells[filled : (filled := filled + band.shape[0])] = storage.dense(band)
    return cells


def shuffled(
    senders: Sequence[tuple[Send, Sequence[Operand]]],
    assemble: Assemble,
    layout: BandLayout,
    columns: Columns,
    row_bytes: float,
    stays: bool = False,
    working_bytes: float = 0.0,
    finish: Callable[[BandLayout, Iterator[Any]], Iterable[Any]] = lambda layout, sent: chain.from_iterable(sent),
    wanted: tuple[int, int] | None = None,
) -> Value:
    """A matrix or frame whose bands are assembled from pieces. Each is sent after the first row of its band.

    A small result is assembled on the driver, unless it `stays`. A sender needs `working_bytes` for each row, and
    `finish` may combine what one task sends. Rows outside of `wanted` send nothing, and need not be read.
    """
    if is_small := not stays and layout.rows * row_bytes <= Sizes.small:
        layout = BandLayout((0, layout.rows), layout.rows)
    nodes = [node_of(partial(send, layout), operands, working_bytes) for send, operands in senders]
    for node in nodes:
        node.wanted = wanted
    if is_small:
        pieces = [piece for node in nodes for _, piece in current_runner().run(node, partial(finish, layout), wanted)]
        return assemble(slice(0, layout.rows), pieces)
    receiver = BandNode(assemble, [], layout, row_bytes)
    current_runner().connect(receiver, nodes, partial(finish, layout))
    return blocked(_measured(receiver), columns)


def _measured(node: BandNode) -> BandNode:
    sizes = current_runner().spill(node, lambda span, band: bands.size_of(band))
    node.row_bytes, node.measured = sum(sizes) / node.layout.rows, True
    return shortened(node)


def sliced(layout: BandLayout, x: Value) -> Iterator[tuple[int, Any]]:
    """The pieces that take each band its own rows of a value."""
    return ((span.start, bands.taken(x, span)) for span in layout.bands())


def entries_of(band: Matrix) -> entries.Entries:
    """The cells that are not zero, and those of a dense band that are -0."""
    if is_sparse(band):
        return entries.of_band(band)
    rows, cols = np.nonzero(is_set := band.view(np.int64) != 0)
    return entries.Entries(rows, cols, band[is_set])


def _turned(x: Blocked) -> Any:
    def stored(span: slice, band: Any) -> tuple[Any, Any, Any]:
        at_rows, at_cols, values = entries_of(band)
        return at_cols, at_rows + span.start, values

    if looks_sparse(x):  # in CSR, each piece would have an index for every row of its band
        return by_rows(of_entries(stored, [x], x.shape, size_of(x) / bands.SPARSE_CELL))

    def assemble(span: slice, pieces: Iterable[Matrix]) -> Matrix:
        return append.bind([*pieces], by_column=True)

    (rows, cols), row_bytes = x.shape, size_of(x) / x.shape[0]
    sender = lambda layout, span, band: sliced(layout, bands.normal(band.T)), [x]
    return by_rows(shuffled([sender], assemble, layout_for(rows, row_bytes), cols, row_bytes))


def scattered(
    sources: Sequence[tuple[Targets, Sequence[Any]]],
    rows: int,
    row_bytes: float = 0.0,
    layout: BandLayout | None = None,
    wanted: tuple[int, int] | None = None,
) -> Value:
    """Moves the rows of each source's first operand. Of several for one place the last stays; a gap is zeros.

    A result with a `layout` of its own is always in bands.
    """
    columns = _columns_of(sources[0][1][0])
    row_bytes = row_bytes or max(real_size(x) / x.shape[0] for _, (x, *_) in sources)

    def send(targets: Targets, layout: BandLayout, span: slice, *values: Any) -> Iterator[tuple[int, Any]]:
        return addressed(layout, targets(span, *values), values[0])

    senders = [(partial(send, targets), operands) for targets, operands in sources]
    stays, layout = layout is not None, layout or layout_for(rows, row_bytes)
    return shuffled(senders, partial(assembled, columns), layout, columns, row_bytes, stays, wanted=wanted)


def addressed(layout: BandLayout, targets: Any, *parts: Any) -> Iterator[tuple[int, Any]]:
    """The pieces that take each row of the parts to its target: its place in that band, and its rows of each part."""
    (kept,) = np.nonzero((targets >= 0) & (targets < layout.rows))
    for start, positions in layout.grouped(targets[kept]):
        rows = kept[positions]
        chosen = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows
        yield start, (targets[chosen] - start, *(bands.taken(part, chosen) for part in parts))


def assembled(columns: Columns, span: slice, pieces: Iterable[Any]) -> Any:
    """A band, from the rows that were `addressed` to it."""
    height, received = span.stop - span.start, list(pieces)
    places = np.concatenate([np.empty(0, int), *(places for places, _ in received)])
    parts = [rows for _, rows in received]
    if np.array_equal(places, np.arange(height)):
        return bands.stacked(parts)
    sources = np.full(height, len(places))
    sources[places] = np.arange(len(places))
    has_gaps = (sources == len(places)).any()
    if has_gaps and not np.isscalar(columns):
        from dmlrun_runtime.tiled.columns import blank_row

        parts.append(blank_row(columns))
    elif has_gaps:
        parts.append((storage.sparse if all(map(is_sparse, parts)) and columns > 1 else np.zeros)((1, columns)))
    return bands.taken(bands.stacked(parts), sources)


def shifted(x: Blocked, by: int) -> tuple[Targets, list[Blocked]]:
    return lambda span, band: np.arange(span.start + by, span.stop + by), [x]


def restacked(uneven: Blocked, most: int | None = None) -> Value:
    """Deals out the rows of a value whose bands have any heights. It gives None if there are no rows at all."""
    node = uneven.node
    counts, sizes = zip(
        *current_runner().spill(node, lambda span, band: (band.shape[0], bands.size_of(band))), strict=True
    )
    if not (rows := sum(counts)):
        return None
    tops = dict(zip((span.start for span in node.layout.bands()), accumulate(counts, initial=0), strict=False))
    source = lambda span, band: tops[span.start] + np.arange(band.shape[0]), [uneven]
    return scattered([source], min(rows, most or rows), sum(sizes) / rows)


def of_entries(
    of_band: Callable[..., Any], operands: Sequence[Any], shape: tuple[int, int], count: float, adds: bool = False
) -> Value:
    """The matrix with about `count` entries. `of_band` gives rows, columns and values, counted from 0.

    Unless it `adds` them up, no two are for one cell.
    """
    rows, cols = shape
    row_bytes = bands.matrix_row_bytes(cols, count / rows)

    def send(layout: BandLayout, span: slice, *values: Any) -> Iterator[tuple[int, Any]]:
        at_rows, at_cols, amounts = of_band(span, *values)
        return addressed(layout, at_rows.astype(np.int32), at_cols.astype(np.int32), amounts)

    def assemble(span: slice, pieces: Iterable[Any]) -> Any:
        size = span.stop - span.start, cols
        total = storage.sparse(size) if storage.prefers_sparse(*size, count * size[0] / rows) else np.zeros(size)
        for at_rows, at_cols, amounts in pieces:
            if is_sparse(total):
                total = total + storage.sparse((amounts, (at_rows, at_cols)), size)
            elif adds:
                np.add.at(total, (at_rows, at_cols), amounts)
            else:
                total[at_rows, at_cols] = amounts
        return total

    return shuffled([(send, operands)], assemble, layout_for(rows, row_bytes), cols, row_bytes)


def replicated(x: Blocked, receiver: BandNode) -> BandNode:
    """Sends every band of `x`, with its stored rows, to every partition of the receiver, which is then computed."""
    starts, running = receiver.layout.bounds[:-1], current_runner()
    running.connect(receiver, [node_of(lambda span, band: [(~start, (span, band)) for start in starts], [x], 0)])
    return _measured(receiver)
