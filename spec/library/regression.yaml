title: Regression

functions:
  glm: {does: Fits a generalised linear model., oracle: "statsmodels' `GLM`",
    differs: "Converges on unscaled or centred columns, reports the dispersion, and stops with an error for a family that does not fit the response."}
  glmPredict: {does: Applies a generalised linear model and reports its fit., oracle: "statsmodels' `GLM`",
    differs: "Large scores give probabilities of 0 and 1 in place of NaN, and a placeholder `ytest` of one cell gives no report."}
  lasso: {does: Fits a linear model with a penalty on the absolute weights.,
    oracle: "scikit-learn's `Lasso`, and the conditions for a minimum",
    differs: "Starts from 0 and not at random, converges on unscaled columns, and says if it has not."}
  lm: {does: "Fits a ridge regression by `lmDS`, or by `lmCG` for over 1024 columns.", oracle: "SciPy's `lstsq` and scikit-learn's `Ridge`",
    differs: As for `lmDS` and `lmCG`.}
  lmCG: {does: Fits a ridge regression by conjugate gradients., oracle: "SciPy's `lstsq` and scikit-learn's `Ridge`",
    differs: "With `maxi=0` it runs to the tolerance, where SystemDS's stops after `ncol(X)` steps."}
  lmDS: {does: Fits a ridge regression by the normal equations., oracle: "SciPy's `lstsq` and scikit-learn's `Ridge`",
    differs: "Keeps its precision for columns that lie far from 0, and refuses an `icpt` outside 0 to 2, as all linear models do."}
  lmPredict: {does: Applies a linear model., oracle: NumPy,
    differs: "Refuses a model whose size does not fit the features, and prints no report without `ytest`."}
  lmPredictStats: {does: Reports the residuals and R2 of predictions., oracle: "scikit-learn's `r2_score`",
    differs: Keeps its precision for responses that lie far from 0.}
  steplm: {does: Chooses the features of a linear model one by one., oracle: "Forward selection with scikit-learn's `Ridge`",
    differs: "Keeps its precision for columns that lie far from 0, and adds no feature to an exact fit."}
