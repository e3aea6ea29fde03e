"""Joins, groups and sets, against pandas and NumPy. Models wrote these tests."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.core.errors import DMLError
from tests.library.support import NAN, rng, row
from tests.support import dense

JOINS = ["nested-loop", "sort-merge", "hash", "hash2"]
KEYS = {
    "codes": np.arange(1.0, 13),
    "dates": 19920101.0 + 28 * np.arange(12),
    "signed": np.array([-3, -0.0, 0, 1, 2, 7]),
    "near whole": np.array([-1, 0, 1e-20, 1, 1 + 2e-16]),
    "far apart": np.array([-1e300, -2.5, 0, -0.0, 0.1, 2.0**53, 2.0**53 + 2, np.inf, -np.inf]),
    "gaps": np.array([NAN, -NAN, 0, 1, 2]),
    "one": np.array([5.0]),
}


def same(got, expected):
    assert_array_equal(dense(got), np.asarray(expected, float), strict=True)


def table(keys, rows, seed, column=1):
    """Three columns, of which that one holds some of the keys."""
    return np.insert(rng(seed).integers(-3, 99, (rows, 2)) * 1.0, column - 1, rng(seed).choice(keys, rows), axis=1)


def merged(A, colA, B, colB):
    left, right = (
        pd.DataFrame({"key": X[:, col - 1], name: range(len(X))}).dropna()
        for X, col, name in ((A, colA, "a"), (B, colB, "b"))
    )
    pairs = left.merge(right).sort_values(["key", "a", "b"])
    return np.c_[A[pairs.a], B[pairs.b]]


def grouped(X, col):
    codes, keys = pd.factorize(X[:, col - 1] + 0.0, use_na_sentinel=False)
    members = [np.delete(X[codes == code], col - 1, axis=1).ravel() for code in range(len(keys))]
    width = max(map(len, members))
    return [[key, *np.pad(cells, (0, width - len(cells)))] for key, cells in zip(keys, members, strict=True)]


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize("rows", [(40, 7), (7, 40), (1, 1)])
def test_raJoin_on_any_keys(keys, rows, either_tier):
    A, B = table(KEYS[keys], rows[0], 1, column=2), table(KEYS[keys], rows[1], 2, column=3)
    same(lib.raJoin(A, 2, B, 3, "hash"), merged(A, 2, B, 3))


def test_raJoin_does_not_round_a_key_to_a_whole_number(either_tier):
    same(lib.raJoin([[1e-20], [0], [0.5], [NAN]], 1, [[-1], [0]], 1, "hash"), [[0, 0]])


@pytest.mark.parametrize("method", JOINS)
def test_raJoin_gives_one_order_by_every_method(method):
    A, B = table(KEYS["dates"], 30, 1), table(KEYS["dates"][3:], 20, 2)
    same(lib.raJoin(A, 1, B, 1, method), merged(A, 1, B, 1))


@pytest.mark.parametrize("scale", [1, 1e9 / 7])
@pytest.mark.parametrize("swapped", [False, True])
def test_raJoin_of_many_rows_and_keys(scale, swapped):
    keys = np.arange(60_000) * scale
    A, B = [table(keys, 150_000, 1), np.asfortranarray(table(keys, 50_000, 2))][:: -1 if swapped else 1]
    same(lib.raJoin(A, 1, B, 1, "sort-merge"), merged(A, 1, B, 1))


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize("swapped", [False, True])
def test_raJoin_of_many_rows_to_a_short_list(layout, swapped, either_tier):
    days = np.c_[rng().random(9), np.r_[rng().permutation(KEYS["dates"])[:8], 7]]
    sides = [(layout(table(KEYS["dates"], 40_000, 1, column=2)), 2), (layout(days), 2)][:: -1 if swapped else 1]
    same(lib.raJoin(*sides[0], *sides[1], "hash"), merged(*sides[0], *sides[1]))


def test_raJoin_keeps_sparse_tables_sparse():
    A = sparse.hstack([table(np.arange(50.0), 600, 1), sparse.random(600, 2000, 0.002, rng=rng())]).tocsr()
    B = table(np.arange(50.0), 60, 2)
    found = lib.raJoin(A, 1, B, 1, "hash")
    assert sparse.issparse(found)
    same(found, merged(A.toarray(), 1, B, 1))


@pytest.mark.parametrize("other", [[[9.0, 1]], np.empty((0, 2))])
def test_raJoin_without_a_match_has_all_columns(other):
    assert lib.raJoin(table(KEYS["one"], 4, 0), 1, other, 1, "sort-merge").shape == (0, 5)


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize("col", [1, 2, 3])
def test_raGroupby_on_any_keys(keys, col, either_tier):
    X = table(KEYS[keys], 40, 3, column=col)
    same(lib.raGroupby(X, col, "permutation-matrix"), grouped(X, col))
    same(lib.raGroupby(sparse.csr_array(X), col, "nested-loop"), grouped(X, col))


def test_raGroupby_of_many_rows():
    X = table(rng().random(50), 200_000, 1, column=2)
    same(lib.raGroupby(X, 2, "nested-loop"), grouped(X, 2))


def test_raGroupby_does_not_store_the_padding_of_uneven_groups():
    X = np.c_[np.r_[np.zeros(50_000), 1:50_001], 1:100_001]
    found = lib.raGroupby(X, 1, "nested-loop")
    assert found.shape == (50_001, 50_001) and found.nnz == 150_000
    same(found[[0, 7], :3], [[0, 1, 2], [7, 50_007, 0]])


def test_raGroupby_of_one_column_or_no_rows():
    same(lib.raGroupby([[4], [2], [4]], 1, "nested-loop"), [[4], [2]])
    assert lib.raGroupby(np.empty((0, 3)), 1, "nested-loop").shape == (0, 1)


@pytest.mark.parametrize("op", ["==", "!=", "<", "<=", ">", ">="])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, sparse.csr_array])
def test_raSelection_rows(op, layout, either_tier):
    X = table(KEYS["gaps"], 1500, 1, column=2)
    same(lib.raSelection(layout(X), 2, op, 1), pd.DataFrame(X, columns=[*"abc"]).query(f"b {op} 1"))


def test_raSelection_of_nothing_invents_no_row(either_tier):
    nothing = lib.raSelection(np.ones((3, 2)), 1, ">", 5)
    assert nothing.shape == lib.raSelection(nothing, 1, ">", 5).shape == (0, 2)


def test_a_star_join_with_a_filter_on_each_dimension():
    days = pd.date_range("2019-01-01", "2021-12-31")
    dates = pd.DataFrame({"day": days.strftime("%Y%m%d").astype(int), "year": days.year})
    shops = pd.DataFrame({"shop": range(40), "region": rng().integers(4, size=40)})
    draws = {"day": dates.day, "shop": shops.shop, "paid": range(1, 500)}
    sales = pd.DataFrame({name: rng(len(name)).choice(values, 5000) for name, values in draws.items()})
    script = """
    J = raJoin(sales, 1, raSelection(dates, 2, ">=", 2020), 1, "sort-merge")
    J = raJoin(raSelection(shops, 2, "!=", 0), 1, J, 2, "hash")
    groups = raGroupby(cbind(J[, 7] * 10 + J[, 2], J[, 5]), 1, "nested-loop")
    totals = order(target=cbind(groups[, 1], rowSums(groups[, 2:ncol(groups)])), by=1)
    """
    tables = {"sales": sales, "dates": dates, "shops": shops}
    found = dmlrun.run(script, {name: each.to_numpy(float) for name, each in tables.items()}, ["totals"])["totals"]
    star = sales.merge(dates.query("year >= 2020")).merge(shops.query("region != 0"))
    same(found, star.groupby(star.year * 10 + star.region).paid.sum().reset_index())


SETS = {"intersect": np.intersect1d, "setdiff": np.setdiff1d, "symmetricDifference": np.setxor1d}


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("keys", sorted(KEYS.keys() - {"gaps"}))
def test_set_operations(name, keys, either_tier):
    for seed in range(4):
        X, Y = rng(seed).choice(KEYS[keys], (3, 2)), rng(seed + 9).choice(KEYS[keys], (5, 1))
        same(getattr(lib, name)(X, Y), SETS[name](X.ravel(), Y.ravel())[:, None])


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("stray", [3, 0.5, 1e12])
def test_set_operations_on_many_values(name, stray):
    X, Y = np.r_[rng(1).integers(-9, 200_000, 150_000), stray], rng(2).integers(300_000, size=100_000)
    same(getattr(lib, name)(X, Y), SETS[name](X, Y)[:, None])


def test_sets_gain_no_zero(either_tier):
    assert lib.intersect([1, 2], [5, 6]).shape == lib.setdiff([1, 2], [2, 1]).shape == (0, 1)
    assert lib.symmetricDifference([1], [1]).shape == lib.intersect(np.empty((0, 1)), np.empty((0, 1))).shape == (0, 1)
    same(lib.setdiff([1, 2], [5, 6]), [[1], [2]])
    same(lib.setdiff([1, 2], np.empty((0, 1))), [[1], [2]])


def test_nan_is_in_no_intersection(either_tier):
    X, Y = [NAN, 2, NAN, 1], [2, NAN]
    same(lib.intersect(X, Y), [[2]])
    same(lib.setdiff(X, Y), [[1], [NAN]])
    same(lib.symmetricDifference([2], X), [[1], [NAN]])


def test_sets_count_the_zeros_of_a_sparse_matrix():
    X = sparse.csr_array(([4.0, 7], ([0, 9], [3, 5])), (100_000, 100_000))
    same(lib.intersect(X, [7, 0, 1]), [[0], [7]])


@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize("cols", [1, 2])
def test_union_rows(keys, cols, either_tier):
    X, Y = (rng(seed).choice(KEYS[keys], (30, cols)) for seed in (1, 2))
    same(lib.union(X, Y), pd.DataFrame(np.r_[X, Y]).drop_duplicates())


@pytest.mark.parametrize("stray", [-7, 0.5, 1e12, NAN])
def test_union_of_many_values(stray, either_tier):
    X, Y = (np.r_[rng(seed).integers(400_000, size=200_000), stray] for seed in (1, 2))
    same(lib.union(X, Y), pd.unique(np.r_[X, Y])[:, None])


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("rows", [30, 30_000])
@pytest.mark.parametrize("first", ["n", "s"])
def test_frameSort_rows(first, rows, descending):
    numbers = rng().integers(-5, 2 * rows, (rows, 2))
    F = pd.DataFrame({"n": numbers[:, 0] % 7 - 2.5, "s": [f"{'aéZ'[n % 3]}{n}" for n in numbers[:, 1]]})
    F = F[sorted(F, key=lambda name: name != first)]
    found = lib.frameSort(F, row(*(F.columns == "s")), descending)
    assert found.to_dict("list") == F.sort_values(first, ascending=not descending, kind="stable").to_dict("list")


def test_frameSort_reads_numbers_in_text_and_puts_gaps_last():
    found = lib.frameSort(pd.DataFrame({"n": ["10", None, "2"], "s": ["c", "a", None]}), row(0, 1), False)
    same(found.n, [2, 10, NAN])
    assert found.s.fillna("none").tolist() == ["none", "c", "a"]


@pytest.mark.parametrize("mask", [row(0, 1, 1, 0, 1), row(0, 2, -1).T, row(0, 0), row(1), np.ones((1, 1500))])
def test_vectorToCsv_positions(mask):
    assert lib.vectorToCsv(mask) == ",".join(map(str, np.flatnonzero(mask) + 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('raJoin(X, 1, X, 1, "merge")', "method must be"),
        ('raJoin(X, 3, X, 1, "hash")', "by column 3"),
        ('raJoin(matrix(1, 1000000, 1), 1, matrix(1, 1000000, 1), 1, "hash")', "past the limit"),
        ('raGroupby(X, 0, "nested-loop")', "by column 0"),
        ('raGroupby(X, 1, "hash")', "method must be"),
        ('raSelection(X, 1, "=", 1)', "op must be"),
        ('raSelection(X, 3, "==", 1)', "col must be from 1 to 2"),
        ("vectorToCsv(X)", "a row or a column"),
        ("frameSort(as.frame(X), matrix(0, 1, 3))", "a cell for each column"),
        ('frameSort(as.frame("a"), matrix(0, 1, 1))', "mark a column of text"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(DMLError, match=message):
        dmlrun.run(f"Y = {call}", {"X": np.ones((2, 2))}, ["Y"])
