"""Cleaning pipelines, constraints and dependencies."""

import operator
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn import decomposition, impute, linear_model, preprocessing

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.core.errors import DMLError
from tests.library.support import NAN, RELEASED, close, ones_after, rng, row
from tests.support import dense


@pytest.mark.parametrize("labels", [(1, 2), (0, 1), (-1, 1), (3, 7)])
def test_abstain(labels):
    x = rng().normal(size=(200, 2))
    second = (x[:, 0] + 0.3 * rng(1).normal(size=200) > 0) ^ (np.arange(200) % 25 == 0)
    P = linear_model.LogisticRegression(C=1e4).fit(x, second).predict_proba(x)
    kept = P[np.arange(200), 1 - second] <= 0.8
    y = np.array(labels, float)[1 * second]
    X, Y = lib.abstain(x, y, 0.8)
    assert 0 < (~kept).sum() < 20
    close(np.c_[X, Y], np.c_[x, y][kept])


def test_abstain_leaves_other_labels():
    x = np.arange(9.0)
    close(lib.abstain(x, x % 3, 0.1)[0], x)


@pytest.mark.parametrize("threshold", [0.0, 0.6, 1.0])
def test_discoverFD(threshold):
    fine = rng().integers(0, 12, 90)
    noisy = np.where(np.arange(90) % 9, fine % 3, NAN)
    X = np.c_[fine, fine * 1e9 - 0.5, fine % 3, noisy, np.full(90, 7), np.arange(90), rng(1).integers(0, 2, 90)]
    table = pd.DataFrame(X).fillna(-1)
    shares = np.array(
        [[table.groupby(i)[j].agg(lambda g: g.value_counts().max()).sum() / 90 for j in table] for i in table]
    )
    shares[4] = shares[4] == 1
    mask = row(1, 1, 1, 1, 1, 1, 1, 0)
    close(lib.discoverFD(np.c_[X, fine], mask, threshold), shares * (shares >= threshold))


def test_dmv():
    years = pd.DataFrame({"year": [*map(str, range(1990, 2009)), "unknown", "?"]})
    want = years.year.where(years.year.str.fullmatch(r"\d+"), "none, really")
    assert lib.dmv(years, replace="none, really").year.tolist() == want.tolist()


def test_fixInvalidLengths_and_fixInvalidLengthsApply():
    F = pd.DataFrame({"code": ["ab", "abc"] * 50, "town": ["abcdefg", "abcdefgh"] * 50})
    want = F.copy()
    F.iloc[3] = ["abcdefgh", "abc"]
    F.iloc[8, 1], want.iloc[8, 1] = "x" * 30, ""
    G, mask, low, high = lib.fixInvalidLengths(F, row(1, 1), 0.05, 0.95)
    close(np.r_[low, high], np.quantile(F.map(len), [0.05, 0.95], axis=0, method="inverted_cdf"))
    assert G.to_numpy().tolist() == want.to_numpy().tolist()
    assert lib.fixInvalidLengthsApply(F, mask, low, high).to_numpy().tolist() == want.to_numpy().tolist()


@pytest.mark.parametrize("thresholds", [(0.6, 0.5), (0.75, 1.0), (1.0, 1.0), (0.8, 0.0)])
def test_mdedup(thresholds):
    cells = [["".join(rng(3 * i + j).choice([*"abcdeß"], 5 - 3 * j)) for j in range(2)] for i in range(60)]
    cells[5][0] = None

    def alike(a, b, threshold):
        return ((a and b and len({*a} & {*b}) / len({*a} | {*b})) or 0) >= threshold

    links = np.array([[all(map(alike, a, b, thresholds)) for a in cells] for b in cells])
    labels = connected_components(links)[1]
    want = [(rows := np.flatnonzero(labels == label) + 1)[-1] * (len(rows) > 1) for label in labels]
    close(lib.mdedup(pd.DataFrame(cells), row(1), row(thresholds[0]), row(2), row(thresholds[1]), False), want)


