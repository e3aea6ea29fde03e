"""Survival curves, their tests and Cox's model, against statsmodels and SciPy. Models wrote these tests."""

import numpy as np
import pytest
from scipy import sparse, stats
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from dmlrun import DMLError
from dmlrun import library as lib
from tests.library.support import NAN, close, rng

ARM, SITE = rng(1).choice([0, 2, 7], 200), rng(2).choice([-1, 0], 200, p=[0.3, 0.7])
TIME, DIED = np.floor(rng(3).exponential(6 + ARM)), 1.0 * (rng(4).random(200) < 0.8)
STUDY = np.c_[np.full(200, NAN), DIED, TIME, SITE, ARM]
TE, NONE = [3, 2], [0]


def curve_of(block, time, died):
    """Checks a curve, and gives its rows."""
    fit = SurvfuncRight(time, died)
    rows = block[: len(fit.surv_times)]
    close(rows[:, :5], np.c_[fit.surv_times, fit.n_risk, fit.n_events, fit.surv_prob, fit.surv_prob_se])
    assert not block[len(rows) :].any()
    return rows


@pytest.mark.parametrize("offset", [0, -50, 1e12])
def test_km_curves_by_stratum_and_group(either_tier, offset):
    curves, summary, *tests = lib.km(STUDY + np.eye(5)[2] * offset, TE, [5], [4])
    assert summary[:, :2].tolist() == [[arm, site] for site in (-1, 0) for arm in (0, 2, 7)]
    for block, (arm, site, *found) in zip(np.hsplit(curves, 6), summary, strict=True):
        own = (arm == ARM) & (site == SITE)
        time, *_, survival, _, lower, upper = curve_of(block, TIME[own] + offset, DIED[own]).T
        median = (time[survival <= 0.5 + 1e-9][0] + time[survival < 0.5 - 1e-9][0]) / 2
        close(found, [own.sum(), DIED[own].sum(), median, *(np.r_[time[end <= 0.5], NAN][0] for end in (lower, upper))])
    assert [each.tolist() for each in tests] == [[[0]], [[0]]]


@pytest.mark.parametrize(
    "time",
    [
        TIME / 7,
        TIME / 7 + 1,
        TIME / 7 - 1,
        TIME * 2.0**40,
        10 ** (4 * TIME - 150),
        0 * TIME,
        np.where(TIME, TIME, -0.0),
    ],
    ids=["zeros", "fractions", "negative", "large", "wide", "equal", "signed zeros"],
)
def test_km_with_any_times(either_tier, time):
    found = lib.km(np.c_[time, DIED, ARM, SITE], [1, 2], [3], [4], test_type="log-rank")
    own = (ARM == 7) & (SITE == 0)
    assert curve_of(found.O[:, -7:], time[own], DIED[own])[:, 0].tolist() == sorted({*time[own & (DIED == 1)]})
    close(found.T[0, 2:], survdiff(time, DIED, ARM, strata=SITE))


def test_km_crosses_several_factors():
    by_groups, by_strata = lib.km(STUDY, TE, [5, 4], NONE), lib.km(STUDY, TE, NONE, [[5, 4]])
    for found in (by_groups, by_strata):
        close(found.O, lib.km(STUDY, TE, [5], [4]).O)
        close(found.M, lib.km(STUDY, TE, [5], [4]).M)


@pytest.mark.parametrize(("scale", "method"), [("plain", "linear"), ("log-log", "log-log")])
@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
def test_km_intervals(scale, method):
    rows = curve_of(lib.km(STUDY, TE, NONE, NONE, 0.1, conf_type=scale).O, TIME, DIED)
    ends = stats.ecdf(stats.CensoredData.right_censored(TIME, DIED == 0)).sf.confidence_interval(0.9, method=method)
    close(rows[:, 5:], np.c_[ends.low.evaluate(rows[:, 0]), ends.high.evaluate(rows[:, 0])])


@pytest.mark.parametrize(("scale", "method"), [("plain", "linear"), ("log", "log"), ("log-log", "cloglog")])
def test_km_median(scale, method):
    time = TIME + rng().random(200)
    fit = SurvfuncRight(time, DIED)
    found = lib.km(np.c_[time, DIED], [1, 2], NONE, np.empty((0, 0)), conf_type=scale).M
    close(found, [200, DIED.sum(), fit.quantile(0.5), *fit.quantile_ci(0.5, method=method)])


def test_km_peto_errors_and_log_intervals():
    _, at_risk, _, survival, error, lower, upper = lib.km(STUDY, TE, NONE, NONE, err_type="peto").O[:-1].T
    close(error, survival * np.sqrt((1 - survival) / at_risk))
    reach = np.exp(stats.norm.isf(0.025) * error / survival)
    close(np.c_[lower, upper], np.c_[survival / reach, np.minimum(survival * reach, 1)])


@pytest.mark.parametrize("n", [2, 6, 14, 30, 98])
def test_km_median_without_censoring_is_the_sample_median(n):
    time = rng().random(n)
    close(lib.km(sparse.csr_array(np.c_[time, np.ones(n)]), [1, 2], NONE, NONE).M[0, 2], np.median(time))


