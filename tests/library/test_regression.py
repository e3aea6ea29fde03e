"""Linear and generalised linear models against SciPy, scikit-learn and statsmodels. A model wrote these tests."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg, sparse, special, stats
from sklearn import linear_model, metrics

import dmlrun
from dmlrun import library as lib
from tests.library.support import BENIGN, CANCER, DIABETES, PROGRESS, RELEASED, call, close, ones_after, rng, standard


@pytest.mark.parametrize("icpt", [0, 1, 2])
def test_lm_least_squares(icpt):
    """Least squares on unscaled features, with and without an intercept."""
    A = ones_after(DIABETES) if icpt else DIABETES
    close(lib.lm(DIABETES, PROGRESS, icpt=icpt), linalg.lstsq(A, PROGRESS)[0], 1e-5)


def test_lmDS_ridge():
    """`reg` is ridge's alpha, and spares the intercept."""
    fit = linear_model.Ridge(50).fit(DIABETES, PROGRESS)
    close(lib.lmDS(DIABETES, PROGRESS, icpt=1, reg=50), np.r_[fit.coef_, fit.intercept_], 1e-6)


def test_lmDS_constant_column():
    """A constant column does not change the fitted values."""
    X = np.c_[DIABETES, np.full(442, 0.1)]
    expected = linear_model.LinearRegression().fit(X, PROGRESS).predict(X)
    close(ones_after(X) @ lib.lmDS(X, PROGRESS, icpt=2), expected, 1e-4)


def test_lmCG_standard_features():
    """Conjugate gradients reach least squares on standardised features."""
    X = standard(DIABETES)
    close(lib.lmCG(X, PROGRESS, icpt=1), linalg.lstsq(ones_after(X), PROGRESS)[0], 1e-3)


def test_lmCG_runs_to_tolerance():
    """With no limit on iterations, which is the default, unscaled features converge too."""
    fitted = ones_after(DIABETES) @ lib.lmCG(DIABETES, PROGRESS, icpt=1)
    best = linear_model.LinearRegression().fit(DIABETES, PROGRESS).score(DIABETES, PROGRESS)
    assert metrics.r2_score(PROGRESS, fitted) == pytest.approx(best, abs=2e-3)


def test_lmPredict_intercept():
    """The last weight is the intercept."""
    w = rng().normal(size=11)
    close(lib.lmPredict(DIABETES, w, icpt=1), ones_after(DIABETES) @ w)


def test_lmPredictStats_r2():
    """The third figure is R squared."""
    guess = PROGRESS + rng().normal(size=442) * 30
    close(lib.lmPredictStats(guess, PROGRESS, True)[2], metrics.r2_score(PROGRESS, guess))


def test_lasso_standard_features():
    """The minimum of half the squared error plus tau times the absolute weights."""
    X, y = standard(DIABETES), PROGRESS - PROGRESS.mean()
    fit = linear_model.Lasso(1000 / 442, fit_intercept=False, tol=1e-10).fit(X, y)
    close(lib.lasso.using(seed=1)(X, y, tau=1000), fit.coef_, 1e-3)


def test_lasso_all_weights_zero():
    """A penalty that is strong enough gives zeros."""
    close(lib.lasso.using(seed=1)(standard(DIABETES), PROGRESS, tau=1e6), np.zeros(10))


def test_steplm_finds_the_features():
    """The features that matter are chosen, with their least-squares weights."""
    X = rng().normal(size=(300, 6))
    y = 3 * X[:, 4] - 2 * X[:, 1] + 5 + rng(1).normal(size=300) * 0.1
    B, S = lib.steplm(X, y, icpt=1)
    assert S.ravel()[:2].tolist() == [5, 2]
    close(B, [0, -2, 0, 0, 3, 0, 5], 0.03)


def test_steplm_no_useful_feature():
    """If no feature helps, only the mean is left."""
    X = rng().normal(size=(100, 3))
    y = rng(1).normal(size=100)
    y += 4 - ones_after(X) @ linalg.lstsq(ones_after(X), y)[0]
    close(lib.steplm(X, y, icpt=1).B, [0, 0, 0, 4])


