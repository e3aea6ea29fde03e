"""Clusters, mixtures and embeddings."""

import numpy as np
from sklearn import cluster, manifold, mixture, neighbors

from benchmarks.library.cases import blobs, case


@case("kmeans")
def kmeans(rows, random):
    X = blobs(rows, 20, 10, 2, random)
    return {"X": X, "k": 10, "seed": 1}, lambda: cluster.KMeans(10, n_init=10, random_state=1).fit(X)


@case("kmeansPredict", large=1_000_000)
def kmeans_predict(rows, random):
    X = blobs(rows, 20, 10, 2, random)
    model = cluster.KMeans(10, random_state=1).fit(X[:1000])
    return {"X": X, "C": model.cluster_centers_}, lambda: model.predict(X)


@case("dbscan")
def dbscan(rows, random):
    X = blobs(rows, 3, rows // 1000 + 1, 60, random)
    return {"X": X}, lambda: cluster.DBSCAN(n_jobs=-1).fit_predict(X)


@case("dbscanApply")
def dbscan_apply(rows, random):
    model, X = np.split(blobs(2 * rows, 3, rows // 1000 + 1, 60, random), 2)
    search = neighbors.NearestNeighbors(n_neighbors=1, n_jobs=-1)
    return {"X": X, "clusterModel": model, "eps": 0.5}, lambda: search.fit(model).kneighbors(X)[0] > 0.5


def gmm_of(X, model, kind):
    peer = mixture.GaussianMixture(5, covariance_type=kind, tol=1e-6, random_state=1)
    return {"X": X, "n_components": 5, "model": model, "seed": 1}, lambda: peer.fit(X).predict_proba(X)


@case("gmm", large=100_000)
def gmm_full(rows, random):
    return gmm_of(blobs(rows, 10, 5, 2, random), "VVV", "full")


@case("gmm")
def gmm_diagonal(rows, random):
    return gmm_of(blobs(rows, 10, 5, 2, random), "VVI", "diag")


@case("gmmPredict", large=1_000_000)
def gmm_predict(rows, random):
    X = blobs(rows, 10, 5, 2, random)
    fit = mixture.GaussianMixture(5, random_state=1).fit(X[:1000])
    model = {"weight": fit.weights_[None], "mu": fit.means_, "precisions_cholesky": np.vstack(fit.precisions_cholesky_)}
    return {"X": X, **model}, lambda: fit.predict_proba(X).argmax(1)


@case("quantizeByCluster", large=100_000)
def quantize_by_cluster(rows, random):
    X, model = blobs(rows, 16, 10, 4, random), cluster.KMeans(10, n_init=3, random_state=1)
    return {"X": X, "runs": 3, "seed": 1}, lambda: [model.fit_predict(piece) for piece in np.hsplit(X, 4)]


@case("tSNE", small=300, large=5000)
def tsne(rows, random):
    X, model = blobs(rows, 30, 8, 2, random), manifold.TSNE(max_iter=300, n_jobs=-1, random_state=1)
    return {"X": X, "max_iter": 300, "seed": 1}, lambda: model.fit_transform(X)
