title: Missing values
functions:
  imputeByMean: {does: "Fills gaps with the column's mean, or a category's mode.", oracle: scikit-learn's `SimpleImputer`,
    differs: The mode is that of `imputeByMode`.}
  imputeByMeanApply: {does: Fills the gaps of new rows as `imputeByMean` did., oracle: Given values in the gaps alone}
  imputeByMedian: {does: "Fills gaps with the column's median, or a category's mode.",
    oracle: scikit-learn's `SimpleImputer`, differs: The mode is that of `imputeByMode`.}
  imputeByMedianApply: {does: Fills the gaps of new rows as `imputeByMedian` did., oracle: Given values in the gaps alone}
  imputeByMode: {does: Fills gaps with the column's commonest value., oracle: scikit-learn's `SimpleImputer`,
    differs: "Every number counts, also one below 1 or above the number of rows."}
  imputeByModeApply: {does: Fills the gaps of new rows as `imputeByMode` did., oracle: Given values in the gaps alone}
  imputeByFD: {does: Fills and corrects a column by the key that determines it., oracle: pandas' `groupby`,
    differs: "A value that no rule covers stays, NaN is no key, any numbers serve, and a threshold of 1 takes exact dependencies."}
  imputeByFDApply: {does: Gives the value that each key determines., oracle: pandas' `map`,
    differs: NaN and 0 are not taken for the key 1.}
  mice: {does: Fills gaps by regressions of each column on the others., oracle: scikit-learn's `IterativeImputer`,
    differs: "Gaps do not count as 0 in the first means, each column sees the fills before it, a last column of numbers is
      predicted too, and categories may be any numbers."}
  miceApply: {does: Fills the gaps of new rows with the models of `mice`., oracle: scikit-learn's `IterativeImputer`,
    differs: "A gap in a column that had none is predicted, or takes the mean or mode, and does not become 1."}
  na_locf: {does: Fills each gap with the value before or after it., oracle: pandas' `ffill` and `bfill`,
    differs: "Zeros and infinities are carried too, and an unknown option is an error."}
  ema: {does: Smooths series exponentially and fills their gaps., oracle: pandas' `ewm` and statsmodels' `Holt`,
    differs: "A gap in the first rows does not spread, `double` fills a gap with the forecast for its own row and not the
      next, and weights are searched by the errors of forecasts."}
  ampute: {does: "Makes gaps at random, to test a method of imputation.",
    oracle: "Binomial counts, and scikit-learn's `LogisticRegression` finds the weights",
    differs: "A seed is accepted, weights apply to standardised columns, and any `prop` is met."}
