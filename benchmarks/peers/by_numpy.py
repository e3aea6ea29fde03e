"""The workloads as a practised NumPy user would write them. The timed part follows the `yield`."""

import numpy as np
import scipy.sparse as sp

random = np.random.default_rng(1)


def conjugate_gradient():
    X = random.random((1_000_000, 100))
    y = X @ random.uniform(-1, 1, 100) + random.random(1_000_000)
    yield
    w, r = np.zeros(100), -(X.T @ y)
    p, norm = -r, r @ r
    for _ in range(20):
        q = X.T @ (X @ p) + 1000 * p
        alpha = norm / (p @ q)
        w, r = w + alpha * p, r + alpha * q
        old, norm = norm, r @ r
        p = -r + norm / old * p


def normal_equations():
    X, y = random.uniform(-1, 1, (100_000, 800)), random.random(100_000)
    yield
    G = X.T @ X
    np.linalg.solve(G + 0.001 * np.eye(800), X.T @ y)
    np.linalg.eigh(G / len(X))


def kmeans():
    X = random.random((1_000_000, 20))
    C = X[:16]
    yield
    for _ in range(15):
        D = -2 * (X @ C.T) + (C**2).sum(1)
        P = D.min(1, keepdims=True) >= D
        P = P / P.sum(1, keepdims=True)
        C = (P.T @ X) / P.sum(0)[:, None]


def line_search_svm():
    X = random.uniform(-1, 1, (4_000_000, 10))
    y = np.sign(X @ random.uniform(-1, 1, 10) + random.uniform(-1, 1, len(X)))
    yield
    w, scores = np.zeros(10), np.zeros(len(X))
    for _ in range(10):
        d = X.T @ (np.maximum(0, 1 - y * scores) * y) - w
        Xd, step = X @ d, 0
        for _ in range(5):
            slack = 1 - y * (scores + step * Xd)
            active = slack > 0
            slope = w @ d + step * (d @ d) - (slack * active * y) @ Xd
            step -= slope / (d @ d + (Xd * active) @ Xd)
        w, scores = w + step * d, scores + step * Xd


def option_pricing():
    S, K = random.uniform(50, 150, (2, 5_000_000))
    T = random.uniform(0.1, 3, 5_000_000)
    yield
    for i in range(1, 11):
        v = 0.1 + 0.02 * i
        spread = v * np.sqrt(T)
        d1 = (np.log(S / K) + (0.03 + v**2 / 2) * T) / spread
        d2 = d1 - spread
        np.mean(S / (1 + np.exp(-1.702 * d1)) - K * np.exp(-0.03 * T) / (1 + np.exp(-1.702 * d2)))


def pagerank():
    n = 500_000
    G = sp.csr_array((np.ones(20 * n), tuple(random.integers(n, size=(2, 20 * n), dtype=np.int32))), (n, n))
    degree = np.maximum(G.sum(0), 1)
    yield
    p = np.full(n, 1 / n)
    for _ in range(100):
        p = 0.85 * (G @ (p / degree)) + 0.15 / n


def sparse_factorization():
    R = sp.random_array((40_000, 20_000), density=0.005, format="csr", rng=random)
    U, V = random.random((40_000, 20)) / 2, random.random((20_000, 20)) / 2
    rows = np.repeat(np.arange(40_000), np.diff(R.indptr))

    def error():
        values = np.einsum("ij,ij->i", U[rows], V[R.indices]) - R.data
        return sp.csr_array((values, R.indices, R.indptr), R.shape)

    yield
    for _ in range(10):
        U = U - 0.002 * (error() @ V)
        V = V - 0.001 * (error().T @ U)
    np.mean(error().data ** 2)


