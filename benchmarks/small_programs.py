"""Scripts on small data that set `r`, and the same in NumPy. The parameters name the inputs in `DATA`."""

import numpy as np

RANDOM = np.random.default_rng(1)
DATA = {
    "X": RANDOM.normal(size=(100, 10)),
    "w": RANDOM.normal(size=(10, 1)),
    "y": RANDOM.normal(size=(100, 1)),
    "groups": RANDOM.integers(1, 6, (100, 1)).astype(float),
    "P": RANDOM.uniform(0.1, 3, (100, 10)),
    "K": RANDOM.integers(0, 9, (100, 10)).astype(float),
    "v": RANDOM.normal(size=(1, 10)),
    "flat": RANDOM.normal(size=100),
    "a": 1.5,
}
DATA["A"] = DATA["X"].T @ DATA["X"]


def _descent(X: np.ndarray, w: np.ndarray, y: np.ndarray) -> np.ndarray:
    for _ in range(3):
        w = w - 0.01 * X.T @ (X @ w - y)
    return w


def _softmax(X: np.ndarray) -> np.ndarray:
    E = np.exp(X - X.max(1, keepdims=True))
    return E / E.sum(1, keepdims=True)


def _halved(y: np.ndarray) -> np.ndarray:
    while y.max() > 0.5:
        y = y / 2
    return y


def _with_cell(X: np.ndarray) -> np.ndarray:
    r = X.copy()
    r[1, 2] = 1
    return r


