"""Linear and generalised linear models."""

import numpy as np
from scipy import special
from sklearn import linear_model, metrics

from benchmarks.library.cases import case


def linear_data(rows, columns, random, useful=None):
    """Of the columns, only the first `useful` matter."""
    X = random.normal(size=(rows, columns))
    return X, X[:, :useful] @ random.uniform(0.5, 1, useful or columns) + random.normal(size=rows)


def _least_squares(rows, random):
    X, y = linear_data(rows, 50, random)
    return {"X": X, "y": y, "icpt": 1, "verbose": False}, lambda: linear_model.Ridge(1e-7).fit(X, y)


@case("lm", large=500_000)
def lm(rows, random):
    return _least_squares(rows, random)


@case("lmDS", large=500_000)
def lm_direct(rows, random):
    return _least_squares(rows, random)


@case("lmCG", large=200_000)
def lm_conjugate_gradients(rows, random):
    X, y = linear_data(rows, 100, random)
    peer = linear_model.Ridge(1e-7, solver="sparse_cg", tol=1e-7)
    return {"X": X, "y": y, "icpt": 1, "verbose": False}, lambda: peer.fit(X, y)


@case("lmPredict", large=1_000_000)
def lm_predict(rows, random):
    X, y = linear_data(rows, 30, random)
    peer = linear_model.Ridge().fit(X[:1000], y[:1000])
    return {"X": X, "B": np.r_[peer.coef_, peer.intercept_], "icpt": 1}, lambda: peer.predict(X)


@case("lmPredictStats", large=1_000_000)
def lm_statistics(rows, random):
    guess, y = linear_data(rows, 1, random)
    arguments = {"yhat": guess, "ytest": y, "lm": True}
    return arguments, lambda: (metrics.r2_score(y, guess), metrics.explained_variance_score(y, guess))


@case("lasso", large=500_000)
def lasso(rows, random):
    X, y = linear_data(rows, 50, random, 10)
    peer = linear_model.Lasso(0.05, fit_intercept=False, precompute=True)
    return {"X": X, "y": y, "tau": 0.05 * rows, "verbose": False}, lambda: peer.fit(X, y)


@case("steplm", large=200_000)
def steplm(rows, random):
    """Matching pursuit is scikit-learn's fastest forward selection, and is told where to stop."""
    X, y = linear_data(rows, 40, random, 15)
    peer = linear_model.OrthogonalMatchingPursuit(n_nonzero_coefs=15)
    return {"X": X, "y": y, "icpt": 1, "verbose": False}, lambda: peer.fit(X, y)


def _glm_data(rows, random):
    X = random.uniform(-1, 1, (rows, 50))
    return X, X @ random.uniform(-0.4, 0.4, 50)


@case("glm", large=500_000)
def glm_logit(rows, random):
    X, eta = _glm_data(rows, random)
    y = 1.0 * (random.random(rows) < special.expit(eta))
    peer = linear_model.LogisticRegression(C=np.inf, tol=1e-6)
    return {"X": X, "Y": y, "dfam": 2, "icpt": 1, "tol": 1e-8, "verbose": False}, lambda: peer.fit(X, y)


@case("glm", large=500_000)
def glm_poisson(rows, random):
    X, eta = _glm_data(rows, random)
    y = 1.0 * random.poisson(np.exp(eta / 2))
    peer = linear_model.PoissonRegressor(alpha=0)
    return {"X": X, "Y": y, "vpow": 1, "icpt": 1, "verbose": False}, lambda: peer.fit(X, y)


@case("glm", large=500_000)
def glm_gamma(rows, random):
    X, eta = _glm_data(rows, random)
    y = random.gamma(5, np.exp(eta / 2) / 5)
    arguments = {"X": X, "Y": y, "vpow": 2, "link": 1, "lpow": 0, "icpt": 1, "verbose": False}
    return arguments, lambda: linear_model.GammaRegressor(alpha=0).fit(X, y)


@case("glmPredict", large=500_000)
def glm_predict(rows, random):
    X, eta = _glm_data(rows, random)
    peer = linear_model.LogisticRegression().fit(X[:1000], eta[:1000] > 0)
    return {"X": X, "B": np.r_[peer.coef_[0], peer.intercept_], "dfam": 2}, lambda: peer.predict_proba(X)
