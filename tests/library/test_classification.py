"""Linear classifiers and naive Bayes against scikit-learn, SciPy and statsmodels. A model wrote these tests."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg, sparse, special, stats
from sklearn import linear_model, metrics, naive_bayes, svm

import dmlrun
from dmlrun import library as lib
from tests.library.support import (
    BENIGN,
    CANCER,
    CULTIVAR,
    DIGIT,
    DIGITS,
    IRIS,
    RELEASED,
    SPECIES,
    WINE,
    call,
    close,
    ones_after,
    rng,
    standard,
)


def test_multiLogReg_binary():
    """The probabilities are those of penalised logistic regression on standardised features."""
    X = (CANCER - CANCER.mean(0)) / CANCER.std(0, ddof=1)
    expected = linear_model.LogisticRegression(tol=1e-10, max_iter=999).fit(X, BENIGN).predict_proba(X)[:, 1]
    close(special.expit(ones_after(CANCER) @ lib.multiLogReg(CANCER, BENIGN)), expected, 1e-3)


def test_multiLogReg_three_classes():
    """With no penalty, the probabilities are those of maximum likelihood."""
    X = WINE[:, :2]
    found = lib.multiLogRegPredict(X, lib.multiLogReg(X, CULTIVAR + 1, reg=0), CULTIVAR + 1).M
    close(found, sm.MNLogit(CULTIVAR, ones_after(X)).fit(disp=0).predict(), 1e-3)


def test_multiLogRegPredict_without_labels():
    """The classes are those of the greatest score, the last class scoring 0."""
    B = rng().normal(size=(5, 2))
    scores = np.c_[ones_after(IRIS) @ B, np.zeros(150)]
    found = lib.multiLogRegPredict(IRIS, B)
    close(found.M, special.softmax(scores, axis=1))
    close(found.predicted_Y, scores.argmax(1) + 1)


def test_multiLogRegPredict_large_scores():
    """A row far from the boundary has probability 1, not NaN."""
    close(lib.multiLogRegPredict([[800.0], [-800.0]], [[1.0]], [[1], [2]]).M, [1, 0, 0, 1])


def hinge_loss(X, signs, w):
    return (np.maximum(0, 1 - signs * (X @ w.ravel())) ** 2).sum() / 2 + (w**2).sum() / 2


def test_l2svm_objective():
    """The squared hinge objective comes near its minimum."""
    X, signs = standard(CANCER), BENIGN * 2 - 1
    best = svm.LinearSVC(C=0.5, fit_intercept=False, tol=1e-8).fit(X, signs).coef_
    assert hinge_loss(X, signs, lib.l2svm(X, signs, epsilon=1e-9)) < 1.01 * hinge_loss(X, signs, best)


def test_l2svm_unscaled_features():
    """The defaults classify unscaled data about as well as scikit-learn."""
    found = (CANCER @ lib.l2svm(CANCER, BENIGN + 1)).ravel() > 0
    assert (found == BENIGN).mean() > svm.LinearSVC(C=0.5, fit_intercept=False).fit(CANCER, BENIGN).score(
        CANCER, BENIGN
    ) - 0.06


def test_l2svmPredict_scores():
    """The raw output is the linear score."""
    w = rng().normal(size=5)
    close(lib.l2svmPredict(IRIS, w).YRaw, ones_after(IRIS) @ w)


def test_l2svmPredict_labels():
    """The labels tell the two sides of the boundary apart."""
    X = standard(CANCER)
    raw, labels = lib.l2svmPredict(X, lib.l2svm(X, BENIGN * 2 - 1))
    assert metrics.adjusted_rand_score(raw.ravel() > 0, labels.ravel()) == 1


def test_msvm_accuracy():
    """One against the rest agrees with scikit-learn."""
    X = standard(WINE)
    found = lib.msvmPredict(X, lib.msvm(X, CULTIVAR + 1, intercept=True)).Y.ravel() - 1
    assert (found == svm.LinearSVC(C=0.5).fit(X, CULTIVAR).predict(X)).mean() > 0.98


def test_msvm_absent_class():
    """A class with no rows is never predicted."""
    X, y = standard(WINE), np.array([1, 2, 4])[CULTIVAR]
    assert (lib.msvmPredict(X, lib.msvm(X, y, intercept=True)).Y.ravel() == y).mean() > 0.98


def test_msvmPredict_greatest_score():
    """The class is that of the greatest score."""
    W = rng().normal(size=(5, 3))
    close(lib.msvmPredict(standard(IRIS), W).Y, (ones_after(standard(IRIS)) @ W).argmax(1) + 1)


def test_naiveBayes_parameters():
    """The parameters are those of multinomial naive Bayes."""
    fit = naive_bayes.MultinomialNB().fit(DIGITS, DIGIT)
    prior, conditionals = lib.naiveBayes(DIGITS, DIGIT + 1)
    close(prior, np.exp(fit.class_log_prior_))
    close(conditionals, np.exp(fit.feature_log_prob_))


def test_naiveBayesPredict_classes():
    """The classes are scikit-learn's."""
    fit = naive_bayes.MultinomialNB().fit(DIGITS, DIGIT)
    close(
        lib.naiveBayesPredict(DIGITS, np.exp(fit.class_log_prior_), np.exp(fit.feature_log_prob_)).Y,
        fit.predict(DIGITS) + 1,
    )


