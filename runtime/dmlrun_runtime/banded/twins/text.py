"""`tokenize` and `map`."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import BandNode, BlockedFrame
from dmlrun_runtime.banded.moving import by_rows, restacked, shuffled, sliced
from dmlrun_runtime.banded.operators import COSTLY, layout_of_units, node_of, require_room
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.twins.frames import frame_of
from dmlrun_runtime.core.errors import BoundsError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.frames import specs, tokens
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.lambdas import mapping, parser
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

OfColumn = Callable[[Frame, int], Frame]  # of a frame of one column, and that column's position

_BY_COLUMN = 2  # as the margin of `map`


def tokenize(call: Call, target: Value, spec: str, max_tokens: int) -> Value:
    x = by_rows(target)
    try:
        header = tokens.tokenize(x.header, spec, max_tokens)
    except BoundsError:
        return raise_in_kernel(call)
    options = specs.parse(spec)

    def band_of(band: Frame) -> Frame:
        return tokens.tokenize(band, spec, max_tokens)

    if options.flag("format_wide"):
        require_room(x.shape[0] * len(header.columns) * bands.FRAME_CELL)
        return frame_of(band_of, [x], len(header.columns))
    row_bytes = len(header.columns) * bands.FRAME_CELL * (max_tokens if options.flag("apply_padding") else 1)
    require_room(x.shape[0] * row_bytes)
    result = restacked(BlockedFrame(node_of(lambda span, band: band_of(band), [x], row_bytes, COSTLY), header))
    return header if result is None else result


def apply_lambda(x: Value, code: str, margin: int) -> Value:
    def function(part: Frame) -> Frame:
        return mapping.apply(part, code, margin)

    if "->" not in code:
        return _by_column(mapping.of_columns(code), by_rows(x))
    if margin == _BY_COLUMN:
        return _by_column(lambda column, at: function(column), by_rows(x))
    if not margin and parser.parse(code, "String")[0] == 2:  # the result has a column for each row
        return NotImplemented
    return frame_of(function, [by_rows(x)], x.shape[1])


def _by_column(function: OfColumn, x: BlockedFrame) -> Value:
    """One shuffle takes each whole column to a task, and another deals out its results by row."""
    running, width = current_runner(), x.width
    units = layout_of_units(width)
    columns = BandNode(
        lambda span, pieces: function(bands.stacked([*pieces]), span.start), [], units, x.node.size / width
    )
    running.connect(columns, [node_of(lambda span, band: [(at, band.select([at])) for at in range(width)], [x], 0)])

    def assemble(span: slice, pieces: Iterable[Frame]) -> Frame:
        parts = list(pieces)
        names = [part.names[0] for part in parts] if parts[0].given_names else None
        return Frame((part.columns[0] for part in parts), names)

    sender = lambda layout, span, column: sliced(layout, column), [columns]
    result = shuffled([sender], assemble, x.node.layout, x.header, x.node.row_bytes, stays=True)
    (header,) = running.run(node_of(lambda span, band: bands.taken(band, slice(0)), [result], 0), rows=(0, 1))
    return BlockedFrame(result.node, header)
