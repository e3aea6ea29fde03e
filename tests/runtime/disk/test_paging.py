"""One budget for a whole run, in real processes whose anonymous memory is measured."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dmlrun_runtime.core import footprint

pytestmark = pytest.mark.skipif(not footprint.is_measurable(), reason="it needs Linux and glibc")

COUNT, CELLS = 20, 2**21  # 320 MiB in all, under a budget of 96
MOST_MIB = 250  # with Python and its libraries
MATRIX = "matrix(i, 2048, 1024)"
TOTAL = CELLS * COUNT * (COUNT + 1) // 2


def in_list(value, back="as.matrix(L[i])", count=COUNT):
    return f"""L = list()
        for (i in 1:{count}) L = append(L, {value})
        total = 0
        for (i in 1:{count}) total = total + sum({back})
    """


SCRIPTS = {
    "list": in_list(MATRIX),
    "variables": "".join(f"X{i} = matrix({i}, 2048, 1024)\n" for i in range(1, COUNT + 1))
    + "total = 0\nfor (p in 1:2) {\n"
    + "".join(f"X{i}[p, 1] = {i}; total = total + sum(X{i}) / 2\n" for i in range(1, COUNT + 1))
    + "}",
    "frames": in_list(f"as.frame({MATRIX})", "as.matrix(as.frame(L[i]))"),
    "sparse": f"S = table(seq(1, {CELLS}), seq(1, {CELLS}))\n" + in_list("S * i"),
    "calls": f"""f = function(int i) return (double s) {{
            X = {MATRIX}; s = 0
            if (i > 1) s = f(i - 1)
            s = s + sum(X)
        }}
        total = f({COUNT})""",
    "parfor": f"R = matrix(0, 2, 1)\nparfor (j in 1:2) {{ {in_list(MATRIX)} R[j, 1] = total }}\ntotal = sum(R) / 2",
}


def anonymous_mib(pid):
    """Counts its children's too, and a page that they share once."""
    try:
        own = int(re.search(r"Pss_Anon:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024
        return own + sum(map(anonymous_mib, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    except (OSError, TypeError):
        return 0


@pytest.fixture
def python(scratch_folder, tmp_path):
    def run(*arguments, **variables):
        environment = os.environ | {"DMLRUN_MEMORY": "96m"} | variables
        with (tmp_path / "printed").open("w+") as printed:
            child = subprocess.Popen([sys.executable, *arguments], env=environment, stdout=printed, stderr=printed)
            peak = 0
            while child.poll() is None:
                peak = max(peak, anonymous_mib(child.pid))
                time.sleep(0.02)
            printed.seek(0)
            return printed.read().strip(), peak

    return run


@pytest.mark.parametrize(
    ("name", "workers"), [*((name, "threads") for name in SCRIPTS), ("parfor", "processes")], ids=str
)
def test_values_that_fit_one_by_one_stay_in_the_budget_together(python, scratch_folder, name, workers):
    printed, peak = python("-m", "dmlrun", "-s", SCRIPTS[name] + "\nprint(as.integer(total))", DMLRUN_PARFOR=workers)
    assert printed == str(TOTAL)
    assert 0 < peak < MOST_MIB
    assert not [*scratch_folder.iterdir()]


CALLER = f"""
import os, numpy as np, dmlrun
from numpy._core.multiarray import get_handler_name
from types import SimpleNamespace
from dmlrun_runtime.core import numpy_handler
from dmlrun_runtime.disk import paging
from dmlrun_runtime.state import budget

script = {in_list(MATRIX, count=8) + "X = as.matrix(L[8])"!r}
x = dmlrun.run(script, outputs=["X"])["X"]
assert (x == 8).all() and paging.has_mappings() and not budget.allows_fork()
assert get_handler_name() == get_handler_name(np.ones(2**20)) == "default_allocator"

del x
assert not paging.has_mappings()

previous = numpy_handler.set_handler(paging._allocator().capsule)
budget.HELD.set(budget.Hold(SimpleNamespace(place=paging._allocator().in_scratch), None))
x = np.zeros(2**16)
x[-1] = 7
for cells, is_mapped in (2**17, True), (2**16, True), (5, False):
    x.resize(cells, refcheck=False)
    assert x.sum() == 7 * is_mapped and paging.has_mappings() == is_mapped
budget.HELD.set(None)
numpy_handler.set_handler(previous)

os.fstatvfs = lambda file: os.statvfs_result([4096] * 10)
try:
    dmlrun.run({in_list(MATRIX)!r})
except dmlrun.DMLError as error:
    assert get_handler_name() == "default_allocator"
    print(error)
"""


def test_a_caller_keeps_its_allocator_and_hears_of_a_full_disk(python):
    printed, _ = python("-c", CALLER)
    assert re.search(r":2:\d+: .*cannot keep scratch data in .*: its disk is full", printed), printed
    assert "Traceback" not in printed
