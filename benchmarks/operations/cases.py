"""Each operation as a script that sets `r`, and as one or more peers that give the same."""

import warnings
from functools import reduce
from itertools import accumulate

import numpy as np
import pandas as pd
import polars as pl
import scipy.linalg as la
import scipy.sparse as sp
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from benchmarks.operations.data import ENCODE, SPEC, col, levels_of, random

warnings.simplefilter("ignore", sp.SparseEfficiencyWarning)
CASES = {}


def case(name, script, *peers, by=lambda result: result):
    """`by` gives what is compared, where results may rightly differ: in order, in signs, or by chance."""
    CASES[name] = script, peers, by


def ordered(result):
    return np.sort(result, None)


def moments(result):
    cells = result.data if sp.issparse(result) else result
    return np.round([cells.mean() / cells.std(), np.log10(cells.size)], 1)


def in_file(path):
    return pl.read_csv(path, has_header=False) if path.endswith("csv") else pl.read_parquet(path)


def counted(a, b):
    return sp.csr_array((np.ones(len(a)), (a.astype(np.int32) - 1, b.astype(np.int32) - 1)))


def grouped(table, key, value):
    return table.group_by(key).agg(value).sort(key).drop(key)


def places(x):
    return x.astype(np.intp) - 1


def put(X, where, value):
    X = X.copy()
    X[where] = value
    return X


def by_columns(A, count):
    A = A.tocsc()
    return sum(A[:, i : i + 1].max() for i in range(count))


