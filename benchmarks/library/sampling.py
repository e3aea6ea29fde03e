"""Resampling of classes. The peers are scikit-learn's searches with NumPy, as in imbalanced-learn."""

import numpy as np
from sklearn import neighbors

from benchmarks.library.cases import case


def others(X, k):
    return neighbors.NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(X).kneighbors(return_distance=False)


def interpolated(X, starts, random):
    ends = others(X, 5)[starts, random.integers(5, size=len(starts))]
    return X[starts] + random.random((len(starts), 1)) * (X[ends] - X[starts])


def imbalanced(rows, random):
    y = 1.0 + (random.random(rows) < 0.1)
    return random.normal(size=(rows, 4)) + y[:, None], y


@case("smote", large=100_000)
def smote(rows, random):
    X = random.normal(size=(rows, 5))
    return {"X": X, "mask": np.zeros((1, 5)), "k": 5}, lambda: interpolated(X, np.arange(2 * rows) % rows, random)


@case("adasyn", large=300_000)
def adasyn(rows, random):
    X, y = imbalanced(rows, random)

    def peer():
        few = X[y == 2]
        around = neighbors.NearestNeighbors(n_neighbors=6, n_jobs=-1).fit(X).kneighbors(few, return_distance=False)
        strangers = (y[around[:, 1:]] == 1).sum(1)
        counts = np.rint(strangers / strangers.sum() * (rows - 2 * len(few))).astype(int)
        return np.r_[X, interpolated(few, np.repeat(np.arange(len(few)), counts), random)]

    return {"X": X, "Y": y, "k": 5, "seed": 1}, peer


@case("tomeklink")
def tomeklink(rows, random):
    X, y = imbalanced(rows, random)

    def peer():
        near = others(X, 1)[:, 0]
        stays = (near[near] != np.arange(rows)) | (y == 2) | (y[near] == 1)
        return X[stays], y[stays]

    return {"X": X, "y": y}, peer


@case("underSampling", "NumPy", large=1_000_000)
def under_sampling(rows, random):
    X, y = imbalanced(rows, random)

    def peer():
        labels, counts = np.unique(y, return_counts=True)
        stays = (y != labels[counts.argmax()]) | (random.random(rows) >= 0.3)
        return X[stays], y[stays]

    return {"X": X, "Y": y, "ratio": 0.3}, peer
