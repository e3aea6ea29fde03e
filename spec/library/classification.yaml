title: Linear classifiers and naive Bayes

functions:
  gaussianClassifier: {does: Fits a normal distribution to each class., oracle: "NumPy's `cov` and SciPy's `multivariate_normal`",
    differs: The accuracy that it prints holds for determinants that are too small or large for a double.}
  l2svm: {does: Fits a linear support vector machine for two classes., oracle: "scikit-learn's `LinearSVC`",
    differs: "Converges on unscaled columns, and refuses NaN or labels of one class, for which SystemDS's model is NaN."}
  l2svmPredict: {does: "Applies a model of `l2svm`.", oracle: NumPy, differs: "The labels are 1 and 0, where SystemDS's are all 1."}
  msvm: {does: Fits a linear support vector machine for each class against the rest., oracle: "scikit-learn's `LinearSVC`",
    differs: "Converges on unscaled columns. Label 0 becomes a last class, where SystemDS's drops it."}
  msvmPredict: {does: "Applies a model of `msvm`.", oracle: NumPy, differs: "A class that had no rows always scores `-Inf`."}
  multiLogReg: {does: Fits a multinomial logistic regression., oracle: "scikit-learn's `LogisticRegression` and statsmodels' `MNLogit`",
    differs: "Converges on columns that differ much in size or lie far from 0, and refuses labels with fractions and a negative `reg`."}
  multiLogRegPredict: {does: "Applies a model of `multiLogReg`.", oracle: "SciPy's `softmax`",
    differs: "Large scores do not give NaN. Label 0 is always the baseline, and with no labels it gives no warning and an accuracy of 0."}
  naiveBayes: {does: Fits multinomial naive Bayes., oracle: "scikit-learn's `MultinomialNB`"}
  naiveBayesPredict: {does: "Applies a model of `naiveBayes`.", oracle: "scikit-learn's `MultinomialNB`",
    differs: A conditional of 0 does not make every score NaN.}
