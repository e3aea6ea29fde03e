title: Data cleaning

functions:
  abstain: {does: Drops the rows whose label a logistic regression confidently denies.,
    oracle: "scikit-learn's `LogisticRegression`", differs: "Takes any two labels. With 0 and 1, SystemDS's drops correct rows.
      An infinity is an error."}
  apply_pipeline: {does: Cleans new data with a fitted pipeline., oracle: "The same steps in NumPy and scikit-learn",
    differs: "Gives what `fit_pipeline` gave. Works with a numeric label, skipped steps and steps that have no apply function."}
  bandit: {does: Tunes the parameters of given cleaning pipelines., oracle: The scores computed again with scikit-learn,
    differs: Each score belongs to the pipeline and settings beside it.}
  denialConstraints: {does: Lists the rows that break given rules., oracle: A comparison of all pairs of rows in NumPy,
    differs: "Keeps fractions, compares all pairs and not only neighbours, lists a row once for each rule, and refuses an unknown column."}
  discoverFD: {does: Finds the columns that determine others., oracle: "pandas's `groupby`",
    differs: "Takes any codes and NaN. With `threshold=1` it finds both directions of a one-to-one pair."}
  dmv: {does: Replaces the cells that depart from their column's pattern., oracle: A regular expression in pandas}
  executePipeline: {does: Fits the steps of a pipeline and applies them to test data.,
    oracle: "The same steps in NumPy and scikit-learn",
    differs: "No value is mistaken for a gap, test data is one-hot encoded as the training data is, and `WoE` can be a step."}
  fit_pipeline: {does: Fits one cleaning pipeline and scores it., oracle: "The same steps in NumPy and scikit-learn",
    differs: "`cleanTest` is cleaned. One numeric column with text does not make all columns categorical in the dirty score."}
  fixInvalidLengths: {does: Swaps or empties the cells of unusual length., oracle: "NumPy's quantiles of the lengths"}
  fixInvalidLengthsApply: {does: Does the same by given limits., oracle: Planted cells}
  mdedup: {does: Groups duplicate rows by the similarity of their text., oracle: "Python's sets and SciPy's `connected_components`",
    differs: A similarity that equals its threshold always reaches it.}
  topk_cleaning: {does: Searches for the cleaning pipelines that help a model most., oracle: The scores computed again with scikit-learn,
    differs: "Another search, whose scores belong to the pipelines and settings beside them. It prints nothing."}
