"""Shows on a terminal how far the running loops have come.

The loops do nothing for it. A timer's signal reads their variables from the stack, so there is no thread either,
which would keep a parfor from forking.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from time import monotonic
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple

from dmlrun.execution.link.code import LoopSign, listing_of
from dmlrun_runtime.core import status
from dmlrun_runtime.io.files import progress as file_progress

FIRST_AFTER = 1.0  # seconds
TICK = 0.2
_BAR_WIDTH = 16


class _Sighting(NamedTuple):
    sign: LoopSign
    done: int | None  # iterations, if they are counted
    total: int | None


class _Watch:
    def __init__(self) -> None:
        self._first: list[tuple[_Sighting, float]] = []  # for each running loop: when it was first seen, and where
        self._last: list[_Sighting] = []
        self._busy = False

    def write(self, text: str) -> None:
        """What the program prints takes the line's place."""
        self._busy = True
        try:
            status.LINE.erase()
            sys.stdout.write(text)
        finally:
            self._busy = False

    def tick(self, _signal: int, frame: FrameType | None) -> None:
        if self._busy or frame is None or file_progress.is_drawn():
            return
        self._busy = True
        try:
            with suppress(OSError, RuntimeError):  # the terminal has gone, or the stream is in use
                text = self._text(_running_loops(frame), monotonic())
                columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                if text and _in_foreground():
                    status.LINE.draw(text[: columns - 1])
                else:
                    status.LINE.erase()
        finally:
            self._busy = False

    def _text(self, loops: list[_Sighting], now: float) -> str:
        """The outermost loop, and the innermost that is itself long."""
        same = 0
        for loop, (first, _), last in zip(loops, self._first, self._last, strict=False):
            if loop.sign.place != first.sign.place or (loop.done or 0) < (last.done or 0):
                break
            same += 1
            if loop.done != last.done:  # the loops inside it have started again
                break
        self._first[same:] = [(loop, now) for loop in loops[same:]]
        self._last = loops
        long = [(loop, *first) for loop, first in zip(loops, self._first, strict=True) if now - first[1] >= FIRST_AFTER]
        if not long:
            return ""
        (outer, first, since), *inner = long
        return " > ".join([_described(outer, first, now - since), *(_counted(each[0]) for each in inner[-1:])])


def _counted(loop: _Sighting) -> str:
    place = loop.sign.place
    count = "" if loop.done is None else f" {loop.done:,}" + ("" if loop.total is None else f"/{loop.total:,}")
    return f"{os.path.basename(place.source.name)}:{place.line} {loop.sign.keyword}{count}"


def _described(loop: _Sighting, first: _Sighting, seconds: float) -> str:
    text = _counted(loop)
    if loop.done is None or not loop.total:
        return f"{text}, {_clock(seconds)} so far"
    text += f" {status.bar(loop.done / loop.total, _BAR_WIDTH)}"
    advance = loop.done - (first.done or 0)
    return f"{text}, {_clock(seconds / advance * (loop.total - loop.done))} left" if advance > 0 else text


def _clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def _running_loops(innermost: FrameType) -> list[_Sighting]:
    """Returns the loops on the stack, outermost first."""
    loops: list[_Sighting] = []
    for frame, line in reversed([*walk_stack(innermost)]):
        listing = listing_of(frame)
        if listing and line and (signs := listing.loops[line - 1]):
            variables = frame.f_locals
            for sign in signs:
                if loops and sign.is_chunk:
                    loops[-1] = _sighting(loops[-1].sign._replace(position=sign.position), variables)
                else:
                    loops.append(_sighting(sign, variables))
            # Before Python 3.13 this is a copy, whose references would stop updates in place. exists() shares it.
            if type(variables) is dict and "locals" not in frame.f_code.co_names:
                variables.clear()
    return loops


def _sighting(sign: LoopSign, variables: Mapping[str, Any]) -> _Sighting:
    position, span = sign.position(variables), variables.get(sign.span)
    if span is None:
        return _Sighting(sign, position, None)
    total = max(0, -((span.start - span.stop) // span.step))  # len() fails past 2^63
    done = 0 if position is None else (position - span.start) // span.step
    return _Sighting(sign, min(max(done, 0), total), total)


def _in_foreground() -> bool:
    try:
        return os.tcgetpgrp(sys.stderr.fileno()) == os.getpgrp()
    except OSError:  # it is not the terminal that controls this process
        return True


@contextmanager
def loops_shown() -> Iterator[Callable[[str], object] | None]:
    """Shows progress during a run, and gives what the run should print through, if that matters."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not (status.LINE.is_wanted() and in_main_thread and hasattr(signal, "setitimer")):
        yield None
        return
    watch = _Watch()
    before = signal.signal(signal.SIGALRM, watch.tick)
    signal.siginterrupt(signal.SIGALRM, False)
    signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        yield watch.write
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
        status.LINE.erase()
