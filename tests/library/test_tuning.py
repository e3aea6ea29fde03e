"""Cross-validation and searches for parameters against scikit-learn. A model wrote these tests."""

from functools import cache

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model, model_selection

import dmlrun
from dmlrun import library as lib
from tests.library.support import CULTIVAR, DIABETES, IRIS, PROGRESS, SPECIES, WINE, close, rng, standard


def held_out_ridge(X, y, k, intercept=False):
    return model_selection.cross_val_predict(linear_model.Ridge(1e-7, fit_intercept=intercept), X, y, cv=k)


def test_cvlm_even_folds():
    """Each row is predicted by the model of the other folds."""
    close(lib.cvlm(DIABETES[:440], PROGRESS[:440], 5)[0], held_out_ridge(DIABETES[:440], PROGRESS[:440], 5), 1e-5)


def test_cvlm_uneven_folds():
    """Rows left over by the folds are predicted, and not given their own response."""
    assert not (lib.cvlm(DIABETES, PROGRESS, 10)[0].ravel() == PROGRESS).any()


def test_cvlm_intercept():
    """An intercept can be fitted."""
    X, y = DIABETES[:440], PROGRESS[:440]
    close(lib.cvlm(X, y, 5, icpt=1)[0], held_out_ridge(X, y, 5, True), 1e-5)


@cache
def penalty_search():
    script = """
    misfit = function(Matrix[Double] A, Matrix[Double] b, Matrix[Double] w) return (Matrix[Double] e) {
      e = colSums((A %*% w - b) ^ 2)
    }
    [w, chosen] = gridSearch(X=X, y=y, train="lmDS", predict="misfit", params=list("reg"), paramValues=list(grid),
      trainArgs=list(X=X, y=y, icpt=0, reg=1.0, verbose=FALSE), cv=folds, verbose=FALSE)
    """
    return dmlrun.compile(script, ["X", "y", "grid", "folds"], ["chosen"])


def searched_penalty(X, y, grid, folds):
    return penalty_search().run({"X": X, "y": y, "grid": np.array(grid), "folds": folds})["chosen"].iloc[0, 0]


def test_gridSearch_training_loss():
    """Without folds the weakest penalty wins."""
    assert searched_penalty(DIABETES, PROGRESS, [1000.0, 1.0, 50.0], False) == 1


def test_gridSearch_held_out_loss():
    """With folds the penalty that generalises wins."""
    grid = [0.001, 0.1, 1, 10, 100, 1000]
    search = model_selection.GridSearchCV(
        linear_model.Ridge(fit_intercept=False), {"alpha": grid}, scoring="neg_mean_squared_error"
    )
    for r in map(rng, range(3)):
        w, X = r.normal(size=80) * 0.15, r.normal(size=(100, 80))
        y = X @ w + r.normal(size=100)
        assert searched_penalty(X, y, grid, True) == search.fit(X, y).best_params_["alpha"]


def test_hyperband_weights_match_parameters():
    """The weights are ridge's at the penalty that is reported."""
    X, y = standard(DIABETES)[:, :3], PROGRESS - PROGRESS.mean()
    w, chosen = lib.hyperband.using(seed=1)(
        X[:300], y[:300], X[300:], y[300:], ["reg", "tol"], [[50, 200], [1e-9, 1e-8]], R=9
    )
    close(w, linear_model.Ridge(chosen.iloc[0, 0], fit_intercept=False).fit(X[:300], y[:300]).coef_, 0.02)


