title: Clustering and embedding
functions:
  dbscan:
    does: Finds clusters of any shape by their density.
    oracle: scikit-learn's `DBSCAN`
    differs: A core row is never noise. Without core rows, all rows are noise and it does not stop. NaN is an error.
  dbscanApply:
    does: Marks the rows that are far from every cluster of a model.
    oracle: SciPy's `cdist`
    differs: Marks the outliers, not the inliers.
  kmeans:
    does: Groups the rows around k centroids.
    oracle: scikit-learn's `KMeans`
    differs: Gives its best run even if none converged, or if the fit is perfect. NaN is an error.
  kmeansPredict:
    does: Gives each row its closest centroid.
    oracle: SciPy's `cdist`
    differs: A row with NaN gets NaN.
  gmm:
    does: Fits a mixture of Gaussians.
    oracle: scikit-learn's `GaussianMixture`
    differs: Fits data far from 0, and large collinear columns. NaN, more components than rows, and a component that collapses are errors.
  gmmPredict:
    does: Gives each row its probabilities under a mixture.
    oracle: SciPy's `multivariate_normal`
    differs: A row with NaN gets the label NaN.
  quantizeByCluster:
    does: Codes pieces of each row by their centroids.
    oracle: The error of the decoded rows, and NumPy's `eigvalsh`
    differs: "`space_decomp` turns the rows to their principal axes. NaN is an error."
  tSNE:
    does: Places the rows in a few dimensions so that neighbours stay near.
    oracle: scikit-learn's `TSNE` and `trustworthiness`
    differs: Above 3000 rows it is Barnes-Hut t-SNE. It reaches its perplexity where all distances are alike. NaN and a single row are errors.
