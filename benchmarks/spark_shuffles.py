"""Counts the bytes that each operator moves, as the rows and the executors' cores grow.

    python -m benchmarks.spark_shuffles [--setup ROWS CORES ...]

The counts depend on the number of partitions and not on where they run, so one machine can stand in for a cluster.
"""

from __future__ import annotations

import argparse
import os
from concurrent.futures import ProcessPoolExecutor

SETUPS = ((250_000, 2), (500_000, 2), (500_000, 8))  # rows and cores
OPERATORS = (
    "exp(X) * Y - rowMeans(X)",
    "X %*% B",
    "t(X) %*% X",
    "t(X) %*% (X %*% B)",
    "colVars(X)",
    "cumsum(X)",
    "cbind(X, Y)",
    "table(round(X[, 1] * 99) + 1, round(Y[, 1] * 99) + 1)",
    "rbind(X, Y)",
    "X[2:nrow(X), ]",
    "order(target=X, by=1)",
    "matrix(X, nrow(X) / 2, 80)",
    "X[1:100, ] %*% t(Y)",
    "S %*% X",
)
_DATA = """
X = rand(rows=$1, cols=40, seed=1); Y = rand(rows=$1, cols=40, seed=2); B = rand(rows=40, cols=1, seed=4)
S = diag(X[, 1])
"""


def moved(rows: int, cores: int) -> list[str]:
    os.environ["PYSPARK_SUBMIT_ARGS"] = f"--master local[2] --conf spark.default.parallelism={cores} pyspark-shell"
    import dmlrun
    from dmlrun_runtime.spark.jobs import totals

    cells = []
    for operator in OPERATORS:
        before = totals.copy()
        dmlrun.run(f"{_DATA}\ns = max({operator})", {}, "s", args=[rows], exec="spark")
        done = totals - before
        cells.append(f"{done['shuffled'] / 1e6:,.1f} + {(done['broadcast'] + done['collected']) / 1e6:,.2f}")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--setup", nargs=2, type=int, action="append", metavar=("ROWS", "CORES"), help="one column")
    setups, columns = parser.parse_args().setup or SETUPS, []
    for setup in setups:
        with ProcessPoolExecutor(1) as process:  # a process has one Spark
            columns.append(process.submit(moved, *setup).result())
    print("| Operator | " + " | ".join(f"{rows:,} rows, {cores} cores" for rows, cores in setups) + " |")
    print("| --- " * (len(setups) + 1) + "|")
    for operator, *cells in zip(OPERATORS, *columns, strict=True):
        print(f"| `{operator}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
