"""SystemDS's library compiles, and gets the allowances that it relies on."""

import sys

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun import plan
from dmlrun.compiler import library
from dmlrun.link.failures import deep_recursion
from dmlrun.parfor import pacing
from tests.support import assert_same, dense, value_of

pytestmark = pytest.mark.skipif(not library.is_installed(), reason="needs the library extra")

NEEDS_MISSING_FILES = {"deepWalk", "sherlock", "sherlockPredict"}


def test_every_function_compiles_with_its_workers():
    compilation = dmlrun.compile("").compilation()
    names = set(library.function_names()) - NEEDS_MISSING_FILES - {"xdummy1", "xdummy2"}
    with deep_recursion():
        for name in sorted(names):
            compilation.function_by_text(name, 0)
        compilation.compile_reached(library_too=True)
        items = [item for function in [*compilation.functions.values()] for item in plan.items(function.body)]
        loops = [item.parallel for item in items if isinstance(item, plan.For) and item.parallel]
        workers = [loop.worker() for loop in loops if loop.worker]
    assert len(names) == 194
    assert len(workers) > 0.9 * len(loops)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_forked_workers_load_functions_at_once(monkeypatch):
    monkeypatch.setattr(pacing.Policy, "mode", "processes")
    script = """names = list("scale", "normalize", "cor", "dist", "softmax", "sigmoid")
        R = matrix(0, 6, 1); parfor (i in 1:6) R[i,] = sum(eval(as.scalar(names[i]), X))"""
    inputs = {"X": np.arange(12.0).reshape(4, 3) ** 2}
    assert_same(*(dmlrun.run(text, inputs, ["R"])["R"] for text in (script, script.replace("parfor", "for"))))


def test_a_missing_value_stays_in_its_row():
    cells = np.arange(1.0, 25).reshape(8, 3)
    cells[1, 1] = cells[4, 0] = np.nan
    parts = dmlrun.run("[a, b] = split(X=X, Y=seq(1, 8), f=0.5, cont=FALSE, seed=3)", {"X": cells}, ["a", "b"])
    assert_same(dense(parts["a"]), cells[1:5])  # the rows that SystemDS picks
    assert_same(dense(parts["b"]), cells[[0, 5, 6, 7]])


def test_a_result_declared_integer_keeps_its_fraction():
    points = np.array([[0], [0.25], [0.75], [2]])
    assert dense(value_of("knnGraph(X, 1)", X=points)).argmax(1).tolist() == [1, 0, 1, 2]


def test_glm_prints_an_iteration_that_changes_nothing(capsys):
    assert_same(value_of("glm(X=X, Y=2 * X)", X=np.ones((4, 1))), np.array([[2.0]]))
    assert "log_l_change = 0.0E0, rho = 0.0E0" in capsys.readouterr().out


def test_topk_cleaning_finds_a_pipeline_that_helps():
    random = np.random.default_rng(1)
    x = random.normal(5, 1, (60, 2))
    target = x @ [3, -2] + 100.5
    x[::7, 0] = np.nan
    steps = ["imputeByMean", "winsorize", "scale", "dummycoding", "outlierBySd"]
    settings = [  # how many parameters, five flags, then defaults, types and ranges
        "0,1,0,0,0,2",
        "2,0,0,0,1,0,0.02,0.98,,,FP,FP,0.01,0.03,0.97,0.99",
        "2,0,0,0,0,0,1,0,,,BOOL,BOOL,0,1,0,1",
        "0,1,0,0,0,2",
        "3,0,0,0,1,0,4,1,1,,INT,INT,INT,3,5,1,1,1,1",  # the library needs a step with three
    ]
    rows = [
        [f"{step}Apply", step, *text.split(","), *[""] * 18][:24] for step, text in zip(steps, settings, strict=True)
    ]
    parameters = pd.DataFrame(rows, dtype="string").replace("", None)
    kinds = dict(zip(["ED", "MVI", "OTLR", "EC", "SCALE", "CI", "DUMMY", "DIM"], [0, 0, 1, 0, 2, 0, 3, 2], strict=True))
    script = """
        score = function(Matrix[Double] X, Matrix[Double] Y, Matrix[Double] Xtest, Matrix[Double] Ytest,
            Matrix[Double] Xorig, Matrix[Double] evalFunHp) return (Matrix[Double] output) {
          X = replace(target=cbind(X, matrix(1, nrow(X), 1)), pattern=NaN, replacement=0)
          Xtest = replace(target=cbind(Xtest, matrix(1, nrow(Xtest), 1)), pattern=NaN, replacement=0)
          output = cbind(as.matrix(100 / (1 + mean((Xtest %*% solve(X, Y) - Ytest)^2))), evalFunHp)
        }
        [pipelines, settings, scores, dirty] = topk_cleaning(dataTrain=data, primitives=primitives,
          parameters=parameters, evaluationFunc="score", evalFunHp=as.matrix(1), topK=2, resource_val=5, max_iter=5)"""
    inputs = {
        "data": pd.DataFrame(np.c_[x, target]),
        "primitives": pd.DataFrame({kind: [steps[at], None, None] for kind, at in kinds.items()}, dtype="string"),
        "parameters": parameters,
    }
    found = dmlrun.run(script, inputs, ["scores", "dirty"], seed=1)
    assert found["scores"][0, 0] > 1.5 * found["dirty"]


def test_impute_by_mode_leaves_out_the_missing_cells():
    x = np.array([np.nan, 2, np.nan, 1, 2, np.nan])
    assert dmlrun.run("[Y, mode] = imputeByMode(X)", {"X": x}, ["Y"])["Y"].ravel().tolist() == [2, 2, 2, 1, 2, 2]
