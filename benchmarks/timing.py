"""Runs workloads in this process, for the benchmarks that leave compiling out."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from math import isclose
from multiprocessing import get_context
from pathlib import Path

import dmlrun
from benchmarks.processes import BLAS_PINS
from benchmarks.speed import WORKLOADS, write_table


class Workload:
    """A compiled script, which times its own work. It keeps the result of every run."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._results = name, []
        path, table = next(WORKLOADS.rglob(f"{name}.dml")), folder / "table.csv"
        if "$table" in path.read_text() and not table.exists():
            write_table(table, 10**6)
        self._program = cache(lambda gpu: dmlrun.compile(path, args={"table": str(table)}))  # none learns from another

    def seconds(self, gpu: bool | str = False) -> float:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self._program(gpu).run(gpu=gpu)
        figures = dict(line.split(": ") for line in printed.getvalue().splitlines()[-2:])
        self._results.append(float(figures["result"]))
        return float(figures["seconds"])

    def disagreement(self) -> str:
        agree = all(isclose(result, self._results[0], rel_tol=1e-6) for result in self._results)
        return "" if agree else f"{self.name}: the results differ: {self._results}\n"


def unpin_blas() -> None:
    """Lets the processes that start afterwards choose their own kernels."""
    for variable in BLAS_PINS:
        os.environ.pop(variable, None)


def apart(function: Callable, *arguments: object):
    """Calls it in a new process, so that no engine's threads or memory affect another's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def chosen(names: Sequence[str], default: Sequence[str]) -> Sequence[str]:
    known = sorted(path.stem for path in WORKLOADS.rglob("*.dml"))
    for name in set(names).difference(known):
        sys.exit(f"there is no workload {name}; choose from {', '.join(known)}")
    return names or default


def print_row(*cells: object) -> None:
    """At once, so that a run that is cut short leaves what it has."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row(*["---"] * len(titles))
