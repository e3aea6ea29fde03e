"""Clusters, mixtures and embeddings, against scikit-learn and SciPy. Models wrote these tests."""

import json

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn import cluster, datasets, manifold, metrics, mixture, neighbors

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.kernels.clustering import centroids, lloyd, tsne
from dmlrun_runtime.kernels.control import sizes
from tests.library.support import DIGITS, IRIS, NAN, RELEASED, WINE, close, rng
from tests.support import dense

MODELS = {"VVV": "full", "EEE": "tied", "VVI": "diag", "VII": "spherical"}
STORED = json.loads((RELEASED / "clustering" / "models.json").read_text(encoding="utf-8"))
BLOBS = datasets.make_blobs(900, centers=5, random_state=0)[0]


def inertia(X, fit):
    return ((X - dense(fit.C)[fit.Y.ravel().astype(int) - 1]) ** 2).sum()


@pytest.mark.parametrize("offset", [0, 1e10])
def test_kmeans(offset):
    best = cluster.KMeans(3, n_init=10, random_state=0).fit(WINE).inertia_
    assert inertia(WINE + offset, lib.kmeans(WINE + offset, k=3, seed=1)) < 1.001 * best


def test_kmeans_keeps_its_seeded_answer(either_tier):
    close(lib.kmeans(IRIS, k=3, seed=1).C, STORED["kmeans"]["C"])


@pytest.mark.parametrize(("k", "cols"), [(1, 1), (5, 8), (8, 3), (16, 17), (21, 7), (33, 2)])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sp.csr_array])
def test_a_step_shares_the_rows_that_tie(k, cols, form, either_tier):
    X, C = rng().integers(3, size=(203, cols)) * 1.0, rng(1).integers(3, size=(k, cols)) * 1.0
    close(centroids.closest(form(X), C), cdist(X, C, "sqeuclidean").argmin(1) + 1)
    moved, history, _ = lloyd.run(form(X), C, (X**2).sum(), 1, 0.0)
    D = cdist(X, C, "sqeuclidean")
    shares = D.min(1, keepdims=True) == D
    shares = shares / shares.sum(1, keepdims=True)
    counts = shares.sum(0)[:, None]
    close(moved, np.divide(shares.T @ X, counts, out=C.copy(), where=counts > 0))
    close(history, D.min(1).sum())


@pytest.mark.parametrize(("k", "cols"), [(2, 1), (7, 2), (20, 11)])
def test_skipping_rows_changes_no_step(k, cols, either_tier):
    X = rng().normal(size=(4000 if k < 20 else 1000, cols))
    expected = cluster.KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    moved, history, is_sound = lloyd.run(X, X[:k], (X**2).sum(), 300, 0.0)
    close(moved, expected.cluster_centers_, 1e-11)
    close(history[-1], expected.inertia_, 1e-11)
    assert is_sound and len(history) == expected.n_iter_ + 1


def test_kmeans_always_gives_clusters():
    assert inertia(BLOBS, lib.kmeans(BLOBS, k=5, max_iter=1, seed=1)) < 0.2 * BLOBS.var(0).sum() * len(BLOBS)
    X = np.repeat([[0.0, 0], [1, 5], [4, 4]], 10, axis=0)
    for k in (3, 5, 40):
        assert inertia(X, lib.kmeans(X, k=k, seed=1)) < 1e-20
    close(lib.kmeans(X[:1], k=1).C, X[0])


def test_kmeans_on_sparse_rows(either_tier):
    X = sp.random_array((300, 80), density=0.05, format="csr", rng=rng())
    close(lib.kmeans(X, k=4, runs=2, seed=1).C, lib.kmeans(X.toarray(), k=4, runs=2, seed=1).C)


@pytest.mark.parametrize(
    "script", ["[A, B] = kmeans(X=X, k=4, runs=2, seed=1)", "A = dist(X); B = kmeansPredict(X, X[1:9,])"]
)
def test_the_back_ends_plain_operators_agree_with_the_kernels(script, monkeypatch):
    expected = dmlrun.run(script, {"X": BLOBS}, ["A", "B"])
    monkeypatch.setattr(sizes, "Placed", np.ndarray)
    monkeypatch.setattr(sizes, "keeps_rows", lambda x: False)
    for name, got in dmlrun.run(script, {"X": BLOBS}, ["A", "B"]).items():
        close(got, expected[name])


