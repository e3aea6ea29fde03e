"""Scores of classifiers and errors of predictions, against scikit-learn. Models wrote these tests."""

import numpy as np
import pytest
from scipy import sparse, special
from sklearn import metrics

import dmlrun
from dmlrun import DMLError
from dmlrun import library as lib
from tests.library.support import BENIGN, CANCER, NAN, close, rng, standard

TRUTH, GUESS = rng(5).normal(3, 4, (40, 3)), rng(6).normal(3, 4, (40, 3))
ACTUAL, CALLED = rng(7).integers(1, 4, 80), rng(8).integers(1, 4, 80)
SCORES = special.expit(rng().normal(size=569) - standard(CANCER)[:, 0])


@pytest.mark.parametrize(
    "scores",
    [SCORES, SCORES.round(1), SCORES.round(), 0 * SCORES, 1e9 - SCORES, (SCORES - 0.5).round(1)],
    ids=["distinct", "tied", "binary", "constant", "offset", "signed zeros"],
)
def test_auc(either_tier, scores):
    close(lib.auc(BENIGN, scores), metrics.roc_auc_score(BENIGN, scores), 1e-12)


@pytest.mark.parametrize("labels", [2 * BENIGN - 1, BENIGN + 1, sparse.csr_array(BENIGN[:, None] * 1.0)])
def test_auc_takes_the_greater_label_as_positive(labels):
    close(lib.auc(labels, SCORES), metrics.roc_auc_score(BENIGN, SCORES))


@pytest.mark.parametrize(
    ("labels", "scores", "cause"),
    [
        ([1, 1], [0, 1], "two distinct"),
        ([0, 1, 2], [0, 1, 2], "two distinct"),
        ([0, 1, NAN], [0, 1, 2], "two distinct"),
        ([0, 1], [NAN, 1], "P holds NaN"),
        ([0, 1], [0, 1, 2], "one length"),
    ],
)
def test_auc_refuses(labels, scores, cause):
    with pytest.raises(DMLError, match=cause):
        lib.auc(labels, scores)


def test_confusionMatrix_has_predictions_as_rows():
    counts, shares = lib.confusionMatrix(CALLED * 2, ACTUAL)
    close(counts, metrics.confusion_matrix(ACTUAL, CALLED * 2, labels=range(1, 7)).T)
    close(shares, metrics.confusion_matrix(ACTUAL, CALLED * 2, labels=range(1, 7), normalize="true").T)


@pytest.mark.parametrize("stray", [0, NAN])
def test_confusionMatrix_needs_classes_from_1(stray):
    with pytest.raises(DMLError, match="numbered from 1"):
        lib.confusionMatrix([1, 2], [stray, 1])


@pytest.mark.parametrize("called", [CALLED % 2, np.ones(80), np.zeros(80)])
@pytest.mark.parametrize("actual", [ACTUAL % 2, np.ones(80), np.zeros(80)])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_f1Score_and_mcc_with_one_or_two_classes(called, actual):
    close(lib.f1Score(called + 1, actual + 1), metrics.f1_score(actual + 1, called + 1, zero_division=0))
    close(lib.mcc(called, actual), metrics.matthews_corrcoef(actual, called))


@pytest.mark.parametrize("score", [lib.f1Score, lib.mcc])
def test_binary_scores_refuse_a_third_class(score):
    with pytest.raises(DMLError, match="must be"):
        score(CALLED, ACTUAL)


@pytest.mark.parametrize("called", [CALLED, np.minimum(CALLED, 2)])
def test_fdr_is_1_less_the_precision(called):
    close(lib.fdr(called, ACTUAL), 1 - metrics.precision_score(ACTUAL, called, average=None, zero_division=NAN))


@pytest.mark.parametrize("names", [[1, 2, 3], [0, 1, 2], [-1, 4, 9], [7, 20240101, 1e15], [0.25, 0.5, 2]])
def test_getAccuracy_with_any_labels(names):
    actual, called = np.take(names, ACTUAL - 1), np.take(names, CALLED - 1)
    close(lib.getAccuracy(actual, called), 100 * metrics.accuracy_score(ACTUAL, CALLED))
    close(lib.getAccuracy(actual, called, True), 100 * metrics.balanced_accuracy_score(ACTUAL, CALLED))


ERRORS = {
    "mae": abs(TRUTH - GUESS),
    "mse": (TRUTH - GUESS) ** 2,
    "mape": abs(1 - GUESS / TRUTH),
    "smape": 2 * abs(TRUTH - GUESS) / (abs(TRUTH) + abs(GUESS)),
    "msmape": 2 * abs(TRUTH - GUESS) / np.maximum(abs(TRUTH) + abs(GUESS), 0.5),
}


@pytest.mark.parametrize("name", ERRORS)
def test_mean_and_quantiles_of_the_errors(name):
    mean, quantiles = getattr(lib, name)(TRUTH, GUESS, [0.13, 0.77])
    close(mean, ERRORS[name].mean())
    close(quantiles, np.quantile(ERRORS[name], [0.13, 0.77], method="inverted_cdf"))
    assert getattr(lib, name)(TRUTH, GUESS).Q.shape == (0, 0)


def test_errors_agree_with_scikit_learn():
    root = metrics.root_mean_squared_error(TRUTH.ravel(), GUESS.ravel())
    close(lib.mae(TRUTH, GUESS).Z, metrics.mean_absolute_error(TRUTH, GUESS))
    close(lib.mse(TRUTH + 1e6, GUESS + 1e6).Z, metrics.mean_squared_error(TRUTH, GUESS))
    close(lib.mape(TRUTH, GUESS).Z, metrics.mean_absolute_percentage_error(TRUTH, GUESS))
    close(lib.rmse(TRUTH, GUESS).Z, root)
    close(lib.nrmse(TRUTH, GUESS).Z, root / np.ptp(TRUTH))
    close(lib.psnr(TRUTH, GUESS), 20 * np.log10(TRUTH.max() / root))


def test_a_zero_that_is_predicted_is_no_error():
    close(lib.mape([0, 2], [0, 3]).Z, metrics.mean_absolute_percentage_error([0, 2], [0, 3]))
    close(lib.smape([0, 2], [0, 3]).Z, 0.2)


def test_errors_refuse_a_row_against_a_column():
    with pytest.raises(DMLError, match="cannot compare 40x1 with 1x40"):
        lib.mae(TRUTH[:, :1], GUESS[:, :1].T)


def test_differenceStatistics_prints_the_errors(capsys):
    dmlrun.run("differenceStatistics(X, Y)", {"X": TRUTH, "Y": GUESS})
    lines = dict(line.strip().split(": ") for line in capsys.readouterr().out.splitlines() if line)
    close(float(lines["Mean Square Error"]), metrics.mean_squared_error(TRUTH, GUESS))
    close(float(lines["Mean Absolute Error"]), metrics.mean_absolute_error(TRUTH, GUESS))


@pytest.mark.parametrize("shape", [(1, 60), (12, 5)])
def test_mcc_of_rows_and_masks(shape):
    called, actual = rng().random((2, *shape)) < 0.4
    close(lib.mcc(called, actual), metrics.matthews_corrcoef(actual.ravel(), called.ravel()))
    with pytest.raises(DMLError, match="of one size"):
        lib.mcc(called, actual.T)
