"""The workloads as a practised JAX user would write them. Each gives a function to compile whole, and its data."""

import jax
import jax.numpy as jnp
import numpy as np
import scipy.sparse as sp
from jax import lax
from jax.experimental import sparse

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_bcoo_cusparse_lowering", True)
random = np.random.default_rng(1)


def conjugate_gradient():
    def run(X, y):
        def step(_, state):
            w, r, p, old = state
            q = (X @ p) @ X + 1000 * p
            alpha = old / (p @ q)
            r = r + alpha * q
            return w + alpha * p, r, -r + (r @ r) / old * p, r @ r

        r = -(y @ X)
        w = lax.fori_loop(0, 20, step, (jnp.zeros(100), r, -r, r @ r))[0]
        return w @ w

    X = random.random((1_000_000, 100))
    return run, (X, X @ random.uniform(-1, 1, 100) + random.random(len(X)))


def normal_equations():
    def run(X, y):
        G = X.T @ X
        w = jnp.linalg.solve(G + 0.001 * jnp.eye(800), y @ X)
        return w @ w + jnp.linalg.eigh(G / len(X))[0].max()

    return run, (random.uniform(-1, 1, (100_000, 800)), random.random(100_000))


def kmeans():
    def run(X, C):
        def step(_, C):
            nearest = (-2 * (X @ C.T) + (C**2).sum(1)).argmin(1)
            return jax.ops.segment_sum(X, nearest, 16) / jnp.bincount(nearest, length=16)[:, None]

        return (lax.fori_loop(0, 15, step, C) ** 2).sum()

    X = random.random((1_000_000, 20))
    return run, (X, X[:16])


def line_search_svm():
    def run(X, y):
        def descend(_, state):
            w, scores = state
            d = (jnp.maximum(0, 1 - y * scores) * y) @ X - w
            Xd = X @ d

            def newton(_, step):
                slack = 1 - y * (scores + step * Xd)
                active = slack > 0
                slope = w @ d + step * (d @ d) - (slack * active * y * Xd).sum()
                return step - slope / (d @ d + (Xd * active * Xd).sum())

            step = lax.fori_loop(0, 5, newton, 0.0)
            return w + step * d, scores + step * Xd

        w = lax.fori_loop(0, 10, descend, (jnp.zeros(10), jnp.zeros(len(X))))[0]
        return w @ w

    X = random.uniform(-1, 1, (4_000_000, 10))
    return run, (X, np.sign(X @ random.uniform(-1, 1, 10) + random.uniform(-1, 1, len(X))))


def option_pricing():
    def run(S, K, T):
        def price(v):
            d1 = (jnp.log(S / K) + (0.03 + v**2 / 2) * T) / (v * jnp.sqrt(T))
            d2 = d1 - v * jnp.sqrt(T)
            return jnp.mean(S / (1 + jnp.exp(-1.702 * d1)) - K * jnp.exp(-0.03 * T) / (1 + jnp.exp(-1.702 * d2)))

        return lax.map(price, 0.1 + 0.02 * jnp.arange(1, 11)).sum()

    return run, (*random.uniform(50, 150, (2, 5_000_000)), random.uniform(0.1, 3, 5_000_000))


def perceptron():
    def loss(weights, X, Y):
        W1, W2, b1 = weights
        return -(Y * jax.nn.log_softmax(jax.nn.relu(X @ W1 + b1) @ W2)).sum() / 128

    def step(weights, batch):
        return jax.tree.map(lambda w, dw: w - 0.01 * dw, weights, jax.grad(loss)(weights, *batch)), None

    def run(X, Y, W1, W2):
        weights, batches = (W1, W2, jnp.zeros(256)), (X.reshape(-1, 128, 784), Y.reshape(-1, 128, 10))
        for _ in range(3):
            weights, _ = lax.scan(step, weights, batches)
        return (weights[0] ** 2).sum()

    X = random.random((25_600, 784))
    W1, W2 = random.uniform(-0.05, 0.05, (784, 256)), random.uniform(-0.05, 0.05, (256, 10))
    return run, (X, np.eye(10)[X[:, :10].argmax(1)], W1, W2)


