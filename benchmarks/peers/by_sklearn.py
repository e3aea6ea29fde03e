"""The same jobs in scikit-learn. Each gives a function and its data."""

import numpy as np
from sklearn import cluster, decomposition, linear_model, preprocessing

random = np.random.default_rng(1)


def _classes():
    X = random.uniform(-1, 1, (50_000, 100))
    return X, (X @ random.uniform(-1, 1, (100, 10)) + random.uniform(-4, 4, (len(X), 10))).argmax(1)


def kmeans():
    X = random.random((1_000_000, 20))
    return cluster.KMeans(16, init=X[:16], n_init=1, max_iter=15, tol=0).fit, (X,)


def glm_logit():
    X = random.uniform(-1, 1, (500_000, 50))
    y = random.random(len(X)) < 1 / (1 + np.exp(-2 * X @ random.uniform(-0.3, 0.3, 50)))
    return linear_model.LogisticRegression(C=np.inf, tol=1e-6).fit, (X, y)


def multilogreg():
    return lambda X, y: linear_model.LogisticRegression().fit(X, y).score(X, y), _classes()


def pca():
    def run(X):
        scaler, model = preprocessing.StandardScaler(), decomposition.PCA(10)
        P = model.fit_transform(scaler.fit_transform(X))
        return np.mean((scaler.inverse_transform(model.inverse_transform(P)) - X) ** 2)

    return run, (random.uniform(-1, 1, (50_000, 10)) @ random.uniform(-1, 1, (10, 400)) + random.random((50_000, 400)),)
