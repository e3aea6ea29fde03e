"""The loop IR keeps apart what differs, and is neither built nor translated more often than it must be."""

import ast
import gc

import numpy as np
import pytest

from dmlrun_runtime.jit import cuda, translate
from dmlrun_runtime.jit.fusion import passes
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Input
from dmlrun_runtime.jit.inference import BOOL, FLOAT, INT, TypedOp, operation
from dmlrun_runtime.jit.ir import Register
from dmlrun_runtime.jit.loop import Loop
from dmlrun_runtime.jit.loop_ir import Assign, Function, Name
from dmlrun_runtime.jit.reader import formula, read_function

X, Y = Name("x"), Name("y")


def setting(value):
    return Function([X], [Assign(X[0], X[0] * value)])


def test_numbers_that_python_calls_equal_make_different_functions():
    assert len({setting(value) for value in (0, 0.0, -0.0, False, 0.0)}) == 4


def test_a_formula_keeps_its_operands_whole():
    assert formula("{0} * {1}", X + 1, Y) == (X + 1) * Y
    assert cuda.expression(formula("-{0} - (0.0 < {1} <= inf)", -1.0, Y)) == (
        "((-(-1.0)) - ((0.0 < y) && (y <= infinity()) ? 1.0 : 0.0))"
    )


@pytest.mark.parametrize("line", ["import os", "x[0] = [1]"])
def test_what_is_outside_the_subset_is_refused_with_its_line(line):
    with pytest.raises(TypeError, match="line 2"):
        read_function(ast.parse(f"def f(x):\n {line}").body[0])


def test_cached_code_is_found_without_translating(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_CACHE_DIR", str(tmp_path))
    x = np.ones(1)
    Loop(setting(17.0), {})(x)
    gc.collect()
    monkeypatch.setattr(translate, "translate", None)
    Loop(setting(17.0), {})(x)
    assert x[0] == 289


def test_a_pass_is_lowered_once_for_any_number_of_rows(monkeypatch):
    lowered, lowering = [], passes.Lowering
    monkeypatch.setattr(passes, "Lowering", lambda schedule: lowered.append(1) or lowering(schedule))
    centred = [Input(), Aggregate("MAX", "row", (0,)), Cell("{0} - {1}", (0, 1))]
    run = passes.ThreadedPass([*centred, Aggregate("MIN", "row", (2,)), Cell("{0} * {1}", (2, 3))], [4])
    for rows in (3, 5000, 41):
        x = np.random.default_rng(rows).normal(size=(rows, 11))
        want = x - x.max(1, keepdims=True)
        np.testing.assert_array_equal(run(x)[0], want * want.min(1, keepdims=True))
    assert len(lowered) == 1


def test_operands_are_promoted_to_one_type_and_width():
    whole, lanes = Register("%i", INT), Register("%x", FLOAT, wide=True)
    assert operation("Lt", whole, lanes) == TypedOp(
        "Lt", BOOL, True, (TypedOp("Convert", FLOAT, True, (whole,)), lanes)
    )
    assert [operation(name, whole, whole).base for name in ("Add", "Div", "Mod")] == [INT, FLOAT, INT]
    with pytest.raises(TypeError, match="for integers"):
        operation("Mod", whole, lanes)


def test_cuda_computes_with_truths_as_doubles():
    assert cuda.expression((X < Y) / X.eq(Y)) == "((x < y ? 1.0 : 0.0) / (x == y ? 1.0 : 0.0))"
    assert cuda.expression(formula("{0} < 1.0 if {1} else {0} > 2.0", X, Y)) == "((y ? x < 1.0 : x > 2.0) ? 1.0 : 0.0)"