def test_mdedup_refuses_a_missing_column():
    with pytest.raises(DMLError, match="between 1 and 1"):
        lib.mdedup(pd.DataFrame({"a": ["x"]}), row(1), row(1), row(2), row(1), False)


STAFF = pd.DataFrame(
    {
        "grade": rng().choice(["junior", 'se"nior'], 40),
        "years": rng(1).integers(0, 9, 40) / 2,
        "pay": rng(2).integers(0, 3, 40),
    }
)
STAFF["pay"] = (STAFF.pay / 4 + STAFF.years).mask(STAFF.index == 7)
RELATIONS = {"<": operator.lt, ">": operator.gt, "=": operator.eq}


def broken(*rules):
    cells = [[*STAFF], *([None if cell != cell else str(cell) for cell in each] for each in STAFF.to_numpy())]
    rules = [["name"] * 8, *(["1", *rule] for rule in rules)]
    return lib.denialConstraints(pd.DataFrame(cells), pd.DataFrame(rules)).tolist()


@pytest.mark.parametrize("relation", "<>=")
def test_denialConstraints_on_one_row(relation):
    holds = RELATIONS[relation]
    wrong = np.c_[
        holds(STAFF.pay, 2.5), holds(STAFF.years, STAFF.pay) & (STAFF.grade == 'se"nior'), STAFF.grade == "junior"
    ]
    assert (np.argwhere(wrong) + 1).tolist() == broken(
        ["valueCompare", "FALSE", "", "", "pay", relation, "2.50"],
        ["variableCompare", "TRUE", "grade", 'se"nior', "years", relation, "pay"],
        ["valueCompare", "FALSE", "", "", "grade", "=", "junior"],
    )


@pytest.mark.parametrize("relation", ["<<", "<>", "> <", ">>"])
def test_denialConstraints_on_pairs(relation):
    pay, years, juniors = STAFF.pay.to_numpy(), STAFF.years.to_numpy(), (STAFF.grade == "junior").to_numpy()
    pairs = RELATIONS[relation[0]](pay[:, None], pay) & RELATIONS[relation[-1]](years[:, None], years)
    pairs &= juniors[:, None] & juniors
    want = [[at + 1, 1] for at in np.flatnonzero(pairs.any(0) | pairs.any(1))] or [[0, 0]]
    assert broken(["instanceCompare", "TRUE", "grade", "junior", "pay", relation, "years"]) == want


def test_denialConstraints_refuses_an_unknown_column():
    with pytest.raises(DMLError, match="no name wage"):
        broken(["valueCompare", "FALSE", "", "", "wage", "<", "1"])


# Pipelines

