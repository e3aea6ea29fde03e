"""The perceptron's steps, against finite differences of each loss."""

import numpy as np
import pytest
from scipy import special

import dmlrun
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.dnn import perceptron
from tests.support import assert_same

ACTIVATIONS = {
    "logits": lambda z: z,
    "sigmoid": special.expit,
    "softmax": lambda z: special.softmax(z, axis=1),
    "relu": lambda z: np.maximum(z, 0),
    "lrelu": lambda z: np.maximum(z, z / 100),
    "tanh": np.tanh,
}
LOSSES = {
    "l1": lambda p, y: abs(p - y),
    "l2": lambda p, y: (p - y) ** 2 / 2,
    "logcosh_loss": lambda p, y: np.log(np.cosh(p - y)),
    "log_loss": lambda p, y: -y * np.log(p) - (1 - y) * np.log(1 - p),
    "cel": lambda p, y: -y * np.log(p),
}
PAIRS = [(a, b) for a in ACTIVATIONS for b in LOSSES if a in ("sigmoid", "softmax") or b not in ("log_loss", "cel")]


@pytest.fixture(scope="module")
def network():
    return dmlrun.source("common/feed_forward.dml")


def problem(rows):
    """5 inputs, 32 hidden units and 3 outputs."""
    random = np.random.default_rng(1)
    state = np.r_[random.normal(size=(12, 32)) / 4, np.zeros((24, 32))]
    return random.normal(size=(rows, 5)), random.random((rows, 3)), state, random.uniform(0.5, 1, (2, 3))


@pytest.mark.parametrize(("activation", "loss"), PAIRS)
def test_the_first_moment_is_the_gradient(either_tier, activation, loss):
    x, y, state, scales = problem(70)

    def outputs(p):
        return ACTIVATIONS[activation]((np.maximum(x @ p[:5] + p[5], 0) @ p[6:9].T + p[9:, 0]) * scales[0] + scales[1])

    after, out = perceptron.train(x, y, state, scales, activation, loss, 100, np.array([0.1]), 0, 1.0, 1)
    assert_same(out, outputs(state[:12]))
    gradient, line = 10 * after[12:24], np.random.default_rng(2).normal(size=(12, 32))
    above, below = (LOSSES[loss](outputs(state[:12] + step * line), y).sum() / 70 for step in (1e-7, -1e-7))
    assert (gradient * line).sum() == pytest.approx((above - below) / 2e-7, rel=1e-6)
    assert after[:12] == pytest.approx(state[:12] - 0.1 * np.sign(gradient), abs=1e-5)


@pytest.mark.parametrize(("activation", "loss"), PAIRS)
def test_the_step_at_sites_is_the_same(network, activation, loss):
    x, y, state, scales = problem(9)
    expected = perceptron.train(x, y, state, scales, activation, loss, 9, np.array([0.1]), 3, 1.0, 1)
    assert_same([*network.step(x, y, state, scales[:1], scales[1:], activation, loss, 0.1, 3, 1.0, 1)], [*expected])


def test_both_tiers_drop_the_same_units(monkeypatch):
    def trained(mode):
        monkeypatch.setattr(JitPolicy, "mode", mode)
        return perceptron.train(*problem(150), "softmax", "cel", 65, np.array([0.1, 0.2, 0.1]), 7, 0.65, 2**40 + 3)

    assert_same(list(trained("always")), list(trained("never")))


def test_dropout_keeps_its_share_of_cells_independently():
    kept, other = (perceptron._is_kept(np.arange(128_000), seed, 0.65) for seed in (0, 1))
    assert kept.mean() == pytest.approx(0.65, abs=0.005)
    assert abs(np.corrcoef([kept, other, np.roll(kept, 1), np.roll(kept, 128)]) - np.eye(4)).max() < 0.015


def test_sizes_are_checked():
    x, y, state, scales = problem(4)
    with pytest.raises(ShapeError, match="does not fit"):
        perceptron.train(x, y, state, scales, "logits", "l2", 2, np.ones(1), 0, 1.0, 1)
    with pytest.raises(ShapeError, match="does not fit"):
        perceptron.scores(x, state[:11])
