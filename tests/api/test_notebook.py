from pathlib import Path

import numpy as np
import pytest

import dmlrun
from tests.support import assert_same, ipython, needs_dot

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture
def shell():
    with ipython() as shell:
        shell.run_line_magic("load_ext", "dmlrun")
        yield shell


@pytest.fixture
def dml(shell):
    return lambda text, options="": shell.run_cell_magic("dml", options, text)


def test_variables_cross_in_both_directions(shell, dml):
    x = np.ones((2, 2))
    shell.user_ns.update(X=x, k=2, untouched=[1], np=np)
    assert dml("X[1, 1] = 5\nk += 1\nY = X * k\nif (k > 9) never = 1\nif (k > 9) untouched = 0") is None
    assert_same([shell.user_ns[name] for name in ("Y", "k", "untouched")], [np.array([[15.0, 3], [3, 3]]), 3, [1]])
    assert "never" not in shell.user_ns
    assert x.tolist() == [[1, 1], [1, 1]]


def test_a_spare_target_sets_nothing(shell, dml):
    shell.user_ns.update(c=7)
    dml("f = function() return (Double a) { a = 1 }\n[a, b, c] = f()")
    assert [shell.user_ns.get(name) for name in "abc"] == [1, None, 7]


def test_only_what_is_read_must_have_a_kind(shell, dml):
    shell.user_ns.update(model=object(), i=object(), other=object())
    assert dml("model = 0; for (i in 1:3) model += i\nmodel") == 6
    with pytest.raises(dmlrun.DMLError, match="the input other is a object"):
        dml("print(other)")


def test_a_variable_that_no_line_has_set_stays_the_same_object(shell, dml):
    shell.user_ns.update(y=(labels := np.arange(3)), k=1)
    dml("if (k > 9) y = 0")
    assert shell.user_ns["y"] is labels


def test_braces_in_a_line_are_dml(shell, dml):
    shell.user_ns.update(n=2, total=0)
    shell.run_line_magic("dml", "for (i in 1:3) {total = total + n}; if (n > 1) {print(n)} else {stop('no')}")
    shell.run_line_magic("dml", "label = '{n}'")
    assert (shell.user_ns["total"], shell.user_ns["label"]) == (6, "{n}")
    assert dml("sum(rand(rows=1, cols=1))", "-seed {n}") == dml("sum(rand(rows=1, cols=1))", "-seed 2")


def test_functions_and_sources_last(shell, dml):
    Path("f.dml").write_text("inc = function(Integer n) return (Integer m) { m = n + 1 }")
    dml('source("f.dml") as f\nboth = function(Integer n) return (Integer a, Integer b) { a = f::inc(n); b = -n }')
    assert dml("both(1)") == {"a": 2, "b": -1}
    dml("both = function(Integer n) return (Integer a) { a = 10 * n }")
    assert shell.run_line_magic("dml", "both(f::inc(1)) + 1") == 21


@pytest.mark.parametrize(
    ("text", "value", "printed"),
    [
        ("x = 2\nx", 2, ""),
        ("sum(seq(1, 3))", 6.0, ""),
        ("sum(seq(1, 3));", None, ""),
        ("print(1)", None, "1\n"),
        ("print(1)\n[Q, R] = qr(matrix(1, 1, 1))\nnrow(R) + 1", 2, "1\n"),
        ('exists("known") & !exists(unknown)', True, ""),
        ("# nothing", None, ""),
    ],
)
def test_the_last_expression_is_the_value(shell, dml, capsys, text, value, printed):
    shell.user_ns["known"] = 1
    assert dml(text) == value
    assert capsys.readouterr().out == printed


def test_a_cell_that_fails_changes_nothing_and_shows_no_python(shell, capsys):
    shell.user_ns.update(x=1, weights=2)
    assert not shell.run_cell('%%dml\nx = 2\nstop("no")').success
    assert not shell.run_cell("%%dml\nweigths").success
    assert shell.user_ns["x"] == 1
    shown = "".join(capsys.readouterr())
    assert "<cell 1>:2:1: error: no" in shown
    assert "did you mean weights?" in shown
    assert "Traceback" not in shown


@needs_dot
def test_options(dml, capsys):
    assert dml("sum(rand(rows=2, cols=2))", "--seed 1") == dml(
        "sum(rand(rows=2, cols=2))", "-seed 1 -stats -explain -draw"
    )
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("CP°rand°", "Instructions  Opcode", "Digraph"))