def test_gaussianClassifier_parameters():
    """Each class has its share, mean, inverse covariance and determinant."""
    priors, means, inverses, determinants = lib.gaussianClassifier(IRIS, SPECIES + 1)
    for c in range(3):
        X = IRIS[c == SPECIES]
        close([*priors[c], *means[c], *determinants[c]], [1 / 3, *X.mean(0), linalg.det(np.cov(X.T))])
        close(inverses[c], linalg.inv(np.cov(X.T)), 1e-5)


@pytest.mark.parametrize("icpt", [0, 1])
def test_multiLogReg_on_columns_of_very_different_sizes(icpt):
    Z = rng().normal(size=(1000, 3))
    X, y = Z * [1e6, 1, 0.01] + [3e6, 0, 0], Z.sum(1) + rng(1).logistic(size=1000) > 0
    A = ones_after(X) if icpt else X
    close(
        special.expit(A @ lib.multiLogReg(X, 1.0 * y, icpt=icpt, reg=0)),
        sm.Logit(y, A / A[0]).fit(disp=0).predict(),
        1e-4,
    )


def test_multiLogReg_is_not_moved_by_offsets_or_constant_columns():
    X = np.c_[np.round(IRIS * 10) + 1e10, np.full(150, 0.1)]
    expected = lib.multiLogRegPredict(IRIS, lib.multiLogReg(IRIS, SPECIES + 1, tol=1e-10)).M
    close(lib.multiLogRegPredict(X, lib.multiLogReg(X, SPECIES + 1, tol=1e-10)).M, expected, 1e-4)


def test_multiLogRegPredict_takes_label_0_for_the_baseline():
    """That holds even if the rows to be judged lack the last class."""
    B = lib.multiLogReg(IRIS, SPECIES)
    assert lib.multiLogRegPredict(IRIS[:50], B, SPECIES[:50]).accuracy == 100


def test_multiLogRegPredict_is_silent_without_labels(capsys):
    assert lib.multiLogRegPredict(IRIS, np.ones((4, 2))).accuracy == 0
    assert lib.multiLogRegPredict(IRIS, np.ones((4, 2)), [[0]]).accuracy == 0
    assert not capsys.readouterr().out


@pytest.mark.parametrize("name", ["multiLogReg", "msvm"])
def test_gaps_are_zeros_and_storage_changes_nothing(name):
    Z, y = np.round(standard(WINE)) * (rng().random(WINE.shape) < 0.6), CULTIVAR + 1.0
    train, predict = getattr(lib, name), getattr(lib, f"{name}Predict")
    expected = predict(Z, train(Z, y))[0]
    for X in (np.where(Z == 0, np.nan, Z), sparse.csr_array(Z)):
        close(predict(X, train(X, y))[0], expected)
    close(call("R", f"{name}Predict(compress(Z), {name}(compress(Z), y))", Z=Z, y=y)[0], expected)


def least_hinge_loss(X, signs):
    return hinge_loss(
        X, signs, svm.LinearSVC(C=0.5, fit_intercept=False, dual=False, tol=1e-7, max_iter=20000).fit(X, signs).coef_
    )


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(("X", "y"), [(WINE, CULTIVAR), (CANCER, BENIGN)], ids=["wine", "cancer"])
def test_msvm_unscaled_features(X, y, intercept):
    A = ones_after(X) if intercept else X
    for label, w in enumerate(lib.msvm(X, y + 1, intercept=intercept).T):
        signs = np.where(y == label, 1, -1)
        assert hinge_loss(A, signs, w) < 1.01 * least_hinge_loss(A, signs)


def test_l2svm_on_wide_sparse_counts():
    X = sparse.csr_array(sparse.random_array((400, 600), density=0.05, rng=rng()) * np.logspace(-1, 2, 600))
    signs = np.sign(rng(1).normal(size=400))
    w = lib.l2svm(X, signs, epsilon=1e-6)
    assert hinge_loss(X, signs, w) < 1.01 * least_hinge_loss(X.toarray(), signs)


def test_l2svm_where_no_weights_are_best():
    close(lib.l2svm([[1.0], [1.0]], [1.0, 2.0]), [0])


def test_l2svmPredict_gives_1_to_the_larger_label():
    X = standard(CANCER)
    assert (lib.l2svmPredict(X, lib.l2svm(X, 5 * BENIGN + 2)).Y.ravel() == BENIGN).mean() > 0.98


def test_msvm_is_l2svm_for_each_class():
    """There are more classes than share a pass."""
    X, y = rng().normal(size=(400, 4)), np.arange(400) % 35 + 1
    W = lib.msvm(X, y, intercept=True)
    for label in (1, 32, 33, 35):
        close(W[:, label - 1], lib.l2svm(X, 1.0 * (y == label), intercept=True))
    close(lib.msvm(X, np.eye(35)[y - 1], intercept=True), W)


