title: Scaling, encoding and splitting
functions:
  scale: {does: Centres each column and divides it by its standard deviation., oracle: SciPy's `zscore`}
  scaleApply: {does: Scales new rows as `scale` did., oracle: SciPy's `zscore`}
  normalize: {does: Scales each column to span 0 to 1., oracle: scikit-learn's `minmax_scale`,
    differs: NaN does not move the range.}
  normalizeApply: {does: Scales new rows as `normalize` did., oracle: scikit-learn's `MinMaxScaler`}
  scaleMinMax: {does: Is an older name for `normalize`., oracle: scikit-learn's `minmax_scale`,
    differs: NaN does not move the range.}
  scaleRobust: {does: Scales each column by its median and quartiles., oracle: scikit-learn's `robust_scale`,
    differs: NaN does not move the quartiles.}
  scaleRobustApply: {does: Scales new rows as `scaleRobust` did., oracle: scikit-learn's `RobustScaler`}
  selectByVarThresh: {does: Drops the columns of low variance., oracle: scikit-learn's `VarianceThreshold`,
    differs: "NaN is skipped, and an empty result has no column of zeros."}
  toOneHot: {does: Turns codes into columns of 0 and 1., oracle: Rows of NumPy's `eye`,
    differs: A fraction is an error.}
  frequencyEncode: {does: Replaces each category by its share of the rows., oracle: pandas' `value_counts`,
    differs: "NaN stays and does not count as the code 1, and codes may start at 0."}
  frequencyEncodeApply: {does: Encodes new rows as `frequencyEncode` did., oracle: pandas' `value_counts`,
    differs: NaN stays.}
  WoE: {does: Replaces each category by the entropy of its labels., oracle: SciPy's `entropy`,
    differs: "Other columns and NaN stay, a category that lacks a class keeps its entropy, and codes and labels may start at 0."}
  WoEApply: {does: Encodes new rows as `WoE` did., oracle: SciPy's `entropy`, differs: Other columns and NaN stay.}
  split: {does: Splits rows into a training set and a test set., oracle: Each row lands on one side with its label,
    differs: An empty side has no row of zeros.}
  splitBalanced: {does: Splits each class in the same ratio., oracle: pandas' `groupby`,
    differs: "Labels may be any numbers, and a class may give no row to a side."}
