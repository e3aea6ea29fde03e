"""Principal components and factorisations against scikit-learn and NumPy. Models wrote these tests."""

import json
import re
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import linalg, sparse, special, stats
from sklearn import decomposition, linear_model

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.kernels.factors import nonnegative, ranking, ridge
from tests.library.support import DIGITS, IRIS, NAN, RELEASED, WINE, close, rng
from tests.support import dense

LOW_RANK = rng(3).uniform(0.5, 2, (40, 3)) @ rng(4).uniform(0.5, 2, (3, 20))
RATINGS = rng(5).integers(1, 6, (30, 20)) * (rng(6).random((30, 20)) < 0.5) * 1.0


def scattered(rows, cols, density):
    return sparse.random_array((rows, cols), density=density, format="csr", rng=rng())


def with_structure(rows, cols):
    return rng().normal(size=(rows, 4)) * [9, 7, 5, 3] @ rng(1).normal(size=(4, cols)) + rng(2).random((rows, cols))


def check_components(X, K, center=True, scale=False):
    """Up to the oracle's signs, which scikit-learn chooses as we do except for ties."""
    fit, X = lib.pca(X, K, center, scale), dense(X)
    Z = X - X.mean(0) * center
    spread = np.sqrt((Z**2).sum(0) / (len(X) - 1)) if scale else np.ones(X.shape[1])
    spread[spread < 1e-12] = 1
    Z = Z / spread
    axes = decomposition.PCA(K, svd_solver="arpack" if min(X.shape) > 100 else "full").fit(Z).components_.T
    close(fit.Components, axes, 1e-8)
    close(fit.XReduced, Z @ axes, 1e-6)
    close(fit.Centering, X.mean(0) if center else [])
    close(fit.ScaleFactor, spread if scale else [])
    close(lib.pcaTransform(X, *fit[1:]), fit.XReduced, 1e-6)


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    "X",
    [WINE, np.c_[WINE, np.full(178, 0.1), np.zeros(178)], IRIS + 1e6, DIGITS[:20]],
    ids=["wine", "constant", "offset", "wide"],
)
def test_pca_options(X, center, scale):
    check_components(X, 3, center, scale)


@pytest.mark.parametrize(
    ("make", "K", "scale"),
    [
        pytest.param(lambda: rng().random((700, 520)), 3, True, id="on the Gram matrix"),
        pytest.param(lambda: rng().random((520, 700)), 6, False, id="on the Gram matrix of the rows"),
        pytest.param(lambda: with_structure(1100, 1050), 4, True, id="on the columns"),
        pytest.param(lambda: with_structure(1050, 1100), 2, False, id="on the rows"),
        pytest.param(
            lambda: rng().random((1020, 1010)) + np.outer(*rng(1).normal(size=(2, 1020)))[:, :1010] / 90,
            1,
            False,
            id="giving way to the Gram matrix",
        ),
        pytest.param(lambda: scattered(900, 600, 0.02), 6, True, id="sparse"),
        pytest.param(lambda: scattered(600, 900, 0.02), 2, False, id="sparse and wide"),
        pytest.param(lambda: scattered(9000, 40, 0.05), 2, True, id="sparse and narrow"),
    ],
)
def test_pca_methods(make, K, scale):
    check_components(make(), K, scale=scale)


def test_pca_of_sparse_data_with_a_column_far_from_zero():
    X = sparse.hstack([scattered(900, 600, 0.02), 1e8 + rng().random((900, 1)), np.full((900, 1), 3.0)], format="csr")
    check_components(X, 2)
    fit = lib.pca(X, 2, scale=False)
    close(lib.pcaTransform(X, *fit[1:]), fit.XReduced, 1e-10)


