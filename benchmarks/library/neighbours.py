"""Searches for near rows."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.stats import zscore
from sklearn import metrics, neighbors

from benchmarks.library.cases import blobs, case, classes


def searched(X, queries, k):
    return neighbors.NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(X).kneighbors(queries, return_distance=False)


def knnbf_of(X, T):
    return {"X": X, "T": T, "k_value": 5}, lambda: searched(X, T, 5)


@case("dist", small=300, large=6000)
def dist(rows, random):
    X = random.normal(size=(rows, 20))
    return {"X": X}, lambda: metrics.euclidean_distances(X)


@case("knn", large=100_000)
def knn(rows, random):
    X, T = random.normal(size=(rows, 20)), random.normal(size=(min(rows, 10_000), 20))
    y, model = classes(X, 3, 1, random), neighbors.KNeighborsClassifier(5, n_jobs=-1)
    return {"Train": X, "Test": T, "CL": y, "CL_T": 2}, lambda: model.fit(X, y).predict(T)


@case("knnbf", large=500_000)
def knnbf_narrow(rows, random):
    return knnbf_of(random.normal(size=(rows, 3)), random.normal(size=(rows // 2, 3)))


@case("knnbf", large=100_000)
def knnbf_wide(rows, random):
    return knnbf_of(random.normal(size=(rows, 200)), random.normal(size=(min(rows, 2000), 200)))


@case("knnbf", large=100_000)
def knnbf_sparse(rows, random):
    X = sp.random_array((rows, 10_000), density=0.002, format="csr", rng=random)
    return knnbf_of(X, X[:1000])


@case("knnGraph")
def knn_graph(rows, random):
    X = blobs(rows, 4, 20, 10, random)
    return {"X": X, "k": 10}, lambda: neighbors.kneighbors_graph(X, 10, n_jobs=-1)


@case("imputeByKNN", large=100_000)
def impute_by_knn(rows, random):
    X = random.normal(size=(rows, 20))
    X[random.random(X.shape) < 0.005] = np.nan

    def peer():
        """KNNImputer's distance differs, and takes far longer."""
        gaps = np.isnan(X)
        filled, incomplete = np.where(gaps, np.nanmean(X, 0), X), gaps.any(1)
        donors = X[~incomplete]
        taken = donors[searched(donors, filled[incomplete], 1)[:, 0]]
        filled[incomplete] = np.where(gaps[incomplete], taken, X[incomplete])

    return {"X": X, "method": "dist_missing"}, peer


@case("dedup", large=30_000)
def dedup(rows, random):
    from sklearn.feature_extraction.text import CountVectorizer

    words, embeddings = np.array([f"w{at}" for at in range(2000)]), random.normal(size=(2000, 50))
    texts = [" ".join(each) for each in words[random.integers(2000, size=(rows, 3))]]
    X, vocab = (pd.DataFrame({"text": each}, dtype="string") for each in (texts, words))

    def peer():
        vectors = CountVectorizer(vocabulary=words).transform(texts) @ embeddings
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        found = (
            neighbors.NearestNeighbors(radius=0.4**0.5, n_jobs=-1).fit(vectors).radius_neighbors(vectors, None, False)
        )
        repeats = np.array([each.min() for each in found]) < np.arange(rows)
        return X[~repeats], X[repeats]

    return {"X": X, "gloveMatrix": embeddings, "vocab": vocab}, peer


@case("matrixProfile", large=20_000)
def matrix_profile(rows, random):
    """The peer searches the standardised windows, with enough neighbours to pass those that are too close."""
    x = random.normal(size=rows).cumsum()

    def peer():
        windows = zscore(np.lib.stride_tricks.sliding_window_view(x, 32), axis=1)
        found = searched(windows, windows, 18)
        return (abs(found - np.arange(len(found))[:, None]) > 8).argmax(1)

    return {"ts": x, "window_size": 32}, peer
