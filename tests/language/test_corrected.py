"""Our own versions of library functions, against independent calculations."""

import numpy as np
from scipy.stats import chi2
from statsmodels.duration.hazard_regression import PHReg

import dmlrun
from tests.support import assert_same, dense


def call(results, expression, **inputs):
    values = dmlrun.run(f"[{', '.join(results)}] = {expression}", inputs, results)
    return [dense(values[name]) for name in results]


def test_cox_agrees_with_statsmodels():
    random, n = np.random.default_rng(1), 120
    levels = np.eye(3)[random.choice(3, n, p=[0.2, 0.6, 0.2])]
    features = np.c_[random.normal(50, 5, n), random.normal(size=n), levels]
    times = np.ceil(random.exponential(8 * np.exp(-0.1 * (features[:, 0] - 50) - levels[:, 0])))  # with ties
    events = 1.0 * (random.random(n) < 0.7)
    M, S, T, COV, RT, XO = call(
        ["M", "S", "T", "COV", "RT", "XO"],
        "cox(X=X, TE=matrix('7 6', 2, 1), F=seq(1, 5), R=matrix('3 5', 1, 2), alpha=0.1)",
        X=np.c_[features, events, times],
    )
    kept = features[:, [0, 1, 2, 4]]
    model = PHReg(times, kept, status=events, ties="breslow")
    fit, zero = model.fit(), np.zeros(4)
    z = fit.params / fit.bse
    assert_same(M, np.c_[fit.params, np.exp(fit.params), fit.bse, z, fit.pvalues, fit.conf_int(0.1)], 1e-6)
    assert_same(COV, fit.cov_params(), 1e-6)
    best, null = model.loglike(fit.params), model.loglike(zero)
    summary = [n, events.sum(), best, 8 - 2 * best, 1 - np.exp(2 * (null - best) / n), 1 - np.exp(2 * null / n)]
    assert_same(S, np.c_[summary])
    wald = fit.params @ np.linalg.solve(fit.cov_params(), fit.params)
    tests = [2 * (best - null), wald, model.score(zero) @ np.linalg.solve(-model.hessian(zero), model.score(zero))]
    assert_same(T, np.c_[tests, [4.0] * 3, chi2.sf(tests, 4)], 1e-6)
    assert_same(XO, np.c_[times, events, kept][np.argsort(times, kind="stable")])
    assert_same(RT, np.c_[np.unique(XO[:, 0], return_inverse=True)[1] + 1.0])