STEPS = {  # its apply function; then its number of parameters, five flags, four defaults, types and ranges
    "imputeByMean": ("imputeByMeanApply", "0,1,0,0,0,2"),
    "imputeByMedian": ("imputeByMedianApply", "0,1,0,0,0,2"),
    "fillDefault": ("fillDefaultApply", "0,0,0,0,0,2"),
    "forward_fill": ("forward_fill", "1,0,0,0,1,2,1,,,,BOOL,0,1"),
    "imputeByFd": ("imputeByFdApply", "1,0,1,0,0,1,0.8,,,,FP,0.6,0.9"),
    "winsorize": ("winsorizeApply", "2,0,0,0,1,0,0.01,0.99,,,FP,FP,0.01,0.1,0.9,0.99"),
    "scale": ("scaleApply", "2,0,0,0,0,0,1,1,,,BOOL,BOOL,0,1,0,1"),
    "dummycoding": ("dummycodingApply", "0,1,0,0,0,2"),
    "WoE": ("WoEApply", "0,1,0,1,0,2"),
    "pca": ("pca_predict", "3,0,0,0,0,2,2,1,0,,INT,BOOL,BOOL,1,2,1,1,0,0"),
    "abstain": ("NA", "1,0,0,1,1,2,0.8,,,,FP,0.6,0.8"),
    "flipLabels": ("NA", "2,0,0,1,1,2,0.8,1,,,FP,INT,0.8,0.9,1,2"),
    "SMOTE": ("NA", "1,1,0,1,1,2,100,,,,INT,100,200"),
}
PARAMETERS = pd.DataFrame(
    [[applier, name, *text.split(","), *[""] * 22][:24] for name, (applier, text) in STEPS.items()], dtype="string"
).replace("", None)
SCORE = """
    score = function(Matrix[Double] X, Matrix[Double] Y, Matrix[Double] Xtest, Matrix[Double] Ytest,
        Matrix[Double] Xorig, Matrix[Double] evalFunHp) return (Matrix[Double] output) {
      X = replace(target=cbind(X, matrix(1, nrow(X), 1)), pattern=NaN, replacement=0)
      Xtest = replace(target=cbind(Xtest, matrix(1, nrow(Xtest), 1)), pattern=NaN, replacement=0)
      B = solve(t(X) %*% X + diag(matrix(1e-6, ncol(X), 1)), t(X) %*% Y)
      output = cbind(as.matrix(-mean(abs(Xtest %*% B - Ytest))), replace(target=evalFunHp, pattern=NaN, replacement=5))
    }
"""


def score(X, y, Xtest, ytest):
    model = linear_model.Ridge(1e-6, fit_intercept=False).fit(ones_after(np.nan_to_num(X)), y)
    return -np.abs(model.predict(ones_after(np.nan_to_num(Xtest))) - ytest).mean()


def pipeline(*names):
    numbers = [[float(cell or 0) for cell in [*STEPS[name][1].split(","), *[""] * 4][:10]] for name in names]
    settings = np.array(numbers)[:, [0, 6, 7, 8, 9, 1, 2, 3, 4, 5]]
    appliers = pd.DataFrame([[STEPS[name][0] for name in names]])
    return {
        "pip": pd.DataFrame([names]),
        "appliers": appliers,
        "settings": settings,
        "hp": row(settings.size, *settings.flat),
    }


compiled = cache(dmlrun.compile)


def run(script, inputs, outputs):
    """Compiles a script only once, as that takes longer than running these pipelines."""
    return compiled(script, (*inputs,), (*outputs,)).run(inputs)


def execute(names, X, y, Xtest, mask):
    script = """[X, y, Xtest] = executePipeline(pipeline=pip, Xtrain=X, Ytrain=y, Xtest=Xtest, Ytest=Xtest[, 1],
        metaList=list(mask=mask, fd=mask, applyFunc=appliers), hyperParameters=settings, flagsCount=5, verbose=FALSE,
        startInd=1, endInd=ncol(pip))"""
    inputs = pipeline(*names) | {"X": X, "y": y, "Xtest": Xtest, "mask": row(*mask)}
    return [*map(dense, run(script, inputs, ["X", "y", "Xtest"]).values())]


def test_executePipeline_keeps_every_value_of_the_other_columns():
    X = np.c_[rng().normal(size=9), [-1111, NAN, np.inf, *range(6)]]
    train, _, test = execute(["scale"], X[:6], X[:6, 0], X[::-1], [0, 1])
    z = (X[:, 0] - X[:6, 0].mean()) / X[:6, 0].std(ddof=1)
    close(np.r_[train, test], np.c_[z, X[:, 1]][[*range(6), *range(8, -1, -1)]])


@pytest.mark.parametrize("test", [[1, 1], [2, NAN], [3, 9]])
def test_executePipeline_encodes_test_data_as_training_data(test):
    train = np.array([1, 2, NAN, 3])
    encoder = preprocessing.OneHotEncoder(handle_unknown="ignore").fit(np.c_[np.nan_to_num(train)])
    want = encoder.transform(np.c_[np.nan_to_num(test)]).toarray()[:, [1, 2, 0, 3]]
    close(execute(["dummycoding"], train, train, np.array(test, float), [1])[2], want)