@pytest.mark.parametrize(
    "X",
    [
        np.c_[rng(1).normal(size=(50, 3)) * [1, 5, 25], np.ones((50, 5))],
        sparse.csr_array(np.eye(600)[np.r_[np.arange(600), np.arange(9).repeat(4)]]),
        sparse.csr_array(np.pad(rng().random((700, 3)), ((0, 0), (0, 600)))),
        sparse.csr_array((700, 600)),
        rng().random((5, 30)),
        np.repeat(rng().random((3, 30)), 4, axis=0),
    ],
    ids=["constant", "repeated", "of rank 3", "zeros", "fewer rows", "repeated rows"],
)
def test_pca_with_equal_variances_gives_orthonormal_strongest_axes(X):
    fit = lib.pca(X, 7, scale=False)
    close(fit.Components.T @ fit.Components, np.eye(7), 1e-10)
    close(np.cov(dense(fit.XReduced).T), np.diag(np.linalg.eigvalsh(np.cov(dense(X).T))[::-1][:7]), 1e-10)


def test_pca_of_unscaled_sparse_data():
    X = scattered(600, 510, 0.02) @ sparse.diags_array(np.r_[1e5, 1e3, np.ones(508)])
    variances = lib.pca(X, 4, scale=False).XReduced.var(0, ddof=1)
    close(variances / np.linalg.eigvalsh(np.cov(X.toarray().T))[:-5:-1], np.ones(4), 1e-8)


def test_pca_gives_what_is_asked_for(capsys):
    assert lib.pca(IRIS, onlyComponents=True).XReduced.size == 0
    assert lib.pca(IRIS, K=9).Components.shape == (4, 4)
    assert "only 4 columns" in capsys.readouterr().out
    close(lib.pca(IRIS[:, :1], K=1).XReduced, stats.zscore(IRIS[:, 0], ddof=1))


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("scale", [True, False])
def test_all_components_give_the_data_back(center, scale):
    close(lib.pcaInverse(*lib.pca(IRIS, 4, center, scale)), IRIS)


def test_transform_and_inverse_of_new_rows():
    model, rows = decomposition.PCA(3).fit(WINE[:100]), WINE[100:].copy()
    ours = model.components_.T, model.mean_[None]
    scores = model.transform(rows)
    close(lib.pcaInverse(scores, *ours), model.inverse_transform(scores))
    rows[0, 0] = scores[0] = NAN
    close(lib.pcaTransform(rows, *ours), scores)


def test_ppca_finds_the_principal_subspace_and_the_noise(capsys):
    X = rng().normal(size=(500, 6)) * [6, 4, 1, 1, 1, 1] @ stats.ortho_group.rvs(6, random_state=0) + 100
    model, fit = decomposition.PCA(2).fit(X), lib.ppca(X)
    close(fit.Mout, model.components_.T)
    close(fit.Xout, X @ fit.Mout)
    close(float(capsys.readouterr().out.split()[-1]), model.noise_variance_)
    close(lib.ppca(X, K=6).Mout, decomposition.PCA().fit(X).components_.T)
    close(lib.ppca(X, K=7).Xout, X)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("X", "rank"), [(WINE, 3), (DIGITS[:300], 10), (IRIS * 1e-9, 2), (RATINGS, 1)])
def test_gnmf_is_near_the_optimum_by_default(X, rank, either_tier):
    W, H = lib.gnmf.using(seed=1)(X, rank)
    assert min(W.min(), H.min()) >= 0
    unit = X.max()
    assert (
        linalg.norm(W @ H - X) < 1.05 * decomposition.NMF(rank, random_state=0).fit(X / unit).reconstruction_err_ * unit
    )


def test_gnmf_converges_and_repeats():
    W, H = lib.gnmf.using(seed=1)(LOW_RANK, 3, eps=1e-14, maxi=2000)
    close(W @ H, LOW_RANK, 1e-3)
    assert_array_equal(lib.gnmf.using(seed=1)(LOW_RANK, 3, eps=1e-14, maxi=2000).W, W)


