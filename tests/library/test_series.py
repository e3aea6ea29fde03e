"""Models of time series, against SciPy's filters and optimisers and against statsmodels. Models wrote these tests."""

import numpy as np
import pytest
from scipy import optimize, signal
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.holtwinters import SimpleExpSmoothing

from dmlrun import DMLError
from dmlrun import library as lib
from dmlrun_runtime.kernels.series import linear_filter
from tests.library.support import NAN, close, rng


def arma(ar, ma, n=300, seed=0):
    return signal.lfilter([1, *ma], [1, *-np.array(ar, dtype=float)], rng(seed).normal(size=n))


def errors(weights, x, ar, ma):
    sides = np.zeros((2, 1 + max(ar + ma)))
    sides[:, 0] = 1
    np.add.at(sides, ([0] * len(ar) + [1] * len(ma), ar + ma), np.r_[-weights[: len(ar)], weights[len(ar) :]])
    return signal.lfilter(*sides, x)


def assert_least_squares(weights, x, ar, ma):
    """In units of the errors' variance, in which a standard error costs 1."""
    x = x / x.std()
    least = 2 * optimize.least_squares(errors, np.zeros(len(ar + ma)), args=(x, ar, ma)).cost
    assert len(x) * (np.sum(errors(weights.ravel(), x, ar, ma) ** 2) / least - 1) < 0.06


@pytest.mark.parametrize("forward", [[1], [0, 2, 0, -1], [0, 1] * 25])
@pytest.mark.parametrize("feedback", [[0], [0.5], [0, 0, 0.3], [0.4, -0.2, 0, 0.1]])
@pytest.mark.parametrize("rows", [2, 40])
def test_linear_filter(either_tier, forward, feedback, rows):
    x = rng().normal(size=rows)
    y = linear_filter.apply(np.c_[x], np.c_[forward] * 1.0, np.c_[feedback] * 1.0)
    close(y, signal.lfilter(forward, np.r_[1, -np.array(feedback)], x), 1e-12)


@pytest.mark.parametrize("solver", ["jacobi", "cg"])
@pytest.mark.parametrize("unit", [1e-6, 0.2, 1, 1e6])
@pytest.mark.parametrize(("ar", "ma"), [([0.6, -0.3], []), ([0.5], [0.4]), ([], [-0.7]), ([0.5, 0], [0.2])])
def test_arima_in_any_unit(solver, unit, ar, ma):
    x = arma(ar, ma) * unit
    lags = [[*range(1, len(each) + 1)] for each in (ar, ma)]
    assert_least_squares(lib.arima(x, p=len(ar), q=len(ma), solver=solver), x, *lags)


def test_arima_with_seasons_differences_and_a_mean():
    x = signal.lfilter([1], [1, -1, 0, 0, -1, 1], arma([0.4, 0, 0, 0.3], [0.3, 0, 0, -0.4])) + 1e6
    found = lib.arima(x, p=1, d=1, q=1, P=1, D=1, Q=1, s=4, include_mean=True)
    assert_least_squares(found[:4], np.diff(x)[4:] - np.diff(x)[:-4], [1, 4], [1, 4])
    close(found[4], x.mean())


@pytest.mark.parametrize("solver", ["jacobi", "cg"])
def test_arima_in_a_hurry_stays_within_three_standard_errors(solver):
    x = arma([], [-0.95]) / 4
    least = 2 * optimize.least_squares(errors, [0], args=(x, [], [1])).cost
    assert len(x) * (np.sum(errors(lib.arima(x, 200, q=1, solver=solver)[0], x, [], [1]) ** 2) / least - 1) < 10


def test_arima_of_a_high_order():
    x = arma([0.6, -0.3], []).cumsum()
    assert_least_squares(lib.arima(x, p=15), x, [*range(1, 16)], [])


def test_arima_of_a_long_series():
    x = arma([0.7], [0.9], 60_000)
    assert_least_squares(lib.arima(x, p=1, q=1), x, [1], [1])


def test_arima_with_nothing_to_fit():
    close(lib.arima([1, 2, 6], include_mean=True), 3)
    close(lib.arima(np.full(20, 4.0), p=1, q=1, include_mean=True), [0, 0, 4])
    close(lib.arima(np.full(20, 4.0), p=1, d=1), 0)


@pytest.mark.parametrize("function", [lib.arima, lib.outlierByArima])
@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([1, NAN, 3], {"p": 1}, "NaN"),
        ([1, 2, 3], {"P": 1, "s": 12}, "at least 13 rows"),
        ([1, 2, 3], {"p": -1}, "0 or more"),
        ([1, 2, 3], {"solver": "lu"}, "jacobi or cg"),
    ],
)
def test_arima_refuses(function, x, options, cause):
    with pytest.raises(DMLError, match=cause):
        function(x, **options)


