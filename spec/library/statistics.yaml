title: Statistics and small mathematics

functions:
  cor: {does: Pearson's correlations of the columns., oracle: "NumPy's `corrcoef`"}
  skewness: {does: The third central moment of all cells over their cubed sample deviation., oracle: "SciPy's `moment`"}
  univar: {does: Descriptive statistics of each column., oracle: "SciPy's `describe`, `sem` and `trim_mean`",
    differs: "A NaN makes its own column's statistics NaN, the median too, and leaves the other columns alone."}
  bivar: {does: "Correlations, F tests and chi-squared tests of pairs of columns.",
    oracle: "SciPy's `pearsonr`, `f_oneway`, `chi2_contingency` and `spearmanr`",
    differs: "Only categories that occur count as degrees of freedom, and the columns of `S2` may stand anywhere."}
  stratstats: {does: "Regressions of pairs of columns, overall and within strata.", oracle: "statsmodels' `OLS`",
    differs: "A single column number is honoured, `Y` may be wider than `X`, and a large offset costs no digits."}
  statsNA: {does: Counts the missing values of a series and their gaps., oracle: "Runs from `itertools.groupby`",
    differs: "It takes any length, and a series with no gap. Its report gives true percentages."}
  flattenQuantile: {does: Quantiles of all the cells., oracle: "NumPy's `quantile`"}
  sigmoid: {does: The logistic function., oracle: "SciPy's `expit`"}
  softmax: {does: Turns each row into probabilities., oracle: "SciPy's `softmax`"}
  logSumExp: {does: "The logarithm of a sum of exponentials, by row, by column or of all.", oracle: "SciPy's `logsumexp`",
    differs: "Infinite cells give no NaN, and the margins `row` and `col` work."}
  sqrtMatrix: {does: The principal square root of a matrix., oracle: "SciPy's `sqrtm`",
    differs: "Both strategies take singular and asymmetric matrices, and refuse one with no real root."}
  cspline: {does: The natural cubic spline through some knots., oracle: "SciPy's `CubicSpline`", differs: "As `csplineDS`."}
  csplineDS: {does: "The same, by a tridiagonal solve.", oracle: "SciPy's `CubicSpline`",
    differs: "It is right for any spacing of the knots, at the first knot and beyond the ends."}
  csplineCG: {does: The same under another name., oracle: "SciPy's `CubicSpline`",
    differs: "As `csplineDS`. `tol` and `maxi` have no effect."}
