"""Filling gaps and making them, against scikit-learn, pandas and statsmodels. Models wrote these tests."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import impute, linear_model, metrics
from sklearn.experimental import enable_iterative_imputer  # noqa: F401

import dmlrun
from dmlrun import library as lib
from tests.library.columns import ACTUAL, CALLED, MOSTLY_ZERO, TRUTH, check_released, stored, with_holes
from tests.library.support import IRIS, NAN, SPECIES, WINE, close, rng, row

SIMPLE = [(lib.imputeByMean, "mean"), (lib.imputeByMedian, "median")]


@stored
@pytest.mark.parametrize("function, strategy", SIMPLE)
@pytest.mark.parametrize("X", [TRUTH, TRUTH.round(), TRUTH + 1e12, MOSTLY_ZERO, TRUTH[:, :1]])
def test_imputeByMean_and_imputeByMedian_numbers(store, function, strategy, X):
    X = with_holes(X)
    expected = impute.SimpleImputer(strategy=strategy).fit_transform(X)
    close(function(store(X), np.zeros((1, X.shape[1])))[0], expected, 1e-12)


@pytest.mark.parametrize("function, centre", [(lib.imputeByMean, 3.5), (lib.imputeByMedian, 3)])
def test_categories_get_the_mode(function, centre):
    X = np.array([[1, 0, NAN], [NAN, 0, NAN], [5, NAN, NAN], [8, 1, NAN], [0, 0, NAN]])
    filled, values = function(X, row(0, 1, 0))
    close(values, [centre, 0, 0])
    close(filled, np.where(np.isnan(X), values, X))


@stored
@pytest.mark.parametrize("codes", [[1, 2, 3], [2, 0, 1], [-1, 1e15, 0.5], [700, 9e4, 5]], ids=str)
def test_imputeByMode_codes(store, codes):
    X = with_holes(np.take(codes, np.c_[ACTUAL, CALLED] - 1))
    close(lib.imputeByMode(store(X))[0], impute.SimpleImputer(strategy="most_frequent").fit_transform(X))


def test_imputeByMode_takes_the_greatest_of_ties():
    close(lib.imputeByMode(np.array([NAN, 2, NAN, 1, 2, NAN, 1]))[1], [2])


@pytest.mark.parametrize("function", [lib.imputeByMeanApply, lib.imputeByMedianApply, lib.imputeByModeApply])
def test_apply_fills_only_gaps(function):
    close(function([[NAN, 1, 3], [-2, NAN, np.inf]], row(5, np.inf, NAN)), [5, 1, 3, -2, np.inf, np.inf])


def test_sparse_input_stays_sparse():
    X = sparse.random_array((100_000, 100_000), density=1e-5, format="csr", rng=rng())
    X.data[::9], mask = NAN, np.arange(100_000) % 2
    for filled in lib.imputeByMean(X, mask)[0], lib.imputeByMedian(X, mask)[0], lib.imputeByMode(X)[0], lib.na_locf(X):
        assert sparse.issparse(filled)
        assert not np.isnan(filled.data).any()


@pytest.mark.parametrize("names", [[1, 2, 3, 4], [0, 1, 2, 3], [2e15, -1, 0.5, 0], [5, 90210, 10115, 8]], ids=str)
@pytest.mark.parametrize("threshold", [0, 0.75, 1])
def test_imputeByFD_dependency(names, threshold):
    keys = np.repeat([0, 1, 2, 3], 10)
    values = np.where(rng().random(40) < keys * 0.2, rng(1).integers(4, size=40), 3 - keys)
    frame = pd.DataFrame(with_holes(np.take(names, np.c_[keys, values]), 0.15), columns=["key", "value"])
    groups = frame.dropna().groupby("key").value
    shares = groups.agg(lambda y: y.value_counts(normalize=True).max())
    rule = groups.agg(lambda y: y.mode().max())[(shares > threshold) | (shares == 1)]
    filled, model = lib.imputeByFD(frame.key.to_numpy(), frame.value.to_numpy(), threshold)
    close(filled, frame.key.map(rule).fillna(frame.value))
    new = pd.Series([*names, 77, -5, 1.5, NAN])
    close(lib.imputeByFDApply(new.to_numpy(), model), new.map(rule))


def test_imputeByFD_keeps_known_values():
    filled, rule = lib.imputeByFD(np.array([1, 1, 1, 3, 3]), np.array([3, 3, NAN, 1, 2]), 0.8)
    close(filled, [3, 3, 3, 1, 2])
    close(rule, [3, 0, 0])


@pytest.mark.parametrize("keys", [[1, 2], [0, 1], [NAN, NAN]], ids=str)
def test_imputeByFD_with_nothing_known(keys):
    close(lib.imputeByFD(np.array(keys), np.full(2, NAN), 0.5)[0], [NAN, NAN])


@stored
def test_na_locf_fills(store):
    X = pd.DataFrame(with_holes(np.r_[TRUTH.round(), [[np.inf, 0, -np.inf]], TRUTH], 0.4))
    close(lib.na_locf(store(X.to_numpy())), X.ffill().bfill())
    close(lib.na_locf(store(X.to_numpy()), "nocb"), X.bfill().ffill())


@stored
@pytest.mark.parametrize("rounds", [1, 3])
@pytest.mark.filterwarnings("ignore:.*Early stopping")
def test_mice_chains_regressions(store, rounds):
    X, new = with_holes(WINE[:, :7], 0.3), with_holes(WINE[::-1, :7], 0.4)
    oracle = impute.IterativeImputer(linear_model.LinearRegression(), max_iter=rounds, tol=0, imputation_order="roman")
    expected = oracle.fit_transform(X)
    fit = lib.mice(store(X), np.zeros((1, 7)), rounds)
    close(fit[0], expected, 1e-6)
    close(lib.miceApply(store(new), *fit[1:]), oracle.transform(new), 1e-6)


@pytest.mark.parametrize("unit, offset", [(1, 0), (1e-9, 0), (1, 1e8)])
@pytest.mark.parametrize("column", [0, 3])
def test_mice_and_miceApply_linear_relation(unit, offset, column):
    X = rng().normal(size=(120, 3))
    X = np.c_[X, X @ [1, -2, 3] + 4, np.full(120, 0.1)]
    holed = X * unit + offset
    holed[::10, column] = holed[85::10, 1] = holed[3, 4] = NAN  # the second column has gaps only in the new rows
    fit = lib.mice(holed[:80], np.zeros((1, 5)))
    close((np.r_[fit[0], lib.miceApply(holed[80:], *fit[1:])] - offset) / unit, X, 1e-3)


@pytest.mark.parametrize("names", [[1, 2, 3], [0, 1, 2], [70, -1, 0.5]], ids=str)
def test_mice_categories(names):
    X = np.c_[np.take(names, SPECIES), IRIS]
    holed, mask = X.copy(), row(1, 0, 0, 0, 0)
    holed[1::7, 0] = holed[3::7, 4] = NAN  # the last column too
    filled, *model = lib.mice(holed, mask, threshold=0)
    for found in filled, lib.miceApply(holed, *model):
        assert (found[1::7, 0] == X[1::7, 0]).mean() > 0.9
        assert metrics.r2_score(X[3::7, 4], found[3::7, 4]) > 0.9
        assert (found == holed)[~np.isnan(holed)].all()


def test_mice_leaves_what_it_cannot_tell():
    X = np.c_[ACTUAL, ACTUAL % 3, CALLED] * 1.0
    holed = X.copy()
    holed[::9, 1:] = NAN
    filled, *model = lib.mice(holed, row(1, 1, 1))
    close(filled, np.c_[X[:, :2], holed[:, 2]])
    close(lib.miceApply([[2, NAN, 1], [NAN, 9, 1]], *model), [2, 2, 1, np.bincount(ACTUAL).argmax(), 9, 1])


def test_mice_with_little_known():
    close(lib.mice([[1, NAN, 7], [NAN, NAN, NAN], [1, NAN, 7]], row(0, 0, 1))[0], [[1, 0, 7]] * 3)


def test_no_rows():
    nothing = np.zeros((0, 1))
    assert lib.imputeByFD(nothing, nothing, 0.5)[0].shape == lib.imputeByFDApply(nothing, row(0, 1)).shape == (0, 1)
    assert lib.imputeByMedian(nothing, row(0))[0].shape == lib.na_locf(nothing).shape == (0, 1)


SERIES = 20 + np.arange(60) / 4 + np.tile([3, -1, 0, -2], 15) + rng().normal(size=60)


def smoothed(series, mode, weights=(0.4, 0.2, 0.1), tries=1):
    return lib.ema(pd.DataFrame({"x": series}), tries, mode, 4, *weights).to_numpy(float).ravel()


@pytest.mark.usefixtures("either_tier")
@pytest.mark.usefixtures("either_tier")
def test_ema_single():
    x = with_holes(SERIES, 0.2)
    x[0] = SERIES[0]
    close(smoothed(x, "single"), pd.Series(x).ewm(alpha=0.4, adjust=False, ignore_na=True).mean())


def test_ema_double():
    holtwinters = pytest.importorskip("statsmodels.tsa.holtwinters")
    start = {"initialization_method": "known", "initial_level": SERIES[1], "initial_trend": SERIES[1] - SERIES[0]}
    fit = holtwinters.Holt(SERIES[2:], **start).fit(0.4, 0.2, optimized=False)
    close(smoothed(SERIES, "double"), np.r_[SERIES[0], fit.fittedvalues, fit.forecast(1)])


def test_ema_double_fills_gaps_on_the_trend():
    line, gaps = 5 + 2.0 * np.arange(12), [1, 4, 7, 8, 11]
    close(smoothed(np.where(np.isin(range(12), gaps), NAN, line), "double")[gaps], line[gaps])


@pytest.mark.usefixtures("either_tier")
def test_ema_triple_continues_the_seasons():
    x = np.tile([3.0, -1, 0, 8], 9)
    close(smoothed(np.where(np.arange(36) % 11 == 10, NAN, x), "triple"), x)


@pytest.mark.parametrize("mode", ["single", "double", "triple"])
def test_ema_fills_the_first_rows(mode):
    found = smoothed(np.r_[NAN, NAN, SERIES[2:]], mode)
    assert abs(found - SERIES).max() < 8


def test_ema_searches_by_forecasts():
    """Noise is best forecast by its mean, though following it would fit it best."""
    noise = np.r_[0, rng().normal(size=300)]
    assert smoothed(noise, "single", (NAN, NAN, NAN), 100).std() < 0.4


COMPLETE = rng(1).normal(size=(20_000, 3)) * [1, 1000, 0.001] + [0, 1e6, 5]


@pytest.mark.parametrize("mech", ["MCAR", "MAR", "MNAR"])
@pytest.mark.parametrize("prop", [0.004, 0.3, 0.99, 1])
def test_ampute_shares(mech, prop):
    patterns, freq = np.array([[0, 1, 1], [1, 0, 0], [0, 0, 1]]), np.array([0.25, 0.75, 0])
    amputed = lib.ampute(COMPLETE, prop, patterns, freq, mech, seed=2)
    counts = (np.isnan(amputed)[:, None] == 1 - patterns).all(2).sum(0)
    assert counts.sum() == np.isnan(amputed).any(1).sum()
    assert (abs(counts - 20_000 * prop * freq) <= 4 * np.sqrt(20_000 * prop * freq * (1 - prop * freq))).all()
    assert (amputed == COMPLETE)[~np.isnan(amputed)].all()


@pytest.mark.parametrize(
    "options, expected",
    [
        ({"mech": "MCAR"}, [0, 0, 0]),
        ({"mech": "MAR"}, [0, 0.5**0.5, 0.5**0.5]),
        ({"mech": "MNAR"}, [1, 0, 0]),
        ({"weights": row(0, -0.3, 0.4)}, [0, -0.6, 0.8]),
    ],
    ids=str,
)
def test_ampute_mechanisms(options, expected):
    """A logistic regression on the standardised columns finds the weights again."""
    is_gap = np.isnan(lib.ampute(COMPLETE, patterns=row(0, 1, 1), seed=3, **options)[:, 0])
    standard = (COMPLETE - COMPLETE.mean(0)) / COMPLETE.std(0)
    close(linear_model.LogisticRegression().fit(standard, is_gap).coef_, expected, 0.06)


def test_ampute_repeats_by_its_seed():
    first, again, other = (np.isnan(lib.ampute(WINE, seed=seed)) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: lib.imputeByMean(TRUTH, row(0, 1)), "each of the 3 columns"),
        (lambda: lib.imputeByMedian(TRUTH, row(0, 0, 0, 1)), "each of the 3 columns"),
        (lambda: lib.imputeByFD(ACTUAL, CALLED, 2), "threshold"),
        (lambda: lib.imputeByFD(ACTUAL, CALLED[1:], 0.5), "one length"),
        (lambda: lib.na_locf(TRUTH, "forward"), "option"),
        (lambda: lib.mice(ACTUAL, row(1)), "two columns"),
        (lambda: lib.mice(TRUTH * np.inf, row(0, 0, 0)), "infinity"),
        (lambda: lib.miceApply(TRUTH[:, :2], *lib.mice(TRUTH, row(0, 0, 0))[1:]), "does not fit"),
        (lambda: smoothed(SERIES, "single", (2, 0, 0)), "from 0 to 1"),
        (lambda: lib.ampute(with_holes(TRUTH)), "already has gaps"),
        (lambda: lib.ampute(TRUTH, patterns=row(1, 1, 1)), "at least one 0"),
        (lambda: lib.ampute(TRUTH, freq=row(1, 1, 1)), "sum to 1"),
        (lambda: lib.ampute(TRUTH, weights=np.zeros((3, 3))), "all zeros"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(dmlrun.DMLError, match=cause):
        call()


@pytest.mark.parametrize("name", ["imputeByMean", "imputeByMedian", "imputeByMode", "imputeByFD", "mice"])
def test_released_models(name):
    check_released("imputation", f"{name}Apply")