def convolution():
    def layer(X, F):
        A = jax.nn.relu(lax.conv_general_dilated(X, F, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")))
        return lax.reduce_window(A, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")

    def run(X, F):
        total = 0
        for _ in range(20):
            P, backward = jax.vjp(layer, X, F)
            dX, dF = backward(P)
            F, total = F - 1e-6 * dF, total + jnp.mean(dX**2)
        return total

    return run, (random.uniform(-1, 1, (64, 28, 28, 16)), random.uniform(-0.1, 0.1, (3, 3, 16, 32)))


def bootstrap():
    def run(X, y):
        def fit(key):
            weights = jax.random.uniform(key, y.shape)
            w = jnp.linalg.solve((X * weights[:, None]).T @ X, (y * weights) @ X)
            return w.sum() + jnp.median(y - X @ w)

        return lax.map(fit, jax.random.split(jax.random.key(1), 200)).sum()

    X = random.uniform(-1, 1, (50_000, 30))
    return run, (X, X.sum(1) + random.random(len(X)))


def heat_diffusion():
    def step(_, U):
        inner = U[1:-1, 1:-1]
        return U.at[1:-1, 1:-1].set(inner + 0.2 * (U[:-2, 1:-1] + U[2:, 1:-1] + U[1:-1, :-2] + U[1:-1, 2:] - 4 * inner))

    return lambda U: (lax.fori_loop(0, 40, step, U) ** 2).sum(), (random.random((2000, 2000)),)


def monte_carlo():
    def run(key):
        def step(i, state):
            S = state[0] * jnp.exp(0.0001 + 0.02 * jax.random.normal(jax.random.fold_in(key, i), (500_000,)))
            return S, state[1] * (S > 80)

        S, alive = lax.fori_loop(0, 100, step, (jnp.full(500_000, 100.0), jnp.ones(500_000)))
        return jnp.mean(alive * jnp.maximum(S - 100, 0))

    return run, (jax.random.key(1),)


def nearest_neighbours():
    def run(X, Q):
        norms = (X**2).sum(1)
        return lax.map(lambda B: (-2 * B @ X.T + norms + (B**2).sum(1, keepdims=True)).argmin(1), Q).sum()

    return run, (random.random((20_000, 64)), random.random((20, 500, 64)))


def nonnegative_factors():
    def run(V, W, H):
        def step(_, factors):
            W, H = factors
            H = H * (W.T @ V) / (W.T @ W @ H + 1e-9)
            return W * (V @ H.T) / (W @ (H @ H.T) + 1e-9), H

        W, H = lax.fori_loop(0, 15, step, (W, H))
        return ((V - W @ H) ** 2).sum()

    return run, (random.random((20_000, 1000)), random.random((20_000, 16)), random.random((16, 1000)))


def pagerank():
    def run(G, degree):
        p = lax.fori_loop(0, 100, lambda _, p: 0.85 * (G @ (p / degree)) + 0.15 / n, jnp.full(n, 1 / n))
        return p @ p * n

    n = 500_000
    G = sp.csr_array((np.ones(20 * n), tuple(random.integers(n, size=(2, 20 * n), dtype=np.int32))), (n, n))
    return run, (sparse.BCSR.from_scipy_sparse(G), np.maximum(G.sum(0), 1))


def sparse_factorization():
    def run(rows, cols, ratings, U, V):
        def error(U, V):
            return (U[rows] * V[cols]).sum(1) - ratings

        def step(_, factors):
            U, V = factors
            U -= 0.002 * jax.ops.segment_sum(error(U, V)[:, None] * V[cols], rows, len(U), indices_are_sorted=True)
            return U, V - 0.001 * jax.ops.segment_sum(error(U, V)[:, None] * U[rows], cols, len(V))

        return jnp.mean(error(*lax.fori_loop(0, 10, step, (U, V))) ** 2)

    R = sp.random_array((40_000, 20_000), density=0.005, format="csr", rng=random).tocoo()
    return run, (R.row, R.col, 1 + 4 * R.data, random.random((40_000, 20)) / 2, random.random((20_000, 20)) / 2)


def kalman_filter():
    def run(Z, A, H):
        def step(state, z):
            x, P = A @ state[0], A @ state[1] @ A.T + 0.01 * jnp.eye(4)
            K = P @ H.T @ jnp.linalg.inv(H @ P @ H.T + 0.5 * jnp.eye(2))
            return (x + K @ (z - H @ x), P - K @ H @ P), None

        (x, _), _ = lax.scan(step, (jnp.zeros(4), jnp.eye(4)), Z)
        return x @ x

    return run, (random.uniform(-1, 1, (50_000, 2)).cumsum(0), np.eye(4) + np.eye(4, k=2), np.eye(2, 4))


def game_of_life():
    def step(_, A):
        columns = A + jnp.roll(A, 1, 0) + jnp.roll(A, -1, 0)
        around = columns + jnp.roll(columns, 1, 1) + jnp.roll(columns, -1, 1) - A
        return ((around == 3) | ((A != 0) & (around == 2))).astype(float)

    return lambda A: lax.fori_loop(0, 100, step, A).sum(), ((random.random((1000, 1000)) < 0.3).astype(float),)


def library_network():
    def loss(weights, biases, X, Y):
        H = jnp.tanh(jax.nn.relu(X @ weights[0] + biases[0]) @ weights[1] + biases[1])
        return -(Y * jax.nn.log_softmax(H @ weights[2] + biases[2])).sum() / 64

    def run(X, Y, weights):
        def step(i, state):
            weights, biases, m, v = state
            dW, db = jax.grad(loss, (0, 1))(weights, biases, X[i % 1000], Y[i % 1000])
            m = jax.tree.map(lambda m, d: 0.9 * m + 0.1 * d, m, dW)
            v = jax.tree.map(lambda v, d: 0.999 * v + 0.001 * d**2, v, dW)
            rate = 0.0005 * jnp.sqrt(1 - 0.999 ** (i + 1)) / (1 - 0.9 ** (i + 1))
            weights = jax.tree.map(lambda w, m, v: w - rate * m / (jnp.sqrt(v) + 1e-8), weights, m, v)
            return weights, jax.tree.map(lambda b, d: b - 0.01 * d, biases, db), m, v

        zeros = jax.tree.map(jnp.zeros_like, weights)
        return (lax.fori_loop(0, 2000, step, (weights, [w[0] for w in zeros], zeros, zeros))[0][0] ** 2).sum()

    X = random.uniform(-1, 1, (1000, 64, 100))
    weights = [random.uniform(-0.1, 0.1, shape) for shape in ((100, 128), (128, 64), (64, 10))]
    return run, (X, np.eye(10)[X[..., :10].argmax(2)], weights)
