"""A site's log, on standard error. It is for the owner, and may quote cells."""

import sys
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import NoReturn

_LONGEST = 1000  # characters
_MOST_WAITING = 10_000
_lines: SimpleQueue[str] = SimpleQueue()


def log(text: str) -> None:
    """It never waits, so a log that nobody reads loses lines and does not stall the site."""
    line = text[:_LONGEST].encode("unicode_escape").decode()  # a coordinator's text cannot forge a line
    if _lines.qsize() < _MOST_WAITING:
        _lines.put(f"{time.strftime('%Y-%m-%d %H:%M:%S')} dmlrun site: {line}\n")


def write_for_ever() -> NoReturn:
    while True:
        with suppress(OSError, MemoryError):
            sys.stderr.write(_lines.get())
            sys.stderr.flush()