def perceptron():
    X = random.random((25_600, 784))
    Y = np.eye(10)[X[:, :10].argmax(1)]
    W1, W2, b1 = random.uniform(-0.05, 0.05, (784, 256)), random.uniform(-0.05, 0.05, (256, 10)), np.zeros(256)
    yield
    for _ in range(3):
        for first in range(0, len(X), 128):
            batch = X[first : first + 128]
            H = np.maximum(batch @ W1 + b1, 0)
            Z = H @ W2
            E = np.exp(Z - Z.max(1, keepdims=True))
            dZ = (E / E.sum(1, keepdims=True) - Y[first : first + 128]) / 128
            dH = (dZ @ W2.T) * (H > 0)
            W2 -= 0.01 * (H.T @ dZ)
            W1 -= 0.01 * (batch.T @ dH)
            b1 -= 0.01 * dH.sum(0)


def edit_distance():
    n = 1000
    a, b = random.integers(1, 5, (2, n))
    D = np.zeros((n + 1, n + 1))
    D[:, 0] = D[0] = np.arange(n + 1)
    yield
    for i in range(n):
        for j in range(n):
            D[i + 1, j + 1] = min(D[i, j] + (0 if a[i] == b[j] else 1), min(D[i, j + 1], D[i + 1, j]) + 1)


def kalman_filter():
    Z = random.uniform(-1, 1, (50_000, 2)).cumsum(0)
    A, H, x, P = np.eye(4) + np.eye(4, k=2), np.eye(2, 4), np.zeros(4), np.eye(4)
    Q, R = 0.01 * np.eye(4), 0.5 * np.eye(2)
    yield
    for z in Z:
        x, P = A @ x, A @ P @ A.T + Q
        K = P @ H.T @ np.linalg.inv(H @ P @ H.T + R)
        x, P = x + K @ (z - H @ x), P - K @ H @ P


def bootstrap():
    X = random.uniform(-1, 1, (50_000, 30))
    y = X.sum(1) + random.random(len(X))
    yield
    for _ in range(200):
        weights = random.random(len(X))
        w = np.linalg.solve((X * weights[:, None]).T @ X, X.T @ (y * weights))
        np.median(y - X @ w)


def monte_carlo():
    n = 500_000
    yield
    S, alive = np.full(n, 100.0), np.ones(n)
    for _ in range(100):
        S *= np.exp(0.0001 + 0.02 * random.standard_normal(n))
        alive *= S > 80
    np.mean(alive * np.maximum(S - 100, 0))


def heat_diffusion():
    U = random.random((2000, 2000))
    yield
    for _ in range(40):
        inner = U[1:-1, 1:-1]
        inner += 0.2 * (U[:-2, 1:-1] + U[2:, 1:-1] + U[1:-1, :-2] + U[1:-1, 2:] - 4 * inner)
    (U**2).sum()


def nearest_neighbours():
    X, Q, nearest = random.random((20_000, 64)), random.random((10_000, 64)), np.zeros(10_000)
    yield
    norms = (X**2).sum(1)
    for first in range(0, len(Q), 500):
        B = Q[first : first + 500]
        nearest[first : first + 500] = (-2 * B @ X.T + norms + (B**2).sum(1, keepdims=True)).argmin(1)


def nonnegative_factors():
    V, W, H = random.random((20_000, 1000)), random.random((20_000, 16)), random.random((16, 1000))
    yield
    for _ in range(15):
        H = H * (W.T @ V) / (W.T @ W @ H + 1e-9)
        W = W * (V @ H.T) / (W @ (H @ H.T) + 1e-9)
    ((V - W @ H) ** 2).sum()


def ridge_path():
    X = random.uniform(-1, 1, (200_000, 200))
    y = X @ random.uniform(-1, 1, 200) + random.random(len(X))
    yield
    sums = X.sum(0)
    G, b = np.block([[X.T @ X, sums[:, None]], [sums, len(X)]]), np.append(y @ X, y.sum())
    for i in range(1, 11):
        w = np.linalg.solve(G + np.diag([2.0**i] * 200 + [0]), b)
        np.mean((X @ w[:-1] + w[-1] - y) ** 2)