def glm_case(name):
    r, F, L = rng(), sm.families, sm.families.links
    X = r.normal(size=(400, 3)) * [1, 5, 0.2] + [0, 10, -1]
    eta = X @ [0.4, 0.05, 1] + 0.5
    flips = (r.random(400) < special.expit(eta)) * 1.0
    return X, *{
        "gaussian": (eta + r.normal(size=400), F.Gaussian(), {}),
        "poisson": (r.poisson(np.exp(eta)), F.Poisson(), {"vpow": 1}),
        "gamma": (r.gamma(5, np.exp(eta) / 5), F.Gamma(L.Log()), {"vpow": 2, "link": 1, "lpow": 0}),
        "logit": (flips, F.Binomial(), {"dfam": 2}),
        "probit": (flips, F.Binomial(L.Probit()), {"dfam": 2, "link": 3}),
        "cloglog": (flips, F.Binomial(L.CLogLog()), {"dfam": 2, "link": 4}),
    }[name]


FAMILIES = ["gaussian", "poisson", "gamma", "logit", "probit", "cloglog"]


@pytest.mark.parametrize("name", FAMILIES)
def test_glm_maximum_likelihood(name):
    """The weights are statsmodels' for each family."""
    X, y, family, options = glm_case(name)
    close(lib.glm(X, y, icpt=1, **options), sm.GLM(y, ones_after(X), family).fit().params, 5e-3)


@pytest.mark.parametrize("name", FAMILIES)
def test_glmPredict_means(name):
    """The means are the inverse link of the linear term."""
    X, y, family, options = glm_case(name)
    fit = sm.GLM(y, ones_after(X), family).fit()
    close(lib.glmPredict(X, fit.params, **options)[:, 0], fit.predict(), 1e-5)


def test_glm_unscaled_features():
    """The default fit with an intercept is least squares."""
    fitted = ones_after(DIABETES) @ lib.glm(DIABETES, PROGRESS, icpt=1)
    best = linear_model.LinearRegression().fit(DIABETES, PROGRESS).score(DIABETES, PROGRESS)
    assert metrics.r2_score(PROGRESS, fitted) == pytest.approx(best, abs=2e-3)


def awkward(name):
    """Features and a response that defeat a solver which takes the columns as they come."""
    Z = rng().normal(size=(500, 5))
    y = Z @ [1, -1, 1, 0.5, 2] + rng(1).normal(size=500)
    return {
        "scales": (Z * [1e5, 1, 1e-2, 100, 1] + [3e5, 0, 0, 1e7, 2000], y),
        "offsets": (Z + 1e9, y + 1e9),
        "tiny response": (Z, y * 1e-8),
        "constant and repeated columns": (np.c_[Z, np.full(500, 0.1), Z[:, 0], np.zeros(500)], y),
        "correlated": (CANCER[:, 1:], CANCER[:, 0]),
    }[name]


