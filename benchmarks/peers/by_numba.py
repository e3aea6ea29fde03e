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


def edit_distance():
    @njit
    def run(a, b, D):
        for i in range(len(a)):
            for j in range(len(b)):
                D[i + 1, j + 1] = min(D[i, j] + (0 if a[i] == b[j] else 1), min(D[i, j + 1], D[i + 1, j]) + 1)
        return D[-1, -1]

    D = np.zeros((1001, 1001))
    D[:, 0] = D[0] = np.arange(1001)
    return run, (*random.uniform(1, 4, (2, 1000)).round(), D)


def digit_sums():
    @njit
    def run(last):
        count = 0
        for i in range(1, last + 1):
            n, total = i, 0
            while n > 0:
                n, total = n // 10, total + n % 10
            count += i % total == 0
        return count

    return run, (1_000_000,)


def kalman_filter():
    @njit
    def run(Z, A, H):
        x, P, Q, R = np.zeros(4), np.eye(4), 0.01 * np.eye(4), 0.5 * np.eye(2)
        for z in Z:
            x, P = A @ x, A @ P @ A.T + Q
            K = P @ H.T @ np.linalg.inv(H @ P @ H.T + R)
            x, P = x + K @ (z - H @ x), P - K @ H @ P
        return x @ x

    return run, (random.uniform(-1, 1, (50_000, 2)).cumsum(0), np.eye(4) + np.eye(4, k=2), np.eye(2, 4))


def collatz():
    @njit
    def run(n):
        longest = 0
        for k in range(1, n + 1):
            steps = 0
            while k != 1:
                k, steps = k // 2 if k % 2 == 0 else 3 * k + 1, steps + 1
            longest = max(longest, steps)
        composite, primes = np.zeros(10 * n + 1), 0
        for p in range(2, len(composite)):
            if composite[p] == 0:
                primes += 1
                composite[p * p :: p] = 1
        return longest + primes

    return run, (300_000,)


def queens():
    return _place, (np.zeros(9, np.int64), 0)


@njit
def _place(columns, row):
    if row == len(columns):
        return 1
    ways = 0
    for column in range(len(columns)):
        for earlier in range(row):
            if abs(columns[earlier] - column) in (0, row - earlier):
                break
        else:
            columns[row] = column
            ways += _place(columns, row + 1)
    return ways


def online_learning():
    @njit(fastmath=True)
    def run(X, y):
        w = np.zeros(X.shape[1])
        for i in range(len(X)):
            add_scaled(w, 0.05 * (y[i] - 1 / (1 + np.exp(-dot(X[i], w)))), X[i])
        return w @ w

    X = random.uniform(-1, 1, (200_000, 40))
    return run, (X, (X @ random.uniform(-1, 1, 40) > 0).astype(float))


def heat_diffusion():
    @parallel
    def run(U):
        U, new = U.copy(), U.copy()
        for _ in range(40):
            for i in prange(1, len(U) - 1):
                above, row, below, out = U[i - 1], U[i], U[i + 1], new[i]
                for j in range(1, len(U) - 1):
                    out[j] = row[j] + 0.2 * (above[j] + below[j] + row[j - 1] + row[j + 1] - 4 * row[j])
            U, new = new, U
        return (U**2).sum()

    return run, (random.random((2000, 2000)),)


def game_of_life():
    @parallel
    def step(A, new):
        n = len(A)
        for i in prange(n):
            columns = np.empty(n + 2)
            above, row, below = A[(i + n - 1) % n], A[i], A[(i + 1) % n]
            for j in range(n):
                columns[j + 1] = above[j] + row[j] + below[j]
            columns[0], columns[-1] = columns[n], columns[1]
            for j in range(n):
                around = columns[j] + columns[j + 1] + columns[j + 2] - row[j]
                new[i, j] = (around == 3) | ((row[j] != 0) & (around == 2))

    def run(A):
        A, new = A.copy(), np.empty_like(A)
        for _ in range(100):
            step(A, new)
            A, new = new, A
        return A.sum()

    return run, ((random.random((1000, 1000)) < 0.3).astype(float),)


def n_bodies():
    @parallel
    def accelerate(x, y, z, V):
        for i in prange(len(x)):
            ax = ay = az = 0.0
            for j in range(len(x)):
                dx, dy, dz = x[i] - x[j], y[i] - y[j], z[i] - z[j]
                squares = dx * dx + dy * dy + dz * dz + 0.01
                pull = 1 / (squares * np.sqrt(squares))
                ax, ay, az = ax + pull * dx, ay + pull * dy, az + pull * dz
            V[0, i] -= 1e-5 * ax
            V[1, i] -= 1e-5 * ay
            V[2, i] -= 1e-5 * az

    def run(P):
        V = np.zeros_like(P)
        for _ in range(50):
            accelerate(*P, V)
            P = P + 0.01 * V
        return (V**2).sum()

    return run, (random.uniform(-1, 1, (3, 2000)),)


def sparse_classifier():
    @parallel
    def gradient(starts, columns, values, labels, W):
        totals = np.zeros((THREADS, len(W), W.shape[1]))
        for thread in prange(THREADS):
            scores = np.empty(W.shape[1])
            for i in share(thread, len(labels)):
                scores[:] = 0
                for at in range(starts[i], starts[i + 1]):
                    add_scaled(scores, values[at], W[columns[at]])
                top, total = scores.max(), 0.0
                for k in range(len(scores)):
                    scores[k] = np.exp(scores[k] - top)
                    total += scores[k]
                scores[labels[i]] -= total
                for at in range(starts[i], starts[i + 1]):
                    add_scaled(totals[thread, columns[at]], values[at] / total, scores)
        return totals

    def run(X, labels):
        values = X.data / np.repeat(np.sqrt(np.add.reduceat(X.data**2, X.indptr[:-1]) + 1), np.diff(X.indptr))
        W = V = np.zeros((X.shape[1], 8))
        for _ in range(20):
            V = 0.9 * V - 0.05 * (gradient(X.indptr, X.indices, values, labels, W).sum(0) + 0.01 * W)
            W = W + V
        return (W**2).sum()

    X = sp.random_array((200_000, 50_000), density=0.001, format="csr", rng=random)
    return run, (X, (X @ random.random((50_000, 8))).argmax(1))
