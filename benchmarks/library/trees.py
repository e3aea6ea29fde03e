"""Trees, forests and boosting. A level of ours is the root or a row of children, so a peer's depth is one less."""

import numpy as np
from sklearn import ensemble, metrics, tree

from benchmarks.library.cases import case, classes
from dmlrun import library

LEAVES = {"min_samples_leaf": 20, "min_samples_split": 50}


def labelled(rows, random, count=3):
    X = random.uniform(-1, 1, (rows, 20))
    return {"X": X, "y": classes(X, count, 1, random), "ctypes": np.array([[1.0] * 20 + [2]])}


def measured(rows, random):
    X = random.random((rows, 20))
    return {"X": X, "y": 10 * np.sin(3 * X[:, 0] * X[:, 1]) + 10 * X[:, 2] + random.random(rows)}


def cart():
    return tree.DecisionTreeClassifier(max_depth=9, **LEAVES)


def forest():
    return ensemble.RandomForestClassifier(16, max_depth=9, max_features=5, max_samples=0.5, n_jobs=-1, **LEAVES)


def booster(kind):
    return kind(max_iter=50, learning_rate=0.3, max_depth=5, l2_regularization=1.0, early_stopping=False)


FOREST = {"sample_frac": 0.5, "min_leaf": 20, "min_split": 50, "seed": 1}
BOOSTER = {"num_trees": 50, "lambda": 1.0}


@case("decisionTree", large=100_000)
def decision_tree(rows, random):
    data = labelled(rows, random)
    return data | {"max_features": 1.0}, lambda: cart().fit(data["X"], data["y"])


@case("decisionTree", large=100_000)
def regression_tree(rows, random):
    data, peer = measured(rows, random), tree.DecisionTreeRegressor(max_depth=9, **LEAVES)
    return data | {"ctypes": np.ones((1, 21)), "max_features": 1.0}, lambda: peer.fit(data["X"], data["y"])


@case("decisionTreePredict", large=1_000_000)
def decision_tree_predict(rows, random):
    data, X = labelled(min(rows, 20_000), random), random.uniform(-1, 1, (rows, 20))
    M, peer = library.decisionTree(**data, max_features=1.0), cart().fit(data["X"], data["y"])
    return {"X": X, "ctypes": data["ctypes"], "M": M}, lambda: peer.predict(X)


@case("randomForest", large=100_000)
def random_forest(rows, random):
    data = labelled(rows, random)
    return data | FOREST, lambda: forest().fit(data["X"], data["y"])


@case("randomForestPredict", large=1_000_000)
def random_forest_predict(rows, random):
    data, X = labelled(min(rows, 20_000), random), random.uniform(-1, 1, (rows, 20))
    M, peer = library.randomForest(**data, **FOREST), forest().fit(data["X"], data["y"])
    return {"X": X, "ctypes": data["ctypes"], "M": M}, lambda: peer.predict(X)


@case("xgboost", large=500_000)
def boosting(rows, random):
    data = measured(rows, random)
    return data | BOOSTER, lambda: booster(ensemble.HistGradientBoostingRegressor).fit(data["X"], data["y"])


@case("xgboost", large=500_000)
def boosting_classes(rows, random):
    data = labelled(rows, random, 2)
    X, y = data["X"], data["y"]
    return {"X": X, "y": y, "sml_type": 2} | BOOSTER, lambda: booster(ensemble.HistGradientBoostingClassifier).fit(X, y)


@case("xgboostPredictRegression", large=1_000_000)
def boosting_predict(rows, random):
    data, X = measured(min(rows, 20_000), random), random.random((rows, 20))
    peer = booster(ensemble.HistGradientBoostingRegressor).fit(data["X"], data["y"])
    return {"X": X, "M": library.xgboost(**data, **BOOSTER)}, lambda: peer.predict(X)


@case("xgboostPredictClassification", large=1_000_000)
def boosting_predict_classes(rows, random):
    data, X = labelled(min(rows, 20_000), random, 2), random.uniform(-1, 1, (rows, 20))
    peer = booster(ensemble.HistGradientBoostingClassifier).fit(data["X"], data["y"])
    return {"X": X, "M": library.xgboost(data["X"], data["y"], sml_type=2, **BOOSTER)}, lambda: peer.predict_proba(X)


@case("impurityMeasures", large=500_000)
def impurity_measures(rows, random):
    data = labelled(rows, random, 2)
    X, y = np.floor(data["X"] * 5) + 6, data["y"] - 1
    codes, labels = X.T.astype(int), y.astype(int)
    arguments = {"X": X, "Y": y, "R": np.full((1, 20), 2.0), "method": "entropy"}
    return arguments, lambda: [metrics.mutual_info_score(x, labels) for x in codes]
