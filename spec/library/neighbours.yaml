title: Neighbours and distances
functions:
  dist:
    does: The Euclidean distance between each pair of rows.
    oracle: SciPy's `cdist`
    differs: The diagonal is 0, a pair with NaN is NaN, and data far from 0 keeps its digits.
  knn:
    does: Predicts a class or a value from the nearest rows, and can choose k and the features.
    oracle: scikit-learn's `KNeighborsClassifier`, and sorted distances
    differs: Gives the commonest class or the median, scales both sets alike, and selects by the leave-one-out error. NaN is an error.
  knnbf: {does: The numbers of each query's nearest rows., oracle: "SciPy's `cdist`, sorted",
    differs: "NaN is an error, and data far from 0 keeps its digits."}
  knnGraph: {does: A sparse graph that joins each row to its nearest., oracle: scikit-learn's `kneighbors_graph`,
    differs: "NaN is an error. A `k` of all the rows or more joins each row to every other."}
  imputeByKNN:
    does: Fills each gap from the nearest row.
    oracle: SciPy's `cdist`
    differs: Works in any unit of length, and where no row is complete or sampled.
  dedup:
    does: Splits off the rows of a frame whose words resemble an earlier row's.
    oracle: Similarities of all pairs, by SciPy's `cdist`
    differs: Gives each row once, and misses no pair. Euclidean similarity is 1 / (1 + distance).
  matrixProfile:
    does: The most similar other window for each window of a series.
    oracle: SciPy's `cdist` of standardised windows
    differs: Exact repeats, constant windows, gaps, spikes and large offsets do not spoil it.