@pytest.mark.parametrize(("rows", "rank"), [(1, 1), (33, 4), (3000, 11)])
def test_descent_reaches_nonnegative_least_squares(rows, rank, either_tier):
    H, X = rng().normal(size=(rank, 40)), rng(1).normal(size=(rows, 40))
    expected = linear_model.LinearRegression(positive=True, fit_intercept=False).fit(H.T, X[-40:].T).coef_
    close(nonnegative.descend(np.ones((rows, rank)), X @ H.T, H @ H.T, 80)[-40:], expected)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_pnmf_takes_the_multiplicative_steps(capsys):
    """scikit-learn begins with the left factor, so it gets the transposed problem."""
    W, H = lib.pnmf(RATINGS, 3, maxi=0, seed=1)
    model = decomposition.NMF(3, init="custom", solver="mu", beta_loss="kullback-leibler", max_iter=20, tol=0)
    expected = model.fit_transform(RATINGS.T, W=H.T.copy(), H=W.T.copy()) @ model.components_
    W, H = lib.pnmf(RATINGS, 3, eps=0, maxi=20, seed=1)
    close(W @ H, expected.T, 1e-6)
    objectives = [*map(float, re.findall(r"obj=(.*)", capsys.readouterr().out))]
    assert objectives == sorted(objectives, reverse=True) and len(objectives) == 20
    close(objectives[-1], (W @ H - special.xlogy(RATINGS, W @ H)).sum())


def test_pnmf_fits_a_matrix_of_its_rank():
    W, H = lib.pnmf(LOW_RANK, 3, maxi=300, seed=1, verbose=False)
    assert linalg.norm(W @ H - LOW_RANK) < 0.02 * linalg.norm(LOW_RANK)


@pytest.mark.parametrize("function", [lib.gnmf, lib.pnmf])
@pytest.mark.parametrize(
    "X",
    [np.zeros((4, 3)), np.pad(np.ones((3, 2)), 1), LOW_RANK[:1], LOW_RANK[:, :1]],
    ids=["zeros", "empty lines", "row", "column"],
)
def test_more_factors_than_the_data_has(function, X):
    W, H = function.using(seed=1)(X, 4, maxi=50)
    close(W @ H, X, 1e-3)


@pytest.mark.parametrize("function", [lib.als, lib.alsCG, lib.alsDS])
@pytest.mark.parametrize("gap", [0, NAN])
def test_als_recovers_missing_cells(function, gap):
    X, seen = rng().normal(size=(60, 3)) @ rng(9).normal(size=(3, 40)), rng().random((60, 40)) < 0.7
    U, V = function(np.where(seen, X, gap), rank=3, verbose=False)
    close(U @ V, X, 1e-3)


@pytest.mark.parametrize(
    ("function", "options"), [(lib.alsCG, {"regType": "L2"}), (lib.als, {"regType": "wL2"}), (lib.alsDS, {})]
)
def test_als_ends_where_its_loss_is_flat(function, options):
    U, V = function(RATINGS, rank=2, reg=0.3, maxi=400, check=False, verbose=False, **options)
    rated = RATINGS != 0
    per_row, per_column = (1, 1) if options.get("regType") == "L2" else (rated.sum(1)[:, None], rated.sum(0))
    errors = rated * (U @ V - RATINGS)
    close(errors @ V.T, -0.3 * per_row * U, 1e-4)
    close(U.T @ errors, -0.3 * per_column * V, 1e-4)


@pytest.mark.parametrize(("function", "options", "share"), [(lib.alsCG, {"regType": "wL2"}, 0.5), (lib.alsDS, {}, 1)])
def test_als_stops_when_the_loss_settles(function, options, share, capsys):
    U, V = function(RATINGS, rank=2, reg=0.3, check=True, thr=0.01, **options)
    printed = capsys.readouterr().out
    losses = np.array(re.findall(r"loss (\S+),", printed), float)
    assert [*np.flatnonzero(-np.diff(losses) / losses[:-1] < 0.01)] == [len(losses) - 2]
    assert f"converged after {len(losses)} " in printed
    cells = (U @ V - RATINGS) ** 2 + 0.3 * ((U**2).sum(1)[:, None] + (V**2).sum(0))
    close(losses[-1], share * cells[RATINGS != 0].sum())


