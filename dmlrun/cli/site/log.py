"""A site's log, on standard error. It is for the owner, and may quote cells."""

import sys
import time
from contextlib import suppress
from queue import Full, Queue
from typing import NoReturn

_LONGEST = 1000  # characters
_lines: Queue[str] = Queue(10_000)


def log(text: str) -> None:
    """It never waits, so a log that nobody reads loses lines and does not stall the site."""
    line = text[:_LONGEST].encode("unicode_escape").decode()  # a coordinator's text cannot forge a line
    with suppress(Full):
        _lines.put_nowait(f"{time.strftime('%Y-%m-%d %H:%M:%S')} dmlrun site: {line}\n")


def write_for_ever() -> NoReturn:
    while True:
        with suppress(OSError):
            sys.stderr.write(_lines.get())
            sys.stderr.flush()