def marked(x, **options):
    return np.flatnonzero(np.isnan(lib.outlierByArima(x, repairMethod=2, **options))).tolist()


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-8)])
def test_outlierByArima_bounds_the_errors(offset, unit):
    x = arma([0.2], [], 400)
    residuals = AutoReg(x, 1).fit().resid
    expected = np.flatnonzero(abs(residuals) > 2.5 * residuals.std(ddof=1)) + 1
    assert marked(x * unit + offset, k=2.5, p=1) == expected.tolist() != []


@pytest.mark.parametrize(
    ("x", "orders"),
    [
        (arma([], [], 600), {}),
        (arma([1.2, -0.4], [], 600), {"p": 2}),
        (arma([0.5], [0.5], 600), {"p": 1, "q": 1}),
        (arma([], [], 600).cumsum() + np.arange(600), {"d": 1}),
        (arma([0.5], [], 600) + 50 * (np.arange(600) % 12), {"p": 1, "D": 1, "s": 12}),
    ],
)
def test_outlierByArima_marks_spikes_and_not_what_follows(x, orders):
    spiked = x.copy()
    spiked[[70, 300]] += 20, -20
    assert marked(spiked, k=4, **orders) == [70, 300]
    close(lib.outlierByArima(spiked, 4, 0, **orders), np.delete(x, [70, 300]), 0)
    close(lib.outlierByArima(spiked, 4, 1, **orders), np.where(spiked == x, x, 0), 0)


@pytest.mark.parametrize("x", [np.full(200, 0.1), np.arange(200) / 10])
def test_outlierByArima_finds_nothing_in_rounding(x):
    assert marked(x, k=1, p=1, d=1) == []


@pytest.mark.parametrize("alpha", [0.001, 0.3, 0.9, 1])
@pytest.mark.parametrize("n", [2, 5, 3000])
def test_ses(alpha, n):
    x = arma([0.9], [], n) + 1000
    model = SimpleExpSmoothing(x, initialization_method="known", initial_level=x[0])
    close(lib.ses(x, 3, alpha), model.fit(alpha, optimized=False).forecast(3), 1e-12)


def test_ses_at_the_edges():
    close([lib.ses([7, 9], alpha=0), lib.ses([7]), lib.ses(np.r_[NAN, np.ones(3000)])], [7, 7, NAN])


def returns(n, arch, decay, seed):
    x, variance = rng(seed).normal(size=n), 1.0
    for t in range(n):
        x[t] *= variance**0.5
        variance = 1 - arch - decay + arch * x[t] ** 2 + decay * variance
    return x


def garch(x, seed=1):
    return lib.garch(x, 300, 0.9, 0.1, 0.001, 0.5, 0.0, seed, False)


def negated_likelihood(weights, x):
    constant, arch, decay = weights
    if min(weights) < 0 or constant == 0 or arch + decay >= 1:
        return np.inf
    start = [decay * constant / (1 - arch - decay)]
    variance = signal.lfilter([1], [1, -decay], constant + arch * x[:-1] ** 2, zi=start)[0]
    return np.sum(np.log(variance) + x[1:] ** 2 / variance) / 2


@pytest.mark.parametrize("unit", [1e-4, 1e3])
@pytest.mark.parametrize(
    ("n", "arch", "decay"), [(300, 0.2, 0.7), (2000, 0.05, 0.94), (500, 0.5, 0), (12000, 0.1, 0.8)]
)
def test_garch_reaches_the_greatest_likelihood(unit, n, arch, decay):
    x = returns(n, arch, decay, 1)
    best = optimize.minimize(negated_likelihood, [1 - arch - decay, arch, decay], args=(x,), method="Nelder-Mead")
    assert negated_likelihood(np.array(garch(x * unit)[2:]) / [unit**2, 1, 1], x) < best.fun + 1e-3


def test_garch_simulates_its_fit():
    x = returns(2000, 0.2, 0.7, 2)
    series, variance, constant, arch, decay = garch(x)
    close(
        variance, np.r_[[[constant / (1 - arch - decay)]], constant + arch * series[:-1] ** 2 + decay * variance[:-1]]
    )
    close(np.std(series / variance**0.5), 1, 0.03)
    assert (garch(x)[0] == series).all() and (garch(x, 2)[0] != series).all()


@pytest.mark.parametrize("x", [[0, 0, 0], [1, NAN], [1]])
def test_garch_refuses(x):
    with pytest.raises(DMLError, match="garch: X must"):
        garch(x)