def test_executePipeline_projects_test_data():
    X = rng().normal(size=(30, 4)) * [1, 5, 2, 9]
    close(
        abs(execute(["pca"], X[:20], X[:20, 0], X[20:], [0] * 4)[2]),
        abs(decomposition.PCA(2).fit(X[:20]).transform(X[20:])),
    )


def test_executePipeline_repairs_by_dependencies():
    fine = np.arange(60) % 6 + 1.0
    clean = np.c_[fine, rng().normal(size=60), fine % 2 + 1]
    X = clean.copy()
    X[[4, 50], 2] = NAN, 3 - X[50, 2]
    train, _, test = execute(["imputeByFd"], X[:48], fine[:48], X[::-1], [1, 0, 1])
    close(np.r_[train, test], np.r_[clean[:48], clean[::-1]])


def test_executePipeline_fills_gaps():
    X = np.array([1, NAN, 4.2, NAN])
    close(execute(["fillDefault"], X, X, X[::-1], [0])[2], [4, 4.2, 4, 1])
    close(execute(["forward_fill"], X, X, X[:2], [0])[2], [1, 1])


def test_executePipeline_mends_labels():
    x, y = np.r_[np.linspace(-3, -1, 40), np.linspace(1, 3, 10)], np.r_[np.zeros(40), np.ones(10)]
    close(execute(["flipLabels"], x, np.r_[1, y[1:]], x, [0])[1], y)
    X, Y, _ = execute(["SMOTE"], x, y, x, [0])
    assert Y[50:].tolist() == [[1]] * 10 and (X[50:] >= 1).all()


def dirty_table(rows=120):
    x, kind = rng().normal(5, 1, (rows, 2)), rng(1).integers(0, 3, rows)
    y = x @ [3, -2] + 4 * kind + 100.5
    x[::7, 0], x[5::31, 1] = NAN, 60.5
    return pd.DataFrame({"a": x[:, 0], "kind": np.array(["Red", "red car", "Blue"])[kind], "b": x[:, 1], "y": y})


def by_sklearn(names, settings, train, test):
    """Knows the steps that the searches below may use."""
    kinds = [*dict.fromkeys(dirty_table().kind)]
    X, T = (np.c_[each.a, each.kind.map(kinds.index), each.b] for each in (train, test))
    for name, (_, first, second, *_) in zip(names, settings, strict=True):
        numbers, others = X[:, ::2], T[:, ::2]
        if name.startswith("imputeBy"):
            middle = np.nanmean(numbers, 0) if name == "imputeByMean" else np.nanmedian(numbers, 0)
            X[:, ::2], T[:, ::2] = (np.where(np.isnan(each), middle, each) for each in (numbers, others))
        elif name == "winsorize":
            ends = lib.winsorize(numbers, first, second, False)[1:]  # its kind of quantile has its own test
            X[:, ::2], T[:, ::2] = numbers.clip(*ends), others.clip(*ends)
        else:
            assert name == "dummycoding"
            X, T = (np.c_[each[:, 0], np.eye(3)[each[:, 1].astype(int)], each[:, 2]] for each in (X, T))
    return X, T


FIT = """[scores, clean_train, clean_test, outer, inner] = fit_pipeline(trainData=train, testData=test, pip=pip,
    applyFunc=appliers, hp=hp, evaluationFunc="score", evalFunHp=as.matrix(NaN), correctTypos=typos)
  again = apply_pipeline(testData=test, pip=pip, applyFunc=appliers, hp=hp, exState=outer, iState=inner)
  unlabelled = apply_pipeline(testData=test[1, 1:ncol(test) - 1], pip=pip, applyFunc=appliers, hp=hp, exState=outer,
    iState=inner, isLastLabel=FALSE)"""


