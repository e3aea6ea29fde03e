"""Sorting, quantiles, tables and the choice of rows give the CPU's answers and errors."""

import numpy as np
import pytest
import scipy.sparse

from tests.runtime.gpu.support import same_error, same_on_both

RANDOM = np.random.default_rng(1)
SPECIAL = RANDOM.choice([0.0, -0.0, 1.0, -1.0, 2.5, -2.5, np.inf, -np.inf, np.nan, -np.nan, 5e-324], (3001, 3))
PAIRS = {
    "A": RANDOM.uniform(1, 900, (3000, 1)),
    "B": RANDOM.uniform(1, 700, (3000, 1)),
    "W": RANDOM.normal(size=(3000, 1)),
}


@pytest.mark.parametrize("indexes", ["TRUE", "FALSE"])
@pytest.mark.parametrize("decreasing", ["TRUE", "FALSE"])
def test_order_is_stable_and_ranks_nan_last(decreasing, indexes, ran):
    same_on_both(
        f"R = order(target=X, by=2, decreasing={decreasing}, index.return={indexes})", {"X": SPECIAL}, tolerance=0
    )
    assert ran.gpu == ["rsort"]


@pytest.mark.parametrize("rows", [1, 2, 3000, 3001])
@pytest.mark.parametrize("x", [SPECIAL[:, :1], RANDOM.normal(size=(3001, 1))], ids=["special", "normal"])
def test_quantiles(x, rows, ran):
    picks = ", ".join(f"quantile(X, {p})" for p in (0, 0.1, 0.5, 0.7, 0.95, 1))
    same_on_both(f"R = list(median(X), {picks})", {"X": x[:rows]}, tolerance=0)
    assert not ran.cpu


@pytest.mark.parametrize(
    "expression",
    [
        'removeEmpty(target=X, margin="rows")', 'removeEmpty(target=t(X), margin="cols")',
        'removeEmpty(target=X, margin="cols")', 'removeEmpty(target=X, margin="rows", select=X[,1] * 2)',
        "list(contains(target=X, pattern=NaN), contains(target=X, pattern=7))", "seq(3, 900, 7)", "seq(5, -5)",
    ],
)  # fmt: skip
def test_kept_rows_and_sequences(expression, ran):
    same_on_both(f"R = {expression}", {"X": np.where(RANDOM.random(SPECIAL.shape) < 0.6, 0, SPECIAL)}, tolerance=0)
    assert not ran.cpu


@pytest.mark.parametrize(
    ("expression", "is_sparse"),
    [
        ("table(A, B)", True), ("table(A, B, W, 1000, 1000)", True), ("table(seq(1, nrow(B)), B)", True),
        ("table(A / 90 + 1, B / 99 + 1, W)", False), ("table(A, 1, 0.5)", False), ("table(2, B / 9 + 1, W)", False),
    ],
)  # fmt: skip
def test_a_table(expression, is_sparse, ran):
    assert scipy.sparse.issparse(same_on_both(f"R = {expression}", PAIRS)["R"]) == is_sparse
    assert not ran.cpu


@pytest.mark.parametrize("name", "ABW")
def test_pairs_to_skip_are_left_to_the_cpu(name, ran):
    inputs = PAIRS | {name: PAIRS[name].copy()}
    inputs[name][7] = np.nan
    same_on_both("R = table(A, B, W); S = table(A, B, 50, 50)", inputs, [*"RS"])
    assert ran.cpu == ["ctable", "ctable"]


@pytest.mark.parametrize(
    "expression", ["table(A - 5, B)", "quantile(A, 2)", "median(t(A))", "order(target=A, by=2)", "seq(1, 9, -sum(A))"]
)
def test_an_error_is_worded_as_on_the_cpu(expression):
    same_error(f"R = {expression}", {"A": np.floor(PAIRS["A"]), "B": PAIRS["B"]})


def test_a_table_of_only_scalars_is_an_error():
    same_error("R = table(1, 2)", gpu=True)
