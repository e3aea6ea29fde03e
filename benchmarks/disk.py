"""Runs lmCG, k-means and a sort on a file ten times the memory budget, beside Dask Array and SystemDS's -ooc.

    python -m benchmarks.disk [--budget 400] [--times 10] [--peers Dask SystemDS]

The file is dropped from the system's cache before each run, but may stay there between the passes of one. The budget is
dmlrun's DMLRUN_MEMORY and SystemDS's heap. Dask has no such setting, so any engine is stopped once it holds the budget
and 300 MB more, not counting the pages of files. It needs Linux, and three times the matrix's size in TMPDIR.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from math import isclose
from pathlib import Path

from benchmarks.processes import memory_of_tree
from benchmarks.reference import systemds_with_spark_jars

_COLS = 100
_BESIDE_THE_BUDGET = 300e6  # bytes, for an interpreter or a JVM, and libraries
_PEERS = ("Dask", "SystemDS")
_DMLRUN = [sys.executable, "-m", "dmlrun", "-exec", "singlenode"]
_SCRIPTS = {
    "lmCG": """
        y = X %*% (seq(1, ncol(X)) / 100)
        result = sum(lmCG(X=X, y=y, tol=1e-30, maxi=3, verbose=FALSE))""",
    "kmeans": """
        C = X[1:8, ]
        for (i in 1:5) {
          D = -2 * (X %*% t(C)) + t(rowSums(C ^ 2))
          P = D <= rowMins(D)
          C = (t(P) %*% X) / t(colSums(P))
        }
        result = sum(C)""",
    "sort": "result = sum(order(target=X, by=3) * seq(1, nrow(X))) / nrow(X)",
}


def _drop_from_cache(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())  # pages that are not yet written would stay
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _reading_rate(path: Path) -> float:
    _drop_from_cache(path)
    buffer, started = bytearray(2**23), time.perf_counter()
    with path.open("rb", buffering=0) as file:
        while file.readinto(buffer):
            pass
    return path.stat().st_size / (time.perf_counter() - started)


def _command(engine: str, workload: str, budget: int) -> list[str] | None:
    """Gives None for an engine that is not installed."""
    if engine == "Dask":
        program = Path(__file__).with_name("peers") / "by_dask.py"
        return [sys.executable, str(program), workload, "x.npy"] if find_spec("dask") else None
    if engine == "SystemDS":
        java = systemds_with_spark_jars(f"-Xmx{budget}m")
        return java and [*java, "-exec", "singlenode", "-ooc", "-f", f"{workload}.dml"]
    return [*_DMLRUN, "-f", f"{workload}.dml"]


def _run(command: list[str], folder: Path, budget: int) -> tuple[float | None, str]:
    """Gives the result, and the run's cell in the table."""
    for path in (folder / "x.bin", folder / "x.npy"):
        _drop_from_cache(path)
    started, peak, environment = time.perf_counter(), 0, os.environ | {"DMLRUN_MEMORY": f"{budget}m"}
    with (
        (folder / "printed").open("w") as printed,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=printed, stderr=subprocess.DEVNULL) as process,
    ):
        while process.poll() is None:
            if (peak := max(peak, memory_of_tree(process.pid))) > budget * 2**20 + _BESIDE_THE_BUDGET:
                process.kill()
                return None, "out of memory"
            time.sleep(0.05)
    seconds = time.perf_counter() - started
    result = re.search(r"^result: (\S+)", (folder / "printed").read_text(), re.MULTILINE)
    return (float(result[1]), f"{seconds:.1f} s, {peak / 1e6:,.0f} MB") if result else (None, "fails")


def _row(workload: str, peers: list[str], folder: Path, budget: int) -> list[str]:
    (folder / f"{workload}.dml").write_text(f'X = read("x.bin")\n{_SCRIPTS[workload]}\nprint("result: " + result)\n')
    commands = (_command(engine, workload, budget) for engine in ("dmlrun", *peers))
    results, cells = zip(*(_run(c, folder, budget) if c else (None, "not installed") for c in commands), strict=True)
    if results[0] is None:
        sys.exit(f"{workload} in dmlrun: {cells[0]}")
    if not all(each is None or isclose(each, results[0], rel_tol=1e-6) for each in results):
        sys.exit(f"the results of {workload} differ: {results}")
    return [workload, *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--budget", type=int, default=400, help="in MiB")
    parser.add_argument("--times", type=float, default=10, help="the matrix's size, in budgets")
    parser.add_argument("--peers", nargs="*", choices=_PEERS, default=_PEERS)
    options = parser.parse_args()
    rows = int(options.times * options.budget * 2**20 / (8 * _COLS))
    with tempfile.TemporaryDirectory() as name:
        folder, environment = Path(name), os.environ | {"DMLRUN_MEMORY": f"{options.budget}m"}
        for file in ("x.bin", "x.npy"):
            script = f'write(rand(rows={rows}, cols={_COLS}, seed=1), "{file}")'
            subprocess.run([*_DMLRUN, "-s", script], cwd=folder, env=environment, check=True)
        rate = _reading_rate(folder / "x.bin")
        print(f"The matrix takes {8 * _COLS * rows / 1e6:,.0f} MB, and the disk reads {rate / 1e6:,.0f} MB/s.\n")
        print(f"| {' | '.join(['Workload', 'dmlrun', *options.peers])} |")
        print("| --- " * (2 + len(options.peers)) + "|")
        for workload in _SCRIPTS:
            print(f"| {' | '.join(_row(workload, options.peers, folder, options.budget))} |", flush=True)


if __name__ == "__main__":
    main()
