"""Finding and repairing outliers."""

import numpy as np

from benchmarks.library.cases import case

ONCE = {"max_iterations": 1, "verbose": False}


def skewed(rows, random):
    return random.lognormal(size=(rows, 20))


def zeroed(X, lower, upper):
    return np.where((lower > X) | (upper < X), 0, X)


@case("winsorize", "NumPy", large=1_000_000)
def winsorize(rows, random):
    X = skewed(rows, random)
    return {"X": X}, lambda: np.clip(X, *np.quantile(X, [0.05, 0.95], axis=0))


@case("winsorizeApply", "NumPy", large=1_000_000)
def winsorize_apply(rows, random):
    X, lower, upper = skewed(rows, random), np.full((1, 20), 0.2), np.full((1, 20), 5.0)
    return {"X": X, "qLower": lower, "qUpper": upper}, lambda: np.clip(X, lower, upper)


@case("outlier", "NumPy", large=1_000_000)
def outlier(rows, random):
    X = skewed(rows, random)

    def peer():
        least, greatest = X.min(0), X.max(0)
        return np.where(least + greatest > 2 * X.mean(0), greatest, least)

    return {"X": X, "opposite": False}, peer


@case("outlierByIQR", "NumPy", large=1_000_000)
def outlier_by_iqr(rows, random):
    X = skewed(rows, random)

    def peer():
        q1, q3 = np.quantile(X, [0.25, 0.75], axis=0)
        return zeroed(X, q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))

    return {"X": X, **ONCE}, peer


@case("outlierByIQRApply", "NumPy", large=1_000_000)
def outlier_by_iqr_apply(rows, random):
    X, q1, q3 = skewed(rows, random), np.full((1, 20), 0.5), np.full((1, 20), 2.0)
    arguments = {"X": X, "Q1": q1, "Q3": q3, "IQR": q3 - q1, "k": 1.5, "repairMethod": 1}
    return arguments, lambda: zeroed(X, q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))


@case("outlierBySd", "NumPy", large=1_000_000)
def outlier_by_sd(rows, random):
    X = skewed(rows, random)

    def peer():
        mean = X.mean(0, keepdims=True)
        reach = 3 * X.std(0, ddof=1, mean=mean)
        return zeroed(X, mean - reach, mean + reach)

    return {"X": X, **ONCE}, peer


@case("outlierBySdApply", "NumPy", large=1_000_000)
def outlier_by_sd_apply(rows, random):
    X, mean, sd = skewed(rows, random), np.full((1, 20), 1.6), np.full((1, 20), 2.0)
    arguments = {"X": X, "colMean": mean, "colSD": sd, "k": 3.0, "repairMethod": 1}
    return arguments, lambda: zeroed(X, mean - 3 * sd, mean + 3 * sd)
