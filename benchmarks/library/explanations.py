"""Slices. The peer of a search groups by every set of up to three features."""

from itertools import combinations

import numpy as np
import polars as pl

from benchmarks.library.cases import case


def errors(rows, random):
    X = random.integers(1, 6, (rows, 8)) * 1.0
    return X, random.random(rows) ** 4 * (1 + 2 * (X[:, 0] == 2) * (X[:, 4] == 3))


@case("sliceLine", "Polars", large=500_000)
def slice_line(rows, random):
    X, e = errors(rows, random)
    frame = pl.DataFrame(X.astype(np.uint8)).with_columns(e=e)
    sets = [each for size in (1, 2, 3) for each in combinations(frame.columns[:-1], size)]
    score = 0.95 * (pl.col("e").mean() / e.mean() - 1) - 0.05 * (rows / pl.len() - 1)

    def search():
        groups = [frame.lazy().group_by(each).agg(score=score, size=pl.len()) for each in sets]
        return pl.concat(groups, how="diagonal").filter(pl.col("size") >= 32).top_k(4, by="score").collect()

    return {"X": X, "e": e, "maxL": 3, "alpha": 0.95}, search


@case("sliceLineExtract", "NumPy", large=1_000_000)
def slice_line_extract(rows, random):
    X, e = errors(rows, random)
    TK = np.array([[2.0, 0, 0, 0, 3, 0, 0, 0], [2, 1, 0, 0, 0, 0, 0, 0]])

    def extract():
        counts = sum((X[:, each != 0] == each[each != 0]).all(1) for each in TK)
        return X[counts > 0], e[counts > 0], counts

    return {"X": X, "e": e, "TK": TK, "TKC": np.zeros((2, 4))}, extract
