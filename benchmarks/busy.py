"""Times the workloads on a quiet machine, and beside as many busy processes as it has cores.

    python -m benchmarks.busy [--runs 3] [NAME ...]

With a fair share of the cores, a workload takes twice as long. Each run is a new process, timed on its second call.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import geometric_mean, median

from benchmarks.beside_peers import by_dmlrun
from benchmarks.speed import WORKLOADS
from benchmarks.timing import apart, chosen, print_header, print_row, unpin_blas
from dmlrun_runtime.core import parallel


@contextlib.contextmanager
def busy_cores() -> Iterator[None]:
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(10**6))"
    with contextlib.ExitStack() as stack:
        for _ in range(parallel.cores()):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        yield


def slow_down(name: str, runs: int) -> float:
    times = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for _ in range(runs):
            quiet = apart(by_dmlrun, name)[1]
            with busy_cores():
                times.append((quiet, apart(by_dmlrun, name)[1]))
    quiet, busy = map(median, zip(*times, strict=True))
    print_row(name, f"{quiet:.3f}", f"{busy:.3f}", f"{busy / quiet:.1f}")
    return busy / quiet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    unpin_blas()
    print_header("Workload", "Quiet s", "Busy s", "Times as long")
    names = chosen(options.names, sorted(path.stem for path in WORKLOADS.glob("*.dml")))
    ratios = [slow_down(name, options.runs) for name in names]
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f} times as long. Most: {max(ratios):.1f}.")


if __name__ == "__main__":
    main()
