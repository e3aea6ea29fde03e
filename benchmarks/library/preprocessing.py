"""Scaling, encoding, imputation and outliers."""

from sklearn import preprocessing

from benchmarks.library.cases import case


@case("scale", large=1_000_000)
def scale(rows, random):
    X = random.normal(size=(rows, 20))
    return {"X": X}, lambda: preprocessing.StandardScaler().fit_transform(X)
