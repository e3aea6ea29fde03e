"""Survival curves and Cox's model."""

import numpy as np
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from benchmarks.library.cases import case

TIME_AND_EVENT, NONE = np.array([1.0, 2]), np.zeros(1)


def study(rows, random):
    arm = random.integers(1, 4, rows) * 1.0
    return random.exponential(300 * arm), 1.0 * (random.random(rows) < 0.7), arm


@case("km", "statsmodels", large=1_000_000)
def km(rows, random):
    time, died, _ = study(rows, random)
    arguments = {"X": np.c_[time, died], "TE": TIME_AND_EVENT, "GI": NONE, "SI": NONE}
    return arguments, lambda: SurvfuncRight(time, died).quantile_ci(0.5, method="log")


@case("km", "statsmodels", large=1_000_000)
def km_log_rank(rows, random):
    time, died, arm = study(rows, random)
    time = np.ceil(time)
    arguments = {"X": np.c_[time, died, arm], "TE": TIME_AND_EVENT, "GI": NONE + 3, "SI": NONE, "test_type": "log-rank"}
    return arguments, lambda: (
        [SurvfuncRight(time[arm == k], died[arm == k]) for k in (1, 2, 3)],
        survdiff(time, died, arm),
    )


@case("cox", "statsmodels", large=100_000)
def cox(rows, random):
    features = random.normal(size=(rows, 5))
    time, died = np.ceil(random.exponential(300 * np.exp(0.3 * features[:, 0]))), 1.0 * (random.random(rows) < 0.7)
    arguments = {"X": np.c_[time, died, features], "TE": TIME_AND_EVENT, "F": np.arange(3.0, 8)}
    return arguments, lambda: PHReg(time, features, status=died).fit().pvalues
