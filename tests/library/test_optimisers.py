"""The modules of nn/optim, against their published formulas in NumPy. Models wrote these tests."""

import numpy as np
import pytest
from scipy import linalg, sparse

import dmlrun
from tests.library.nn_formulas import normal
from tests.library.support import close, row


def optimiser(name):
    return dmlrun.source(f"nn/optim/{name}.dml")


@pytest.mark.parametrize("name", ["sgd", "sgd_momentum", "sgd_nesterov", "adagrad", "rmsprop", "adam", "adamw", "lars"])
def test_optimiser(name):
    x, g, m, v = normal(*[(2, 3)] * 4)
    v = v**2
    moments = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g**2
    adam = moments[0] / (1 - 0.9**4) / np.sqrt(moments[1] / (1 - 0.99**4))
    lars = 0.5 * linalg.norm(x) / (linalg.norm(g) + 0.2 * linalg.norm(x)) * (g + 0.2 * x) - 9 * m
    rest, step, state = {
        "sgd": ((), g, []),
        "sgd_momentum": ((0.9, m), g - 9 * m, [0.9 * m - 0.1 * g]),
        "sgd_nesterov": ((0.9, m), g + 0.9 * (g - 9 * m), [0.9 * m - 0.1 * g]),
        "adagrad": ((1e-12, v), g / np.sqrt(v + g**2), [v + g**2]),
        "rmsprop": ((0.9, 1e-12, v), g / np.sqrt(0.9 * v + 0.1 * g**2), [0.9 * v + 0.1 * g**2]),
        "adam": ((0.9, 0.99, 1e-12, 3, m, v), adam, moments),
        "adamw": ((0.9, 0.99, 1e-12, 0.2, 3, m, v), adam + 0.2 * x, moments),
        "lars": ((0.9, m, 0.2, 0.5), lars, [-0.1 * lars]),
    }[name]
    f = optimiser(name)
    for gradient in (g, sparse.csr_array(g)):
        close(np.array(f.update(x, gradient, 0.1, *rest)), [x - 0.1 * step, *state])
    if state:
        close(np.array(f.init(x)), np.zeros(6 * len(state)))


def test_lars_gives_a_bias_the_plain_rate():
    close(optimiser("lars").update(row(3, 4), row(1, 2), 0.1, 0.9, row(0, 0), 0.0, 0.001)[0], [2.9, 3.8])


def test_lars_util():
    rates = [
        optimiser("lars_util").get_lr_with_warmup(0.1, epoch, step, 4, 5, 64, 32, 2, 2)
        for epoch, step in [(1, 1), (2, 5), (3, 5)]
    ]
    close(rates, [0.02, 0.2, 0.05])


@pytest.mark.parametrize("variant", ["", "_momentum", "_heuristic"])
@pytest.mark.parametrize("largest", [2, 3], ids=["diagonal", "full"])
def test_shampoo(variant, largest):
    f, (x, *gradients) = optimiser("shampoo"), normal(*[(2, 3)] * 4)
    *state, is_diagonal = getattr(f, "init" + variant)(x, 1e-3, largest)
    if variant == "_heuristic":
        state = [*state[:2], state[5], state[2], 1, 1, *state[3:5], *state[6:]]
    found, left, right, mean = x, 1e-3 * np.eye(2), 1e-3 * np.eye(3), 0
    roots = [1e-3**-0.25 * np.eye(size) for size in (2, 3)]
    for step, g in enumerate(gradients):
        found, *state = getattr(f, "update" + variant)(found, g, 0.1, *state, is_diagonal)
        left, right, mean = left + g @ g.T, right + g.T @ g, 0.9 * mean + 0.1 * g if variant else g
        if variant == "_heuristic":
            state[4:4] = [1, 1]
        if step or variant != "_heuristic":
            roots = [
                linalg.fractional_matrix_power(np.diag(np.diag(s)) if is_diagonal else s, -0.25) for s in (left, right)
            ]
        x = x - 0.1 * roots[0] @ mean @ roots[1]
        close(found, x)


def test_scaled_gd_fits_an_ill_conditioned_matrix():
    f, (U, V, X, Y) = optimiser("scaled_gd"), normal((8, 2), (6, 2), (8, 2), (6, 2))
    target, X, Y = U * [100, 0.1] @ V.T, (U + X / 10) * [10, 0.3], (V + Y / 10) * [10, 0.3]
    miss = X @ Y.T - target
    close(f.update(X, Y, miss @ Y, miss.T @ X, 0.5, 2)[0], X - 0.5 * miss @ Y @ linalg.inv(Y.T @ Y))
    for _ in range(50):
        miss = X @ Y.T - target
        X, Y = f.update(X, Y, miss @ Y, miss.T @ X, 0.5, f.init(X, Y))
    close(X @ Y.T, target)
    (left, values, right), (X, Y) = linalg.svd(target), f.update(X, Y, 0 * X, 0 * Y, 0.5, 1)
    close(X @ Y.T, values[0] * np.outer(left[:, 0], right[0]), 1e-6)
