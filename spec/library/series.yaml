title: Time series

functions:
  arima: {does: Fits a seasonal ARIMA model by conditional least squares., oracle: "SciPy's `least_squares` over `lfilter`",
    differs: "A finished search that missed the optimum is corrected, so the fit does not depend on the series' unit."}
  outlierByArima: {does: Repairs values that lie far from an ARIMA model's predictions.,
    oracle: "The residuals of statsmodels' `AutoReg`, and planted spikes",
    differs: "The bound is `k` deviations of the errors, and all the orders are used."}
  ses: {does: Forecasts by simple exponential smoothing., oracle: "statsmodels' `SimpleExpSmoothing`",
    differs: "The level starts from the first value, not from 0."}
  garch: {does: "Fits and simulates GARCH(1, 1).", oracle: "SciPy's `minimize` of the likelihood",
    differs: "It reaches the optimum and draws nothing to do so. The step, momentum and vicinity have no effect."}
