"""The workloads as a practised Numba user would write them, in loops. Each gives a function and its data."""

import numpy as np
import scipy.linalg  # noqa: F401 - Numba calls its BLAS, which must be loaded to be limited
import scipy.sparse as sp
from numba import get_num_threads, njit, prange

random = np.random.default_rng(1)
parallel = njit(parallel=True, fastmath=True, error_model="numpy")
THREADS = get_num_threads()


@njit(fastmath=True, inline="always")
def dot(a, b):
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@njit(fastmath=True, inline="always")
def add_scaled(total, factor, row):
    for j in range(len(row)):
        total[j] += factor * row[j]


@njit(inline="always")
def share(thread, count):
    return range(thread * count // THREADS, (thread + 1) * count // THREADS)


def pagerank():
    @parallel
    def step(starts, columns, values, shares):
        p = np.empty(len(shares))
        for i in prange(len(p)):
            total = 0.0
            for at in range(starts[i], starts[i + 1]):
                total += values[at] * shares[columns[at]]
            p[i] = 0.85 * total + 0.15 / len(p)
        return p

    def run(G, degree):
        p = np.full(n, 1 / n)
        for _ in range(100):
            p = step(G.indptr.view(np.uint32), G.indices.view(np.uint32), G.data, p / degree)
        return p @ p * n

    n = 500_000
    G = sp.csr_array((np.ones(20 * n), tuple(random.integers(n, size=(2, 20 * n), dtype=np.int32))), (n, n))
    return run, (G, np.maximum(G.sum(0), 1))


def sparse_factorization():
    @parallel
    def descend(starts, columns, ratings, U, V, rate):
        new, loss = U.copy(), 0.0
        for i in prange(len(U)):
            for at in range(starts[i], starts[i + 1]):
                error = dot(U[i], V[columns[at]]) - ratings[at]
                add_scaled(new[i], -rate * error, V[columns[at]])
                loss += error * error
        return new, loss / len(ratings)

    def run(R, U, V):
        C = R.tocsc()
        for _ in range(10):
            U, _ = descend(R.indptr, R.indices, R.data, U, V, 0.002)
            V, _ = descend(C.indptr, C.indices, C.data, V, U, 0.001)
        return descend(R.indptr, R.indices, R.data, U, V, 0.0)[1]

    R = sp.random_array((40_000, 20_000), density=0.005, format="csr", rng=random)
    R.data = 1 + 4 * R.data
    return run, (R, random.random((40_000, 20)) / 2, random.random((20_000, 20)) / 2)


def conjugate_gradient():
    @parallel
    def gradient(X, p, y):
        totals = np.zeros((THREADS, len(p)))
        for thread in prange(THREADS):
            own = np.zeros(len(p))
            for i in share(thread, len(X)):
                add_scaled(own, dot(X[i], p) - y[i], X[i])
            totals[thread] = own
        return totals

    def run(X, y):
        w, zeros = np.zeros(100), np.zeros(len(X))
        r = gradient(X, w, y).sum(0)
        p, norm = -r, r @ r
        for _ in range(20):
            q = gradient(X, p, zeros).sum(0) + 1000 * p
            alpha = norm / (p @ q)
            w, r = w + alpha * p, r + alpha * q
            old, norm = norm, r @ r
            p = -r + norm / old * p
        return w @ w

    X = random.random((1_000_000, 100))
    return run, (X, X @ random.uniform(-1, 1, 100) + random.random(len(X)))


def kmeans():
    @parallel
    def step(X, C):
        sums, counts = np.zeros((THREADS, len(C), X.shape[1])), np.zeros((THREADS, len(C)))
        lengths = (C**2).sum(1)
        for thread in prange(THREADS):
            for first in range(thread * 256, len(X), THREADS * 256):
                block = X[first : first + 256]
                products = block @ C.T
                for i in range(len(block)):
                    nearest, least = 0, 1e300
                    for k in range(len(C)):
                        distance = lengths[k] - 2 * products[i, k]
                        if distance < least:
                            nearest, least = k, distance
                    add_scaled(sums[thread, nearest], 1.0, block[i])
                    counts[thread, nearest] += 1
        return sums, counts

    def run(X, C):
        for _ in range(15):
            sums, counts = step(X, C)
            C = sums.sum(0) / counts.sum(0)[:, None]
        return (C**2).sum()

    X = random.random((1_000_000, 20))
    return run, (X, X[:16])


def line_search_svm():
    @parallel
    def gradient(X, y, scores):
        totals = np.zeros((THREADS, X.shape[1]))
        for thread in prange(THREADS):
            own = np.zeros(X.shape[1])
            for i in share(thread, len(X)):
                add_scaled(own, max(0.0, 1 - y[i] * scores[i]) * y[i], X[i])
            totals[thread] = own
        return totals

    @parallel
    def multiply(X, d, Xd):
        for i in prange(len(X)):
            Xd[i] = dot(X[i], d)

    @parallel
    def derivatives(y, scores, Xd, step):
        pull, curve = 0.0, 0.0
        for i in prange(len(y)):
            slack = max(0.0, 1 - y[i] * (scores[i] + step * Xd[i]))
            pull += slack * y[i] * Xd[i]
            curve += (slack > 0) * Xd[i] * Xd[i]
        return pull, curve

    @parallel
    def advance(scores, Xd, step):
        for i in prange(len(scores)):
            scores[i] += step * Xd[i]

    def run(X, y):
        w, scores, Xd = np.zeros(10), np.zeros(len(X)), np.empty(len(X))
        for _ in range(10):
            d, step = gradient(X, y, scores).sum(0) - w, 0.0
            multiply(X, d, Xd)
            for _ in range(5):
                pull, curve = derivatives(y, scores, Xd, step)
                step -= (w @ d + step * (d @ d) - pull) / (d @ d + curve)
            w += step * d
            advance(scores, Xd, step)
        return w @ w

    X = random.uniform(-1, 1, (4_000_000, 10))
    return run, (X, np.sign(X @ random.uniform(-1, 1, 10) + random.uniform(-1, 1, len(X))))


def bootstrap():
    @parallel
    def run(X, y):
        total = 0.0
        for _ in prange(200):
            weighted = np.zeros_like(X)
            for i in range(len(X)):
                add_scaled(weighted[i], np.random.random(), X[i])
            w = np.linalg.solve(weighted.T @ X, y @ weighted)
            total += w.sum() + np.median(y - X @ w)
        return total

    X = random.uniform(-1, 1, (50_000, 30))
    return run, (X, X.sum(1) + random.random(len(X)))


def option_pricing():
    @parallel
    def price(S, K, T, v):
        total = 0.0
        for i in prange(len(S)):
            spread = v * np.sqrt(T[i])
            d1 = (np.log(S[i] / K[i]) + (0.03 + v**2 / 2) * T[i]) / spread
            paid = K[i] * np.exp(-0.03 * T[i]) / (1 + np.exp(-1.702 * (d1 - spread)))
            total += S[i] / (1 + np.exp(-1.702 * d1)) - paid
        return total / len(S)

    def run(S, K, T):
        return sum(price(S, K, T, 0.1 + 0.02 * i) for i in range(1, 11))

    return run, (*random.uniform(50, 150, (2, 5_000_000)), random.uniform(0.1, 3, 5_000_000))