@pytest.mark.parametrize("icpt", [1, 2])
@pytest.mark.parametrize("function", ["lmDS", "lmCG", "glm"])
@pytest.mark.parametrize("name", ["scales", "offsets", "tiny response", "constant and repeated columns", "correlated"])
def test_defaults_reach_least_squares_on_awkward_data(name, function, icpt):
    X, y = awkward(name)
    Z = (X - X.mean(0)) / np.where(X.std(0) > 1e-9, X.std(0), 1)
    best = np.sum((Z @ linalg.lstsq(Z, y - y.mean(), cond=1e-9)[0] - (y - y.mean())) ** 2)
    B = getattr(lib, function)(X, y, icpt=icpt, verbose=False)[:, 0]
    assert np.sum((ones_after(X) @ B - y) ** 2) / best == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("function", ["lmDS", "lmCG"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_icpt_2_penalises_standardised_weights(function, form):
    X = DIABETES * (rng().random(DIABETES.shape) < 0.2)
    spread = X.std(0, ddof=1)
    fit = linear_model.Ridge(200).fit(X / spread, PROGRESS)
    close(getattr(lib, function)(form(X), PROGRESS, icpt=2, reg=200), np.r_[fit.coef_ / spread, fit.intercept_], 1e-5)


def test_lm_on_wide_sparse_data():
    X = sparse.random_array((200, 1500), density=0.02, format="csr", rng=rng())
    y = rng(1).normal(size=200)
    fit = linear_model.Ridge(2).fit(X.toarray(), y)
    close(lib.lm(X, y, icpt=1, reg=2, tol=1e-12, verbose=False), np.r_[fit.coef_, fit.intercept_])


def test_lmCG_keeps_to_maxi():
    """One step is steepest descent."""
    g = DIABETES.T @ PROGRESS
    close(lib.lmCG(DIABETES, PROGRESS, reg=0, maxi=1), g * (g @ g) / np.sum((DIABETES @ g) ** 2))


@pytest.mark.parametrize("function", ["lmDS", "lmCG"])
def test_degenerate_data(function):
    fit = getattr(lib, function)
    close(fit([[3.0, 4.0]], [[7.0]], icpt=2), [0, 0, 7])
    close(fit(DIABETES, np.zeros(442), icpt=1), np.zeros(11))
    assert np.isnan(fit([[1.0], [np.nan], [3.0]], [1.0, 2.0, 3.0])).all()


def test_lmPredictStats_of_large_responses():
    y = 1e9 + rng().normal(size=100)
    guess = y + rng(1).normal(size=100) / 2 + 0.25
    close(lib.lmPredictStats(guess, y, True), [np.mean(y - guess), 100 * np.var(y - guess), metrics.r2_score(y, guess)])


@pytest.mark.parametrize("tau", [0.01, 30, 3000])
@pytest.mark.parametrize("data", ["unscaled", "correlated", "wide", "sparse"])
def test_lasso_meets_the_conditions_for_a_minimum(data, tau):
    wide = rng().normal(size=(40, 600)) + rng(1).normal(size=(40, 1))
    X, y = {
        "unscaled": (np.c_[DIABETES, np.zeros(442)], PROGRESS),
        "correlated": awkward("correlated"),
        "wide": (wide, wide[:, :5].sum(1) + rng(2).normal(size=40)),
        "sparse": (sparse.random_array((442, 30), density=0.1, format="csr", rng=rng()), PROGRESS),
    }[data]
    w = lib.lasso(X, y, tau=tau, verbose=False).ravel()
    slopes = X.T @ (y - X @ w)
    violations = np.where(w == 0, abs(slopes) - tau, abs(slopes - tau * np.sign(w)))
    assert violations.max() < 1e-9 * abs(X.T @ y).max()


def test_lasso_says_when_it_runs_out_of_steps(capsys):
    lib.lasso(*awkward("correlated"), maxi=1, verbose=False)
    assert "not converged" in capsys.readouterr().out


def forward_selection(X, y, intercept, reg):
    """Refits every candidate."""

    def fitted(columns):
        fit = linear_model.Ridge(reg, fit_intercept=intercept).fit(X[:, columns], y)
        return 2 * (len(columns) + intercept) + len(y) * np.log(np.mean((fit.predict(X[:, columns]) - y) ** 2)), fit

    chosen, aic = [], 2 * intercept + len(y) * np.log(np.mean((y - intercept * y.mean()) ** 2))
    while True:
        best, column = min((fitted([*chosen, j])[0], j) for j in range(X.shape[1]) if j not in chosen)
        if aic - best <= 0.001 * abs(aic):
            return chosen, fitted(chosen)[1]
        chosen, aic = [*chosen, column], best


@pytest.mark.parametrize(("icpt", "reg"), [(0, 1e-7), (1, 1e-7), (1, 300)])
@pytest.mark.parametrize("empty_columns", [0, 600])
def test_steplm_is_forward_selection(icpt, reg, empty_columns):
    chosen, fit = forward_selection(DIABETES, PROGRESS, bool(icpt), reg)
    X = sparse.csr_array(np.c_[DIABETES, np.zeros((442, empty_columns))]) if empty_columns else DIABETES
    B, S = lib.steplm(X, PROGRESS, icpt=icpt, reg=reg)
    assert (S.ravel() - 1).tolist() == chosen + [X.shape[1]] * icpt
    close(B[chosen], fit.coef_)
    assert np.count_nonzero(B) == len(chosen) + icpt


def test_steplm_stops_at_an_exact_fit():
    X = rng().normal(size=(200, 5)) + 1e6
    B, S = lib.steplm(np.c_[X, np.ones(200)], 3 * X[:, 3] - X[:, 0], icpt=1, reg=0)
    assert S.ravel().tolist() == [4, 1, 7]
    close(B[:6], [-1, 0, 0, 3, 0, 0])


def fit_with_power_link(X, y, family, lpow):
    link = sm.families.links.Power(lpow) if lpow else sm.families.links.Log()
    return sm.GLM(y, ones_after(X), family(link)).fit(tol=1e-12)


@pytest.mark.filterwarnings("ignore:The .* link function does not respect")
@pytest.mark.parametrize("lpow", [-2, -1, 0, 0.5, 1])
@pytest.mark.parametrize("vpow", [0, 1, 1.5, 2, 3])
def test_glm_power_families_and_links(vpow, lpow):
    X = rng().random((300, 3)) + 0.5
    y = rng(1).gamma(20, np.exp(X @ [0.3, -0.2, 0.1] + 1) / 20)
    fit = fit_with_power_link(X, y, lambda link: sm.families.Tweedie(link, vpow), lpow)
    options = {"vpow": vpow, "link": 1, "lpow": lpow}
    close(lib.glmPredict(X, lib.glm(X, y, icpt=1, tol=1e-12, **options), **options), fit.predict(), 1e-4)


def test_glm_tweedie_takes_zeros():
    y = PROGRESS * (rng().random(442) < 0.7)
    fit = fit_with_power_link(DIABETES[:, :3], y, lambda link: sm.families.Tweedie(link, 1.5), 0)
    close(lib.glm(DIABETES[:, :3], y, vpow=1.5, link=1, lpow=0, icpt=2, tol=1e-12)[:, 0], fit.params, 1e-5)


@pytest.mark.filterwarnings("ignore:The .* link function does not respect")
@pytest.mark.parametrize(("link", "name"), [(2, "Logit"), (3, "Probit"), (4, "CLogLog"), (5, "Cauchy"), (1, "Log")])
def test_glm_binomial_counts(link, name):
    X, trials = rng().normal(size=(200, 2)), rng(1).integers(1, 9, 200)
    yes = rng(2).binomial(trials, special.expit(X @ [0.4, -0.2] - 1.5))
    fit = sm.GLM(
        np.c_[yes, trials - yes], ones_after(X), sm.families.Binomial(getattr(sm.families.links, name)())
    ).fit()
    close(lib.glm(X, np.c_[yes, trials - yes], dfam=2, link=link, lpow=0, icpt=1, tol=1e-12), fit.params, 1e-4)


def test_glm_logit_on_unscaled_features():
    fit = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(CANCER, BENIGN)
    B = lib.glm(CANCER, 2 * BENIGN - 1, dfam=2, yneg=-1, icpt=1, reg=1)
    close(special.expit(ones_after(CANCER) @ B), fit.predict_proba(CANCER)[:, 1], 1e-4)


def test_glm_on_wide_unscaled_features():
    X = sparse.random_array((900, 520), density=0.05, format="csr", rng=rng()) * np.logspace(0, 5, 520)
    y = rng(1).normal(size=900)
    close(
        X @ lib.glm(X.tocsr(), y, reg=1, tol=1e-12),
        linear_model.Ridge(1, fit_intercept=False).fit(X.toarray(), y).predict(X),
        1e-4,
    )


def test_glm_on_centred_features_with_no_intercept():
    X = np.array([[-1.0], [0.0], [1.0]])
    close(lib.glm(X, 2 * X), [2])


def test_glm_prints_an_iteration_that_changes_nothing(capsys):
    close(lib.glm(np.ones((4, 1)), np.full(4, 2.0)), [2])
    assert "log_l_change = 0.0E0, rho = 0.0E0" in capsys.readouterr().out


def printed(capsys):
    """The lines of a report, by all but their last field."""
    fields = (line.rpartition(",") for line in capsys.readouterr().out.splitlines() if line.partition(",")[0].isupper())
    return {name: float(value) for name, _, value in fields if name}


@pytest.mark.parametrize("disp", [0, 2])
def test_glm_report_and_standardised_weights(disp, capsys):
    X, y, family, options = glm_case("gamma")
    fit = sm.GLM(y, ones_after((X - X.mean(0)) / X.std(0, ddof=1)), family).fit()
    close(lib.glm(X, y, icpt=2, disp=disp, tol=1e-12, **options)[:, 1], fit.params, 1e-5)
    report = printed(capsys)
    names = ["TERMINATION_CODE", "DISPERSION", "DISPERSION_EST", "DEVIANCE_UNSCALED", "DEVIANCE_SCALED"]
    close(
        [*map(report.get, names)],
        [1, disp or fit.scale, fit.scale, fit.deviance, fit.deviance / (disp or fit.scale)],
        1e-5,
    )


@pytest.mark.parametrize("name", ["poisson", "gamma", "logit"])
def test_glmPredict_report(name, capsys):
    X, y, family, options = glm_case(name)
    fit = sm.GLM(y, ones_after(X), family).fit()
    lib.glmPredict(X, fit.params, y, **options)
    names = ["PEARSON_X2,,FALSE", "DEVIANCE_G2,,FALSE", "DEVIANCE_G2_PVAL,,FALSE", "R2,1,"]
    expected = [fit.pearson_chi2, fit.deviance, stats.chi2.sf(fit.deviance, 396), metrics.r2_score(y, fit.predict())]
    close([*map(printed(capsys).get, names)], expected)


@pytest.mark.parametrize(
    "options", [{"dfam": 2, "link": 2}, {"dfam": 2, "link": 3}, {"dfam": 2, "link": 4}, {"dfam": 3}]
)
def test_glmPredict_large_scores(options):
    close(lib.glmPredict([[800.0], [-800.0]], [[1.0]], **options), [1, 0, 0, 1])


def test_released_models_predict_the_same():
    stored, X = json.loads((RELEASED / "regression/models.json").read_text()), DIABETES[::90, :4]
    close(lib.lmPredict(X, stored["lm"]["model"], icpt=2), stored["lm"]["predicted"], 1e-12)
    for each in (stored["poisson"], stored["probit"]):
        close(lib.glmPredict(X, each["model"], **each["options"]), each["predicted"], 1e-12)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("lmDS", {"icpt": 2}),
        ("lmCG", {"icpt": 1, "tol": 1e-12}),
        ("glm", {"vpow": 1, "icpt": 2, "tol": 1e-12}),
        ("lasso", {"tau": 1}),
    ],
)
def test_compressed_features(name, options):
    X, y = np.tile(np.round(standard(DIABETES[:, :4])), (5, 1)), np.tile(PROGRESS, 5)
    written = ", ".join(f"{key}={value}" for key, value in options.items())
    close(call("B", f"{name}(compress(X), y, {written})", X=X, y=y)[0], getattr(lib, name)(X, y, **options), 1e-6)


