from math import exp, fsum, pi

import numpy as np
import pytest
import scipy.sparse
import scipy.stats

import dmlrun
from dmlrun_runtime.kernels.statistics import grouped
from tests.support import apply, assert_same, value_of


def column(*values):
    return np.array(values, dtype=float).reshape(-1, 1)


def sample(count):
    random = np.random.default_rng(count)
    return random.normal(size=(count, 1)).round(2), random.integers(1, 4, size=(count, 1))


@pytest.mark.parametrize("count", [7, 40_000])
def test_weights_repeat_their_values(count):
    x, w = sample(count)
    w[::3] = 0
    repeated = x.repeat(w[:, 0])
    assert_same(value_of("mean(x, w)", x=x, w=w), repeated.mean().item())
    assert_same(value_of("cov(x, x ^ 2, w)", x=x, w=w), np.cov(repeated, repeated**2).item(1))
    for order in (2, 3, 4):
        assert_same(value_of("moment(x, w, k)", x=x, w=w, k=order), scipy.stats.moment(repeated, order).item())


def test_equal_values_have_no_spread(either_tier):
    x, groups = np.full((21, 1), 0.1), np.arange(21) % 7 + 1
    assert value_of("moment(x, 2)", x=x) == value_of("cov(x, x)", x=x) == 0
    assert not value_of("aggregate(target=x, groups=g, fn='variance')", x=x, g=groups).any()


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 6, 7, 8, 300, 1001])
def test_selection_equals_sorting_and_picking(count):
    x, w = sample(count)
    x[1::3] = 0
    for weights in ({}, {"weights": w}):
        table = apply("qsort", x=x, **weights)
        assert_same(apply("iqm", x=x, **weights), apply("qpick", x=table, kind="IQM"))
        assert_same(
            apply("median", x=x, **weights), np.median(x.repeat(weights.get("weights", w * 0 + 1)[:, 0])).item()
        )
        for p in (0.0, 0.1, 0.5, 0.75, 1.0, column(0, 0.3, 1)):
            assert_same(apply("quantile", x=x, p=p, **weights), apply("qpick", x=table, p=p, kind="VALUEPICK"))


def test_quantile_rules():
    x = column(40, 10, 30, 20)
    assert value_of("quantile(x, 0.25)", x=x) == 15
    assert apply("quantile", dialect="2.0", x=x, p=0.25) == 10
    assert value_of("quantile(x, 0.25)", x=column(np.nan, 10, 30, 20)) == 15
    assert value_of("median(x)", x=column(0, 0, 0, 1, 2, 3)) == 0.5
    assert value_of("quantile(x, 0.6)", x=column(0, 0, 0, 1, 2, 3)) == 1
    assert value_of("interQuartileMean(x)", x=column(-np.inf, 1, 2, np.inf)) == 1.5
    assert_same(value_of("interQuantile(x, 0.25)", x=x), column(20, 30))
    assert_same(value_of("interQuantile(x, w, 0.25)", x=x, w=column(1, 1, 1, 5)), column(20, 20, 20, 20))


STATISTICS = {
    "count": lambda rows: np.full(rows.shape[1], len(rows)),
    "sum": lambda rows: rows.sum(0),
    "mean": lambda rows: rows.mean(0),
    "variance": lambda rows: rows.var(0, ddof=1),
    "min": lambda rows: rows.min(0),
    "max": lambda rows: rows.max(0),
    "centralmoment": lambda rows: ((rows - rows.mean(0)) ** 3).mean(0),
}