def test_msvm_keeps_the_class_labelled_0():
    guesses = lib.msvmPredict(WINE, lib.msvm(WINE, CULTIVAR, intercept=True)).Y.ravel()
    assert (guesses % 3 == CULTIVAR).mean() > 0.98


def test_msvmPredict_never_gives_an_absent_class_to_negative_features():
    raw, guesses = lib.msvmPredict([[-1.0, -2.0]], [[1, -np.inf, 2], [1, -np.inf, 2]])
    close(raw, [-3, -np.inf, -6])
    close(guesses, [1])


def test_naiveBayes_on_sparse_counts(either_tier):
    X = (3 * sparse.random_array((3000, 200), density=0.05, format="csr", rng=rng())).ceil()
    y = rng(1).integers(1, 6, 3000)
    fit = naive_bayes.MultinomialNB(alpha=0.5).fit(X, y)
    close(lib.naiveBayesPredict(X, *lib.naiveBayes(X, y, 0.5)).YRaw, fit.predict_joint_log_proba(X))


def test_naiveBayes_with_no_smoothing_and_an_absent_class():
    X = np.array([[2.0, 0.0], [1.0, 1.0]])
    raw, guesses = lib.naiveBayesPredict(X, *lib.naiveBayes(X, [1, 3], 0))
    close(np.exp(raw), [0.5, 0, 0.125, 0, 0, 0.125])
    close(guesses, [1, 3])


@pytest.mark.parametrize(("size", "offset"), [(1, 0), (1, 1e7), (1e-60, 0)])
def test_gaussianClassifier_accuracy(size, offset, capsys):
    """In the last case the determinants are too small for a double."""
    X, y = standard(WINE[:, :4]), CULTIVAR
    densities = [
        stats.multivariate_normal(X[y == c].mean(0), np.cov(X[y == c].T)).pdf(X) * np.mean(y == c) for c in range(3)
    ]
    lib.gaussianClassifier(X * size + offset, y + 1)
    close(float(capsys.readouterr().out.split()[-1]), 100 * np.mean(np.argmax(densities, 0) == y))


def test_gaussianClassifier_with_an_absent_class_and_one_of_a_single_row():
    priors, means, inverses, _ = lib.gaussianClassifier([[1.0], [3.0], [9.0]], [1, 1, 3], 0.5)
    close([*priors, *means], [2 / 3, 0, 1 / 3, 2, 0, 9])
    close(np.array(inverses), [1 / 3, 1, 1])


@pytest.mark.parametrize("name", ["multiLogReg", "msvm", "l2svm", "naiveBayes"])
def test_released_models_predict_the_same(name):
    stored = json.loads((RELEASED / "classification/models.json").read_text())[name]
    for got, expected in zip(
        getattr(lib, f"{name}Predict")(IRIS[::30], *stored["model"]), stored["predicted"], strict=False
    ):
        close(got, expected, 1e-12)


@pytest.mark.parametrize(
    ("name", "arguments", "options", "phrase"),
    [
        ("multiLogReg", (IRIS, SPECIES / 2), {}, "whole numbers"),
        ("multiLogReg", (IRIS, SPECIES**0), {}, "two classes"),
        ("multiLogReg", (IRIS, SPECIES), {"reg": -1}, "reg must not be negative"),
        ("multiLogRegPredict", (IRIS, IRIS), {}, "needs 4 rows"),
        ("l2svm", (IRIS, SPECIES**0), {}, "two classes"),
        ("l2svm", (IRIS * np.inf, SPECIES > 0), {}, "NaN or an infinity"),
        ("l2svm", (IRIS, SPECIES > 0), {"reg": -1}, "reg must not be negative"),
        ("msvm", (IRIS, -SPECIES), {}, "must not be negative"),
        ("naiveBayes", (-IRIS, SPECIES + 1), {}, "must be counts"),
        ("naiveBayes", (IRIS, SPECIES), {}, "count from 1"),
        ("naiveBayesPredict", (IRIS, SPECIES, IRIS.T), {}, "C must be k x 4"),
        ("gaussianClassifier", (np.c_[IRIS, SPECIES], SPECIES + 1, 0), {}, "singular"),
    ],
)
def test_bad_input_is_named(name, arguments, options, phrase):
    with pytest.raises(dmlrun.DMLError, match=phrase):
        getattr(lib, name)(*arguments, **options)


def test_sparse_sums_by_group_are_compensated(either_tier):
    """This is naiveBayes's work. Rows beyond the last group are left out."""
    X = sparse.csr_array(np.tile([[1e16, 0], [1, 0], [-1e16, 0], [0, 3], [0, 5]], (4000, 1)))
    X.resize(20000, 30)
    data = {"X": X, "g": np.tile([1.0, 1, 1, 2, 3], 4000), "w": np.full(20000, 0.5)}
    (sums,) = call("S", 'aggregate(target=X, groups=g, weights=w, fn="sum", ngroups=2)', **data)
    close(sums[:, :2], [2000, 0, 0, 6000])
