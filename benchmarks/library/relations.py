"""Joins, groups and sets."""

import numpy as np
import polars as pl

from benchmarks.library.cases import case


def columns(X):
    return pl.DataFrame({f"c{at}": np.ascontiguousarray(column) for at, column in enumerate(X.T)})


def joined(A, B):
    left, right = columns(A), columns(B)
    return {"A": A, "colA": 1, "B": B, "colB": 1, "method": "hash"}, lambda: left.join(right, on="c0", coalesce=False)


@case("raJoin", "Polars", large=1_000_000)
def join_dates(rows, random):
    days = 19920101.0 + 28 * np.arange(min(2500, rows // 10))
    return joined(np.c_[random.choice(days, rows), random.random(rows)], np.c_[days, random.random(len(days))])


@case("raJoin", "Polars", large=1_000_000)
def join_equal_sizes(rows, random):
    keys = random.integers(2**50, size=rows)
    return joined(*(np.c_[random.permutation(keys), random.random(rows)] for _ in range(2)))


@case("raSelection", "Polars", large=1_000_000)
def selection(rows, random):
    X = random.random((rows, 4))
    table = columns(X)
    return {"X": X, "col": 2, "op": ">", "val": 0.5}, lambda: table.filter(pl.col("c1") > 0.5)


@case("raGroupby", "Polars", large=1_000_000)
def group_by(rows, random):
    X = np.c_[random.integers(max(rows // 500, 10), size=rows), random.random((rows, 3))]
    table = columns(X)
    return {"X": X, "col": 1, "method": "nested-loop"}, lambda: table.group_by("c0", maintain_order=True).agg(pl.all())


@case("union", "Polars", large=1_000_000)
def union(rows, random):
    X, Y = random.integers(2 * rows, size=(2, rows)) * 1.0
    return {"X": X, "Y": Y}, lambda: pl.Series(np.r_[X, Y]).unique(maintain_order=True)


def two_sets(rows, random, operation, divisor=1):
    X, Y = random.integers(2 * rows, size=(2, rows)) / divisor
    left, right = pl.Series(X), pl.Series(Y)
    return {"X": X, "Y": Y}, lambda: operation(left.unique().to_numpy(), right.unique().to_numpy(), assume_unique=True)


@case("intersect", "Polars and NumPy", large=1_000_000)
def intersect(rows, random):
    return two_sets(rows, random, np.intersect1d)


@case("setdiff", "Polars and NumPy", large=1_000_000)
def setdiff(rows, random):
    return two_sets(rows, random, np.setdiff1d, divisor=7)


@case("symmetricDifference", "Polars and NumPy", large=1_000_000)
def symmetric_difference(rows, random):
    return two_sets(rows, random, np.setxor1d)


@case("frameSort", "Polars", large=1_000_000)
def frame_sort(rows, random):
    table = pl.DataFrame(
        {"score": random.random(rows), "city": np.char.add("city", random.integers(500, size=rows).astype(str))}
    )
    return {"F": table, "mask": np.array([[0.0, 1]])}, lambda: table.sort("score", descending=True, maintain_order=True)
