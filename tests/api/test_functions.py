import inspect
import pickle
import pydoc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import dmlrun
from dmlrun import library
from dmlrun.library import kmeans, lm, sigmoid
from tests.support import assert_same

pytestmark = pytest.mark.usefixtures("in_empty_folder")

X = np.random.default_rng(1).integers(0, 9, (40, 3)).astype(float)
W = np.array([[2.0], [-1.0], [0.5]])

OWN = """
# Helpers for tables.

source("inner.dml") as inner
stop("only functions are taken")

# Centres and stretches.
stretch = function(Matrix[Double] X, Double by = ifdef($by, 2), Integer n = ncol(X), Boolean lambda)
    return (Matrix[Double] Z, Integer count.all) {
  Z = inner::centred(X) * by
  if (lambda) Z[1, 1] = 0
  count.all = n
}
greet = function(String name = "{") {
  /* Says hello. */
  print("hello " + name)
}
width = function(Frame[Unknown] F) return (Integer n) { n = ncol(F) }
square = function(Matrix[Double] X) return (Matrix[Double] Y) { Y = X %*% X }
traced = function(Matrix[Double] X, Integer k = 2) return (String trace) { trace = lineage(X * k) }
"""


@pytest.fixture
def own():
    Path("lib").mkdir()
    Path("lib/own.dml").write_text(OWN)
    Path("lib/inner.dml").write_text(
        "centred = function(Matrix[Double] X) return (Matrix[Double] Z) { Z = X - mean(X) }"
    )
    return dmlrun.source(Path("lib/own.dml"))


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.int32,
        np.ndarray.tolist,
        scipy.sparse.csc_matrix,
        pd.DataFrame,
        lambda x: pa.table([*x.T], ["a", "b", "c"]),
    ],
)
def test_a_matrix_argument_may_come_in_any_form(form):
    assert_same(lm(form(X), pd.Series((X @ W).ravel()), reg=0, verbose=False), W)


def test_several_results_have_names_and_a_seed_repeats_them():
    seeded = kmeans.using(seed=1)
    centres, labels = results = seeded(X, k=2, runs=1)
    assert results._fields == ("C", "Y")
    assert_same(centres, np.array([X[labels.ravel() == k].mean(0) for k in (1, 2)]))
    assert_same([*seeded(X, k=2, runs=1)], [centres, labels])


def test_the_first_argument_chooses_a_variant():
    assert_same([sigmoid(0), sigmoid(x=0.0), sigmoid(np.zeros(1))], [0.5, 0.5, np.array([[0.5]])])


def test_help_comes_from_the_dml():
    assert str(inspect.signature(lm)).startswith("(X: Matrix, y: Matrix, icpt: int = 0, reg: float = 1e-07, ")
    page = pydoc.render_doc(lm, renderer=pydoc.plaintext)
    assert "lm(X:Matrix" in "".join(page.split())  # from Python 3.13, each parameter has its own line
    assert "icpt  " in page
    assert not any(word in page for word in ("License", "SystemDSContext", "-----"))


def test_the_whole_library_can_be_imported_and_described():
    functions = [getattr(library, name) for name in library.__all__]
    assert len(functions) > 190
    assert [each.__name__ for each in functions if not inspect.signature(each).parameters] == []
    assert [each.__name__ for each in functions if not each.__doc__ or "License" in each.__doc__] == []


def test_a_missing_function_or_library_is_explained(monkeypatch):
    with pytest.raises(AttributeError, match="did you mean kmeans"):
        _ = library.kmean
    with pytest.raises(AttributeError, match="svd is built into DML"):
        _ = library.svd
    monkeypatch.setattr("dmlrun.frontend.library._scripts", dict)
    with pytest.raises(ImportError, match="pip install"):
        from dmlrun.library import kmean  # noqa: F401


@pytest.mark.parametrize(
    ("positional", "named", "phrase"),
    [
        ((X,), {}, "needs the argument y"),
        ((X, X), {"icp": 1}, "did you mean icpt"),
        ((X, X), {"y": X}, "given y twice"),
        ((X,) * 8, {}, "takes 7 arguments"),
    ],
)
def test_a_call_that_does_not_fit_is_a_type_error(positional, named, phrase):
    with pytest.raises(TypeError, match=phrase) as caught:
        lm(*positional, **named)
    assert isinstance(caught.value, dmlrun.DMLError)


@pytest.mark.parametrize("wrong", [1.0, [[1], [1, 2]], pd.DataFrame({"a": ["x"]})])
def test_an_argument_of_the_wrong_kind_is_named(wrong):
    with pytest.raises(dmlrun.DMLError, match=r"the argument X of lm\(\) must be a matrix"):
        lm(wrong, X)


def test_the_functions_of_a_file(own, capsys):
    stretched = own.stretch(X, lambda_=False)
    assert_same([stretched.Z, stretched.count_all], [(X - X.mean()) * 2, 3])
    assert_same(dmlrun.source("lib/own.dml", args={"by": 3}).stretch(X, None, 7, False)[:], ((X - X.mean()) * 3, 7))
    assert own.greet() is None
    assert capsys.readouterr().out == "hello {\n"
    assert own.width(np.array([["a", "b"]])) == 2
    assert_same(dmlrun.replay(own.traced(X), {"X": X}), X * 2)


def test_a_file_describes_itself(own):
    assert (own.__doc__, own.stretch.__doc__) == ("Helpers for tables.", "Centres and stretches.")
    assert pydoc.render_doc(own).rstrip().endswith(".dml")
    assert (own.greet.__doc__, own.width.__doc__) == ("Says hello.", None)
    assert str(inspect.signature(own.stretch)) == (
        "(X: Matrix, by: float = ifdef($by, 2), n: int = ncol(X), *, lambda_: bool) -> (Z: Matrix, count_all: int)"
    )


def test_an_error_names_its_line_in_the_file(own):
    with pytest.raises(dmlrun.DMLError, match=r"own.dml:19:\d+: error: cannot multiply 40x3 by 40x3"):
        own.square(X)
    with pytest.raises(dmlrun.DMLError, match=r"did you mean own\.dml"):
        dmlrun.source("lib/onw.dml")


def test_a_layer_of_the_library_from_several_threads():
    affine = dmlrun.source("nn/layers/affine.dml")
    assert "forward pass" in affine.forward.__doc__
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda bias: affine.forward(X, W, [bias]), range(20)))
    assert_same(results, [X @ W + bias for bias in range(20)])


def test_functions_can_be_sent_to_another_process(own, monkeypatch):
    seeded, tripling = kmeans.using(seed=1), dmlrun.source("lib/own.dml", args={"by": 3}).stretch
    sent = pickle.dumps([seeded, tripling, dmlrun.source("nn/layers/relu.dml").forward])
    monkeypatch.chdir("lib")
    clusters, stretch, relu = pickle.loads(sent)
    assert_same([*clusters(X, k=5, runs=1)], [*seeded(X, k=5, runs=1)])
    assert_same(stretch(X, lambda_=False).Z, (X - X.mean()) * 3)
    assert_same(relu(W), np.maximum(W, 0))


def test_a_wrong_option_or_number_is_named():
    with pytest.raises(TypeError, match="no option sed"):
        kmeans.using(sed=1)
    with pytest.raises(dmlrun.DMLError, match=r"the argument k of kmeans\(\): expected a number"):
        kmeans(X, k="three")


@pytest.mark.parametrize("form", [pd.Index, pd.array, pd.Categorical])
def test_any_column_of_pandas_is_a_vector(form):
    assert_same(sigmoid(form([0, 0])), np.full((2, 1), 0.5))