def test_alsDS_gives_empty_lines_zeros_and_the_others_the_same():
    U, V = lib.alsDS(RATINGS, rank=3, maxi=3, verbose=False)
    padded = lib.alsDS(np.pad(RATINGS, 1), rank=3, maxi=3, verbose=False)
    close(padded.U, np.pad(U, ((1, 1), (0, 0))))
    close(padded.V, np.pad(V, ((0, 0), (1, 1))))
    assert not any(dense(factor).any() for factor in lib.alsDS(np.zeros((3, 2)), check=True, verbose=False))


@pytest.mark.parametrize("rank", [1, 7, 8, 13])
@pytest.mark.parametrize("store", [np.asfortranarray, sparse.csr_array])
def test_each_row_is_a_ridge_regression(rank, store, either_tier):
    X = rng().normal(size=(4, 150)) * (rng(1).random((4, 150)) < [[1], [0.02], [0.5], [0.1]])
    X[2] *= np.cumsum(X[2] != 0) <= 64  # just one batch
    V = rng(2).normal(size=(150, rank))
    models = [linear_model.Ridge(0.2 * sum(x != 0), fit_intercept=False).fit(V[x != 0], x[x != 0]) for x in X]
    close(ridge.solve_rows(store(X), V, 0.2), [model.coef_ for model in models], 1e-9)


def test_rows_are_solved_in_parts(monkeypatch):
    X, V = scattered(3000, 200, 0.1), rng().normal(size=(200, 5))
    expected = ridge.solve_rows(X, V, 0.1)
    monkeypatch.setattr(ridge, "_WORK_PER_CALL", 100_000)
    assert_array_equal(ridge.solve_rows(X, V, 0.1), expected)


def test_with_no_penalty_a_few_ratings_are_fitted_exactly():
    X = RATINGS * (rng().random(RATINGS.shape) < 0.2)
    U, V = lib.alsDS(X, rank=8, reg=0, maxi=2, verbose=False)
    close((U @ V)[X != 0], X[X != 0], 1e-6)


@pytest.mark.parametrize("function", [lib.als, lib.alsDS, lib.pnmf])
def test_a_seed_of_minus_one_follows_the_run(function):
    first, again, other = (
        function.using(seed=seed)(RATINGS, 2, maxi=1, seed=-1, verbose=False)[1] for seed in (1, 1, 2)
    )
    assert (first == again).all() and not np.allclose(first, other)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_predictions_are_products_and_zero_where_ruled_out(store):
    L, R, out = rng().normal(size=(600, 2)), rng(1).normal(size=(2, 500)), rng(2).random((600, 500)) < 0.05
    L[0] = NAN
    users = rng().integers(1, 600, 700)
    close(lib.alsPredict(users[:, None] + 1, store(out * 1.0), L, R), (L @ R * ~out)[users])
    assert lib.alsPredict(np.zeros((0, 1)), out, L, R).shape == (0, 500)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("K", [1, 5, 300])
def test_top_items_are_the_best_and_of_equals_the_first(store, K, either_tier, monkeypatch):
    monkeypatch.setattr(ranking, "_CELLS_PER_CALL", 300_000)
    L, R = rng().integers(-5, 5, (600, 2)), rng(1).integers(-5, 5, (2, 500))
    out, users = rng(2).random((600, 500)) < 0.05, rng().integers(0, 600, 700)
    scores = np.where(out, -np.inf, L @ R)[users]
    best = np.argsort(-scores, axis=1, kind="stable")[:, :K]
    items, ratings = lib.alsTopkPredict(users[:, None] + 1, store(out * 1.0), L, R, K)
    assert_array_equal(items, best + 1)
    assert_array_equal(ratings, np.take_along_axis(scores, best, 1))


