"""Models of time series."""

import numpy as np
from scipy import optimize, signal
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.holtwinters import SimpleExpSmoothing

from benchmarks.library.cases import case


def arma(rows, random):
    return signal.lfilter([1, 0.4], [1, -0.6, 0.2], random.normal(size=rows))


@case("arima", "statsmodels", large=1_000_000)
def autoregression(rows, random):
    x = arma(rows, random)
    return {"X": x, "p": 3}, lambda: AutoReg(x, 3, trend="n").fit()


@case("arima", "statsmodels", large=100_000)
def arima(rows, random):
    x = arma(rows, random)
    return {"X": x, "p": 2, "q": 1}, lambda: ARIMA(x, order=(2, 0, 1), trend="n").fit(return_params=True)


@case("outlierByArima", "statsmodels", large=1_000_000)
def outlier_by_arima(rows, random):
    x = arma(rows, random) + 20 * (random.random(rows) < 0.002)

    def peer():
        errors = AutoReg(x, 2).fit().resid
        return np.where(abs(errors) > 3 * errors.std(), 0, x[2:])

    return {"X": x, "p": 2}, peer


@case("ses", "statsmodels", large=1_000_000)
def ses(rows, random):
    x = arma(rows, random)

    def peer():
        model = SimpleExpSmoothing(x, initialization_method="known", initial_level=x[0])
        return model.fit(0.3, optimized=False).forecast(1)

    return {"x": x, "alpha": 0.3}, peer


@case("garch", "SciPy", large=500_000)
def garch(rows, random):
    x, variance = random.normal(size=rows).tolist(), 1.0
    for t in range(rows):
        x[t] *= variance**0.5
        variance = 0.1 + 0.15 * x[t] ** 2 + 0.75 * variance
    squares = np.square(x)

    def cost(w):
        variance = signal.lfilter([1], [1, -w[2]], w[0] + w[1] * squares[:-1], zi=[w[2]])[0]
        return np.mean(np.log(variance) + squares[1:] / variance)

    unused = dict.fromkeys(["momentum", "start_stepsize", "end_stepsize", "start_vicinity", "end_vicinity"], 0.1)
    arguments = {"X": np.array(x), "kmax": 100, **unused, "sim_seed": 1, "verbose": False}
    return arguments, lambda: optimize.minimize(cost, [0.05, 0.1, 0.8], bounds=[(1e-6, 1), (0, 1), (0, 0.999)])
