"""Linear classifiers and naive Bayes."""

import numpy as np
from scipy import sparse
from sklearn import discriminant_analysis, linear_model, naive_bayes, svm

from benchmarks.library.cases import case, classes


def _dense(rows, count, random):
    X = random.uniform(-1, 1, (rows, 50))
    return X, classes(X, count, 3, random)


def _counts(rows, count, random):
    X = (3 * sparse.random_array((rows, rows // 20), density=min(0.2, 500 / rows), format="csr", rng=random)).ceil()
    return X, classes(X, count, 3, random)


def _weights(peer):
    return np.vstack([peer.coef_.T, peer.intercept_])


@case("multiLogReg", large=100_000)
def logistic(rows, random):
    X, y = _dense(rows, 10, random)
    return {"X": X, "Y": y, "verbose": False}, lambda: linear_model.LogisticRegression().fit(X, y)


@case("multiLogReg", large=500_000)
def logistic_binary(rows, random):
    X, y = _dense(rows, 2, random)
    return {"X": X, "Y": y, "verbose": False}, lambda: linear_model.LogisticRegression().fit(X, y)


@case("multiLogRegPredict", large=500_000)
def logistic_predict(rows, random):
    X, y = _dense(rows, 10, random)
    peer = linear_model.LogisticRegression().fit(X[:1000], y[:1000])
    W = _weights(peer)
    return {"X": X, "B": W[:, :-1] - W[:, -1:]}, lambda: peer.predict_proba(X).argmax(1)


@case("l2svm", large=500_000)
def l2svm(rows, random):
    X, y = _dense(rows, 2, random)
    return {"X": X, "Y": y, "intercept": True}, lambda: svm.LinearSVC(C=0.5).fit(X, y)


@case("l2svm", large=200_000)
def l2svm_sparse(rows, random):
    X, y = _counts(rows, 2, random)
    return {"X": X, "Y": y, "epsilon": 1e-6}, lambda: svm.LinearSVC(C=0.5, fit_intercept=False).fit(X, y)


def _svm_prediction(rows, count, random):
    X, y = _dense(rows, count, random)
    peer = svm.LinearSVC().fit(X[:1000], y[:1000])
    return {"X": X, "W": _weights(peer)}, lambda: peer.predict(X)


@case("l2svmPredict", large=500_000)
def l2svm_predict(rows, random):
    return _svm_prediction(rows, 2, random)


@case("msvm", large=100_000)
def msvm(rows, random):
    X, y = _dense(rows, 10, random)
    return {"X": X, "Y": y, "intercept": True}, lambda: svm.LinearSVC(C=0.5).fit(X, y)


@case("msvmPredict", large=500_000)
def msvm_predict(rows, random):
    return _svm_prediction(rows, 10, random)


@case("naiveBayes", large=400_000)
def bayes(rows, random):
    X, y = _counts(rows, 20, random)
    return {"D": X, "C": y, "verbose": False}, lambda: naive_bayes.MultinomialNB().fit(X, y)


@case("naiveBayes", large=400_000)
def bayes_dense(rows, random):
    X, y = _dense(rows, 10, random)
    X = np.floor(3 * X + 3)
    return {"D": X, "C": y, "verbose": False}, lambda: naive_bayes.MultinomialNB().fit(X, y)


@case("naiveBayesPredict", large=400_000)
def bayes_predict(rows, random):
    X, y = _counts(rows, 20, random)
    peer = naive_bayes.MultinomialNB().fit(X, y)
    arguments = {"X": X, "P": np.exp(peer.class_log_prior_), "C": np.exp(peer.feature_log_prob_)}
    return arguments, lambda: peer.predict(X)


@case("gaussianClassifier", large=300_000)
def gaussian(rows, random):
    X, y = _dense(rows, 5, random)
    peer = discriminant_analysis.QuadraticDiscriminantAnalysis()
    return {"D": X, "C": y, "verbose": False}, lambda: peer.fit(X, y)
