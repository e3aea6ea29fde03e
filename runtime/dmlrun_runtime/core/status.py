"""The line on a terminal's standard error that shows how far long work has come."""

from __future__ import annotations

import sys


class StatusLine:
    def __init__(self) -> None:
        self.quiet = False
        self._drawn = 0

    def is_wanted(self) -> bool:
        return not self.quiet and sys.stderr is not None and sys.stderr.isatty()

    def draw(self, text: str) -> None:
        width, self._drawn = self._drawn, max(self._drawn, len(text))
        print(f"\r{text:<{width}}", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._drawn:
            print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0


def bar(share: float, width: int) -> str:
    return f"[{'#' * round(share * width):<{width}}] {share:4.0%}"


LINE = StatusLine()
