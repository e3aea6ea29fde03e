"""The entry point of the command. It tunes the process in ways that a library must leave to its caller."""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import NoReturn

from dmlrun_runtime.core.heap import keep_freed_memory


def shorten_blas_spinning() -> None:
    """Stops OpenBLAS's threads from spinning for 2^28 cycles after a call, on cores that the next kernels need.

    It reads this when NumPy loads.
    """
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")


def run() -> NoReturn:
    gc.set_threshold(100_000)  # imports and graphs make many objects and almost no cycles
    keep_freed_memory()
    shorten_blas_spinning()
    try:
        from dmlrun.cli import main

        status = main(owns_process=True)
    except KeyboardInterrupt:  # before the command had begun, or again as it was ending
        status = 128 + signal.SIGINT
    if sys.flags.dev_mode or sys.gettrace() or sys.getprofile():
        sys.exit(status)
    # Every file is closed and standard output flushed, so freeing each object first would only take time.
    sys.stderr.flush()
    os._exit(status)
