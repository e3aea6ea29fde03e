title: Components and factors

functions:
  pca: {does: "The strongest principal components, of dense or sparse data.", oracle: scikit-learn's `PCA`,
    differs: "The strongest components even when eigenvalues tie, each with its largest cell positive. Columns far from 0
      keep their digits without `center`, and NaN is an error."}
  pcaTransform: {does: Projects rows on the components., oracle: scikit-learn's `PCA.transform`}
  pcaInverse: {does: Rebuilds rows from their scores., oracle: scikit-learn's `PCA.inverse_transform`}
  ppca: {does: The subspace of probabilistic PCA., oracle: scikit-learn's `PCA` and its `noise_variance_`,
    differs: "The exact maximum of the likelihood, with orthonormal axes and no random start. With `K` above the number of
      columns, `Mout` is the identity."}
  gnmf: {does: Non-negative factors of least squared error., oracle: scikit-learn's `NMF`,
    differs: "No cell is negative, and the default iterations come near the optimum. `eps` is a stopping tolerance.
      Negative data and NaN are errors."}
  pnmf: {does: Non-negative factors of greatest Poisson likelihood.,
    oracle: scikit-learn's `NMF` with the Kullback-Leibler loss, differs: "Negative data and NaN are errors, and a matrix of zeros gives zeros."}
  als: {does: "Factors that fit a matrix of ratings, by `alsCG`.", oracle: The hidden cells of a matrix of low rank,
    differs: As `alsCG`.}
  alsCG: {does: Alternating least squares by conjugate gradients., oracle: The gradient of its loss in NumPy,
    differs: "NaN is a missing rating, where SystemDS returns its random start. The progress lines differ."}
  alsDS: {does: Alternating least squares by direct solves., oracle: scikit-learn's `Ridge` for each row,
    differs: "NaN is a missing rating. `reg=0` takes rows with fewer ratings than the rank. A seed of -1 follows the run's
      seed, and the progress lines differ."}
  alsPredict: {does: The predicted ratings of some users., oracle: NumPy,
    differs: An item that is left out gives 0 even where a factor holds NaN.}
  alsTopkPredict: {does: The best items for some users., oracle: NumPy's `argsort`,
    differs: "The K best items that `I` does not rule out, then zeros, where SystemDS gives the best item K times."}