def test_cvlm_gives_left_over_rows_to_the_last_fold():
    folds = model_selection.PredefinedSplit(np.minimum(np.arange(442) // 44, 9))
    predictions, models = lib.cvlm(DIABETES, PROGRESS, 10, icpt=1)
    close(predictions, held_out_ridge(DIABETES, PROGRESS, folds, True))
    close(models[-1], lib.lmDS(DIABETES[:396], PROGRESS[:396], icpt=1))


@pytest.mark.parametrize("k", [25, 40])
def test_cvlm_many_folds(k):
    X, y = DIABETES[:40, :3], PROGRESS[:40]
    close(lib.cvlm(X, y, k)[0], held_out_ridge(X, y, k))


def test_cvlm_with_a_column_that_only_one_fold_has():
    X = np.c_[DIABETES[:440], np.arange(440) == 200] * np.r_[np.ones(10), 1e8]
    close(
        lib.cvlm(sparse.csr_array(X), PROGRESS[:440], 4, icpt=1)[1][1],
        lib.lmDS(np.delete(X, np.s_[110:220], 0), np.delete(PROGRESS[:440], np.s_[110:220]), icpt=1),
    )


LOSSES = """
squared = function(Matrix[Double] X, Matrix[Double] y, Matrix[Double] B) return (Double loss) {
  loss = mean((lmPredict(X, B) - y)^2)
}
wrong = function(Matrix[Double] X, Matrix[Double] y, Matrix[Double] B) return (Matrix[Double] loss) {
  [M, guesses] = multiLogRegPredict(X, B)
  loss = as.matrix(sum(guesses != y))
}
itself = function(Double a, Double b = 0) return (Matrix[Double] B) { B = as.matrix(list(a, b)) }
root = function(Matrix[Double] X, Matrix[Double] y, Matrix[Double] B) return (Double loss) { loss = sum(sqrt(B)) }
"""


def search(arguments, X=DIABETES, y=PROGRESS):
    found = dmlrun.run(f"{LOSSES} [B, opt] = gridSearch(X=X, y=y, {arguments})", {"X": X, "y": y}, ["B", "opt"])
    return found["B"].ravel(), found["opt"].iloc[0].tolist()


@pytest.mark.parametrize("folds", [2, 3, 7])
def test_gridSearch_refits_the_best_combination(folds):
    X, y = DIABETES[:53], PROGRESS[:53]
    grid = {"fit_intercept": [False, True], "alpha": 10.0 ** np.arange(-1, 4)}
    best = model_selection.GridSearchCV(linear_model.Ridge(), grid, scoring="neg_mean_squared_error", cv=folds).fit(
        X, y
    )
    B, opt = search(
        f"""train="lm", predict="squared", numB=11, params=list("icpt", "reg"),
        paramValues=list(seq(0, 1), 10^seq(-1, 3)), cv=TRUE, cvk={folds}""",
        X,
        y,
    )
    assert opt == [best.best_params_["fit_intercept"], best.best_params_["alpha"]]
    close(B, np.r_[best.best_estimator_.coef_, best.best_estimator_.intercept_])


def test_gridSearch_leaves_lm_its_default_penalty():
    B, opt = search('train="lm", predict="squared", numB=11, params=list("icpt"), paramValues=list(seq(0, 1))')
    assert opt == [1]
    close(B, lib.lm(DIABETES, PROGRESS, icpt=1))


@pytest.mark.parametrize("cv", ["TRUE", "FALSE"])
def test_gridSearch_gives_a_model_column_after_column(cv):
    rows = rng().permutation(150)
    B, opt = search(
        f"""train="multiLogReg", predict="wrong", numB=12, params=list("reg"),
        paramValues=list(matrix("0.125 99", 2, 1)),
        trainArgs=list(X=X, Y=y, reg=1), dataArgs=list("X", "Y"), cv={cv}""",
        IRIS[rows],
        SPECIES[rows] + 1.0,
    )
    assert opt == [0.125]
    close(B, [*lib.multiLogReg(IRIS, SPECIES + 1, reg=0.125).T.ravel(), 0, 0], 1e-5)


def test_gridSearch_passes_over_a_loss_of_nan():
    values = 'list(matrix("4 -1 1 -2", 4, 1), matrix("9 0 -1", 1, 3))'
    grid = f'params=list("a", "b"), paramValues={values}, trainArgs=list(a=0, b=0)'
    assert search(f'train="itself", predict="root", {grid}')[1] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ('params=list("icpt"), paramValues=list(seq(0, 1))', "numB is 10"),
        ('params=list("reg", "tol"), paramValues=list(seq(0, 1))', "has 1 for 2"),
        ('params=list("reg"), paramValues=list(seq(0, 1)), cv=TRUE, cvk=500', "only 442 rows"),
        ('params=list("ridge"), paramValues=list(seq(0, 1))', "ridge"),
    ],
)
def test_gridSearch_names_bad_input(arguments, phrase):
    with pytest.raises(dmlrun.DMLError, match=phrase):
        search(f'train="lm", predict="squared", {arguments}')


