"""The workloads as a practised CuPy user would write them: array expressions, with no wait that is not needed.

Most are the NumPy versions, given CuPy in NumPy's place. As there, the timed part follows the `yield`.
"""

from functools import partial
from types import FunctionType, SimpleNamespace

import numpy as np

from benchmarks.workloads import by_hand

random = by_hand.random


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


# Loops over scalars and tiny matrices are no work for a GPU, and are left out.
WORKLOADS = {
    workload.__name__: workload
    for workload in (
        by_hand.bootstrap,
        by_hand.conjugate_gradient,
        heat_diffusion,
        by_hand.kmeans,
        by_hand.line_search_svm,
        monte_carlo,
        nearest_neighbours,
        nonnegative_factors,
        by_hand.normal_equations,
        by_hand.option_pricing,
        by_hand.pagerank,
        by_hand.perceptron,
        by_hand.sparse_factorization,
    )
}


def on_cupy(name):
    import cupy
    from cupyx.scipy.sparse import csr_array

    sparse = SimpleNamespace(csr_array=csr_array, random_array=partial(_random_array, csr_array))
    names = {"np": cupy, "sp": sparse, "random": cupy.random.default_rng(1)}
    return FunctionType(WORKLOADS[name].__code__, globals() | names)


def _random_array(to_device, shape, density, format, rng):
    """On the host, as CuPy's own shuffles the numbers of all the cells."""
    return to_device(by_hand.sp.random_array(shape, density=density, format=format, rng=1))
