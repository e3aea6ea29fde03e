title: Explaining models

functions:
  shapExplainer:
    does: Shares each prediction among the features by Shapley values.
    oracle: Exact Shapley values, as the mean over all orders of the features
    differs: The seed also fixes the orders, any number of `model_args` works, few features get exact values, and rows of
      zeros and NaN are kept as they are.
  sliceLine:
    does: Finds the slices of the data with the worst errors.
    oracle: Scoring every slice
    differs: No slice is lost to pruning or to a rounded key, the counts in `D` are those of its own search, and a code of
      0 or a negative error is refused.
  slicefinder:
    does: Is an older name of `sliceLine`.
    oracle: Scoring every slice
    differs: As for `sliceLine`.
  incSliceLine:
    does: Finds the worst slices after rows have been added or removed.
    oracle: Scoring every slice of the rows that remain
    differs: It searches all rows again, so no stale slice stays, and its lattice holds only the best slices.
  sliceLineExtract:
    does: Selects the rows of the best slices.
    oracle: NumPy's comparisons
    differs: Where no row is in a slice, the results have no rows.
  sliceLineDebug:
    does: Prints slices with the names and values that they had before encoding.
    oracle: A slice planted in a frame
    differs: It does not fail where there are no slices.