def fit(names, train, test, typos=False):
    inputs = pipeline(*names) | {"train": train, "test": test, "typos": typos}
    found = run(SCORE + FIT, inputs, ["scores", "clean_train", "clean_test", "again", "unlabelled"])
    close(found["again"], dense(found["clean_test"])[:, :-1])
    close(found["unlabelled"], dense(found["again"])[0])
    return found


def test_fit_pipeline_and_apply_pipeline():
    table, names = dirty_table(), ["imputeByMean", "winsorize", "dummycoding"]
    train, test = table[:90], table[90:]
    found = fit(names, train, test)
    X, T = by_sklearn(names, pipeline(*names)["settings"], train, test)
    close(found["clean_train"], np.c_[X, train.y])
    close(found["clean_test"], np.c_[T, test.y])
    dirty = by_sklearn(["dummycoding"], [[0] * 3], train.fillna(1), test.fillna(1))
    close(found["scores"], [score(dirty[0], train.y, dirty[1], test.y), 0, score(X, train.y, T, test.y)], 1e-5)


def test_apply_pipeline_after_steps_that_are_skipped_or_have_no_apply_function():
    table = dirty_table().drop(columns="kind").assign(y=lambda t: np.where(t.y > 110, "yes", "no"))
    found = fit(["imputeByFd", "imputeByMean", "abstain", "fillDefault"], table[:90], table[90:])
    close(found["again"], impute.SimpleImputer().fit(table[["a", "b"]][:90]).transform(table[["a", "b"]][90:]))


def test_apply_pipeline_corrects_the_typos_of_the_fit():
    table = dirty_table()
    typed = table.copy()
    typed.loc[np.flatnonzero(table.kind == "Blue")[[3, -1]], "kind"] = "Blux"
    want = fit(["imputeByMean"], table[:90], table[90:])["again"]
    close(fit(["imputeByMean"], typed[:90], typed[90:], typos=True)["again"], want)


def test_apply_pipeline_opens_a_released_state():
    folder, table = RELEASED / "cleaning", dirty_table().assign(y=lambda t: np.where(t.y > 110, "yes", "no"))
    script = """again = apply_pipeline(testData=test, pip=pip, applyFunc=appliers, hp=hp,
        exState=read(folder + "/outer", data_type="list"), iState=read(folder + "/inner", data_type="list"))"""
    inputs = pipeline("imputeByMean", "winsorize", "scale", "dummycoding") | {"test": table[90:], "folder": str(folder)}
    close(dmlrun.run(script, inputs, ["again"])["again"], np.loadtxt(folder / "applied.csv", delimiter=","))


def held_to_sklearn(found, table, cv):
    names, hp, scores, appliers = (found[name] for name in ("names", "hp", "scores", "appliers"))
    assert 1 <= len(names) <= 3 and (np.diff(scores.ravel()) <= 0).all() and not names.duplicated().any()
    held_out = [np.arange(120) % 3 == fold for fold in range(3)] if cv else [np.arange(120) >= 90]
    for steps, settings, result, theirs in zip(names.to_numpy(), dense(hp), scores, appliers.to_numpy(), strict=True):
        steps = [step for step in steps if step != "0"]
        assert [*theirs[: len(steps)]] == [STEPS[step][0] for step in steps]
        settings = settings[1 : 1 + int(settings[0])].reshape(len(steps), -1)
        folds = [(*by_sklearn(steps, settings, table[~rows], table[rows]), rows) for rows in held_out]
        close(result, np.mean([score(X, table.y[~rows], T, table.y[rows]) for X, T, rows in folds]), 1e-5)


