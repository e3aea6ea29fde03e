"""Principal components, non-negative factors and alternating least squares."""

import numpy as np
from scipy import sparse
from sklearn import decomposition, pipeline, preprocessing

from benchmarks.library.cases import case

RANK = 10


def low_rank(rows, columns, random):
    return random.random((rows, RANK)) ** 2 @ random.random((RANK, columns)) ** 2 + 0.1 * random.random((rows, columns))


def counts(rows, columns, per_row, random):
    """Like words in documents: each row has one of 20 topics, and a topic's first words are its commonest."""
    topics = np.repeat((20 * random.random(rows) ** 2).astype(int), per_row)
    words = (topics * (columns // 20) + (columns * random.random(rows * per_row) ** 4).astype(int)) % columns
    return sparse.csr_array((np.ones(len(words)), (np.repeat(np.arange(rows), per_row), words)), (rows, columns))


def standardised_pca(K):
    return pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(K))


def fitted(X):
    """The model, as scikit-learn and as the library hold it."""
    scaler, model = both = standardised_pca(5).fit(X[:1000])
    return both, {"Clusters": model.components_.T, "Centering": scaler.mean_[None], "ScaleFactor": scaler.scale_[None]}


@case("pca", large=1_000_000)
def pca(rows, random):
    X = low_rank(rows, 30, random)
    return {"X": X, "K": 5}, lambda: standardised_pca(5).fit_transform(X)


@case("pca", large=1_000_000)
def pca_unscaled(rows, random):
    X = low_rank(rows, 30, random)
    return {"X": X, "K": 5, "scale": False}, lambda: decomposition.PCA(5).fit_transform(X)


@case("pca", small=100, large=3000)
def pca_wide(rows, random):
    X = low_rank(rows, 10_000, random)
    return {"X": X, "K": 2, "scale": False}, lambda: decomposition.PCA(2).fit_transform(X)


@case("pca")
def pca_sparse(rows, random):
    X = counts(rows, 20_000, 30, random)
    return {"X": X, "K": 10, "scale": False}, lambda: decomposition.PCA(10).fit_transform(X)


@case("pcaTransform", large=1_000_000)
def pcaTransform(rows, random):
    X = low_rank(rows, 30, random)
    model, arguments = fitted(X)
    return {"X": X, **arguments}, lambda: model.transform(X)


@case("pcaInverse", large=1_000_000)
def pcaInverse(rows, random):
    model, arguments = fitted(low_rank(1000, 30, random))
    Y = random.normal(size=(rows, 5))
    return {"Y": Y, **arguments}, lambda: model.inverse_transform(Y)


@case("ppca", large=1_000_000)
def ppca(rows, random):
    X = low_rank(rows, 30, random)
    return {"X": X, "K": 5, "verbose": False}, lambda: decomposition.PCA(5).fit_transform(X)


def gaussian(X):
    return {"X": X, "rnk": RANK, "maxi": 20}, lambda: decomposition.NMF(
        RANK, init="random", max_iter=20, tol=0
    ).fit_transform(X)


def poisson(X):
    model = decomposition.NMF(RANK, init="random", solver="mu", beta_loss="kullback-leibler", max_iter=5, tol=0)
    return {"X": X, "rnk": RANK, "maxi": 5, "verbose": False}, lambda: model.fit_transform(X)


@case("gnmf")
def gnmf(rows, random):
    return gaussian(low_rank(rows, 50, random))


@case("gnmf")
def gnmf_sparse(rows, random):
    return gaussian(counts(rows, 5000, 20, random))


@case("pnmf")
def pnmf(rows, random):
    return poisson(low_rank(rows, 50, random))


@case("pnmf", large=100_000)
def pnmf_sparse(rows, random):
    return poisson(counts(rows, 5000, 20, random))


def alternate(X, iterations):
    """scikit-learn has no ALS, so this is NumPy's batched solve."""
    V = np.random.default_rng(1).uniform(-0.5, 0.5, (X.shape[1], RANK))
    sides = [(ratings, ratings.sign()) for ratings in (X, X.T.tocsr())]
    for ratings, rated in sides * iterations:
        grams = (rated @ (V[:, :, None] * V[:, None]).reshape(len(V), -1)).reshape(-1, RANK, RANK)
        grams += 0.1 * np.maximum(np.diff(ratings.indptr), 1)[:, None, None] * np.eye(RANK)
        V = np.linalg.solve(grams, (ratings @ V)[:, :, None])[:, :, 0]
    return V


def ratings(rows, random, **more):
    X = counts(rows, 2000, 20, random)
    arguments = {"X": X, "rank": RANK, "reg": 0.1, "maxi": 2, "check": False, "verbose": False}
    return arguments | more, lambda: alternate(X, 2)


@case("alsDS", "NumPy", large=100_000)
def alsDS(rows, random):
    return ratings(rows, random)


@case("alsCG", "NumPy", large=100_000)
def alsCG(rows, random):
    return ratings(rows, random, regType="wL2")


@case("als", "NumPy", large=100_000)
def als(rows, random):
    return ratings(rows, random, regType="wL2")


def predictions(rows, random, left_out):
    rated, L, R = counts(rows, 400, 20, random), random.normal(size=(rows, RANK)), random.normal(size=(RANK, 400))
    users = random.permutation(rows)

    def scores():
        Y = L[users] @ R
        Y[rated[users].nonzero()] = left_out
        return Y

    return {"userIDs": users[:, None] + 1.0, "I": rated, "L": L, "R": R}, scores


@case("alsPredict", "NumPy", large=50_000)
def alsPredict(rows, random):
    return predictions(rows, random, 0)


@case("alsTopkPredict", "NumPy", large=100_000)
def alsTopkPredict(rows, random):
    arguments, scores = predictions(rows, random, -np.inf)

    def best():
        Y = scores()
        items = Y.argpartition(-5, axis=1)[:, -5:]
        return np.take_along_axis(items, np.take_along_axis(Y, items, 1).argsort(1)[:, ::-1], 1)

    return arguments, best
