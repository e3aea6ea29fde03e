"""Times dmlrun from Python: `lm` against the systemds package, and calls on small data against NumPy.

    python -m benchmarks.python_api [--runs 5] [--rows 1000000] [--each]

Each `lm` runs in a new process that already holds the data. Its clock runs from before the engine is imported until the
weights are there. The engines take turns, and the median is shown. The results must agree to 1e-6.

A small call is timed with machine code off, as a process's first calls are. It is then timed under the default
settings, after as long again of calls to warm up. It takes turns with NumPy, and the best round of each counts.
"""

from __future__ import annotations

import argparse
import inspect
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from itertools import chain
from math import isclose
from operator import truediv
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import dmlrun
from benchmarks.processes import measure
from benchmarks.reference import MISSING, java_command
from benchmarks.small_programs import DATA, FAMILIES
from dmlrun_runtime.jit.loop import JitPolicy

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

_ROUND = 1e-3  # seconds
_ROUNDS_PER_RUN = 20
_GOAL = 5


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


class Call(NamedTuple):
    script: str
    first: float  # times NumPy's
    later: float
    microseconds: float  # of a later call


def calls_of(script: str, by_hand: Callable[..., Any]) -> tuple[Callable[[], Any], Callable[[], Any]]:
    """dmlrun's and NumPy's, which must agree."""
    inputs = {name: DATA[name] for name in inspect.signature(by_hand).parameters}
    ours, theirs = partial(dmlrun.compile(script, inputs, ["r"]).run, inputs), partial(by_hand, *inputs.values())
    got, wanted = ours()["r"], theirs()
    np.testing.assert_equal(np.shape(got), np.shape(wanted), script)
    if "RANDOM" not in by_hand.__code__.co_names:
        np.testing.assert_allclose(got, wanted, rtol=1e-9, atol=1e-12, err_msg=script)
    return ours, theirs


def _seconds(script: str, by_hand: Callable[..., Any], native: str, count: int) -> list[float]:
    JitPolicy.mode = native
    calls = calls_of(script, by_hand)
    number = int(_ROUND / min(timeit.repeat(calls[0], number=1))) + 1
    if native == "auto":
        timeit.timeit(calls[0], number=number * count)
    rounds = [[timeit.timeit(call, number=number) / number for call in calls] for _ in range(count)]
    return np.min(rounds, axis=0).tolist()


def _timed(script: str, by_hand: Callable[..., Any], count: int) -> Call:
    first = truediv(*_seconds(script, by_hand, "never", count))
    ours, theirs = _seconds(script, by_hand, "auto", count)
    return Call(script, first, ours / theirs, ours * 1e6)


def small_calls(count: int, each: bool) -> None:
    families = {name: [_timed(*item, count) for item in programs.items()] for name, programs in FAMILIES.items()}
    print("| Programs | Count | Median, µs | Median ratio | Greatest ratio | Of |\n" + "| --- " * 6 + "|")
    for name, calls in families.items():
        worst = max(calls, key=lambda call: call.later)
        medians = f"{median(call.microseconds for call in calls):.1f} | {median(call.later for call in calls):.1f}"
        print(f"| {name} | {len(calls)} | {medians} | {worst.later:.1f} | `{worst.script}` |")
    print("\n| Script | Ratio at first | Ratio later | µs later |\n" + "| --- " * 4 + "|")
    for call in chain(*families.values()):
        if each or max(call.first, call.later) >= _GOAL:
            print(f"| `{call.script}` | {call.first:.1f} | {call.later:.1f} | {call.microseconds:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--rows", type=int, default=10**6)
    parser.add_argument("--each", action="store_true", help="list every small call, not only those that miss the goal")
    options = parser.parse_args()
    if not java_command():
        sys.exit(MISSING)
    linear_model(options.rows, options.runs)
    print()
    small_calls(options.runs * _ROUNDS_PER_RUN, options.each)


if __name__ == "__main__":
    main()
