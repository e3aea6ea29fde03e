"""Every FED instruction of the spec runs at the sites, and gives what its CP instruction gives."""

from functools import cache

import numpy as np
import pytest

import dmlrun
from dmlrun_generated.sites import FLOWS
from dmlrun_runtime.sites.link import Link
from tests.runtime.sites.support import tiling
from tests.support import SPEC, assert_same

RANDOM = np.random.default_rng(5)
DATA = {name: RANDOM.integers(1, 5, size=(20, cols)) * 1.0 for name, cols in {"A": 5, "B": 5, "y": 1, "w": 1}.items()}
A, B, Y, W, OUT, SORTED = (f"{name}·MATRIX·FP64" for name in ("A", "B", "y", "w", "R", "S"))
NUMBER = "R·SCALAR·FP64"


def literals(*numbers):
    return "°".join(f"{number}·SCALAR·INT64·true" for number in numbers)


# The fields that the CP and FED forms share, and then those of the FED form alone.
FIELDS = {
    "AggregateUnary": (f"{A}°{OUT}", "°1°NONE"),
    "RowIndex": (f"{A}°{OUT}", "°1°NONE"),
    "AggregateTernary": (f"{A}°{B}°{A}°{OUT}", "°1°NONE"),
    "Binary": (f"{A}°{B}°{OUT}", "°1°FOUT"),
    "Ternary": (f"{A}°{literals(2)}°{B}°{OUT}", "°1°FOUT"),
    "Unary": (f"{Y}°{OUT}", "°1°FOUT"),
    "Roll": (f"{A}°{literals(4)}°{OUT}", "°1°FOUT"),
    "RightIndex": (f"{A}°{literals(2, 17, 2, 4)}°{OUT}", "°FOUT"),
    "LeftIndex": (f"{A}°{Y}°{literals(1, 20, 3, 3)}°{OUT}", "°FOUT"),
    "Append": (f"{A}°{B}°{literals(5)}°{OUT}°true", "°FOUT"),
    "Product": (f"{A}°v·MATRIX·FP64°{OUT}", "°1°FOUT"),
    "SelfProduct": (f"{A}°{OUT}°LEFT", "°1°LOUT"),
    "CentralMoment": (f"{Y}°{W}°{literals(3)}°{NUMBER}", "°1°LOUT"),
    "Covariance": (f"{Y}°{W}°{NUMBER}", "°1°LOUT"),
    "QSort": (f"{Y}°{W}°{OUT}", "°1°FOUT"),
    "QPick": (f"{SORTED}°0.7·SCALAR·FP64·true°{NUMBER}°VALUEPICK°true", "°LOUT"),
}
TABLE = [op for op in SPEC.opcodes.values() if "FED" in op.exec_types and "CP" in op.exec_types]


@cache
def federating(sites, layout):
    """Instructions that define the variables of DATA, and the lists that they read."""
    lines, lists = [], {"v": np.arange(10.0).reshape(5, 2)}
    for name, value in DATA.items():
        parts = tiling(value.shape, layout)
        lists[f"{name}_at"] = [sites[at].hold(value[slice(*rows), slice(*cols)]) for at, rows, cols in parts]
        lists[f"{name}_in"] = [list(corner) for _, rows, cols in parts for corner in zip(rows, cols, strict=True)]
        operands = f"{name}_at·LIST·UNKNOWN·false°{name}_in·LIST·UNKNOWN·false"
        lines.append(f"FED°fedinit°matrix·SCALAR·STRING·true°{operands}°{name}·MATRIX·FP64")
    return lines, lists


def program(op, exec_type):
    shared, tail = FIELDS[op.layout.name]
    return [f"CP°qsort°{Y}°{SORTED}", f"{exec_type}°{op}°{shared}{tail if exec_type == 'FED' else ''}"]


def test_only_fedinit_has_no_cp_form():
    assert [str(op) for op in SPEC.opcodes.values() if op.exec_types == ["FED"]] == ["fedinit"]


@pytest.mark.parametrize("op", TABLE, ids=str)
def test_runs_at_the_sites(guarded, op, monkeypatch):
    """These sites would refuse to give the rows for CP to run it."""
    sent, run = [], Link.run
    monkeypatch.setattr(Link, "run", lambda link, *given, **named: sent.append(link) or run(link, *given, **named))
    lines, lists = federating(guarded, "rows")
    before, instruction = program(op, "FED")
    removal = "CP°rmvar°A°B°y°w°S°R"
    dmlrun.execute([*lines, before, removal], lists)
    without, _ = len(sent), sent.clear()
    # A sum makes the sites run what waits. For qsort, the median does.
    total = f"CP°qpick°{OUT}°s·SCALAR·FP64°MEDIAN°true" if op.layout.name == "QSort" else f"CP°uak+°{OUT}°s·SCALAR·FP64"
    dmlrun.execute([*lines, before, instruction, removal], lists)
    assert len(sent) > without
    got = dmlrun.execute([*lines, before, instruction, total, removal], lists)
    assert_same(got["s"], dmlrun.execute([*program(op, "CP"), total], DATA | lists)["s"])


@pytest.mark.parametrize("layout", ["rows", "columns"])
@pytest.mark.parametrize("op", TABLE, ids=str)
def test_gives_what_cp_gives(sharing, op, layout):
    lines, lists = federating(sharing, layout)
    got = dmlrun.execute([*lines, *program(op, "FED")], lists)
    assert_same(got["R"], dmlrun.execute(program(op, "CP"), DATA | lists)["R"])


def test_dialect_20_and_variables_that_stay(guarded):
    lines, lists = federating(guarded, "rows")
    lines = [*lines, f"CP°r'°{A}°T·MATRIX·FP64", f"FED°ba+*°T·MATRIX·FP64°{B}°{OUT}°1"]
    variables = dmlrun.execute(lines, lists, dialect="2.0")
    assert_same(variables["R"], DATA["A"].T @ DATA["B"])
    assert dmlrun.execute(f"CP°uak+°{Y}°{NUMBER}", {"y": variables["y"]})["R"] == DATA["y"].sum()


def test_a_site_runs_nothing_with_effects():
    allowed = [op for op in SPEC.opcodes.values() if any(kernel.name in FLOWS for kernel in op.kernels)]
    assert [op for op in allowed if op.effects or op.link != "kernel"] == []