@pytest.mark.parametrize("fn", STATISTICS)
@pytest.mark.parametrize("store", [np.asfortranarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("weighted", [False, True])
def test_grouped_aggregates(fn, store, weighted, either_tier, monkeypatch):
    monkeypatch.setattr(grouped, "_SLAB_CELLS", 120)
    random = np.random.default_rng(1)
    x = random.normal(size=(60, 3)) * random.integers(0, 2, size=(60, 3))
    x[5, 1] = np.nan
    groups, weights = random.choice([1, 2, 4, 9], 60), random.integers(0, 3, 60) if weighted else np.ones(60, int)
    weights[5] = 1
    want = np.full((4, 3), np.nan if fn == "centralmoment" else 0.0)
    for group in (1, 2, 4):
        want[group - 1] = STATISTICS[fn](x.repeat(weights * (groups == group), axis=0))
    given = {"weights": weights} if weighted else {}
    assert_same(apply("groupedagg", target=store(x), groups=groups, fn=fn, ngroups=4, order=3, **given), want)


def test_grouped_sums_are_compensated_across_threads(either_tier):
    x, groups = np.tile([1e16, 0.7, 1, -1e16, 1.5], 60_000), np.repeat([1, 2, 1], 100_000)
    want = column(*(fsum(x[groups == group]) for group in (1, 2)))
    assert_same(apply("groupedagg", target=x, groups=groups, fn="sum"), want)


def test_grouped_sums_of_a_wide_sparse_matrix_stay_sparse():
    x = scipy.sparse.eye_array(2000, format="csr")
    sums = apply("groupedagg", target=x, groups=np.arange(2000) // 2 + 1, fn="sum")
    assert sums.nnz == 2000 and sums[3, 7] == 1


@pytest.mark.parametrize("fn", STATISTICS)
def test_no_rows_have_no_groups(fn, either_tier):
    assert apply("groupedagg", target=column(), groups=column(), fn=fn, order=2).shape == (0, 1)


@pytest.mark.parametrize(
    ("name", "options", "distribution"),
    [
        ("norm", "mean=1, sd=2", scipy.stats.norm(1, 2)),
        ("exp", "rate=4", scipy.stats.expon(scale=0.25)),
        ("chisq", "df=3", scipy.stats.chi2(3)),
        ("t", "df=2.7", scipy.stats.t(2.7)),
        ("chisq", "df=0.5", scipy.stats.chi2(0.5)),
        ("f", "df1=2.5, df2=7.5", scipy.stats.f(2.5, 7.5)),
        ("f", "df1=3, df2=8", scipy.stats.f(3, 8)),
    ],
)
def test_distributions(name, options, distribution):
    for x in (-np.inf, -1.0, 0.0, 0.8, np.inf, np.nan):
        assert_same(value_of(f"p{name}(target=x, {options}, lower.tail=FALSE)", x=x), float(distribution.sf(x)))
    for p in (0.0, 1e-9, 0.6, 1.0):
        assert_same(value_of(f"q{name}(target=p, {options})", p=p), float(distribution.ppf(p)))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("moment(x, 5)", "order 2, 3 or 4"),
        ("median(t(x))", "one column with at least one row, found 1x3"),
        ("cov(x, x[1:2,])", "of size 3x1, found 2x1"),
        ("quantile(x, 1.5)", "from 0 to 1, found 1.5"),
        ("quantile(x, x)", "from 0 to 1, found 3.0"),
        ("median(x, x / 2)", "whole numbers"),
        ("median(x, x * 0)", "sum to 0"),
        ("aggregate(target=x, groups=x - 1, fn='sum')", "groups from 1, found 0"),
        ("aggregate(target=x, groups=x * NaN, fn='sum')", "groups from 1, found NaN"),
        ("aggregate(target=x, groups=x * Inf, fn='sum')", "past the limit"),
        ("aggregate(target=x, groups=x, fn='summ')", "did you mean sum"),
        ("aggregate(target=x, groups=x[1:2,], fn='sum')", "a group for each row"),
        ("cdf(target=1, dist='t')", "degrees of freedom"),
        ("pnorm(target=1, sd=0)", "sd must be positive"),
        ("qnorm(target=2)", "from 0 to 1"),
    ],
)
def test_refusals(expression, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        value_of(expression, x=column(1, 2, 3))


@pytest.mark.parametrize("expression", ["median(x)", "quantile(x, 0.5)", "quantile(x, x + 0.5)", "median(x, x + 1)"])
def test_a_quantile_of_zeros_has_no_sign(expression):
    assert not np.signbit(value_of(expression, x=np.full(3, -0.0))).any()


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("pnorm(target=10", 7.619853024160527e-24),
        ("pexp(target=100", exp(-100)),
        ("pchisq(target=200, df=2", exp(-100)),
        ("pt(target=1e20, df=1", 1e-20 / pi),
        ("pf(target=1e20, df1=2, df2=2", 1e-20),
        ("pexp(target=-1", 1.0),
        ("pnorm(target=1/0", 0.0),
    ],
)
def test_a_small_upper_tail_keeps_its_digits(call, expected):
    assert dmlrun.run(f"p = {call}, lower.tail=FALSE)", {}, ["p"])["p"] == pytest.approx(expected, rel=1e-12, abs=0)
