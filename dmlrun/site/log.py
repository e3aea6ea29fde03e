"""A site's log, on standard error. It is for the owner, and may quote cells."""

import sys
import time
from contextlib import suppress

_LONGEST = 1000  # characters


def log(text: str) -> None:
    line = text[:_LONGEST].encode("unicode_escape").decode()  # a coordinator's text cannot forge a line
    with suppress(OSError):
        sys.stderr.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} dmlrun site: {line}\n")
        sys.stderr.flush()
