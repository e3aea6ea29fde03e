"""The types of a frame's columns. What the cells suggest is decided over all the bands."""

from __future__ import annotations

from typing import Any

from dmlrun_runtime.banded.graph import BlockedFrame
from dmlrun_runtime.banded.moving import by_rows
from dmlrun_runtime.banded.operators import folded_at, gathered_at
from dmlrun_runtime.banded.twins.frames import columns_where, frame_of, narrowest_types
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.frames import schema
from dmlrun_runtime.kernels.frames.columns import Column
from dmlrun_runtime.kernels.frames.frame import Frame, text_row
from dmlrun_runtime.state.placement import local


def detect(x: Value, dialect: str) -> Frame:
    x = by_rows(x)
    if dialect == "2.0":
        return text_row(_types_in_2_0(x))
    gaps = columns_where(lambda _, column: column.has_gaps(), x)
    return text_row(map(schema.spelt, _types(x), gaps.tolist()))


def _types_in_2_0(x: BlockedFrame) -> list[str]:
    stop = max(x.shape[0] - 1, 1)

    def part(span: slice, band: Frame) -> list[set[str]]:
        return band.per_column(lambda _, column: schema.types_in_2_0(column.take(slice(stop - span.start))))

    return [*map(schema.widest, folded_at(part, [x], lambda a, b: [*map(set.union, a, b)]))]


def _types(x: BlockedFrame) -> list[str]:
    found = _types_of_text(x)
    if doubles := [at for at, name in enumerate(x.schema) if name == "FP64"]:
        narrowest = narrowest_types(lambda band: [band.columns[at].values for at in doubles], x)
        found |= zip(doubles, narrowest, strict=True)
    return [found.get(at, name) for at, name in enumerate(x.schema)]


def _types_of_text(x: BlockedFrame) -> dict[int, str]:
    """A band's type depends on that of the rows above it, which seldom changes.

    So in each job all bands start from the type so far, and the first that changes it has the next job start below it.
    """
    found = {at: "" for at, name in enumerate(x.schema) if name == "STRING"}
    settled = dict.fromkeys(found, 0)  # the rows of which that is the type
    rows = x.shape[0]

    def part(span: slice, band: Frame) -> tuple[int, dict[int, str]]:
        pending = (at for at, top in settled.items() if span.start >= top)
        return span.stop, {at: schema.widened(found[at], band.columns[at]) for at in pending}

    while any(top < rows and found[at] != "STRING" for at, top in settled.items()):
        results = gathered_at(part, [x])
        for at, before in found.items():
            changes = ((stop, after[at]) for stop, after in results if after.get(at, before) != before)
            settled[at], found[at] = next(changes, (rows, before))
    return found


def apply(left: Value, right: Value) -> Value:
    x, right = by_rows(left), local(right)
    schema.declared_types(x, right)
    words = schema.declared(x, right)

    def does_not_fit(at: int, column: Column) -> bool:
        try:
            schema.converted(column, words[at])
        except ArgumentError:
            return True
        return False

    unconvertible: Any = columns_where(does_not_fit, x) if x.width > 1 else [False]
    suggested = [schema.type_spelt(each or "STRING") for each in _types(x)] if any(unconvertible) else []

    def changed(at: int, column: Column) -> Column:
        return column.cast(suggested[at]) if unconvertible[at] else schema.converted(column, words[at])

    return frame_of(lambda band: band.with_columns(band.per_column(changed)), [x], x.width)
