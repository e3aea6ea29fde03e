"""Scores of classifiers and errors of predictions."""

import numpy as np
from sklearn import metrics

from benchmarks.library.cases import case

LARGE = 1_000_000


def labels(rows, classes, random):
    """True and predicted, from 1."""
    truth = random.integers(classes, size=rows) + 1
    return truth, np.where(random.random(rows) < 0.8, truth, random.integers(classes, size=rows) + 1)


def amounts(rows, random):
    truth = random.uniform(1, 100, rows)
    return truth, truth + random.normal(size=rows)


@case("auc", large=LARGE)
def auc(rows, random):
    scores = random.random(rows)
    truth = random.random(rows) < scores
    return {"Y": truth * 1.0, "P": scores}, lambda: metrics.roc_auc_score(truth, scores)


def class_case(function, classes, measure):
    def make(rows, random):
        truth, guess = labels(rows, classes, random)
        return {"P": guess * 1.0, "Y": truth * 1.0}, lambda: measure(truth, guess)

    make.__name__ = function
    case(function, large=LARGE)(make)


class_case("confusionMatrix", 10, metrics.confusion_matrix)
class_case("f1Score", 2, metrics.f1_score)
class_case("fdr", 10, lambda truth, guess: 1 - metrics.precision_score(truth, guess, average=None))


@case("getAccuracy", large=LARGE)
def accuracy(rows, random):
    truth, guess = labels(rows, 10, random)
    return {"y": truth * 1.0, "yhat": guess * 1.0}, lambda: metrics.accuracy_score(truth, guess)


@case("getAccuracy", large=LARGE)
def balanced_accuracy(rows, random):
    truth, guess = labels(rows, 10, random)
    arguments = {"y": truth * 1.0, "yhat": guess * 1.0, "isWeighted": True}
    return arguments, lambda: metrics.balanced_accuracy_score(truth, guess)


@case("mcc", large=LARGE)
def mcc(rows, random):
    truth, guess = labels(rows, 2, random)
    return {"predictions": guess - 1.0, "labels": truth - 1.0}, lambda: metrics.matthews_corrcoef(truth, guess)


def error_case(function, peer, measure):
    def make(rows, random):
        X, Y = amounts(rows, random)
        return {"X": X, "Y": Y}, lambda: measure(X, Y)

    make.__name__ = function
    case(function, peer, large=LARGE)(make)


error_case("mae", "scikit-learn", metrics.mean_absolute_error)
error_case("mse", "scikit-learn", metrics.mean_squared_error)
error_case("rmse", "scikit-learn", metrics.root_mean_squared_error)
error_case("nrmse", "scikit-learn", lambda X, Y: metrics.root_mean_squared_error(X, Y) / np.ptp(X))
error_case("mape", "scikit-learn", metrics.mean_absolute_percentage_error)
error_case("smape", "NumPy", lambda X, Y: 2 * np.mean(abs(X - Y) / (abs(X) + abs(Y))))
error_case("msmape", "NumPy", lambda X, Y: 2 * np.mean(abs(X - Y) / np.maximum(abs(X) + abs(Y), 0.5)))
error_case("psnr", "scikit-learn", lambda X, Y: 10 * np.log10(X.max() ** 2 / metrics.mean_squared_error(X, Y)))
