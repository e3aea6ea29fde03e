"""A progress bar on a terminal's standard error, for a read or a write that takes long."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

FIRST_AFTER = 1.0  # seconds
_REDRAW_AFTER = 0.1
_WIDTH = 30


class _Bar:
    def __init__(self, label: str) -> None:
        self._label = label if len(label) <= 40 else f"{label[:15]}...{label[-22:]}"
        self._due = monotonic() + FIRST_AFTER
        self._drawn = 0

    def draw(self, share: float) -> None:
        if (now := monotonic()) >= self._due:
            self._due = now + _REDRAW_AFTER
            line = f"{self._label} [{'#' * round(share * _WIDTH):<{_WIDTH}}] {share:4.0%}"
            self._drawn = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._drawn:
            print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)


_bar: ContextVar[_Bar | None] = ContextVar("bar", default=None)


@contextmanager
def shown(label: str) -> Iterator[None]:
    bar = _Bar(label) if sys.stderr and sys.stderr.isatty() else None
    token = _bar.set(bar)
    try:
        yield
    finally:
        _bar.reset(token)
        if bar:
            bar.erase()


def report(done: float, total: float) -> None:
    if total and (bar := _bar.get()):
        bar.draw(min(done / total, 1.0))