def _with_column(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    r = X.copy()
    r[:, 1:2] = y
    return r


def _labels(groups: np.ndarray) -> np.ndarray:
    return groups[:, 0].astype(int) - 1


def _group_maxima(y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    labels = _labels(groups)
    r = np.full(labels.max() + 1, -np.inf)
    np.maximum.at(r, labels, y[:, 0])
    return r[:, None]


_SHRINK = "f = function(Matrix[Double] M, Double by) return (Matrix[Double] R) { R = M; if (by > 1) R = M / by }"

SEVERAL = {
    "r = solve(t(X) %*% X, t(X) %*% y)": lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    "r = (X - colMeans(X)) / colSds(X)": lambda X: (X - X.mean(0)) / X.std(0, ddof=1),
    "E = exp(X - rowMaxs(X)); r = E / rowSums(E)": _softmax,
    "r = w; for (i in 1:3) r = r - 0.01 * t(X) %*% (X %*% r - y)": _descent,
    "r = X; for (i in 1:3) r = r * 2": lambda X: X * 2 * 2 * 2,
    "r = y; while (max(r) > 0.5) r = r / 2": _halved,
    f"{_SHRINK}; r = f(X, a)": lambda X, a: X / a if a > 1 else X,
    "r = 1 / (1 + exp(-(X %*% w)))": lambda X, w: 1 / (1 + np.exp(-(X @ w))),
    "r = sum((X %*% w - y)^2)": lambda X, w, y: ((X @ w - y) ** 2).sum(),
    "if (nrow(X) > 1) r = cbind(X, y) else r = X": lambda X, y: np.hstack([X, y]) if len(X) > 1 else X,
    'r = removeEmpty(target=X, margin="rows", select=y > 0)': lambda X, y: X[y[:, 0] > 0],
    "r = ifelse(X > 0, X, P)": lambda X, P: np.where(X > 0, X, P),
    "r = X + 2 * P": lambda X, P: X + 2 * P,
    "r = X + P + K": lambda X, P, K: X + P + K,
    "r = sum(X * P)": lambda X, P: (X * P).sum(),
    "r = sum(X^2)": lambda X: (X**2).sum(),
    "r = t(X) %*% (X %*% w)": lambda X, w: X.T @ (X @ w),
}
CELLS = {
    "r = X + 1": lambda X: X + 1,
    "r = y + groups": lambda y, groups: y + groups,
    "r = flat * 2": lambda flat: (flat * 2)[:, None],
    "r = X * a": lambda X, a: X * a,
    "r = X - v": lambda X, v: X - v,
    "r = X / y": lambda X, y: X / y,
    "r = -X": lambda X: -X,
    "r = X^2": lambda X: X**2,
    "r = P^1.5": lambda P: P**1.5,
    "r = P %% 2": lambda P: P % 2,
    "r = P %/% 2": lambda P: P // 2,
    "r = X > 0": lambda X: (X > 0).astype(float),
    "r = X == P": lambda X, P: (X == P).astype(float),
    "r = X & K": lambda X, K: np.logical_and(X, K).astype(float),
    "r = !K": lambda K: (K == 0).astype(float),
    "r = xor(X, K)": lambda X, K: np.logical_xor(X, K).astype(float),
    "r = bitwAnd(K, 3)": lambda K: (K.astype(int) & 3).astype(float),
    "r = abs(X)": lambda X: abs(X),
    "r = exp(X)": lambda X: np.exp(X),
    "r = log(P)": lambda P: np.log(P),
    "r = log(P, 2)": lambda P: np.log2(P),
    "r = sqrt(P)": lambda P: np.sqrt(P),
    "r = sign(X)": lambda X: np.sign(X),
    "r = floor(X)": lambda X: np.floor(X),
    "r = round(X)": lambda X: np.floor(X + 0.5),
    "r = tanh(X)": lambda X: np.tanh(X),
    "r = sin(X)": lambda X: np.sin(X),
    "r = is.nan(X)": lambda X: np.isnan(X).astype(float),
    "r = max(X, 0)": lambda X: np.maximum(X, 0),
    "r = min(X, P)": lambda X, P: np.minimum(X, P),
    "r = bias_add(X, w)": lambda X, w: X + w.T,
    "r = replace(target=X, pattern=NaN, replacement=0)": lambda X: np.where(np.isnan(X), 0, X),
}
AGGREGATES = {
    "r = sum(X)": lambda X: X.sum(),
    "r = mean(X)": lambda X: X.mean(),
    "r = min(X)": lambda X: X.min(),
    "r = var(X)": lambda X: X.var(ddof=1),
    "r = prod(y)": lambda y: y.prod(),
    "r = trace(A)": lambda A: A.trace(),
    "r = rowSums(X)": lambda X: X.sum(1, keepdims=True),
    "r = rowMeans(X)": lambda X: X.mean(1, keepdims=True),
    "r = rowMaxs(X)": lambda X: X.max(1, keepdims=True),
    "r = rowVars(X)": lambda X: X.var(1, ddof=1, keepdims=True),
    "r = rowIndexMax(X)": lambda X: X.argmax(1, keepdims=True) + 1.0,
    "r = colSums(X)": lambda X: X.sum(0, keepdims=True),
    "r = colMeans(X)": lambda X: X.mean(0, keepdims=True),
    "r = colMaxs(X)": lambda X: X.max(0, keepdims=True),
    "r = colVars(X)": lambda X: X.var(0, ddof=1, keepdims=True),
    "r = colProds(X)": lambda X: X.prod(0, keepdims=True),
    "r = cumsum(X)": lambda X: X.cumsum(0),
    "r = cumsum(y)": lambda y: y.cumsum(0),
    "r = rowcumsum(X)": lambda X: X.cumsum(1),
    "r = cumprod(X)": lambda X: X.cumprod(0),
    "r = cummax(X)": lambda X: np.maximum.accumulate(X),
    "r = contains(target=X, pattern=3)": lambda X: (X == 3).any(),
}
STATISTICS = {
    "r = median(y)": lambda y: np.median(y),
    "r = quantile(y, 0.333)": lambda y: np.sort(y, 0)[33:35].mean(),
    "r = moment(y, 3)": lambda y: ((y - y.mean()) ** 3).mean(),
    "r = cov(y, groups)": lambda y, groups: np.cov(y[:, 0], groups[:, 0])[0, 1],
    "r = countDistinct(K)": lambda K: len(np.unique(K)),
    "r = order(target=y)": lambda y: np.sort(y, 0),
    "r = order(target=X, by=1)": lambda X: X[X[:, 0].argsort(kind="stable")],
    "r = order(target=y, index.return=TRUE)": lambda y: y.argsort(0, kind="stable") + 1.0,
    "r = order(target=unique(groups))": lambda groups: np.unique(groups)[:, None],
    "r = table(groups, 1)": lambda groups: np.bincount(groups[:, 0].astype(int))[1:, None].astype(float),
    "r = table(groups, groups)": lambda groups: np.bincount(_labels(groups) * 6).reshape(5, 5).astype(float),
    "r = table(seq(1, 100), groups)": lambda groups: np.eye(5)[_labels(groups)],
    'r = aggregate(target=y, groups=groups, fn="sum")': lambda y, groups: np.bincount(
        groups[:, 0].astype(int), y[:, 0]
    )[1:, None],
    'r = aggregate(target=y, groups=groups, fn="count")': lambda y, groups: np.bincount(groups[:, 0].astype(int))[
        1:, None
    ].astype(float),
    'r = aggregate(target=y, groups=groups, fn="mean")': lambda y, groups: (
        np.bincount(labels := _labels(groups), y[:, 0]) / np.bincount(labels)
    )[:, None],
    'r = aggregate(target=y, groups=groups, fn="max")': _group_maxima,
}
LINEAR_ALGEBRA = {
    "r = X %*% w": lambda X, w: X @ w,
    "r = t(X) %*% X": lambda X: X.T @ X,
    "r = t(X) %*% y": lambda X, y: X.T @ y,
    "r = A %*% A": lambda A: A @ A,
    "r = y %*% v": lambda y, v: y @ v,
    'r = outer(y, v, "+")': lambda y, v: y + v,
    'r = einsum("ij,jk->ik", X, A)': lambda X, A: np.einsum("ij,jk->ik", X, A),
    "r = inv(A)": lambda A: np.linalg.inv(A),
    "r = solve(X, y)": lambda X, y: np.linalg.lstsq(X, y)[0],
    "r = cholesky(A)": lambda A: np.linalg.cholesky(A),
    "r = det(A)": lambda A: np.linalg.det(A),
    "[r, V] = eigen(A)": lambda A: np.linalg.eigh(A)[0][:, None],
    "[H, r] = qr(X[1:11,])": lambda X: np.linalg.qr(X[:11], "complete")[1],
    "[U, r, V] = svd(X)": lambda X: np.diag(np.linalg.svd(X, False)[1]),
    "[r, I] = fft(y[1:64,])": lambda y: np.fft.fft2(y[:64]).real,
}
MOVES = {
    "r = nrow(X)": lambda X: X.shape[0],
    "r = as.scalar(X[2, 3])": lambda X: float(X[1, 2]),
    "r = X[1:10,]": lambda X: X[:10],
    "r = X[, 2]": lambda X: X[:, 1:2],
    "r = X; r[2, 3] = 1": _with_cell,
    "r = X; r[, 2] = y": _with_column,
    "r = t(X)": lambda X: X.T,
    "r = rev(X)": lambda X: X[::-1],
    "r = matrix(X, rows=10, cols=100)": lambda X: X.reshape(10, 100),
    "r = roll(X, 1)": lambda X: np.roll(X, 1, 0),
    "r = cbind(X, y)": lambda X, y: np.hstack([X, y]),
    "r = rbind(X, P, K)": lambda X, P, K: np.vstack([X, P, K]),
    "r = diag(A)": lambda A: np.diag(A)[:, None],
    "r = diag(w)": lambda w: np.diag(w[:, 0]),
    "r = lower.tri(target=A, diag=TRUE, values=TRUE)": lambda A: np.tril(A),
    'r = removeEmpty(target=K, margin="rows")': lambda K: K[K.any(1)],
}
NEW_MATRICES = {
    "r = matrix(0, 100, 10)": lambda: np.zeros((100, 10)),
    "r = matrix(1, 100, 10)": lambda: np.ones((100, 10)),
    "r = seq(1, 100)": lambda: np.arange(1.0, 101)[:, None],
    "r = rand(rows=100, cols=10)": lambda: RANDOM.random((100, 10)),
    "r = X + rand(rows=100, cols=10)": lambda X: X + RANDOM.random((100, 10)),
    'r = rand(rows=100, cols=10, pdf="normal")': lambda: RANDOM.normal(size=(100, 10)),
    "r = sample(100, 100)": lambda: RANDOM.permutation(100)[:, None] + 1.0,
    "r = sample(100, 10)": lambda: RANDOM.choice(100, (10, 1), replace=False) + 1.0,
    "r = sample(100, 100, TRUE)": lambda: RANDOM.integers(1, 101, (100, 1)).astype(float),
}

FAMILIES = {
    "Several operations": SEVERAL,
    "Cell operators": CELLS,
    "Aggregates": AGGREGATES,
    "Statistics and tables": STATISTICS,
    "Linear algebra": LINEAR_ALGEBRA,
    "Sizes, slices and moves": MOVES,
    "New and random matrices": NEW_MATRICES,
}
