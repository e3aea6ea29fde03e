"""Spare room at the ends of an array that keeps growing, so that a loop of appends takes linear time.

A result is a view of a buffer that is filled further out. No cell that an earlier view has changes, so an append need
not own its operand.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from sys import getrefcount
from threading import get_ident
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.ownership import holder_of, is_lent
from dmlrun_runtime.jit.loop import address_of
from dmlrun_runtime.state.notes import Notes

_FEWEST_CELLS = 2**12  # below which a copy costs less than the bookkeeping
_APPENDS_WITHOUT_ROOM = 3  # so that a few joins give an exact array, in the usual layout
_SPARE_SHARE = 4  # a quarter more: each cell is then copied five times in all


class _Room:
    """The part of a buffer that is filled. The buffer's first axis is the one that grows."""

    __slots__ = ("address", "axis", "has_front", "start", "stop", "thread")

    def __init__(self, buffer: Any, axis: int, start: int, stop: int, has_front: bool) -> None:
        self.axis, self.start, self.stop, self.has_front = axis, start, stop, has_front
        self.address = address_of(buffer)
        self.thread = get_ident()  # which alone may fill it


_ROOMS = Notes[_Room]()
_APPENDS = Notes[int]()  # that led to an array with no room


def _references_to_base(x: Any) -> int:
    return getrefcount(x.base)


_OF_A_LAST_VIEW = _references_to_base(np.empty(2)[:1])


def joined(parts: Sequence[Any], axis: int, exactly: Callable[[Sequence[Any], int], Any] = np.concatenate) -> Any:
    """Joins arrays of one type whose other sizes agree. `exactly` does so where nothing seems to be growing."""
    lengths = [part.shape[axis] for part in parts]
    at = lengths.index(length := max(lengths))
    main, front, back = parts[at], sum(lengths[:at]), sum(lengths[at + 1 :])
    if main.size < _FEWEST_CELLS or 2 * _SPARE_SHARE * (front + back) > length or type(main) is not np.ndarray:
        return exactly(parts, axis)
    is_last_view = _references_to_base(main) == _OF_A_LAST_VIEW
    buffer: Any = main.base
    room = _ROOMS.get(buffer)
    if not room or (start := _start_in(buffer, room, main, axis, (front, back), is_last_view)) is None:
        appends = _APPENDS_WITHOUT_ROOM if room else _APPENDS.get(main) or _APPENDS.get(buffer) or 0
        if appends < _APPENDS_WITHOUT_ROOM or not memory.fits(4 * main.nbytes):
            result = exactly(parts, axis)
            is_trimmed = main.size < getattr(buffer, "size", 0)  # so the next operand may well be a part of the result
            _APPENDS.put(holder_of(result) if is_trimmed else result, appends + 1)
            return result
        has_front, spare = bool(front or (room and room.has_front)), length // _SPARE_SHARE
        ahead = 0 if not has_front else spare if not back and not room else spare // 2
        start, across = ahead + front, (main.T if axis else main).shape[1:]
        buffer = np.empty((front + length + back + spare, *across), main.dtype)
        buffer[start : start + length] = main.T if axis else main
        _ROOMS.put(buffer, room := _Room(buffer, axis, start, start + length, has_front))
    position = first = start - front
    for index, part in enumerate(parts):
        if index != at:
            buffer[position : position + lengths[index]] = part.T if axis else part
        position += lengths[index]
    if front:
        room.start = first
    if back:
        room.stop = position
    return buffer[first:position].T if axis else buffer[first:position]


def _start_in(buffer: Any, room: _Room, x: Any, axis: int, added: tuple[int, int], is_last_view: bool) -> int | None:
    """Returns where `x` starts in its buffer, if it has that much free space before and after it."""
    lines, (front, back) = x.T if axis else x, added
    if room.axis != axis or room.thread != get_ident() or is_lent(buffer):
        return None
    if lines.strides != buffer.strides or lines.shape[1:] != buffer.shape[1:] or x.dtype != buffer.dtype:
        return None
    start, offset = divmod(address_of(x) - room.address, buffer.strides[0])
    if is_last_view and not offset:  # as after a stack's pop: nothing can see the cells beyond it
        room.start, room.stop = start, start + len(lines)
    has_front = not front or front <= start == room.start
    has_back = not back or start + len(lines) == room.stop <= len(buffer) - back
    return start if has_front and has_back and not offset else None
