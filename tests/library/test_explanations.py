"""Shapley values and slices against exhaustive searches. Models wrote these tests."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.kernels.trees import slices
from tests.library.support import NAN, close, rng
from tests.support import dense

MODELS = """
cubic = function(Matrix[Double] Z, Double a = 2, Double b = 3) return (Matrix[Double] p) {
  Z = replace(target=Z, pattern=NaN, replacement=5)
  p = a * Z[, 1] * Z[, 2] * Z[, 3] + b * exp(Z[, 2] / 3) * Z[, ncol(Z)] + rowMaxs(Z)
}
quadratic = function(Matrix[Double] X, Matrix[Double] A) return (Matrix[Double] p) { p = t(rowSums((X %*% A) * X)) }
"""


def cubic(Z, a=2, b=3):
    Z = np.nan_to_num(Z, nan=5)
    return a * Z[:, :3].prod(1) + b * np.exp(Z[:, 1] / 3) * Z[:, -1] + Z.max(1)


def shapley(model, X, background, groups=None):
    groups = groups or [[j] for j in range(X.shape[1])]
    phis, orders = np.zeros(X.shape), list(permutations(groups))
    for x, phi in zip(X, phis, strict=True):
        for order in orders:
            Z = background.copy()
            for group in order:
                before, Z[:, group] = model(Z).mean(), x[group]
                phi[group[0]] += (model(Z).mean() - before) / len(orders)
    return phis


def explained(options, model="cubic", arguments="list()", **inputs):
    script = f'{MODELS} [phis, expected] = shapExplainer("{model}", {arguments}, X, B, {options})'
    results = dmlrun.run(script, inputs, ["phis", "expected"])
    return dense(results["phis"]), results["expected"]


@pytest.mark.parametrize(
    ("arguments", "values"),
    [("list()", ()), ("list(5)", (5,)), ("list(5, 7)", (5, 7)), ("list(b=7, a=5)", (5, 7)), ("list(b=7)", (2, 7))],
)
def test_shapExplainer_is_exact_for_few_features(arguments, values):
    X, B = rng().normal(size=(3, 4)), rng(1).normal(size=(6, 4))
    B[0], B[1, 2], X[1, 0] = 0, NAN, NAN
    phis, expected = explained("n_samples=12", arguments=arguments, X=X, B=B)
    close(phis, shapley(lambda Z: cubic(Z, *values), X, B))
    close(expected, cubic(B, *values).mean())


@pytest.mark.parametrize(("features", "storage"), [(1, np.asarray), (9, sp.csr_array), (120, np.asarray)])
def test_shapExplainer_is_exact_for_pairs_with_one_order(features, storage):
    X, B, A = (rng(rows).normal(size=(rows, features)) for rows in (2, 50, features))
    phis, _ = explained("n_permutations=1, n_samples=50", "quadratic", "list(A)", X=storage(X), B=storage(B), A=A)
    close(phis, [((x - B) * ((x + B) @ (A + A.T))).mean(0) / 2 for x in X])


def test_shapExplainer_samples_orders_by_its_seed():
    X, B = rng().normal(size=(2, 6)), rng(1).normal(size=(4, 6))
    script = MODELS + '[phis, expected] = shapExplainer("cubic", list(), X, B, 5, 4, seed=seed)'
    program = dmlrun.compile(script, ["X", "B", "seed"], ["phis"])
    runs = [program.run({"X": X, "B": B, "seed": seed})["phis"] for seed in range(40)]
    close(explained("n_permutations=5, n_samples=4, seed=0", X=X, B=B)[0], runs[0], 0)
    close(runs[0].sum(1), cubic(X) - cubic(B).mean())
    exact = shapley(cubic, X, B)
    assert np.abs(np.mean(runs, 0) - exact).max() < np.abs(runs - exact).max() / 6


def test_shapExplainer_draws_some_background_rows():
    B = np.arange(40.0)[:, None]
    draws = [
        explained(f"n_samples=1, seed={seed}", "quadratic", "list(A)", X=B[:1], B=B, A=B[1:2]) for seed in (1, 1, 9)
    ]
    assert draws[0][1] == draws[1][1] != draws[2][1]
    assert all(expected in B**2 and phis == -expected for phis, expected in draws)


@pytest.mark.parametrize("remove", [0, 1])
def test_shapExplainer_partitions_and_constant_features(remove):
    X, B = rng().normal(size=(3, 7)), rng(1).normal(size=(5, 7))
    B[:, 0], B[:, 3], X[0, 0], X[:, 3] = 1, 2, 1, 2
    options = f'n_samples=5, partitions=matrix("2 5 3 7", 2, 2), remove_non_var={remove}'
    close(explained(options, X=X, B=B)[0], shapley(cubic, X, B, [[0], [1, 2], [3], [4, 5, 6]]))


@pytest.mark.parametrize(
    ("options", "words"), [("n_samples=0", "at least 1"), ('partitions=matrix("1 2 2 3", 2, 2)', "do not overlap")]
)
def test_shapExplainer_names_bad_input(options, words):
    with pytest.raises(dmlrun.DMLError, match=words):
        explained(options, X=np.ones((1, 4)), B=np.ones((200, 4)))


def scores_of_all(X, e, minSup, alpha, maxL=0):
    """Best first."""
    frame, scores = pd.DataFrame(X).assign(e=e), []
    for level in range(1, (maxL or X.shape[1]) + 1):
        for columns in combinations(range(X.shape[1]), level):
            groups = frame.groupby(list(columns)).e.agg(["mean", "size"])
            groups = groups[groups["size"] >= minSup]
            scores += list(alpha * (groups["mean"] / e.mean() - 1) - (1 - alpha) * (len(e) / groups["size"] - 1))
    return sorted((score for score in scores if score > 1e-12), reverse=True)


def members(X, values):
    return ((values == X) | (values == 0)).all(1)


def assert_best(found, X, e, k, **options):
    TK, TKC = map(dense, found[:2])
    close(TKC[:, 0], scores_of_all(X, e, **options)[:k])
    close(TKC[:, 1:], [(e[rows].sum(), e[rows].max(), rows.sum()) for rows in (members(X, each) for each in TK)])
    assert len(np.unique(TK, axis=0)) == len(TK)


def table_and_errors(seed, rows=400):
    random = rng(seed)
    X = random.integers(1, [3, 4, 4, 9], (rows, 4)) * 1.0
    e = random.random(rows) ** 3 * (1 + 3 * (X[:, 0] == 1) * (X[:, 2] == 2))
    return X, np.round(e) if seed % 2 else e


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("k", "alpha", "minSup", "maxL"), [(1, 0.7, 20, 0), (6, 0.95, 5, 2), (40, 1.0, 1, 0)])
def test_sliceLine_finds_the_best_slices(monkeypatch, seed, k, alpha, minSup, maxL):
    X, e = table_and_errors(seed)
    X[::17, 1], X[:, 3] = NAN, X[:, 3] * 10_000_019
    options = {"alpha": alpha, "minSup": minSup, "maxL": maxL}
    found = lib.sliceLine(X, e, k, **options)
    assert_best(found, X, e, k, **options)
    monkeypatch.setattr(slices, "_CHILDREN_PER_BATCH", 20)
    close(lib.slicefinder(X, e, k, **options)[0], found[0])


def test_sliceLine_in_either_tier(either_tier, capsys):
    X, e = table_and_errors(0, 100)
    found = lib.sliceLine(X, e, minSup=3, alpha=0.99, verbose=True)
    assert_best(found, X, e, 4, minSup=3, alpha=0.99)
    close(found[2][-1, 3:], found[1][[0, -1], 0])
    assert "the slices" in capsys.readouterr().out


def test_sliceLine_of_many_features_and_an_identifier():
    X = np.c_[np.arange(70_000) + 1, rng().integers(1, 5, (70_000, 40))] * 1.0
    TK, TKC, _ = lib.sliceLine(X, 0.1 + 5 * ((X[:, 3] == 2) & (X[:, 40] == 4)), k=1, alpha=0.95)
    close(np.flatnonzero(TK), [3, 40])
    close(TKC[0, 3], members(X, TK[0]).sum())


@pytest.mark.parametrize(("error", "minSup"), [(0, 1), (1, 1), (2, 1000)])
def test_there_may_be_no_slice(error, minSup):
    X, e = table_and_errors(0)[0], np.full(400, error)
    TK, TKC, D = lib.sliceLine(X, e, minSup=minSup)
    assert (TK.shape, TKC.shape, D.shape) == ((0, 4), (0, 4), (0, 5))
    assert [each.shape for each in lib.sliceLineExtract(X, e, TK, TKC)] == [(0, 4), (0, 1), (400, 1)]
    meta = dmlrun.run('[Z, M] = transformencode(target=as.frame(X), spec="{ids:true, recode:[1]}")', {"X": X}, ["M"])
    assert lib.sliceLineDebug(TK, TKC, meta["M"], "{ids:true, recode:[1]}").shape == (0, 4)
    assert lib.incSliceLine(addedX=X, addedE=e, minSup=minSup)[0].shape == (0, 4)


@pytest.mark.parametrize(("code", "error", "words"), [(0, 1, "code 0"), (1, -1, "negative"), (1, NAN, "missing")])
def test_sliceLine_names_bad_input(code, error, words):
    with pytest.raises(dmlrun.DMLError, match=words):
        lib.sliceLine([[2], [code]], [1, error])


def test_sliceLineExtract_selects_the_rows():
    X, e = table_and_errors(0)
    TK, TKC, _ = lib.sliceLine(X, e, minSup=5, alpha=0.95)
    X[::5, 3] = 0
    counts = members(X, TK[0]) * 1 + members(X, TK[1])
    for got, expected in zip(
        lib.sliceLineExtract(X, e, TK, TKC, 2), (X[counts > 0], e[counts > 0], counts), strict=True
    ):
        close(got, expected)


@pytest.mark.parametrize("encode", ["TRUE", "FALSE"])
def test_incSliceLine_equals_a_search_of_the_rows_that_remain(encode):
    X, e = table_and_errors(2)
    e[-10:] *= 30
    script = f"""
    [K, C, D, L, meta, S, X1, e1, b, f, params] = incSliceLine(addedX=X[1:390, ], addedE=e[1:390, ], k=5, minSup=8,
      alpha=0.9, encodeLat={encode})
    [K, C, D, L, meta, S, X2, e2, b, f, params] = incSliceLine(addedX=X[391:400, ], addedE=e[391:400, ], oldX=X1,
      oldE=e1, indicesRemoved=seq(1, 50), params=params, prevFoffb=b, prevFoffe=f, prevLattice=L, metaPrevLattice=meta,
      prevStats=S, prevTK=K, prevTKC=C)"""
    got = dmlrun.run(script, {"X": X, "e": e[:, None]}, ["K", "C", "X2", "f", "L", "S"])
    assert_best((got["K"], got["C"]), X[50:], e[50:], 5, minSup=8, alpha=0.9)
    close(got["X2"], X[50:])
    close(got["f"], X.max(0).cumsum())
    assert sum(each.shape[0] for each in got["L"]) == sum(map(len, got["S"])) == len(got["K"])


def test_sliceLineDebug_names_a_planted_slice(capsys):
    F = pd.DataFrame({"town": rng().choice(["Graz", "Linz"], 200), "pet": rng(1).choice(["cat", "dog", "eel"], 200)})
    script = """spec = "{ids:true, recode:[1,2]}"
    [X, meta] = transformencode(target=F, spec=spec)
    [TK, TKC, D] = sliceLine(X=X, e=e, k=1, minSup=5, alpha=0.95)
    S = sliceLineDebug(TK, TKC, meta, spec)"""
    dmlrun.run(script, {"F": F, "e": ((F.town == "Linz") & (F.pet == "dog")).to_numpy(float)[:, None]}, ["S"])
    assert "predicate: town = Linz AND pet = dog" in capsys.readouterr().out
