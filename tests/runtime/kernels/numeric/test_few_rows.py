"""The short ways of `table` and `aggregate` against the general ones."""

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.kernels.layout import tables
from dmlrun_runtime.kernels.statistics import grouped
from tests.support import assert_same

ODD = [np.nan, np.inf, -np.inf, 0.0, -1.0, 0.5, 1 - 2.0**-53, 2 - 2.0**-52, 2.5, 3.5, 1e300, 5000.0]
SCRIPTS = [
    *(f"table({operands}{size})" for operands in ("a, b", "a, 1", "a, 2.5", "a, b, w", "a, 1, w", "a, b, 0.1")
      for size in ("", ", 3, 3", ", 2, 5", ", 4, 1")),
    "table(cbind(a, b), t(rbind(t(b), t(a))), cbind(w, a))",
    *(f'aggregate(target=w, groups=a, fn="{fn}"{count})' for fn in ("count", "sum", "mean")
      for count in ("", ", ngroups=2", ", ngroups=3", ", ngroups=6")),
]  # fmt: skip


def outcome(program, inputs):
    try:
        return program.run(inputs)["r"]
    except dmlrun.DMLError as error:
        return error.message


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_short_way_gives_the_same(script, monkeypatch):
    random, program = np.random.default_rng(1), dmlrun.compile(f"r = {script}", ["a", "b", "w"], ["r"])
    cases = []
    for name in "abw":
        for odd in [1.0, *ODD]:
            inputs = {"a": random.integers(1, 4, 7) * 1.0, "b": random.integers(1, 4, 7) * 1.0, "w": random.random(7)}
            inputs[name][random.integers(7)] = odd
            cases.append(inputs)
    short = [outcome(program, inputs) for inputs in cases]
    for module in (tables, grouped):
        monkeypatch.setattr(module, "_of_few", lambda *_: None)
    assert_same(short, [outcome(program, inputs) for inputs in cases], tolerance=1e-15)