@pytest.mark.parametrize("function", ["kmeans", "gmm", "dbscan", "tSNE"])
def test_gaps_are_refused(function):
    with pytest.raises(dmlrun.DMLError, match="NaN or an infinity"):
        getattr(lib, function)(np.r_[IRIS, [[1, 2, NAN, 3]]])


@pytest.mark.parametrize("offset", [0, 1e10])
def test_kmeansPredict(offset, either_tier):
    close(lib.kmeansPredict(WINE + offset, WINE[::40] + offset), cdist(WINE, WINE[::40]).argmin(1) + 1)
    close(lib.kmeansPredict([[1], [NAN], [0]], [[0], [2]]), [2, NAN, 1])


def test_stored_models_predict_the_same():
    close(lib.kmeansPredict(STORED["rows"], STORED["kmeans"]["C"]), STORED["kmeans"]["Y"])
    for model in MODELS:
        fit = STORED[model]
        labels, shares = lib.gmmPredict(STORED["rows"], fit["weight"], fit["mu"], fit["prec_chol"], model)
        close(labels, fit["labels"])
        close(shares, fit["predict_prob"], 1e-9)


@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize("model", MODELS)
def test_gmm(model, offset, either_tier):
    expected = mixture.GaussianMixture(3, covariance_type=MODELS[model], tol=1e-6, n_init=3, random_state=0).fit(IRIS)
    fit = lib.gmm(IRIS + offset, model=model, seed=1)
    assert fit.bic == pytest.approx(expected.bic(IRIS), abs=0.1)
    close(lib.gmmPredict(IRIS + offset, fit.weight, fit.mu, fit.prec_chol, model).predict_prob, fit.predict_prob, 1e-5)


@pytest.mark.parametrize("model", MODELS)
def test_gmm_on_sparse_rows(model):
    X = sp.random_array((120, 11), density=0.3, format="csr", rng=rng())
    one, other = (lib.gmm(each, 2, model, "random", 5, seed=1) for each in (X, X.toarray()))
    close(one.predict_prob, other.predict_prob)


def test_gmmPredict():
    fit = lib.gmm(IRIS, seed=1)
    factors = fit.prec_chol.reshape(3, 4, 4)
    joint = np.column_stack(
        [multivariate_normal(mu, np.linalg.inv(U @ U.T)).pdf(IRIS) for mu, U in zip(fit.mu, factors, strict=True)]
    )
    joint *= fit.weight
    close(lib.gmmPredict(IRIS, fit.weight, fit.mu, fit.prec_chol).predict_prob, joint / joint.sum(1, keepdims=True))
    assert np.isnan(lib.gmmPredict([[1, 2, NAN, 3]], fit.weight, fit.mu, fit.prec_chol).labels).all()
    with pytest.raises(dmlrun.DMLError, match="precisions_cholesky 3x4"):
        lib.gmmPredict(IRIS, fit.weight, fit.mu, fit.prec_chol, "VVI")


@pytest.mark.parametrize("model", MODELS)
def test_gmm_with_constant_and_collinear_columns(model):
    X = np.c_[IRIS, IRIS[:, 0] + IRIS[:, 1], np.ones(150)] * 1e6
    assert len(np.unique(lib.gmm(X, model=model, seed=1).labels)) == 3
    assert np.isfinite(lib.gmm(IRIS[:, :1], 1, model).bic)
    with pytest.raises(dmlrun.DMLError, match="raise reg_covar"):
        lib.gmm(np.ones((9, 2)), 1, model, reg_covar=0)