def windows(X, channels, size, stride, padding):
    side = int((X.shape[1] // channels) ** 0.5)
    X = np.pad(X.reshape(-1, channels, side, side), [(0, 0), (0, 0), (padding,) * 2, (padding,) * 2])
    return sliding_window_view(X, (size, size), (2, 3))[:, :, ::stride, ::stride]


def convolved(X, filters, channels, size, stride, padding):
    patches = windows(X, channels, size, stride, padding).transpose(0, 1, 4, 5, 2, 3)
    return (filters @ patches.reshape(len(X), filters.shape[1], -1)).reshape(len(X), -1)


def pooled(X, channels, size, stride, combine):
    patches = windows(X, channels, size, stride, 0)
    result = patches[..., 0, 0].copy()
    for at in range(1, size * size):
        combine(result, patches[..., at // size, at % size], out=result)
    return result.reshape(len(X), -1)


def lstm(series, gates):
    out = c = np.zeros((64, 128))
    for now in np.split(series, series.shape[1] // 32, 1):
        z = np.hstack([now, out]) @ gates
        i, f, o = np.split(expit(z[:, :384]), 3, 1)
        c = f * c + i * np.tanh(z[:, 384:])
        out = o * np.tanh(c)
    return out


def recoded(Fl, levels):
    return Fl.with_columns(col(each.name).cast(pl.Enum(each)).to_physical() + 1 for each in levels).to_numpy()


def one_hot(C):
    codes, words = pd.factorize(C["city"])
    cols = np.column_stack([codes, np.full(len(C), len(words))]).ravel()
    return sp.csr_array((np.column_stack([np.ones(len(C)), C["x"]]).ravel(), cols, np.arange(0, len(cols) + 1, 2)))


def fibonacci(k):
    return k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)


def halves(X):
    return X.max() if len(X) <= 100 else halves(X[: len(X) // 2]) + halves(X[len(X) // 2 :])


def standard(X):
    return (X - X.mean(0)) / X.std(0, ddof=1)


# fmt: off
case("order vector", "r = order(target=x)", lambda x: np.sort(x), lambda Gl: Gl["x"].sort())
case("order index", "r = order(target=x, index.return=TRUE)",
     lambda x: np.argsort(x) + 1, lambda Gl: Gl["x"].arg_sort() + 1)
case("order tall", "r = order(target=T, by=3)",
     lambda T: T.take(np.argsort(T[:, 2]), 0), lambda Tl: Tl.sort("column_2"))
case("order three keys", 'r = order(target=K, by=matrix("1 2 3", 3, 1))',
     lambda Kl: Kl.sort(Kl.columns[:3], maintain_order=True))
case("order medium", "r = order(target=M, by=2, decreasing=TRUE)", lambda M: M.take(np.argsort(-M[:, 1]), 0))
case("order sparse", "r = order(target=S, by=1)", lambda S: S[np.argsort(S[:, [0]].toarray()[:, 0], kind="stable")])
case("order top ten", "o = order(target=x, decreasing=TRUE); r = o[1:10,]",
     lambda x: np.sort(np.partition(x, -10)[-10:])[::-1], lambda Gl: Gl["x"].top_k(10).sort(descending=True))
case("table counts", "r = table(g, 1)", lambda g: np.bincount(places(g)))
case("table dense", "r = table(K[,1], K[,2])",
     lambda K: np.bincount(places(K[:, 0] * 100 + K[:, 1] - 100)).reshape(100, 100))
case("table sparse", "r = table(h, g)", lambda h, g: counted(h, g))
case("table one-hot", "r = table(seq(1, nrow(g)), g)",
     lambda g: sp.csr_array((np.ones(len(g)), places(g), np.arange(len(g) + 1))))
case("table gather", "r = table(seq(1, nrow(h)), h, nrow(h), nrow(T)) %*% T", lambda h, T: T.take(places(h), 0))
case("table group sums", "r = t(table(seq(1, nrow(g)), g)) %*% T",
     lambda g, T: sp.csc_array((np.ones(len(g)), places(g), np.arange(len(g) + 1))) @ T)
case("unique few", "r = unique(g)", lambda g: pd.unique(g), lambda g: pl.Series(g).unique(maintain_order=True))
case("unique many", "r = unique(h)", lambda h: pd.unique(h), lambda h: pl.Series(h).unique(maintain_order=True))
case("countDistinct", "r = countDistinct(h)", lambda h: len(np.unique(h)), lambda h: pl.Series(h).n_unique())
case("countDistinct columns", "r = colCountDistinct(K)", lambda Kl: Kl.select(pl.all().n_unique()))
case("order ties", "r = order(target=cbind(g / 7, x), by=seq(1, 2))",
     lambda Gl: Gl.select(col("g") / 7, "x").sort("g", "x"))
case("median", "r = median(x)", lambda x: np.median(x), lambda Gl: Gl["x"].median())
case("median columns", "r = matrix(0, 1, 10); for (j in 1:10) r[1,j] = median(T[,j])",
     lambda T: np.median(T, 0), lambda Tl: Tl.median())
case("quantiles", 'r = quantile(x, matrix("0.25 0.5 0.75", 3, 1))',
     lambda x: np.quantile(x, [0.25, 0.5, 0.75], method="inverted_cdf"),
     lambda x: np.sort(x)[len(x) // 4 * np.arange(1, 4) - 1])
case("removeEmpty select", 'r = removeEmpty(target=T, margin="rows", select=x > 0.5)',
     lambda T, x: T.compress(x > 0.5, 0), lambda Tl, Gl: Tl.filter(Gl["x"] > 0.5))
case("removeEmpty NaN rows", 'r = removeEmpty(target=N, margin="rows", select=rowSums(is.nan(N)) == 0)',
     lambda N: N.compress(~np.isnan(N).any(1), 0))
case("removeEmpty wide", 'r = removeEmpty(target=W, margin="cols", select=W[1,] > 0.5)',
     lambda W: W.compress(W[0] > 0.5, 1))
case("removeEmpty ultra rows", 'r = removeEmpty(target=U, margin="rows")', lambda U: U[np.diff(U.indptr) > 0])
case("removeEmpty ultra cols", 'r = removeEmpty(target=U, margin="cols")',
     lambda U: U[:, np.flatnonzero(np.bincount(U.indices))])
case("cumsum vector", "r = cumsum(x)", lambda x: x.cumsum())
case("cumsum tall", "r = cumsum(T)", lambda T: T.cumsum(0), lambda Tl: Tl.select(pl.all().cum_sum()))
case("cumsum wide", "r = cumsum(W)", lambda W: W.cumsum(0))
case("cumsum along rows", "r = t(cumsum(t(Q)))", lambda Q: Q.cumsum(1))
case("cummax tall", "r = cummax(T)", lambda T: np.maximum.accumulate(T), lambda Tl: Tl.select(pl.all().cum_max()))
case("rbind tall", "r = rbind(T, K)", lambda T, K: np.vstack([T, K]))
case("cbind tall", "r = cbind(T, matrix(1, nrow(T), 1))", lambda T: np.hstack([T, np.ones((len(T), 1))]))
case("rbind sparse", "r = rbind(S, S2)", lambda S, S2: sp.vstack([S, S2]))
case("cbind sparse", "r = cbind(S, S2)", lambda S, S2: sp.hstack([S, S2]))
case("rbind loop", "r = matrix(0, 0, 10); for (i in 1:n) r = rbind(r, T[i,] * 2)",
     lambda T, n: np.array([T[i] * 2 for i in range(n)]))
case("cbind loop", "r = matrix(0, 100, 0); for (i in 1:(n / 5)) r = cbind(r, W[,i] * 2)",
     lambda W, n: np.column_stack([W[:, i] * 2 for i in range(n // 5)]))
case("rbind sparse loop", "r = S[1:10,]; for (i in 2:(n / 20)) r = rbind(r, S[10 * i - 9:10 * i,])",
     lambda S, n: sp.vstack([S[i : i + 10] for i in range(0, n // 2, 10)]))
case("rbind front loop", "r = T[1,]; for (i in 2:n) r = rbind(T[i,], r)",
     lambda T, n: np.array([T[i] for i in range(n)][::-1]))
case("rbind if loop", "r = matrix(0, 0, 10); for (i in 1:n) if (sum(T[i,]) > 5) r = rbind(r, T[i,])",
     lambda T, n: np.array([row for row in T[:n] if row.sum() > 5]))
case("rbind recurrence loop", "r = T[1,]; for (i in 2:n) r = rbind(r, r[i - 1,] / 2 + T[i,])",
     lambda T, n: np.array([*accumulate(T[:n], lambda last, row: last / 2 + row)]))
case("set sparse rows loop", "r = S; for (i in 1:(n / 10)) r[i,] = S2[i,]",
     lambda S, S2, n: sp.vstack([*(S2[i : i + 1] for i in range(n // 10)), S[n // 10 :]]))
case("set block", "r = Q; r[1:100,] = Q[101:200,]", lambda Q: put(Q, np.s_[:100], Q[100:200]))
case("set columns loop", "r = T; for (j in 1:10) r[,j] = T[,j] - mean(T[,j])", lambda T: T - T.mean(0))
case("set sparse cells", "r = S; for (i in 1:(n / 100)) r[i, 7 * i - 6] = i",
     lambda S, n: put(S, (at := np.arange(n // 100), 7 * at), at + 1.0))
case("set ultra cells", "r = U; for (i in 1:(n / 200)) r[i, 7 * i - 6] = i",
     lambda U, n: put(U, (at := np.arange(n // 200), 7 * at), at + 1.0))
case("set sparse block", "r = S; r[1:100,] = S2[1:100,]", lambda S, S2: sp.vstack([S2[:100], S[100:]]))
case("set sparse column", "r = S; r[,1] = S2[,1]", lambda S, S2: sp.hstack([S2[:, :1], S[:, 1:]]))
case("set small sparse cell", "r = Z; r[1,1] = 5; r = r %*% v", lambda Z, v: put(Z, (0, 0), 5) @ v)
case("slice sparse rows loop", "r = 0; for (i in 1:(n / 5)) r = r + max(S[i,])",
     lambda S, n: sum(S[i : i + 1].max() for i in range(n // 5)))
case("slice ultra rows loop", "r = 0; for (i in 1:(n / 5)) r = r + sum(U[i,] ^ 2)",
     lambda U, n: sum((U[i : i + 1].data ** 2).sum() for i in range(n // 5)))
case("slice sparse batches", "r = 0; for (i in seq(1, nrow(S) - 99, 100)) r = r + max(S[i:i + 99,] %*% B)",
     lambda S, B: sum((S[i : i + 100] @ B).max() for i in range(0, S.shape[0] - 99, 100)))
case("slice sparse cols", "r = S[,101:1100]", lambda S: S[:, 100:1100])
case("slice sparse cols loop", "r = 0; for (i in 1:(n / 50)) r = r + max(S[,i])", lambda S, n: by_columns(S, n // 50))
case("slice sparse cells loop", "r = 0; for (i in 1:(n / 5)) r = r + as.scalar(S[i,i])",
     lambda S, n: sum(S[i, i] for i in range(n // 5)))
case("slice wide cols loop", "r = 0; for (i in 1:n) r = r + sd(W[,i])",
     lambda W, n: sum(W[:, i].std(ddof=1) for i in range(n)))
case("transpose add", "r = Q + t(Q)", lambda Q: Q + Q.T)
case("transpose reshape", "r = matrix(t(T), length(T), 1)", lambda T: T.T.ravel())
case("reshape sparse by column", "r = matrix(S, nrow(S) * 2, ncol(S) / 2, byrow=FALSE)",
     lambda S: S.reshape(S.shape[0] * 2, -1, order="F").tocsr())
case("transpose sparse", "r = t(S)", lambda S: S.T.tocsr())
case("transpose ultra add", "r = U + t(U)", lambda U: U + U.T)
case("reshape by column", "r = matrix(Q, nrow(Q) * 2, ncol(Q) / 2, byrow=FALSE)",
     lambda Q: Q.reshape(len(Q) * 2, -1, order="F"))
case("reshape sparse", "r = matrix(S, nrow(S) * 2, ncol(S) / 2)", lambda S: S.reshape(S.shape[0] * 2, -1).tocsr())
case("rev tall", "r = rev(T)", lambda T: T[::-1].copy())
case("lower.tri", "r = lower.tri(target=Q, diag=TRUE, values=TRUE)", lambda Q: np.tril(Q))
case("diag scale sparse", "r = diag(rowSums(S)) %*% S", lambda S: sp.diags_array(S.sum(1)) @ S)
case("outer compare", 'r = outer(v, t(v), "<")', lambda v: (v[:, None] < v).astype(float))
case("outer product", "r = v %*% t(v)", lambda v: np.outer(v, v))
case("outer kernel sums", 'r = rowSums(exp(-outer(v, t(v), "-")^2))',
     lambda v: np.exp(-((v[:, None] - v) ** 2)).sum(1))
case("shifted maximum", "k = nrow(Q); r = max(Q, rbind(Q[2:k,], Q[1,]), cbind(Q[,2:k], Q[,1])) - Q",
     lambda Q: np.maximum(np.maximum(Q, np.roll(Q, -1, 0)), np.roll(Q, -1, 1)) - Q)
case("gated layer", "G = Q %*% Q[,1:128]; r = tanh(G[,1:64]) / (1 + exp(-G[,65:128]))",
     lambda Q: np.tanh((G := Q @ Q[:, :128])[:, :64]) * expit(G[:, 64:]))
case("outer ranks", 'r = rowSums(outer(v, t(v), ">"))', lambda v: np.sort(v).searchsorted(v))
case("rowIndexMax tall", "r = rowIndexMax(T)", lambda T: T.argmax(1) + 1)
case("rowIndexMax wide", "r = rowIndexMax(W)", lambda W: W.argmax(1) + 1)
case("rowIndexMax transposed", "r = rowIndexMax(t(W))", lambda W: W.argmax(0) + 1)
case("rowIndexMax sparse", "r = rowIndexMax(S)", lambda S: S.argmax(1) + 1)
case("colSds wide", "r = colSds(W)", lambda W: W.std(0, ddof=1))
case("standardise medium", "r = (M - colMeans(M)) / colSds(M)", lambda M: standard(M))
case("softmax wide", "e = exp(W - rowMaxs(W)); r = e / rowSums(e)",
     lambda W: (e := np.exp(W - W.max(1, keepdims=True))) / e.sum(1, keepdims=True))
case("cov", "r = cov(x, h)", lambda x, h: np.cov(x, h)[0, 1], lambda Gl: Gl.select(pl.cov("x", "h")))
case("colMaxs sparse", "r = colMaxs(S)", lambda S: S.max(0).toarray())
case("colSums ultra", "r = colSums(U)", lambda U: U.sum(0))
case("multiply sparse", "r = S * S2", lambda S, S2: S * S2)
case("normalise sparse", "r = S / rowSums(S)", lambda S: sp.diags_array(1 / S.sum(1)) @ S)
case("threshold sparse", "r = S * (S > 0.5)", lambda S: S * (S > 0.5))
case("aggregate sum", 'r = aggregate(target=x, groups=g, fn="sum")',
     lambda x, g: np.bincount(places(g), x), lambda Gl: grouped(Gl, "g", col("x").sum()))
case("aggregate many groups", 'r = aggregate(target=x, groups=h, fn="sum")', lambda x, h: np.bincount(places(h), x))
case("aggregate variance", 'r = aggregate(target=x, groups=g, fn="variance")',
     lambda Gl: grouped(Gl, "g", col("x").var()))
case("aggregate max", 'r = aggregate(target=x, groups=g, fn="max")', lambda Gl: grouped(Gl, "g", col("x").max()))
case("aggregate tall mean", 'r = aggregate(target=T, groups=g, fn="mean")',
     lambda Tl, Gl: grouped(Tl.with_columns(Gl["g"]), "g", pl.all().mean()))
case("replace NaN", "r = replace(target=N, pattern=NaN, replacement=0)", lambda N: np.where(np.isnan(N), 0, N))
case("replace sparse", "r = replace(target=S, pattern=NaN, replacement=1)",
     lambda S: sp.csr_array((np.where(np.isnan(S.data), 1, S.data), S.indices, S.indptr), S.shape))
case("ifelse tall", "r = ifelse(T > 0.5, T, K)", lambda T, K: np.where(T > 0.5, T, K))
case("ifelse sparse", "r = ifelse(Z > 0.5, Z, 0)", lambda Z: Z * (Z > 0.5))
case("modulus", "r = K %% 7", lambda K: K % 7, lambda Kl: Kl % 7)
case("power", "r = Q ^ 1.7", lambda Q: Q**1.7)
case("sin", "r = sin(Q)", lambda Q: np.sin(Q))
case("tanh", "r = tanh(Q)", lambda Q: np.tanh(Q))
case("solve", "r = solve(P, Q[,1])",
     lambda P, Q: np.linalg.solve(P, Q[:, 0]), lambda P, Q: la.cho_solve(la.cho_factor(P), Q[:, 0]))
case("solve least squares", "r = solve(T, x)", lambda T, x: np.linalg.lstsq(T, x)[0])
case("solve triangular", "r = solve(lower.tri(target=P, diag=TRUE, values=TRUE), Q[,1])",
     lambda P, Q: la.solve_triangular(P, Q[:, 0], lower=True))
case("inverse", "r = inv(E)", lambda E: np.linalg.inv(E), lambda E: la.inv(E))
case("cholesky", "r = cholesky(P)", lambda P: np.linalg.cholesky(P), lambda P: la.cholesky(P).T)
case("eigen", "[r, V] = eigen(E)", lambda E: np.linalg.eigh(E)[0])
case("svd square", "[L, s, R] = svd(E); r = diag(s)", lambda E: np.linalg.svd(E)[1])
case("svd tall", "[L, s, R] = svd(T); r = diag(s)", lambda T: la.svd(T, full_matrices=False)[1])
case("svd medium", "[L, s, R] = svd(M); r = diag(s)", lambda M: np.linalg.svd(M, full_matrices=False)[1])
case("qr tall", "[H, R] = qr(T); r = R[1:10,]", lambda T: la.qr(T, mode="raw")[1], by=np.abs)
case("qr zero corner", "A = E; A[1,1] = 0; [H, r] = qr(A)",
     lambda E: la.qr(put(E, (0, 0), 0), mode="raw")[1], by=np.abs)
case("solve by factor", "L = cholesky(E); r = solve(t(L), solve(L, E[,1:20]))",
     lambda E: la.cho_solve(la.cho_factor(E), E[:, :20]))
case("svd tall vectors", "[L, s, R] = svd(T); r = L", lambda T: la.svd(T, full_matrices=False)[0], by=np.abs)
case("leverages", "r = diag(T %*% inv(t(T) %*% T) %*% t(T))",
     lambda T: np.einsum("ij,ij->i", T @ np.linalg.inv(T.T @ T), T))
case("laplacian", "r = diag(rowSums(Q)) - Q", lambda Q: np.diag(Q.sum(1)) - Q)
case("diag scale dense", "r = E %*% diag(E[,1])", lambda E: E * E[:, 0])
case("product rows", "A = Q %*% P; r = A[1:10,]", lambda Q, P: Q[:10] @ P)
case("product wide", "r = W %*% t(W)", lambda W: W @ W.T)
case("product tall", "r = t(T) %*% K", lambda T, K: T.T @ K)
case("product sparse sparse", "r = Z %*% Z", lambda Z: Z @ Z)
case("product ultra ultra", "r = U %*% U", lambda U: U @ U)
case("product sparse gram", "r = t(Z) %*% Z", lambda Z: Z.T @ Z)
case("product sparse dense", "r = S %*% B", lambda S, B: S @ B)
case("product dense sparse", "r = t(B) %*% t(S)", lambda S, B: B.T @ S.T)
case("product sparse repeated", "r = B; for (i in 1:10) r = t(S) %*% tanh(S %*% r / 100)",
     lambda S, B: reduce(lambda r, _: S.T @ np.tanh(S @ r / 100), range(10), B))
case("product ultra vector", "r = t(U) %*% x", lambda U, x: U.T @ x)
IMAGES, MAPS = "input_shape=[nrow(images),3,64,64]", "input_shape=[nrow(maps),64,14,14]"
case("conv2d 7x7 stride 2", f"r = conv2d(images, F7, {IMAGES}, filter_shape=[16,3,7,7], stride=[2,2], padding=[3,3])",
     lambda images, F7: convolved(images, F7, 3, 7, 2, 3))
case("conv2d 3x3", f"r = conv2d(maps, F3, {MAPS}, filter_shape=[64,64,3,3], stride=[1,1], padding=[1,1])",
     lambda maps, F3: convolved(maps, F3, 64, 3, 1, 1))
case("conv2d 1x1", f"r = conv2d(maps, F1, {MAPS}, filter_shape=[128,64,1,1], stride=[1,1], padding=[0,0])",
     lambda maps, F1: (F1 @ maps.reshape(len(maps), 64, -1)).reshape(len(maps), -1))
case("max_pool 3x3", f"r = max_pool(maps, {MAPS}, pool_size=[3,3], stride=[2,2], padding=[0,0])",
     lambda maps: pooled(maps, 64, 3, 2, np.maximum))
case("avg_pool global", f"r = avg_pool(maps, {MAPS}, pool_size=[14,14], stride=[1,1], padding=[0,0])",
     lambda maps: maps.reshape(len(maps), 64, -1).mean(2))
case("lstm", "z = matrix(0, 64, 128); [r, c, a, b, e] = lstm(series, gates, matrix(0, 1, 512), z, z, FALSE)", lstm)
case("rand uniform", "r = rand(rows=n * 100, cols=10, seed=1)", lambda n: random.random((n * 100, 10)), by=moments)
case("rand normal", 'r = rand(rows=n * 100, cols=10, pdf="normal", seed=1)',
     lambda n: random.standard_normal((n * 100, 10)), by=moments)
case("rand poisson", 'r = rand(rows=n * 100, cols=1, pdf="poisson", lambda=25, seed=1)',
     lambda n: random.poisson(25, n * 100), by=moments)
case("rand ultra", "r = rand(rows=n * 100, cols=n * 100, sparsity=0.01 / n, seed=1)",
     lambda n: sp.random_array((n * 100,) * 2, density=0.01 / n, format="csr", rng=random), by=moments)
case("rand small loop", "r = matrix(0, 10, 10); for (i in 1:n) r = r + rand(rows=10, cols=10)",
     lambda n: sum(random.random((10, 10)) for _ in range(n)), by=np.shape)
case("sample permutation", "r = sample(n * 100, n * 100)", lambda n: random.permutation(n * 100) + 1, by=ordered)
case("sample few", "r = sample(n * 1000, 1000)", lambda n: random.choice(n * 1000, 1000, replace=False), by=np.size)
case("sample replace", "r = sample(n * 100, n * 100, TRUE)",
     lambda n: random.integers(n * 100, size=n * 100), by=moments)
case("transformencode recode", ENCODE, lambda Fl: recoded(Fl, levels_of(Fl)),
     lambda F: np.column_stack([pd.factorize(F["city"])[0] + 1, pd.factorize(F["user"])[0] + 1, F["x"]]))
case("transformencode dummycode", '[r, m] = transformencode(target=C, spec="{dummycode: [city]}")', one_hot)
case("transformapply", f"r = transformapply(target=F, {SPEC}, meta=metadata)", recoded)
case("transformdecode", f"r = transformdecode(target=codes, {SPEC}, meta=metadata)",
     lambda codes, levels: pl.DataFrame([*(levels[j][places(codes[:, j])] for j in (0, 1)), pl.Series(codes[:, 2])]))
case("map few values", 'r = map(C[,1], "s -> s.toUpperCase()")',
     lambda C: C["city"].str.upper(), lambda Cl: Cl["city"].str.to_uppercase())
case("map many values", 'r = map(F[,2], "s -> s.trim().toLowerCase()")',
     lambda F: F["user"].str.strip().str.lower(), lambda Fl: Fl["user"].str.strip_chars().str.to_lowercase())
case("frame to numbers", "r = as.matrix(D)", lambda Dl: Dl.cast(pl.Float64))
case("frame compare", "r = as.matrix(F[,2] == rbind(F[2:nrow(F),2], F[1,2]))",
     lambda Fl: Fl["user"] == pl.concat([Fl["user"][1:], Fl["user"][:1]]))
case("frame filter", 'r = removeEmpty(target=F, margin="rows", select=x > 0.5)',
     lambda F, x: F[x > 0.5], lambda Fl: Fl.filter(col("x") > 0.5))
case("frame replace", 'r = replace(target=C, pattern="City 7", replacement="Oslo")',
     lambda Cl: Cl.with_columns(col("city").replace("City 7", "Oslo")))
case("frame ordered compare", "r = as.matrix(F[,1] > F[,2])", lambda Fl: Fl["city"] > Fl["user"])
case("map split", 'r = map(F[,2], "s -> s.split(\\"-\\")[1]")', lambda Fl: Fl["user"].str.split("-").list.get(1))
case("map to number", 'r = as.matrix(map(F[,2], "s -> Integer.parseInt(s.substring(4)) + 1"))',
     lambda Fl: Fl["user"].str.slice(4).cast(pl.Int64) + 1)
case("frame cells loop", "r = 0; for (i in 1:n) r = r + as.scalar(C[i,2])",
     lambda Cl, n: sum(Cl.item(i, 1) for i in range(n)))
case("frame set loop", 'r = C; for (i in 1:n) r[i,1] = "new" + i',
     lambda Cl, n: Cl.with_columns(Cl["city"].scatter(range(n), [f"new{i + 1}" for i in range(n)])))
case("frame rbind loop", "r = C[1,]; for (i in 2:(n / 5)) r = rbind(r, C[i,])",
     lambda Cl, n: pl.concat([Cl[i] for i in range(n // 5)], rechunk=True))
case("string concat loop", 'r = ""; for (i in 1:(n * 5)) r = r + "item " + i + ","',
     lambda n: "".join([f"item {i + 1}," for i in range(n * 5)]))
case("list append loop", "l = list(); for (i in 1:(n * 2)) l = append(l, i); r = as.matrix(l)",
     lambda n: np.array([i + 1 for i in range(n * 2)]))
case("list append rbind", "l = list(); for (i in 1:n) l = append(l, T[i,] * 2); r = rbind(l)",
     lambda T, n: np.array([T[i] * 2 for i in range(n)]))
case("recursion scalar", """f = function(int k) return (int y) { if (k < 2) y = k else y = f(k - 1) + f(k - 2) }
     r = 0; for (i in 1:(n / 1000)) r = r + f(20 + i %% 2)""",
     lambda n: sum(fibonacci(20 + (i + 1) % 2) for i in range(n // 1000)))
case("recursion matrix", """f = function(matrix[double] A) return (double y) {
       k = nrow(A) %/% 2; if (nrow(A) <= 100) y = max(A) else y = f(A[1:k,]) + f(A[k + 1:nrow(A),]) }
     r = f(T)""", lambda T: halves(T))
case("euclid loop", """r = 0; for (i in 1:(n * 10)) { a = i; b = 5040; while (b > 0) { t = a %% b; a = b; b = t }
       r = r + a }""", lambda n: np.gcd(np.arange(1, n * 10 + 1), 5040).sum())
case("binary search loop", """s = seq(0, 1, 1 / 4096); r = 0
     for (i in 1:(n * 10)) { v = as.scalar(x[i]); low = 1; high = 4097
       while (low < high) { k = (low + high) %/% 2; if (as.scalar(s[k]) < v) low = k + 1 else high = k }
       r = r + low }""", lambda x, n: (np.linspace(0, 1, 4097).searchsorted(x[: n * 10]) + 1).sum())
case("varying window loop", "r = 0; for (i in 1:n) r = r + max(x[i:(i + i %% 50),])",
     lambda x, n: sum(x[i - 1 : i + i % 50].max() for i in range(1, n + 1)))
SHRINK = "f = function(matrix[double] A, double k) return (matrix[double] Y) { Y = max(A - k, 0) }; r = 0\n"
case("function calls", SHRINK + "for (i in 1:n) r = r + sum(f(T[i,], 0.5))",
     lambda T, n: sum(np.maximum(T[i] - 0.5, 0).sum() for i in range(n)))
case("eval calls", SHRINK + 'for (i in 1:n) r = r + sum(eval("f", list(T[i,], 0.5)))',
     lambda T, n: sum(np.maximum(T[i] - 0.5, 0).sum() for i in range(n)))
case("read csv matrix", "r = read(matrix_csv)", lambda matrix_csv: pl.read_csv(matrix_csv, has_header=False).to_numpy())
case("read csv frame", 'r = read(frame_csv, data_type="frame", header=TRUE, schema="STRING,STRING,FP64")',
     lambda frame_csv: pl.read_csv(frame_csv))
case("read parquet matrix", "r = read(matrix_parquet)",
     lambda matrix_parquet: pl.read_parquet(matrix_parquet).to_numpy())
case("read parquet frame", 'r = read(frame_parquet, data_type="frame")',
     lambda frame_parquet: pl.read_parquet(frame_parquet), lambda frame_parquet: pd.read_parquet(frame_parquet))
case("write csv matrix", 'r = out + "a.csv"; write(T[1:n * 25,], r, format="csv")',
     lambda T, n, out: pl.DataFrame(T[: n * 25]).write_csv(path := out + "b.csv", include_header=False) or path,
     by=in_file)
case("write csv frame", 'r = out + "c.csv"; write(C, r, format="csv")',
     lambda Cl, out: Cl.write_csv(path := out + "d.csv", include_header=False) or path, by=in_file)
case("write parquet matrix", 'r = out + "a.parquet"; write(T, r, format="parquet")',
     lambda T, out: pl.DataFrame(T).write_parquet(path := out + "b.parquet", compression="snappy") or path, by=in_file)
case("write parquet frame", 'r = out + "c.parquet"; write(F, r, format="parquet")',
     lambda Fl, out: Fl.write_parquet(path := out + "d.parquet", compression="snappy") or path, by=in_file)
# fmt: on