@pytest.mark.parametrize(
    ("test", "weights", "strata"), [("log-rank", None, None), ("log-rank", None, SITE), ("wilcoxon", "gb", None)]
)
def test_km_tests(either_tier, test, weights, strata):
    found = lib.km(STUDY, TE, [5], NONE if strata is None else [4], test_type=test)
    close(found.T, [3, 2, *survdiff(TIME, DIED, ARM, weight_type=weights, strata=strata)])
    for arm, records, observed, expected, pearson, against_the_rest in found.T_GROUPS_OE:
        close([records, pearson], [(arm == ARM).sum(), (observed - expected) ** 2 / expected])
        close(against_the_rest, survdiff(TIME, DIED, arm == ARM, weight_type=weights, strata=strata)[0])
        assert weights or observed == DIED[arm == ARM].sum()


def test_km_wilcoxon_test_in_strata_of_one_size():
    halves = np.arange(200) % 2
    found = lib.km(np.c_[STUDY, halves], TE, [5], [6], test_type="wilcoxon").T
    close(found[0, 2:], survdiff(TIME, DIED, ARM, weight_type="gb", strata=halves))


def test_km_with_a_group_that_is_censored_at_once():
    found = lib.km(np.r_[STUDY, [[NAN, 0, -1, 0, 9]]], TE, [5], NONE, test_type="log-rank")
    assert not found.O[:, -7:].any()
    close(found.M[-1], [9, 1, 0, NAN, NAN, NAN])
    close(found.T, [4, 2, *survdiff(TIME, DIED, ARM)])


def test_km_without_events():
    found = lib.km([[3, 0]], [1, 2], NONE, NONE)
    close(np.c_[found.O, found.M], [0, 0, 0, 0, 0, 0, 0, 1, 0, NAN, NAN, NAN])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"TE": [1, 2]}, "needs a time"),
        ({"TE": [3, 5]}, "0 or 1"),
        ({"GI": [1]}, "holds NaN"),
        ({"SI": [6]}, "from 1 to 5"),
        ({"test_type": "log-rank"}, "two groups"),
        ({"conf_type": "logit"}, "conf_type"),
    ],
)
def test_km_refuses(arguments, cause):
    with pytest.raises(DMLError, match=cause):
        lib.km(STUDY, **{"TE": TE, "GI": NONE, "SI": NONE, **arguments})


def test_cox_agrees_with_statsmodels():
    random, n = rng(1), 120
    levels = np.eye(3)[random.choice(3, n, p=[0.2, 0.6, 0.2])]
    features = np.c_[random.normal(50, 5, n), random.normal(size=n), levels]
    times = np.ceil(random.exponential(8 * np.exp(-0.1 * (features[:, 0] - 50) - levels[:, 0])))  # with ties
    events = 1.0 * (random.random(n) < 0.7)
    M, S, T, COV, RT, XO = lib.cox(np.c_[features, events, times], [7, 6], [1, 2, 3, 4, 5], [[3, 5]], alpha=0.1)
    kept = features[:, [0, 1, 2, 4]]
    model = PHReg(times, kept, status=events, ties="breslow")
    fit, zero = model.fit(), np.zeros(4)
    z = fit.params / fit.bse
    close(M, np.c_[fit.params, np.exp(fit.params), fit.bse, z, fit.pvalues, fit.conf_int(0.1)], 1e-6)
    close(COV, fit.cov_params(), 1e-6)
    best, null = model.loglike(fit.params), model.loglike(zero)
    close(S, [n, events.sum(), best, 8 - 2 * best, 1 - np.exp(2 * (null - best) / n), 1 - np.exp(2 * null / n)], 1e-9)
    wald = fit.params @ np.linalg.solve(fit.cov_params(), fit.params)
    tests = [2 * (best - null), wald, model.score(zero) @ np.linalg.solve(-model.hessian(zero), model.score(zero))]
    close(T, np.c_[tests, [4.0] * 3, stats.chi2.sf(tests, 4)], 1e-6)
    close(XO, np.c_[times, events, kept][np.argsort(times, kind="stable")], 0)
    close(RT, np.unique(XO[:, 0], return_inverse=True)[1] + 1.0, 0)


def test_cox_in_any_units_and_beside_a_column_of_gaps():
    fit = PHReg(TIME, np.c_[SITE, ARM], status=DIED, ties="breslow").fit()
    found = lib.cox(STUDY * [1, 1, 1, 1e-9, 1e9] + [0, 0, 0, 0, 1e15], TE, [4, 5]).M
    close(np.c_[found[:, 0] * [1e-9, 1e9], found[:, 4]], np.c_[fit.params, fit.pvalues], 1e-6)


def test_cox_ends_where_a_covariate_orders_the_events():
    found = lib.cox(np.c_[np.arange(50), np.ones(50), -np.arange(50)], [1, 2], [3])
    assert found.M[0, 0] > 5 and np.isfinite(found.S).all()


@pytest.mark.parametrize(
    ("extra", "cause"), [(np.ones(200), "constant"), (ARM - SITE, "depends"), (STUDY[:, 0], "NaN")]
)
def test_cox_refuses(extra, cause):
    with pytest.raises(DMLError, match=cause):
        lib.cox(np.c_[STUDY, extra], TE, [4, 5, 6])
