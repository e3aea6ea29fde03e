"""Where scratch files go and how the budget is shared out, found without making any."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path

from dmlrun_runtime.core import memory, parallel

_BANDS_PER_TASK = 48  # that it may hold: operands, the temporaries of a kernel, and the batch of a sort
_LEAST_PER_TASK = 2**25  # bytes, so a small budget takes fewer cores


def folder() -> Path:
    return Path(os.environ.get("DMLRUN_SCRATCH") or tempfile.gettempdir()).absolute()


def room() -> float:
    """The free bytes of the folder's disk. The folder itself is made when a file is."""
    path = folder()
    return shutil.disk_usage(next(each for each in (path, *path.parents) if os.path.exists(each))).free


def tasks() -> int:
    return max(1, min(parallel.cores(), memory.capacity() // _LEAST_PER_TASK))


def band_bytes() -> float:
    return memory.capacity() / tasks() / _BANDS_PER_TASK