def test_top_items_end_in_zeros(either_tier):
    items, ratings = lib.alsTopkPredict(
        [[2], [1], [3]], [[1, 1, 0], [0] * 3, [0] * 3], [[1], [-1], [NAN]], [[1, 2, 3]], 4
    )
    assert items.tolist() == [[1, 2, 3, 0], [3, 0, 0, 0], [0] * 4]
    assert ratings.tolist() == [[-1, -2, -3, 0], [3, 0, 0, 0], [0] * 4]
    assert lib.alsTopkPredict(np.zeros((0, 1)), [[0]], [[1]], [[1]], 2).TopIxs.shape == (0, 2)


CALLS = [
    "[A, B, c, s] = pca(X, 2); A = pcaTransform(X, B, c, s)",
    "[A, B] = ppca(X, 2)",
    "[A, B] = gnmf(X, 3, maxi=3)",
    "[A, B] = pnmf(X, 3, maxi=2)",
    "[A, B] = als(X, 3, reg=0.1, maxi=2)",
    "[A, B] = alsDS(X, 3, reg=0.1, maxi=2, check=TRUE)",
    "[A, B] = alsTopkPredict(seq(1, nrow(X)), X, rand(rows=nrow(X), cols=2), rand(rows=2, cols=ncol(X)))",
]


@pytest.mark.parametrize("call", CALLS)
def test_storage_does_not_change_the_result(call):
    X = scattered(650, 550, 0.03)
    got, expected = (dmlrun.run(call, {"X": each}, ["A", "B"], seed=1) for each in (X, X.toarray()))
    for name in "AB":
        close(got[name], expected[name])


@pytest.mark.parametrize("call", CALLS)
def test_sparse_data_is_never_filled(call):
    blocks = sparse.block_diag([np.ones((60, 40)), np.ones((40, 25)), sparse.csr_array((3900, 2935))])
    X = sparse.csr_array(scattered(4000, 3000, 0.0005) + blocks)  # two components stand out, and take few steps
    tracemalloc.start()
    try:
        dmlrun.run(call, {"X": X}, ["A"], seed=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 4000 * 3000 / 8


def test_stored_models_predict_as_before():
    stored = json.loads((RELEASED / "factors" / "models.json").read_text(encoding="utf-8"))
    model = [stored[name] for name in ("Components", "Centering", "ScaleFactor")]
    close(lib.pcaTransform(stored["X"], *model), stored["scores"], 1e-12)
    close(lib.pcaInverse(stored["scores"], *model), stored["restored"], 1e-12)
    given = [stored[name] for name in ("users", "I", "L", "R")]
    close(lib.alsPredict(*given), stored["ratings"], 1e-12)
    close(lib.alsTopkPredict(*given, 2), [stored["TopIxs"], stored["TopVals"]], 1e-12)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("pca(X / X)", "NaN"),
        ("pca(X[1,])", "two rows"),
        ("pca(X, K=0)", "at least 1"),
        ("ppca(1 / X)", "infinity"),
        ("pcaTransform(X, X)", "20 columns, but the components are of 30"),
        ("pcaInverse(X, t(X))", "20 columns, but there are 30"),
        ("gnmf(-X, 2)", "no negative cell"),
        ("gnmf(X, 0)", "rank must be at least 1"),
        ("pnmf(X / X, 2)", "NaN"),
        ("als(X, regType='L1')", "L2 or wL2"),
        ("alsCG(1 / X)", "infinity"),
        ("alsDS(X, reg=-1)", "reg must be"),
        ("alsDS(matrix(0, 0, 3))", "no cells"),
        ("alsPredict(as.matrix(31), X, X, X[1:20,])", "from 1 to 30"),
        ("alsPredict(as.matrix(1), t(X), X, X[1:20,])", "users x items"),
        ("alsTopkPredict(as.matrix(1.5), X, X, X[1:20,])", "whole numbers"),
        ("alsTopkPredict(as.matrix(1), X, X, X)", "20 columns, but R has 30"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(dmlrun.DMLError, match=cause):
        dmlrun.run(f"[A] = {call}", {"X": RATINGS}, ["A"])
