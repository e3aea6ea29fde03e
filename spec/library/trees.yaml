title: Trees, forests and boosting

functions:
  decisionTree:
    does: Grows a classification or regression tree.
    oracle: scikit-learn's DecisionTreeClassifier and DecisionTreeRegressor
    differs: It reaches `max_depth`, takes pure splits by entropy, always fits a response by squared error, tries as many
      features as its header says, repeats with a seed, and accepts raw features, NaN and any whole labels. Given none
      of `min_leaf`, `min_split` and `max_features`, it tries every feature, with leaves that follow the number of rows.
      `max_depth` is at most 30.
  decisionTreePredict:
    does: Predicts from a tree.
    oracle: A walk of the stored layout, and models of the last release
    differs: A NaN matters only at a split on its own feature, every strategy serves regression, and `verbose` prints the score.
  randomForest:
    does: Grows trees on samples of the rows and features.
    oracle: scikit-learn's RandomForestClassifier and RandomForestRegressor
    differs: Its trees grow as `decisionTree`'s do, to a `max_depth` of at most 29. `feature_frac` keeps the type of y, and
      the defaults of `sample_frac`, `min_leaf` and `min_split` follow the number of rows.
  randomForestPredict:
    does: Gives the vote or the mean of a forest.
    oracle: A walk of the stored layout, and models of the last release
    differs: A NaN matters only at a split on its own feature.
  xgboost:
    does: Boosts trees for regression or for two classes.
    oracle: scikit-learn's GradientBoostingRegressor, and an exhaustive search for the best Newton steps
    differs: Splits gain on the residuals, the first prediction is the mean and not the median, it takes any two labels,
      and it prints nothing.
  xgboostPredictRegression:
    does: Predicts a response from boosted trees.
    oracle: scikit-learn's GradientBoostingRegressor, and models of the last release
  xgboostPredictClassification:
    does: Gives the probability of the positive class from boosted trees.
    oracle: An exhaustive search for the best Newton steps, and models of the last release
  impurityMeasures:
    does: Scores each feature by its Gini or information gain.
    oracle: scikit-learn's mutual_info_score and its decision stump
    differs: Any codes, any labels and any number of classes count, as do NaN and a greatest value that rounding put past the last bin.
