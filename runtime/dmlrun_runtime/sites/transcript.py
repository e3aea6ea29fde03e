"""What a coordinator tells the sites that run only allowed scripts, beside the instructions themselves.

Such a site runs each twin again by itself, on stand-ins for all that it does not hold, and takes only the instructions
that its own run gives. So it is told each call, the size of each value that the twin fetches, and whatever the twin
works out from cells before it goes on. It believes none of that further than its plan allows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, Protocol, TypeVar

import numpy as np

from dmlrun_runtime.core import kinds, memory
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.sites import wire

T = TypeVar("T")

# The steps of a request that only such a site reads.
RUN, CALL, TAKE, TURN, TOLD, AGAIN = ANNOUNCEMENTS = ("run", "call", "take", "turn", "told", "again")


class Transcript(Protocol):
    """One call of a twin, as the coordinator writes it or a site reads it."""

    def agreed(self, compute: Callable[[], Any]) -> Any: ...

    def fetched(self, parts: Sequence[Any]) -> None: ...


CURRENT: ContextVar[Transcript | None] = ContextVar("transcript", default=None)


@contextmanager
def following(transcript: Transcript) -> Iterator[None]:
    token = CURRENT.set(transcript)
    try:
        yield
    finally:
        CURRENT.reset(token)


def agreed(compute: Callable[[], T]) -> T:
    """A twin wraps in this whatever it works out from cells, if its further instructions depend on that.

    The result must survive JSON, and the sites see it. `compute` must send them nothing, as they do not call it.
    """
    transcript = CURRENT.get()
    return transcript.agreed(compute) if transcript else compute()


def agreed_frame(frame: Frame) -> Frame:
    """A local frame whose cells decide a twin's instructions."""
    return _frame_from(agreed(lambda: _frame_as_json(frame))) if CURRENT.get() else frame


def outline(value: Value) -> list[Any]:
    """The kind and size of a local value, and a frame's names and types."""
    if kind_of(value) & kinds.SCALAR:
        return ["scalar"]
    if isinstance(value, Frame):
        return ["frame", value.rows, _frame_as_json(Frame(value.header.columns, value.given_names))]
    return ["matrix", *map(int, value.shape)]


def stand_in_for(description: Any) -> Value:
    """A value that fits an outline. Its numbers are ones, which serve as indices, weights and probabilities."""
    match description:
        case ["scalar"]:
            return 1.0
        case ["matrix", int(rows), int(cols)]:
            return _ones(rows, cols)
        case ["frame", int(rows), described]:
            header = _frame_from(described)
            memory.require_dense(rows, header.shape[1])
            return Frame((_blank(column, rows) for column in header.columns), header.given_names, rows=rows)
    raise ValueError("a value has no such outline")


@lru_cache(64)
def _ones(rows: int, cols: int) -> Value:
    memory.require_shape(rows, cols)
    return np.broadcast_to(1.0, (rows, cols))


def _blank(column: Column, rows: int) -> Column:
    if isinstance(column, NumberColumn):
        return type(column)(np.zeros(rows, column.values.dtype))
    return column_of([None], column.type).take(np.zeros(rows, np.int64))


def _frame_as_json(frame: Frame) -> list[Any]:
    arrays: list[Any] = []
    return [wire.packed(frame, arrays), [(each.dtype.str, each.tolist()) for each in arrays]]


def _frame_from(described: Any) -> Frame:
    description, arrays = described
    frame = wire.unpacked(description, (np.array(cells, wire.TYPES[name]).ravel() for name, cells in arrays))
    if not isinstance(frame, Frame):
        raise ValueError("a frame was expected")
    return frame
