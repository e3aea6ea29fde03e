"""A compiled program that only computes takes a shortcut, which must behave as a full run does."""

import inspect
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from benchmarks.python_api import calls_of
from benchmarks.small_programs import DATA, FAMILIES
from dmlrun.api.executable import Executable
from tests.support import assert_same

PROGRAMS = {script: by_hand for programs in FAMILIES.values() for script, by_hand in programs.items()}
HALVE = """halve = function(Matrix[Double] X, Integer n) return (Matrix[Double] Y) {
  if (n < 0) stop("negative")
  Y = X / 2^n
}
"""


@pytest.fixture
def no_full_run(monkeypatch):
    monkeypatch.setattr(Executable, "run", lambda *_: pytest.fail("the call took a full run"))


@pytest.mark.parametrize("script", PROGRAMS)
def test_the_benchmarks_programs_agree_with_numpy(script, either_tier, no_full_run):
    calls_of(script, PROGRAMS[script])


@pytest.mark.parametrize("script", PROGRAMS)
def test_rows_that_run_backwards_in_memory_change_nothing(script, either_tier):
    inputs = {name: DATA[name] for name in inspect.signature(PROGRAMS[script]).parameters}
    backwards = {name: x[::-1].copy()[::-1] if np.ndim(x) else x for name, x in inputs.items()}
    assert_same(*(dmlrun.run(script, each, ["r"], seed=1) for each in (backwards, inputs)))


def test_each_call_may_bring_other_kinds_and_forms():
    unaligned = np.zeros((2, 2), [("flag", "i4"), ("value", "f8")])["value"]
    unaligned[:] = [[1, 2], [3, 4]]
    matrices = [np.eye(2), np.arange(3), np.ones(3), unaligned, np.eye(2, dtype=">f8"), scipy.sparse.eye_array(3)]
    values = [*matrices, np.ma.masked_equal([1.0, 2], 2), 2, 2.5, True, np.float32(2), np.array(3), "a"]
    program = dmlrun.compile("r = x + x", ["x"], ["r"])
    for value in [*values, *values[::-1]]:
        for _ in range(2):
            assert_same(program.run({"x": value}), dmlrun.run("r = x + x", {"x": value}, ["r"]))


@pytest.mark.parametrize(
    ("inputs", "phrase"),
    [
        (None, "needs the input X, n"),
        ({"X": np.eye(2)}, "needs the input n"),
        ({"X": np.eye(2), "m": 1}, "needs the input n"),
        ({"X": np.eye(2), "n": 1, "m": 1}, "has no input m"),
        ([np.eye(2), 1], "must be a mapping"),
        ({"X": np.ones((2, 2, 2)), "n": 1}, "the input X has 3 dimensions"),
        ({"X": np.eye(2) * 1j, "n": 1}, "the input X has cells of type complex128"),
        ({"X": np.eye(2), "n": 2**63}, "the input n needs more than 64 bits"),
        ({"X": object(), "n": 1}, "the input X is a object"),
        ({"X": pd.DataFrame({"a": ["b"]}), "n": 1}, "frame"),
    ],
)
def test_wrong_inputs_are_refused_after_right_ones(inputs, phrase):
    program = dmlrun.compile("r = sum(X) * n", ["X", "n"], ["r"])
    for _ in range(2):
        assert program.run({"X": np.eye(2), "n": 3}) == {"r": 6.0}
        with pytest.raises(dmlrun.DMLError, match=phrase):
            program.run(inputs)


@pytest.mark.parametrize(
    "script",
    [
        f"{HALVE}r = halve(X, n)",
        "r = X\nfor (i in 1:3) r = r[i - n,]",
        "if (n > 0) q = X\nr = q + 1",
        "if (n > 0) r = X",
        "assert(n > 0); r = X",
    ],
)
def test_an_error_reads_as_in_a_full_run(script):
    inputs, program = {"X": np.eye(2), "n": -1}, dmlrun.compile(script, ["X", "n"], ["r"])
    with pytest.raises(dmlrun.DMLError) as full:
        dmlrun.run(script, inputs, ["r"])
    for _ in range(2):
        with pytest.raises(type(full.value)) as short:
            program.run(inputs)
        assert str(short.value) == str(full.value)


def test_a_loop_updates_a_copy_and_may_move_to_machine_code(either_tier, no_full_run):
    program = dmlrun.compile("for (i in 1:nrow(X)) X[i, 1] = X[i, 1] + i", ["X"], ["X"])
    for x in (np.ones((50, 1)), np.ones(50)):
        for _ in range(3):
            assert_same(program.run({"X": x})["X"], np.arange(2.0, 52)[:, None])
        assert (x == 1).all()


def test_recursion_goes_as_deep_as_in_a_full_run():
    script = "f = function(Integer n) return (Integer r) { r = 0; if (n > 0) r = f(n - 1) + 1 }\nr = f(n)"
    assert dmlrun.compile(script, ["n"], ["r"]).run({"n": 5000}) == {"r": 5000}


def test_a_function_that_prints_does_so_once(capsys):
    script = 'f = function(Integer n) return (Integer r) { if (n > 0) print("a"); r = n }\nr = matrix(1, f(n), n)'
    with pytest.raises(dmlrun.DMLError, match="memory"):
        dmlrun.compile(script, ["n"], ["r"]).run({"n": 10**8})
    assert capsys.readouterr().out == "a\n"


def test_threads_with_different_kinds_get_their_own_answers():
    program, values = dmlrun.compile("r = x * 2", ["x"], ["r"]), [3, 1.5, np.eye(2)] * 400
    with ThreadPoolExecutor(4) as pool:
        assert_same([*pool.map(lambda x: program.run({"x": x})["r"], values)], [x * 2 for x in values])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_draws_differ_between_calls_and_in_a_forked_process(no_full_run):
    program = dmlrun.compile("r = as.scalar(rand(rows=1, cols=1))", [], ["r"])
    first, (reading, writing) = program.run()["r"], os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writing, repr(program.run()["r"]).encode())
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    os.close(writing)
    with open(reading) as pipe:
        assert len({first, program.run()["r"], float(pipe.read())}) == 3
