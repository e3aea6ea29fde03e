title: Outliers
functions:
  outlier: {does: Gives the value of each column that is farthest from its mean., oracle: NumPy's `nanargmax`,
    differs: NaN is skipped.}
  outlierByIQR: {does: Repairs the cells beyond Tukey's fences., oracle: The same fences in NumPy,
    differs: "A lone outlier is repaired too, and an empty result has no row of zeros."}
  outlierByIQRApply: {does: Repairs new rows as `outlierByIQR` did., oracle: The same fences in NumPy,
    differs: A lone outlier is repaired too.}
  outlierBySd: {does: Repairs the cells that are many standard deviations from the mean.,
    oracle: NumPy's `nanmean` and `nanstd`,
    differs: "A lone outlier is repaired too, zeros count in the mean, an infinity is an outlier, and an empty result
      has no row of zeros."}
  outlierBySdApply: {does: Repairs new rows as `outlierBySd` did., oracle: NumPy's `nanmean` and `nanstd`,
    differs: A lone outlier is repaired too.}
  winsorize: {does: Clips each column at two quantiles., oracle: NumPy's `quantile` and `clip`,
    differs: NaN does not count as 0.}
  winsorizeApply: {does: Clips new rows as `winsorize` did., oracle: NumPy's `clip`}
