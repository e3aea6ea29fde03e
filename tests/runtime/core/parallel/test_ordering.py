"""Ordering, selecting and grouping on several threads, beside NumPy's answers."""

import math

import numpy as np
import pytest

from dmlrun_runtime.numerics import ordering, selection, sorting
from tests.support import value_of

pytestmark = pytest.mark.usefixtures("threads", "either_tier")

KEYS = {
    "distinct": lambda x: x,
    "whole": lambda x: (3 * x).round(),
    "tenths": lambda x: x.round(1),
    "constant": lambda x: 0 * x,
    "close": lambda x: np.where(x > 2, 1e300, 1 + (9 * x).round() * 2.0**-52),
    "special": lambda x: np.array([np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 5e-324])[(x * 99).astype(int) % 7],
    "integers": lambda x: np.array([-(2**63), 2**63 - 1, -1, 0, 1])[(x * 99).astype(int) % 5],
}


@pytest.mark.parametrize("first", KEYS)
@pytest.mark.parametrize("count", [3, 40, 3000])
def test_the_order_by_several_keys_is_stable(first, count):
    random = np.random.default_rng(count)
    for more in (0, 1, 2, 4):
        keys = [KEYS[kind](random.normal(size=count)) for kind in (first, *random.choice([*KEYS], more))]
        levels = np.array([np.unique(key, return_inverse=True)[1] for key in reversed(keys)])
        np.testing.assert_array_equal(ordering.stable_order(*keys), np.lexsort(levels))
        np.testing.assert_array_equal(ordering.stable_order(*keys, decreasing=True), np.lexsort(-levels))


@pytest.mark.parametrize("kind", [*KEYS][:-1])
def test_selecting_from_a_column_in_any_layout(kind):
    x = KEYS[kind](np.random.default_rng(3).normal(size=(5003, 3)))
    positions = np.array([[0], [1], [1250], [2501], [5001], [5002]])
    for values in (x[:, 1], x[::-1, 0], x[:, 2].copy()):
        np.testing.assert_array_equal(selection.at_positions(values, positions), np.sort(values)[positions])


@pytest.mark.parametrize("shape", [(3000,), (3000, 1), (900, 2), (300, 8), (300, 19)], ids=str)
@pytest.mark.parametrize("order", "CF")
def test_gathering_rows(shape, order):
    random = np.random.default_rng(4)
    x = np.asarray(random.integers(99, size=shape), order=order)
    for dtype, count in ((float, 2001), (np.int32, 1777), (float, 1), (float, 0)):
        positions = random.integers(len(x), size=count)
        np.testing.assert_array_equal(
            sorting.taken(x.astype(dtype), positions), x.astype(dtype)[positions], strict=True
        )


@pytest.mark.parametrize("cols", [1, 3])
def test_sums_of_about_as_many_groups_as_rows(cols):
    random = np.random.default_rng(5)
    x, groups = random.choice([1e16, -1e16, 1.0, 3.0], (3000, cols)), random.integers(1, 800, 3000) + 0.5
    want = [[math.fsum(column) for column in x[groups == group + 0.5].T] for group in range(1, 701)]
    assert value_of('aggregate(target=x, groups=g, fn="sum", ngroups=700)', x=x, g=groups).tolist() == want
    counts = value_of('aggregate(target=x, groups=g, fn="count", ngroups=700)', x=x, g=groups)
    np.testing.assert_array_equal(counts[:, 0], np.bincount(groups.astype(int))[1:701])


@pytest.mark.parametrize("scale", [1, 1e-300, 1e300])
def test_equal_values_have_no_variance(scale):
    random = np.random.default_rng(6)
    groups = random.integers(1, 40, 5000)
    x = (random.random(40) * scale)[groups]
    assert not value_of('aggregate(target=x, groups=g, fn="variance")', x=x, g=groups).any()


@pytest.mark.parametrize("odd", [1.0, np.nan, np.inf])
def test_moments_of_long_columns(odd):
    random = np.random.default_rng(7)
    X, w = random.normal(5, 1, (20_001, 2)), random.integers(0, 3, 20_001)
    X[9, 0], w[9] = odd, 1
    got = value_of(
        "list(cov(X[, 1], X[, 2]), cov(X[, 1], X[, 2], w), moment(X[, 1], w, 3), moment(0 * w + 0.1, 2))", X=X, w=w
    )
    with np.errstate(invalid="ignore"):
        x = X[:, 0].repeat(w)
        want = np.cov(X.T)[0, 1], np.cov(X.T, fweights=w)[0, 1], ((x - x.mean()) ** 3).mean(), 0
    np.testing.assert_allclose(got, want, rtol=1e-9)
