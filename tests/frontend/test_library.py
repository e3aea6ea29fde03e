"""The library compiles, and a name finds the right file of it."""

import io
import sys

import numpy as np
import pytest

import dmlrun
from dmlrun.execution.link.failures import deep_recursion
from dmlrun.execution.parfor import scheduler
from dmlrun.frontend import library
from dmlrun.ir import plan
from tests.support import assert_same

pytestmark = pytest.mark.skipif(not library.is_installed(), reason="needs the library extra")


def test_every_function_compiles_with_its_workers():
    compilation = dmlrun.compile("").compilation()
    names = set(library.function_names()) - {"xdummy1", "xdummy2"}
    with deep_recursion():
        for name in sorted(names):
            compilation.function_by_text(name, 0)
        compilation.compile_reached(library_too=True)
        items = [item for function in [*compilation.functions.values()] for item in plan.items(function.body)]
        loops = [item.parallel for item in items if isinstance(item, plan.For) and item.parallel]
        workers = [loop.worker() for loop in loops if loop.worker]
    assert len(names) == 197
    assert len(workers) > 0.9 * len(loops)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_forked_workers_load_functions_at_once(monkeypatch):
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", "processes")
    script = """names = list("scale", "normalize", "cor", "dist", "softmax", "sigmoid")
        R = matrix(0, 6, 1); parfor (i in 1:6) R[i,] = sum(eval(as.scalar(names[i]), X))"""
    inputs = {"X": np.arange(12.0).reshape(4, 3) ** 2}
    assert_same(*(dmlrun.run(text, inputs, ["R"])["R"] for text in (script, script.replace("parfor", "for"))))


def test_a_checkout_of_systemds_counts_as_the_library(tmp_path, monkeypatch):
    original = library.find("builtin/dist.dml", replaced=True).text
    (tmp_path / "scripts/builtin").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    script = 'source("scripts/builtin/dist.dml") as d; D = d::m_dist(as.matrix(1))'
    for text, is_ours in ((original, True), (original + "# changed", False)):
        (tmp_path / "scripts/builtin/dist.dml").write_text(text)
        assert len(dmlrun.compile(script).compilation().modules.own()) == 2 - is_ours


def test_a_line_means_the_same_in_the_library_and_outside_it(monkeypatch):
    text = """m_probe = function(Matrix[Double] X) return (Matrix[Double] Y) {
        Y = table(X[2, 1] - 2, X[1, 2]) %*% X + ((X[1, ] < 1) == 0)
    }"""
    monkeypatch.setitem(library._scripts(), "builtin/probe.dml", lambda: io.BytesIO(text.encode()))
    X = np.array([[np.nan, 2], [3, 4]])
    assert_same(*(dmlrun.run(script, {"X": X}, ["Y"])["Y"] for script in ("Y = probe(X)", text + "\nY = m_probe(X)")))


def test_a_helper_of_a_replaced_file_can_still_be_sourced():
    script = """source("scripts/builtin/topk_cleaning.dml") as topk
        [X, Y] = topk::getLabel(as.frame(matrix("3 4 5", 1, 3)), TRUE); y = as.matrix(Y)"""
    assert dmlrun.run(script, {}, ["y"])["y"].tolist() == [[5]]


def test_eval_prefers_the_users_files_to_the_librarys_helpers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.dml").write_text("dense_codes = function(Matrix[Double] X) return (Matrix[Double] Y) { Y = -X }")
    script = 'source("mine.dml") as mine; X = as.matrix(7); FD = discoverFD(X, X, 1); y = FD * eval("dense_codes", X)'
    assert dmlrun.run(script, {}, ["y"])["y"].tolist() == [[-7]]
