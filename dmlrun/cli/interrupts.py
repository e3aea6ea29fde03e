"""Ctrl-C for the command. Python acts on a signal only between kernels, and one kernel can take minutes."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import time
from contextlib import suppress
from typing import NoReturn

STATUS = 130
_PATIENCE = 1.0  # seconds


def report() -> None:
    with suppress(OSError):
        sys.stdout.flush()
    after_echo = "\n" if sys.stderr.isatty() else ""  # of ^C
    print(f"{after_echo}dmlrun: interrupted", file=sys.stderr, flush=True)


def end_promptly() -> None:
    """From now on, the process ends if a Ctrl-C has not become a KeyboardInterrupt within a second."""
    if os.name != "posix" or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return
    seen: list[int] = []

    def interrupt(number: int, _frame: object) -> NoReturn:
        seen.append(number)
        raise KeyboardInterrupt

    def watch() -> None:
        while signal.SIGINT not in os.read(reading, 64):
            pass
        time.sleep(_PATIENCE)
        if not seen:
            try:
                report()
            finally:
                os._exit(STATUS)

    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)
    signal.signal(signal.SIGINT, interrupt)
    _thread.start_new_thread(watch, ())  # unknown to `threading`: it holds no lock, so a parfor may still fork
