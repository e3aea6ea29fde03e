"""Calls of the scalers, imputers and outlier functions, for the tests that run them on Spark and at sites."""

import numpy as np


def inputs(rows=120):
    random = np.random.default_rng(0)
    full = random.standard_t(3, (rows, 4)).round(1) + np.array([0, 3, 0, 50])
    codes = np.c_[random.integers(0, 4, rows), random.integers(1, 4, rows)]
    X, C = (np.where(random.random(each.shape) < 0.1, np.nan, each) for each in (full, codes))
    return {"X": X, "C": C, "Full": full, "y": random.integers(1, 3, (rows, 1)) * 1.0}


_MIXED = 'cbind(X[, 1:2], C), matrix("0 0 1 1", 1, 4)'

# Each gives R, which has the rows of the data, and M, which is small.
CALLS = {
    "scale": "[R, a, b] = scale(Full); M = rbind(a, b); R = R + scaleApply(Full, a, b)",
    "normalize": "[R, a, b] = normalize(X); M = rbind(a, b)",
    "scaleRobust": "[R, a, b, c] = scaleRobust(X); M = rbind(a, b, c)",
    "selectByVarThresh": "[R, M] = selectByVarThresh(cbind(X, X * 0))",
    "toOneHot": "R = toOneHot(y, 3); M = colSums(R)",
    "frequencyEncode": f"[R, M] = frequencyEncode({_MIXED})",
    "WoE": "[R, M] = WoE(C, y, matrix(1, 1, 2))",
    "split": "[R, a, b, c] = split(X, y, 0.6, FALSE, 1); M = as.matrix(nrow(a))",
    "splitBalanced": "[R, a, b, c] = splitBalanced(X, y); M = as.matrix(sum(c))",
    "imputeByMean": f"[R, M] = imputeByMean({_MIXED})",
    "imputeByMedian": f"[R, M] = imputeByMedian({_MIXED})",
    "imputeByMode": "[R, M] = imputeByMode(C)",
    "imputeByFD": "[R, M] = imputeByFD(C[, 1] + 1, C[, 2], 0.4)",
    "na_locf": 'R = na_locf(X / (X > -2), "nocb"); M = colMaxs(R)',
    "mice": "A = cbind(X[, 1], y); [R, M, a, b, c] = mice(A, matrix(0, 1, 2), 1); R += miceApply(A, M, a, b, c)",
    "ampute": "R = ampute(X=Full, seed=1); M = colSums(is.nan(R))",
    "winsorize": "[R, a, b] = winsorize(X=X, verbose=FALSE); M = rbind(a, b)",
    "outlier": "R = X; M = outlier(X, FALSE)",
    "outlierByIQR": "[R, a, b] = outlierByIQR(X, 1.5, 0, 2, FALSE); M = rbind(a, b)",
    "outlierBySd": "[R, a, b] = outlierBySd(X, 2, 1, 2, FALSE); M = rbind(a, b)",
}