@pytest.mark.parametrize(
    ("name", "arguments", "options", "phrase"),
    [
        ("lm", (DIABETES, PROGRESS[:5]), {}, "a row for each of the 442"),
        ("lm", (DIABETES, PROGRESS), {"icpt": 3}, "icpt must be"),
        ("lmPredict", (DIABETES, PROGRESS), {}, "needs 10 rows"),
        ("lmPredict", (DIABETES, PROGRESS[:10]), {"icpt": 1}, "no row for an intercept"),
        ("lasso", (DIABETES, PROGRESS), {"tau": -1}, "tau must not be negative"),
        ("steplm", (DIABETES * np.inf, PROGRESS), {}, "NaN or an infinity"),
        ("glm", (DIABETES, PROGRESS), {"link": 2}, "not supported"),
        ("glm", (DIABETES, -PROGRESS), {"vpow": 1}, "must be at least 0"),
        ("glm", (DIABETES, PROGRESS), {"dfam": 2}, "both no"),
        ("glm", (DIABETES[:, 0] - 50, PROGRESS), {"vpow": 2}, "found no weights"),
        ("glmPredict", (DIABETES, PROGRESS[:10]), {"dfam": 4}, "not supported"),
    ],
)
def test_bad_input_is_named(name, arguments, options, phrase):
    with pytest.raises(dmlrun.DMLError, match=phrase):
        getattr(lib, name)(*arguments, **options)


def test_glmPredict_takes_a_lone_cell_for_no_responses(capsys):
    close(lib.glmPredict(DIABETES, np.ones(10), [[0]]), DIABETES.sum(1))
    assert not capsys.readouterr().out
