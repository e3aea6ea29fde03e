title: Metrics

functions:
  auc: {does: The area under the ROC curve., oracle: "scikit-learn's `roc_auc_score`",
    differs: "Tied scores count a half, and the greater of any two labels is the positive one."}
  confusionMatrix: {does: Counts predicted against true classes., oracle: "scikit-learn's `confusion_matrix`"}
  f1Score: {does: The F1 score of class 1., oracle: "scikit-learn's `f1_score`",
    differs: It has a value where only one class occurs.}
  fdr: {does: The share of each class's predictions that are wrong., oracle: "scikit-learn's `precision_score`"}
  getAccuracy: {does: "Accuracy or balanced accuracy, in percent.",
    oracle: "scikit-learn's `accuracy_score` and `balanced_accuracy_score`",
    differs: "The balanced accuracy leaves out classes that do not occur, and takes any labels. For several columns, the accuracy is a share of the cells."}
  mcc: {does: Matthews's correlation coefficient., oracle: "scikit-learn's `matthews_corrcoef`",
    differs: It is 0 where the predictions or the labels have one class.}
  mae: {does: The mean absolute error., oracle: "scikit-learn's `mean_absolute_error`"}
  mse: {does: The mean squared error., oracle: "scikit-learn's `mean_squared_error`"}
  rmse: {does: The root of the mean squared error., oracle: "scikit-learn's `root_mean_squared_error`"}
  nrmse: {does: That root as a share of the true values' range., oracle: "scikit-learn's `root_mean_squared_error`"}
  mape: {does: The mean error relative to the true value., oracle: "scikit-learn's `mean_absolute_percentage_error`",
    differs: "A 0 that is predicted exactly has the error 0, not NaN."}
  smape: {does: The mean error relative to the mean size of both values., oracle: Its formula in NumPy,
    differs: "A 0 that is predicted exactly has the error 0, not NaN."}
  msmape: {does: The same with a floor under the divisor., oracle: Its formula in NumPy}
  psnr: {does: "The ratio of peak signal to noise, in decibels.", oracle: Its formula in NumPy}
  differenceStatistics: {does: Prints several measures of how two matrices differ., oracle: scikit-learn's errors}