def test_hyperband_finds_the_penalty_that_generalises():
    X = rng().normal(size=(400, 30))
    y = X @ rng(1).normal(size=30) * 0.2 + rng(2).normal(size=400)
    seeded = lib.hyperband.using(seed=3)
    arguments = X[:50], y[:50], X[50:], y[50:], ["tol", "reg"], [[1e-9, 1e-8], [0, 300]]
    w, chosen = seeded(*arguments)
    ridges = [linear_model.Ridge(a, fit_intercept=False).fit(X[:50], y[:50]) for a in range(1, 300, 10)]
    assert np.sum((X[50:] @ w.ravel() - y[50:]) ** 2) < 1.01 * min(
        np.sum((each.predict(X[50:]) - y[50:]) ** 2) for each in ridges
    )
    assert chosen.iloc[0, 0] < 1e-8 < chosen.iloc[1, 0]
    close(seeded(*arguments)[0], w, 1e-12)


@pytest.mark.parametrize(("R", "brackets"), [(1, 1), (8, 2), (243, 6)])
def test_hyperband_has_a_bracket_for_each_power(R, brackets, capsys):
    lib.hyperband(DIABETES[:, :2], PROGRESS, DIABETES[:, :2], PROGRESS, ["reg"], [[0, 1]], R=R)
    assert len(capsys.readouterr().out.strip().splitlines()) == 1 + brackets


def test_hyperband_refuses_a_parameter_that_it_cannot_tune():
    with pytest.raises(dmlrun.DMLError, match="but not icpt"):
        lib.hyperband(DIABETES, PROGRESS, DIABETES, PROGRESS, ["icpt"], [[0, 1]])


def test_gridSearch_gives_the_value_that_it_tried(capsys):
    script = f"""{LOSSES} [B, opt] = gridSearch(X=X, y=X, train="itself", predict="root", params=list("a", "b"),
      paramValues=list(matrix("0.7 0.1", 2, 1), as.matrix(1e-7)), trainArgs=list(a=0, b=0), verbose=FALSE)
    print(toString(opt))
    values = as.matrix(opt)"""
    assert dmlrun.run(script, {"X": np.eye(2)}, ["values"])["values"].tolist() == [[0.1, 1e-7]]
    assert "0.1 1.0E-7" in capsys.readouterr().out


@pytest.mark.parametrize("one_hot", [False, True])
def test_gridSearch_shares_out_rows_that_come_class_by_class(one_hot, capsys):
    """The loss prints checksums of the rows that are held out, and of the others."""
    script = """
    train = function(Matrix[Double] X, Matrix[Double] y, Double a) return (Matrix[Double] B) { B = X }
    loss = function(Matrix[Double] X, Matrix[Double] y, Matrix[Double] B) return (Double loss) {
      print(sum(ifelse(is.nan(X), 0, X^2)) + " " + sum(ifelse(is.nan(B), 0, B^2)))
      loss = 0
    }
    B = gridSearch(X=X, y=y, train="train", predict="loss", params=list("a"), paramValues=list(as.matrix(1)),
      trainArgs=list(X=X, y=y, a=0), cv=TRUE, cvk=3, verbose=FALSE)
    """
    X, labels = np.arange(178.0), np.take([2, 0, 1], CULTIVAR)
    data = {"X": np.where(X == 0, np.nan, X), "y": np.eye(3)[labels] if one_hot else labels}
    close(dmlrun.run(script, data, ["B"])["B"], data["X"])
    folds = model_selection.StratifiedKFold(3).split(X, labels)
    close(np.loadtxt(capsys.readouterr().out.splitlines()), [(X[b] @ X[b], X[a] @ X[a]) for a, b in folds])


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
def test_cvlm_shares_out_rows_that_come_class_by_class(storage):
    expected = held_out_ridge(WINE, CULTIVAR, model_selection.StratifiedKFold(4), True)
    close(lib.cvlm(storage(WINE), CULTIVAR, 4, icpt=1)[0], expected, 1e-6)


@pytest.mark.parametrize("y", [np.sort(PROGRESS[:440]), np.arange(440) // 40 % 2])
def test_cvlm_keeps_runs_of_rows_for_any_other_response(y):
    close(lib.cvlm(DIABETES[:440], y, 5)[0], held_out_ridge(DIABETES[:440], y, 5), 1e-6)
