"""Data and comparisons that several families of the library share. Models wrote these tests."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn import datasets

import dmlrun
from tests.support import dense

NAN = np.nan
DIABETES, PROGRESS = datasets.load_diabetes(return_X_y=True, scaled=False)
IRIS, SPECIES = datasets.load_iris(return_X_y=True)
WINE, CULTIVAR = datasets.load_wine(return_X_y=True)
CANCER, BENIGN = datasets.load_breast_cancer(return_X_y=True)
DIGITS, DIGIT = datasets.load_digits(return_X_y=True)
RELEASED = Path(__file__).with_name("released")  # models that version 0.3 stored, with what it predicted from them


def rng(seed=0):
    return np.random.default_rng(seed)


def standard(X):
    return (X - X.mean(0)) / X.std(0)


def ones_after(X):
    return np.c_[X, np.ones(len(X))]


def row(*values):
    return np.array([values], dtype=float)


def close(got, expected, tol=1e-7):
    assert_allclose(np.ravel(dense(got)), np.ravel(expected), rtol=tol, atol=tol)


def binned(X, bins=10):
    return np.column_stack([pd.cut(x, bins, labels=False) for x in X.T]) + 1.0


def sorted_rows(X):
    return sorted(map(tuple, np.asarray(dense(X), dtype=float)))


def call(results, expression, **inputs):
    """The results of a call in DML, as dense arrays."""
    values = dmlrun.run(f"[{', '.join(results)}] = {expression}", inputs, results)
    return [dense(values[name]) for name in results]