@pytest.mark.parametrize(
    ("X", "eps", "least"),
    [
        (IRIS, 0.45, 5), (IRIS, 0.85, 10), (IRIS, 0.35, 1), (IRIS, 0.01, 5), (BLOBS, 0.25, 4), (BLOBS, 2, 100),
        (BLOBS + 1e8, 0.3, 5), (sp.random_array((200, 50), density=0.06, format="csr", rng=rng()), 0.7, 4),
    ],
)  # fmt: skip
def test_dbscan(X, eps, least):
    fit = cluster.DBSCAN(eps, min_samples=least).fit(X)
    members, model = lib.dbscan(X, eps, least)
    found, core = dense(members).ravel(), fit.core_sample_indices_
    assert_array_equal(found == 0, fit.labels_ < 0)
    assert metrics.adjusted_rand_score(fit.labels_[core], found[core]) == 1
    assert_array_equal(dense(model), dense(X)[found > 0])
    assert all(np.flatnonzero(found == label)[-1] + 1 == label for label in set(found) - {0})
    for row in np.setdiff1d(np.flatnonzero(found), core):
        assert found[row] == found[core[(cdist(dense(X)[[row]], dense(X)[core]) <= eps).argmax()]]


def test_dbscan_where_all_rows_are_neighbours():
    assert (lib.dbscan(rng().random((60_000, 2)), 0.8)[0] == 60_000).all()


def test_dbscanApply():
    model, X = lib.dbscan(BLOBS, 0.4)[1], rng().uniform(-10, 10, (300, 2))
    inliers, outliers = lib.dbscanApply(X, model, 0.4)
    close(outliers, cdist(X, model).min(1) > 0.4)
    assert inliers.shape == (300 - outliers.sum(), 1)
    assert lib.dbscanApply(X, model[:0], 0.4).outlierPoints.all()


@pytest.mark.parametrize("separate", [True, False])
@pytest.mark.parametrize("turned", [True, False])
def test_quantizeByCluster(separate, turned):
    X = rng().normal(size=(3, 5))[rng(1).integers(3, size=60)] + rng(2).normal(size=(60, 5)) * 1e-3
    book, codes, R = lib.quantizeByCluster(X, M=2, k=3, separate=separate, space_decomp=turned, seed=1)
    decoded = book[codes.astype(int) - 1].reshape(60, 6)
    close((decoded @ R if turned else decoded)[:, :5], X, 0.01)


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_quantizeByCluster_balances_the_principal_axes(unit):
    X = rng().normal(size=(500, 4)) * [1, 2, 4, 8] @ np.linalg.qr(rng(1).normal(size=(4, 4)))[0]
    R = lib.quantizeByCluster(X * unit, M=2, k=2, runs=1, space_decomp=True, seed=1).R
    close(np.cov(R @ X.T), np.diag(np.linalg.eigvalsh(np.cov(X.T))[[2, 1, 3, 0]]))


@pytest.mark.parametrize("X", [DIGITS[:150], DIGITS[:150] * 1e-4, np.c_[DIGITS[:150], 150 * np.eye(150)]])
def test_tSNE(X):
    best = manifold.trustworthiness(X, manifold.TSNE(random_state=0, max_iter=300, method="exact").fit_transform(X))
    assert manifold.trustworthiness(X, lib.tSNE(X, seed=1)) > best - 0.03


def test_tSNE_of_many_rows():
    X, y = datasets.make_blobs(3100, 10, centers=8, random_state=0)
    Y = lib.tSNE(X, perplexity=10, max_iter=200, seed=1)
    assert neighbors.KNeighborsClassifier(3).fit(Y[::2], y[::2]).score(Y[1::2], y[1::2]) > 0.99
    assert manifold.trustworthiness(X[y == 0], Y[y == 0]) > 0.85


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_tSNE_gradients(dims, either_tier):
    Y = rng().normal(size=(70, dims)) + 30 * rng(1).integers(2, size=(70, 1))
    P = rng(2).random((70, 70)) * (rng(3).random((70, 70)) < 0.1) / 250
    for gradient, metric, tol in (
        (tsne.exact_gradient, "euclidean", 1e-12),
        (tsne.barnes_hut_gradient, "sqeuclidean", 2e-4),
    ):
        W = 1 / (1 + cdist(Y, Y, metric)) - np.eye(70)
        W *= 2 * P - W / W.sum()
        close(gradient(P, Y, 2.0), Y * W.sum(1, keepdims=True) - W @ Y, tol)
