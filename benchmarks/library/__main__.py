"""Times the library's functions beside their peers, on small and large data.

    python -m benchmarks.library [--runs N] [FAMILY_OR_CASE ...]

Each figure is the median of runs that take turns, after a warm-up. "Python" calls `dmlrun.library`, and "DML"
runs a compiled script. Growth is from a tenth of the large size to all of it, in time and in the peak of arrays.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import pkgutil
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np

import dmlrun
from benchmarks.library.cases import CASES, Case
from benchmarks.timing import print_header, print_row
from dmlrun import library
from dmlrun_runtime.core import buffers

_SETTLING_SECONDS = 0.15  # a peer's BLAS and OpenMP threads spin for a while after it returns


def ways(case: Case, rows: int) -> list[Callable[[], object]]:
    """From Python, from DML and by the peer."""
    arguments, peer = case.make(rows, np.random.default_rng(1))
    function = getattr(library, case.function)
    first = function(**arguments)
    results = [f"result_{at}" for at in range(len(first) if isinstance(first, tuple) else 1)]
    names = {name: f"given_{name}" for name in arguments}
    given = ", ".join(f"{name.rstrip('_')}={variable}" for name, variable in names.items())
    program = dmlrun.compile(f"[{', '.join(results)}] = {case.function}({given})", [*names.values()], results)
    inputs = {names[name]: value for name, value in arguments.items()}
    return [lambda: function(**arguments), lambda: program.run(inputs), peer]


def seconds(work: Callable[[], object], at_least: float = 0.05) -> float:
    """Short work is repeated, as one call of it would measure the machine waking up."""
    time.sleep(_SETTLING_SECONDS)
    start, calls = time.perf_counter(), 0
    while not calls or time.perf_counter() - start < at_least:
        work()
        calls += 1
    return (time.perf_counter() - start) / calls


def medians(works: list[Callable[[], object]], runs: int) -> list[float]:
    seconds(works[0], at_least=0.3)  # until its loops have been compiled
    for work in works[1:]:
        work()
    return [*map(median, zip(*([*map(seconds, works)] for _ in range(runs)), strict=True))]


def peak(work: Callable[[], object]) -> int:
    buffers.release()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def chosen(names: list[str]) -> list[str]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name != "__main__":
            import_module(f"{__package__}.{module.name}")
    families = {name: case.make.__module__.rpartition(".")[2] for name, case in CASES.items()}
    for name in set(names).difference(CASES, families.values()):
        sys.exit(f"there is no case or family {name}")
    return [name for name, family in families.items() if not names or name in names or family in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    names, ratios = chosen(options.names), []
    warnings.simplefilter("ignore")
    print_header(
        "Case",
        "Peer",
        "Small, ms",
        "Over peer",
        "Rows",
        "Python, ms",
        "DML, ms",
        "Over peer",
        "Time grows",
        "Memory grows",
    )
    for name in names:
        case = CASES[name]
        with contextlib.redirect_stdout(io.StringIO()):
            large, tenth = ways(case, case.large), ways(case, case.large // 10)[0]
            python, dml, peer, of_tenth = medians([*large, tenth], options.runs)
            memory = peak(large[0]) / peak(tenth)
            small, small_peer = medians(ways(case, case.small)[::2], options.runs)
        ratios.append((small_peer / small, peer / python))
        on_small = f"{small * 1e3:.2f}", f"{small_peer / small:.2f}x"
        on_large = f"{case.large:,}", f"{python * 1e3:.1f}", f"{dml * 1e3:.1f}", f"{peer / python:.2f}x"
        print_row(name, case.peer, *on_small, *on_large, f"{python / of_tenth:.0f}x", f"{memory:.0f}x")
    for size, each in zip(("Small", "Large"), zip(*ratios, strict=True), strict=True):
        behind = sum(ratio < 1 for ratio in each)
        print(
            f"{size}: {geometric_mean(each):.2f}x the peer (least {min(each):.2f}x, behind on {behind} of {len(each)})"
        )


if __name__ == "__main__":
    main()
