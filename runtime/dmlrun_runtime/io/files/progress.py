"""A progress bar on a terminal's standard error, for a read or a write that takes long."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from dmlrun_runtime.core import status

FIRST_AFTER = 1.0  # seconds
_REDRAW_AFTER = 0.1
_WIDTH = 30


class _Bar:
    def __init__(self, label: str) -> None:
        self._label = label if len(label) <= 40 else f"{label[:15]}...{label[-22:]}"
        self._due = monotonic() + FIRST_AFTER
        self.is_drawn = False

    def draw(self, share: float) -> None:
        if (now := monotonic()) >= self._due:
            self._due, self.is_drawn = now + _REDRAW_AFTER, True
            status.LINE.draw(f"{self._label} {status.bar(share, _WIDTH)}")


_bar: ContextVar[_Bar | None] = ContextVar("bar", default=None)


@contextmanager
def shown(label: str) -> Iterator[None]:
    bar = _Bar(label) if status.LINE.is_wanted() else None
    token = _bar.set(bar)
    try:
        yield
    finally:
        _bar.reset(token)
        if bar and bar.is_drawn:
            status.LINE.erase()


def is_drawn() -> bool:
    return (bar := _bar.get()) is not None and bar.is_drawn


def report(done: float, total: float) -> None:
    if total and (bar := _bar.get()):
        bar.draw(min(done / total, 1.0))
