"""Runs lmCG and kmeans on a file that is several times as large as the memory that dmlrun and Spark are given.

    python -m benchmarks.spark_memory [--gigabytes 4]

The driver's budget is 256 MiB, and the one JVM, which holds the executor too, has a heap of 512 MiB. No setting limits
the Python workers, so the memory of all the processes together is measured: all but the pages of files, which the
system takes back when it needs them. It needs Linux, and twice the matrix's size on disk.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time

from benchmarks.processes import memory_of_tree

_SETTINGS = {"DMLRUN_MEMORY": "256m", "PYSPARK_SUBMIT_ARGS": "--master local[2] --driver-memory 512m pyspark-shell"}
_GIVEN = (256 + 512) * 2**20
# The rows lie around four centres, and y is exactly linear in them. A wrong answer stops the script.
_SCRIPTS = {
    "write": """
        X = rand(rows=$rows, cols=100, seed=1) + (seq(1, $rows) %% 4) * 3
        write(X, "x.bin")""",
    "lmCG": """
        X = read("x.bin"); truth = seq(1, 100) / 100
        w = lmCG(X=X, y=X %*% truth, tol=1e-12, verbose=FALSE)
        assert(max(abs(w - truth)) < 1e-6)""",
    "kmeans": """
        [C, Y] = kmeans(X=read("x.bin"), k=4, runs=1, seed=1)
        assert(max(abs(order(target=rowMeans(C)) - seq(0.5, 9.5, 3))) < 0.01)
        assert(max(abs(table(Y, 1) - $rows / 4)) <= 1)""",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gigabytes", type=float, default=4)
    rows = int(parser.parse_args().gigabytes * 1e9 / 800)
    print("| Script | Matrix MB | Memory given MB | Peak of all processes MB | Whole process s |")
    print("| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, script in _SCRIPTS.items():
            command = [sys.executable, "-m", "dmlrun", "-s", script, "-nvargs", f"rows={rows}"]
            started, peak = time.perf_counter(), 0
            process = subprocess.Popen(command, cwd=folder, env=os.environ | _SETTINGS)
            while process.poll() is None:
                peak = max(peak, memory_of_tree(process.pid))
                time.sleep(0.2)
            if process.returncode:
                sys.exit(f"{name} failed")
            sizes = " | ".join(f"{size / 1e6:,.0f}" for size in (rows * 800, _GIVEN, peak))
            print(f"| {name} | {sizes} | {time.perf_counter() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
