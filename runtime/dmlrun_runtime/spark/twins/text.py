"""`tokenize` and `map`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from math import isnan
from random import Random

import numpy as np

from dmlrun_runtime import convert, session
from dmlrun_runtime.errors import BoundsError
from dmlrun_runtime.frames import specs, tokens
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.frames.lambdas import mapping, parser
from dmlrun_runtime.merging.misfits import rejected
from dmlrun_runtime.placement import Call
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.back_end import running_jobs
from dmlrun_runtime.spark.graph import BlockedFrame, Node
from dmlrun_runtime.spark.layout import Layout
from dmlrun_runtime.spark.moving import by_rows, restacked, shuffled
from dmlrun_runtime.spark.operators import COSTLY, layout_of_units, node_of, require_room
from dmlrun_runtime.spark.twins.frames import frame_of
from dmlrun_runtime.text import double_text
from dmlrun_runtime.values import Value

OfColumn = Callable[[int, Frame], Frame]  # of a column's position, and a frame of that column

_BY_COLUMN = 2  # as the margin of `map`
_SMOOTHING = re.compile(
    r"(?P<start>\s*UtilFunctions\.exponentialMovingAverageImputation\((?P<tries>[^;]*);[^;]*;[^;]*;)"
    r"(?P<weights>[^;]*;[^;]*;[^;]*)\)\s*"
)


def tokenize(call: Call, target: Value, spec: str, max_tokens: int) -> Value:
    x = by_rows(target)
    try:
        head = tokens.tokenize(x.head, spec, max_tokens)
    except BoundsError:
        return rejected(call)
    options = specs.parse(spec)

    def band_of(band: Frame) -> Frame:
        return tokens.tokenize(band, spec, max_tokens)

    if options.flag("format_wide"):
        require_room(x.shape[0] * len(head.columns) * bands.FRAME_CELL)
        return frame_of(band_of, [x], len(head.columns))
    row_bytes = len(head.columns) * bands.FRAME_CELL * (max_tokens if options.flag("apply_padding") else 1)
    require_room(x.shape[0] * row_bytes)
    result = restacked(BlockedFrame(node_of(lambda span, band: band_of(band), [x], row_bytes, COSTLY), head))
    return head if result is None else result


def apply_lambda(x: Value, code: str, margin: int) -> Value:
    def function(part: Frame) -> Frame:
        return mapping.apply(part, code, margin)

    if (smoothing := _SMOOTHING.fullmatch(code)) and (best_fit := _with_drawn_weights(smoothing)):
        return _by_column(best_fit, by_rows(x))
    if "->" not in code or margin == _BY_COLUMN:
        return _by_column(lambda at, column: function(column), by_rows(x))
    if not margin and parser.parse(code, "String")[0] == 2:  # the result has a column for each row
        return NotImplemented
    return frame_of(function, [by_rows(x)], x.shape[1])


def _with_drawn_weights(smoothing: re.Match[str]) -> OfColumn | None:
    """Each column is tried with the weights that CP would draw for it. None if there are none to draw."""
    start, tries = smoothing["start"], convert.to_int(smoothing["tries"])
    given = [*map(convert.to_float, smoothing["weights"].split(";"))]
    if tries < 1 or not any(map(isnan, given)):
        return None
    seed = session.current().fresh_seed()

    def best_fit(at: int, column: Frame) -> Frame:
        random, values = Random(seed), column.columns[0].numbers()
        drawn = (";".join(double_text(random.random() if isnan(each) else each) for each in given) for _ in count())
        fits = (mapping.apply(column, f"{start}{weights})") for weights in islice(drawn, at * tries, (at + 1) * tries))
        return min(fits, key=lambda fit: float(np.nansum((fit.columns[0].numbers() - values) ** 2)))

    return best_fit


def _by_column(function: OfColumn, x: BlockedFrame) -> Value:
    """One shuffle takes each whole column to a task, and another deals out its results by row."""
    running, width = running_jobs(), x.width
    units = layout_of_units(width)
    columns = Node(lambda span, pieces: function(span.start, bands.stacked([*pieces])), [], units, x.node.size / width)
    running.connect(columns, [node_of(lambda span, band: [(at, band.select([at])) for at in range(width)], [x], 0)])

    def senders(layout: Layout) -> list[Node]:
        def send(span: slice, column: Frame) -> Iterator[tuple[int, Frame]]:
            return ((band.start, bands.taken(column, band)) for band in layout.bands())

        return [Node(send, [columns], units, 0)]

    def assemble(span: slice, pieces: Iterable[Frame]) -> Frame:
        parts = list(pieces)
        names = [part.names[0] for part in parts] if parts[0].given_names else None
        return Frame((part.columns[0] for part in parts), names)

    node = shuffled(senders, assemble, x.node.layout, x.node.row_bytes, stays=True)
    (head,) = running.run(Node(lambda span, band: bands.taken(band, slice(0)), [node], node.layout, 0), rows=(0, 1))
    return BlockedFrame(node, head)
