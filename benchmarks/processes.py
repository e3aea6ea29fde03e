"""Runs a command that prints `seconds: T`, and perhaps `result: X`."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# A machine may pin OpenBLAS to old kernels, which would slow NumPy and dmlrun but not SystemDS.
BLAS_PINS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Run(NamedTuple):
    seconds: float  # as it printed them
    process_seconds: float
    peak: float  # bytes
    result: float | None


def measure(command: Sequence[object], folder: Path, settings: Mapping[str, str] | None = None) -> Run | None:
    environment = {name: value for name, value in os.environ.items() if name not in BLAS_PINS} | dict(settings or {})
    started = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, command)], cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    assert process.stdout
    printed = dict(re.findall(r"^(result|seconds): (\S+)", process.stdout.read(), re.MULTILINE))
    peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if "seconds" not in printed:
        return None
    result = float(printed["result"]) if "result" in printed else None
    return Run(float(printed["seconds"]), time.perf_counter() - started, peak, result)


def memory_of_tree(root: int) -> int:
    """The bytes that a process and its descendants hold, without the pages of files. It needs Linux."""
    parents, sizes = {}, {}
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            fields = dict(re.findall(r"^(PPid|RssAnon):\s+(\d+)", status.read_text(), re.MULTILINE))
            process = int(status.parent.name)
            parents[process], sizes[process] = int(fields["PPid"]), int(fields.get("RssAnon", 0)) * 1024

    def total(process: int) -> int:
        return sizes.get(process, 0) + sum(total(child) for child, parent in parents.items() if parent == process)

    return total(root)
