"""Times dmlrun from Python: `lm` against the systemds package, and calls on small data against NumPy.

    python -m benchmarks.python_api [--runs 5] [--rows 1000000]

Each `lm` runs in a new process that already holds the data. Its clock runs from before the engine is imported until the
weights are there. The engines take turns, and the median is shown. The results must agree to 1e-6.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import timeit
from functools import partial
from math import isclose
from pathlib import Path

import numpy as np

import dmlrun
from benchmarks.processes import measure
from benchmarks.reference import MISSING, java_command

_PROCESS = """
import time
import numpy as np
X = np.random.default_rng(1).random(({rows}, 50))
y = X @ np.arange(50.0)[:, None] + np.random.default_rng(2).normal(size=({rows}, 1))
started = time.perf_counter()
{work}
print("seconds:", time.perf_counter() - started)
print("result:", np.linalg.norm(w))
{ending}
"""
_WITH_CONTEXT = """
from {} import SystemDSContext
from systemds.operator.algorithm import lm
sds = SystemDSContext()
w = lm(sds.from_py(X), sds.from_py(y), verbose=False).compute()
"""
ENGINES = {
    "The `systemds` package": (_WITH_CONTEXT.format("systemds.context"), "sds.close()"),
    "`dmlrun.compat`": (_WITH_CONTEXT.format("dmlrun.compat"), "sds.close()"),
    "`dmlrun.library`": ("from dmlrun.library import lm\nw = lm(X, y, verbose=False)", ""),
}

# X is 100 x 10, w is 10 x 1 and y is 100 x 1.
SMALL = {
    "solve(t(X) %*% X, t(X) %*% y)": lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    "(X - colMeans(X)) / colSds(X)": lambda X: (X - X.mean(0)) / X.std(0, ddof=1),
    "w - 0.1 * t(X) %*% (1 / (1 + exp(-(X %*% w))) - y)": lambda X, w, y: (
        w - 0.1 * X.T @ (1 / (1 + np.exp(-(X @ w))) - y)
    ),
    "1 / (1 + exp(-(X %*% w)))": lambda X, w: 1 / (1 + np.exp(-(X @ w))),
    "sum((X %*% w - y)^2)": lambda X, w, y: ((X @ w - y) ** 2).sum(),
    "X %*% w": lambda X, w: X @ w,
    "X + 1": lambda X: X + 1,
    "sum(X)": lambda X: X.sum(),
}


def linear_model(rows: int, count: int) -> None:
    commands = [
        [sys.executable, "-c", _PROCESS.format(rows=rows, work=work, ending=end)] for work, end in ENGINES.values()
    ]
    with tempfile.TemporaryDirectory() as folder:
        rounds = [
            [measure(each, Path(folder), {"DMLRUN_CACHE_DIR": folder}) for each in commands] for _ in range(count)
        ]
    if not all(run and isclose(run.result, rounds[0][0].result, rel_tol=1e-6) for runs in rounds for run in runs):
        sys.exit(f"the engines fail or disagree: {rounds}")
    medians = [sorted(run.seconds for run in runs)[count // 2] for runs in zip(*rounds, strict=True)]
    print(f"| `lm` on {rows:,} x 50 | Seconds | First run | Speed-up |\n" + "| --- " * 4 + "|")
    for name, seconds, first in zip(ENGINES, medians, rounds[0], strict=True):
        print(f"| {name} | {seconds:.2f} | {first.seconds:.2f} | {medians[0] / seconds:.1f}x |", flush=True)


def small_calls() -> None:
    random = np.random.default_rng(1)
    data = {"X": random.normal(size=(100, 10)), "w": random.normal(size=(10, 1)), "y": random.normal(size=(100, 1))}
    print("| `Program.run`, with X of 100 x 10 | dmlrun, µs | NumPy, µs | Ratio |\n" + "| --- " * 4 + "|")
    for expression, by_hand in SMALL.items():
        inputs = {name: data[name] for name in by_hand.__code__.co_varnames}
        calls = (
            partial(dmlrun.compile(f"r = {expression}", inputs, ["r"]).run, inputs),
            partial(by_hand, *inputs.values()),
        )
        np.testing.assert_allclose(calls[0]()["r"], calls[1](), rtol=1e-9)
        rounds = [[timeit.timeit(call, number=1000) * 1000 for call in calls] for _ in range(30)]
        ours, theirs = np.min(rounds, axis=0)
        print(f"| `{expression}` | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--rows", type=int, default=10**6)
    options = parser.parse_args()
    if not java_command():
        sys.exit(MISSING)
    linear_model(options.rows, options.runs)
    print()
    small_calls()


if __name__ == "__main__":
    main()
