"""How far each workload is from what the machine allows, how it grows, and how long dmlrun takes to start.

    python -m benchmarks.scaling [--runs 3] [NAME ...]

The limit is the longer of two times: that to stream the workload's bytes from memory, and that to do its floating-point
operations at the rate of BLAS. Both rates are measured here.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.processes import measure
from benchmarks.speed import arguments_for, text_of


class Work(NamedTuple):
    """The least that the script must do: counted from its text, and estimated for library calls and functions.

    Data that fits the cache counts no bytes.
    """

    size: str  # the text that sets its size
    tenfold: str
    gigabytes: float = 0
    gigaflops: float = 0
    steadier: tuple[str, str] = ("", "")  # a step size that would diverge on more data, and one that does not


WORK = {
    "bootstrap": Work("rows=50000", "rows=500000", 0, 19),
    "clean_table": Work("", "", 0.11),
    "collatz": Work("n = 300000", "n = 3000000", 0.05, 0.1),
    "conjugate_gradient": Work("rows=1000000", "rows=10000000", 16.8, 8.2),
    "convolution": Work("64", "640", 0, 27.7),
    "digit_sums": Work("1:1000000", "1:10000000", 0, 0.02),
    "edit_distance": Work("n = 1000", "n = 3162", 0.008),
    "encode_table": Work("", "", 0.11),
    "game_of_life": Work("n = 1000", "n = 3162", 0, 1),
    "group_statistics": Work("n = 5000000", "n = 50000000", 0.6),
    "heat_diffusion": Work("n = 2000", "n = 6325", 2.6),
    "kalman_filter": Work("rows=50000", "rows=500000", 0, 0.04),
    "kmeans": Work("rows=1000000", "rows=10000000", 2.4, 19.2),
    "library_clustering": Work("rows=300000", "rows=3000000", 7, 9),
    "library_models": Work("rows=200000", "rows=2000000", 7, 6),
    "library_network": Work("0:1999", "0:19999", 0, 16.6),
    "line_search_svm": Work("rows=4000000", "rows=40000000", 13.1),
    "monte_carlo": Work("n = 500000", "n = 5000000", 0, 4),
    "n_bodies": Work("rows=2000", "rows=6325", 0, 3.6),
    "nearest_neighbours": Work("rows=10000", "rows=100000", 0, 25.6),
    "nonnegative_factors": Work("rows=20000", "rows=200000", 5, 20),
    "normal_equations": Work("rows=100000", "rows=1000000", 0.64, 68),
    "online_learning": Work("rows=200000", "rows=2000000", 0.064),
    "option_pricing": Work("rows=5000000", "rows=50000000", 1.2, 4),
    "pagerank": Work("n = 500000", "n = 5000000", 12),
    "perceptron": Work("rows=25600", "rows=256000", 0.48, 62.8),
    "queens": Work("matrix(0, 9, 1), 1)", "matrix(0, 9, 1), 1)" + " + place(matrix(0, 9, 1), 1)" * 9, 0, 0.001),
    "ridge_path": Work("rows=200000", "rows=2000000", 3.5, 9),
    "sparse_cells_in_parfor": Work("rows=1000", "rows=10000", 0.008),
    "sparse_classifier": Work("rows=200000", "rows=2000000", 4.9, 6.4),
    "sparse_factorization": Work("rows=40000", "rows=400000", 1.7, 6.7, ("0.001 *", "0.0001 *")),
}

_RATE = """
import time, numpy as np
a, b = np.ones({}), np.ones({})
times = []
for _ in range(7):
    start = time.perf_counter(); a @ b; times.append(time.perf_counter() - start)
print("seconds:", min(times))
"""


def _rate(amount: float, left: tuple[int, int], right: tuple[int, int], folder: Path) -> float:
    run = measure([sys.executable, "-c", _RATE.format(left, right)], folder)
    assert run
    return amount / run.seconds


def _seconds(text: str, folder: Path, runs: int, table_rows: int) -> float:
    command = [sys.executable, "-m", "dmlrun", *arguments_for(text, folder, table_rows)]
    return min((measure(command, folder) or sys.exit(f"this failed:\n{text}")).seconds for _ in range(runs))


def _start_up(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=WORK)
    parser.add_argument("--runs", type=int, default=3, help="of a workload, and five times as many of the start")
    options = parser.parse_args()
    line = "print(sum(rand(rows=10, cols=10) %*% matrix(1, 10, 1)))"
    pairs = [(_start_up("-m", "dmlrun", "-s", line), _start_up("-c", "import numpy")) for _ in range(5 * options.runs)]
    ours, numpy = map(median, zip(*pairs, strict=True))
    print(f"A one-line script: {ours:.3f} s, {ours / numpy:.2f} times `import numpy`")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bandwidth = _rate(0.8, (100_000, 1000), (1000, 1), folder)
        flops = _rate(2 * 2.5**3, (2500, 2500), (2500, 2500), folder)
        print(f"Memory: {bandwidth:.0f} GB/s. BLAS: {flops:.0f} GFLOP/s.\n")
        print("| Workload | Limit s | Times the limit | Times as long at ten times the size |\n" + "| --- " * 4 + "|")
        for workload in options.names:
            work, text = WORK[workload], text_of(workload)
            seconds = _seconds(text, folder, options.runs, 10**6)
            grown = _seconds(text.replace(work.size, work.tenfold).replace(*work.steadier), folder, 1, 10**7)
            limit = max(work.gigabytes / bandwidth, work.gigaflops / flops)
            print(f"| {workload} | {limit:.2g} | {seconds / limit:,.1f} | {grown / seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
