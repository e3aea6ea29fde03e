"""Times dmlrun from Python: `lm` against the systemds package, and calls on small data against NumPy.

    python -m benchmarks.python_api [--runs 5] [--rows 1000000]

Each `lm` runs in a new process that already holds the data. Its clock runs from before the engine is imported until the
weights are there. The engines take turns, and the median is shown. The results must agree to 1e-6.

The small calls run with machine code off, as a process's first calls do, and then with it on.
The best of many rounds is shown.
"""

from __future__ import annotations

import argparse
import inspect
import sys
import tempfile
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from math import isclose
from operator import truediv
from pathlib import Path

import numpy as np

import dmlrun
from benchmarks.processes import measure
from benchmarks.reference import MISSING, java_command
from dmlrun_runtime.native.loop import Policy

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

_CALLS = 300  # in a round
_RANDOM = np.random.default_rng(1)
DATA = {
    "X": _RANDOM.normal(size=(100, 10)),
    "w": _RANDOM.normal(size=(10, 1)),
    "y": _RANDOM.normal(size=(100, 1)),
    "groups": _RANDOM.integers(1, 6, (100, 1)).astype(float),
}
DATA["A"] = DATA["X"].T @ DATA["X"]


def _descent(X: np.ndarray, w: np.ndarray, y: np.ndarray) -> np.ndarray:
    for _ in range(3):
        w = w - 0.01 * X.T @ (X @ w - y)
    return w


def _softmax(X: np.ndarray) -> np.ndarray:
    E = np.exp(X - X.max(1, keepdims=True))
    return E / E.sum(1, keepdims=True)


# Scripts that set `r`, and the same in NumPy. The parameters name the inputs in DATA.
SMALL = {
    "r = solve(t(X) %*% X, t(X) %*% y)": lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    "r = (X - colMeans(X)) / colSds(X)": lambda X: (X - X.mean(0)) / X.std(0, ddof=1),
    "E = exp(X - rowMaxs(X)); r = E / rowSums(E)": _softmax,
    "r = w; for (i in 1:3) r = r - 0.01 * t(X) %*% (X %*% r - y)": _descent,
    "r = 1 / (1 + exp(-(X %*% w)))": lambda X, w: 1 / (1 + np.exp(-(X @ w))),
    "r = sum((X %*% w - y)^2)": lambda X, w, y: ((X @ w - y) ** 2).sum(),
    "if (nrow(X) > 1) r = cbind(X, y) else r = X": lambda X, y: np.hstack([X, y]) if len(X) > 1 else X,
    'r = removeEmpty(target=X, margin="rows", select=y > 0)': lambda X, y: X[y[:, 0] > 0],
    "r = median(y)": lambda y: np.median(y),
    "r = order(target=y)": lambda y: np.sort(y, 0),
    "r = X %*% w": lambda X, w: X @ w,
    "r = X + 1": lambda X: X + 1,
    "r = round(X)": lambda X: np.floor(X + 0.5),
    "r = sum(X)": lambda X: X.sum(),
    "r = colSums(X)": lambda X: X.sum(0, keepdims=True),
    "r = cumsum(X)": lambda X: X.cumsum(0),
    "r = rowIndexMax(X)": lambda X: X.argmax(1, keepdims=True) + 1.0,
    "r = X + rand(rows=100, cols=10)": lambda X: X + _RANDOM.random((100, 10)),
    'r = rand(rows=100, cols=10, pdf="normal")': lambda: _RANDOM.normal(size=(100, 10)),
    "r = sample(100, 100)": lambda: _RANDOM.permutation(100)[:, None] + 1.0,
    "r = y + groups": lambda y, groups: y + groups,
    "r = as.scalar(X[2, 3])": lambda X: float(X[1, 2]),
    "r = table(groups, 1)": lambda groups: np.bincount(groups[:, 0].astype(int))[1:, None].astype(float),
    'r = aggregate(target=y, groups=groups, fn="sum")': lambda y, groups: np.bincount(
        groups[:, 0].astype(int), y[:, 0]
    )[1:, None],
    "r = det(A)": lambda A: np.linalg.det(A),
    "[r, V] = eigen(A)": lambda A: np.linalg.eigh(A)[0][:, None],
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


def _microseconds(calls: Sequence[Callable[[], object]], native: str) -> list[float]:
    Policy.mode = native
    rounds = [[timeit.timeit(call, number=_CALLS) / _CALLS * 1e6 for call in calls] for _ in range(30)]
    return np.min(rounds, axis=0).tolist()


def small_calls() -> None:
    print("| Script | dmlrun, µs | NumPy, µs | Ratio | Ratio with machine code |\n" + "| --- " * 5 + "|")
    for script, by_hand in SMALL.items():
        inputs = {name: DATA[name] for name in inspect.signature(by_hand).parameters}
        calls = partial(dmlrun.compile(script, inputs, ["r"]).run, inputs), partial(by_hand, *inputs.values())
        got, wanted = calls[0]()["r"], calls[1]()
        np.testing.assert_equal(np.shape(got), np.shape(wanted), script)
        if "_RANDOM" not in by_hand.__code__.co_names:
            np.testing.assert_allclose(got, wanted, rtol=1e-9, err_msg=script)
        ours, theirs = _microseconds(calls, "never")
        later = truediv(*_microseconds(calls, "always"))
        print(f"| `{script}` | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} | {later:.1f} |", flush=True)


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