@pytest.mark.parametrize("cv", [True, False])
def test_topk_cleaning(cv):
    table = dirty_table()
    script = """[names, hp, scores, dirty, tuning, appliers] = topk_cleaning(dataTrain=train, dataTest=test, cv=cv,
        cvk=3, primitives=primitives, parameters=parameters, refSol=as.frame("imputeByMean"), evaluationFunc="score",
        evalFunHp=as.matrix(NaN), topK=3, resource_val=4, max_iter=4, expectedIncrease=0.1, seed=1)"""
    primitives = pd.DataFrame([[None, "imputeByMean", "winsorize", *[None] * 5]], dtype="string")
    inputs = {
        "train": table if cv else table[:90],
        "test": table[90:],
        "cv": cv,
        "primitives": primitives,
        "parameters": PARAMETERS,
    }
    outputs = ["names", "hp", "scores", "dirty", "tuning", "appliers"]
    found, again = (run(SCORE + script, inputs, outputs) for _ in range(2))
    held_to_sklearn(found, table, cv)
    assert {"imputeByMean", "winsorize", "dummycoding"} <= {*found["names"].iloc[0]}
    assert found["scores"][-1, 0] > found["dirty"] + 0.1 and found["tuning"].tolist() == [[5]]
    close(again["hp"], dense(found["hp"]))


def test_bandit():
    table = dirty_table()
    lp = pd.DataFrame([["winsorize", "dummycoding", "0"], ["imputeByMean", "winsorize", "dummycoding"]])
    script = """[names, hp, scores, appliers] = bandit(X_train=X, Y_train=y, X_test=X, Y_test=y, lp=lp,
        metaList=list(mask=mask, fd=mask), evaluationFunc="score", evalFunHp=as.matrix(1), lpHp=as.matrix(0),
        primitives=lp, param=parameters, R=8, baseLineScore=-100, cv=TRUE, cvk=3, seed=2, verbose=FALSE)"""
    X = by_sklearn([], [], table, table)[0] + [0, 1, 0]
    inputs = {"X": X, "y": table.y.to_numpy(), "mask": row(0, 1, 0), "lp": lp, "parameters": PARAMETERS}
    found = dmlrun.run(SCORE + script, inputs, ["names", "hp", "scores", "appliers"])
    held_to_sklearn(found, table, cv=True)
    assert found["names"].iloc[0].tolist() == lp.iloc[1].tolist() and found["hp"][0, 13] < 0.98  # it clips the outliers


def test_a_search_takes_every_kind_of_step():
    table = dirty_table().assign(y=lambda t: np.where(t.y > 113, "yes", "no"))
    columns = {1: [*STEPS][:5], 2: ["winsorize"], 4: ["scale"], 5: ["abstain", "flipLabels", "SMOTE"]}
    primitives = pd.DataFrame({at: pd.Series(columns.get(at, []), dtype="string") for at in range(8)})
    script = """[names, hp, scores, dirty, tuning, appliers] = topk_cleaning(dataTrain=train, primitives=primitives,
          parameters=parameters, evaluationFunc="score", evalFunHp=as.matrix(1), resource_val=2, max_iter=3,
          sample=0.9, seed=3)
        pip = names[1, ]; appliers = appliers[1, ]; hp = hp[1, ]; test = train; typos = FALSE
    """
    inputs = {"train": table, "primitives": primitives, "parameters": PARAMETERS}
    found = dmlrun.run(SCORE + script + FIT, inputs, ["scores", "again", "clean_test"], seed=1)
    assert found["scores"][0, 2] > found["scores"][0, 0]
    close(found["again"], dense(found["clean_test"])[:, :-1])


def test_discoverFD_takes_minus_zero_for_zero():
    X = np.array([[0.0, 1], [-0.0, 2], [0.5, 3], [0.5, 3]])
    close(lib.discoverFD(X, row(1, 1), 0), [1, 0.75, 1, 1])


def test_executePipeline_encodes_by_the_labels_and_keeps_them():
    X, y = np.c_[[1, 1, 2, 2, 2, 2], range(6)] * 1.0, np.array([1.0, 2, 2, 2, 2, 2])
    train, labels, test = execute(["WoE"], X, y, X[1:3], [1, 0])
    close(train, np.c_[X[:, 0] == 1, X[:, 1]])
    close(test, train[1:3])
    close(labels, y)
