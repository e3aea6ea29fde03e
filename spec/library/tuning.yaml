title: Cross-validation and tuning

functions:
  cvlm: {does: "Predicts each fold of rows by `lm` on the others.", oracle: "scikit-learn's `cross_val_predict`",
    differs: "Predicts the rows that are left over too, can fit an intercept, and shares out rows that come class by class."}
  gridSearch: {does: Tries every combination of a training function's parameters., oracle: "scikit-learn's `GridSearchCV`",
    differs: "With `cv`, it holds out the rows that it scores, trains the winner on all rows, and shares out rows that come class by class. By default `lm` gets its own `reg`, and not -1."}
  hyperband: {does: "Tunes `lmCG` by successive halving of random candidates.", oracle: "scikit-learn's `Ridge`",
    differs: "Rounding never loses a bracket, it refuses a parameter that it cannot tune, and `verbose` prints only the winners."}
