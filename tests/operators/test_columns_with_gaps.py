"""The kernels that work on every column and skip gaps, against one column at a time."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.kernels.preprocessing import carrying, codes, quantiles
from dmlrun_runtime.kernels.statistics import quantiles as single
from tests.support import dense

pytestmark = pytest.mark.usefixtures("either_tier")

LAYOUTS = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "view": lambda x: np.repeat(x[::-1], 2, axis=1)[::-1, ::2],
    "sparse": sparse.csr_array,
}
layouts = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
heights = pytest.mark.parametrize("rows", [1, 2, 7, 300, 9000])


def awkward(rows):
    random = np.random.default_rng(rows)
    normal, steps = random.normal(size=rows), np.arange(rows)
    x = np.column_stack([
        normal, steps, -steps, steps % 2, steps % 27, np.full(rows, 0.1), np.zeros(rows), np.full(rows, np.nan),
        normal * (random.random(rows) < 0.2), random.integers(-2, 3, rows), random.integers(0, 5, rows) * 9999,
        np.where(abs(normal) > 1, normal * np.inf, normal), np.where(random.random(rows) < 0.99, np.nan, normal),
    ])  # fmt: skip
    return np.c_[x, np.where(random.random(x.shape) < 0.3, np.nan, x)]


def every_other(x):
    return np.arange(x.shape[1]).reshape(1, -1) % 2.0


def one_by_one(x, p, averages):
    columns = [column[~np.isnan(column), None] for column in x.T]
    dialect = "3.4" if averages else "2.0"
    return [[single.quantile(each, q, dialect) if len(each) else np.nan for each in columns] for q in p[:, 0].tolist()]


@heights
@layouts
@pytest.mark.parametrize("averages", [True, False])
@pytest.mark.parametrize("p", [[0, 0.05, 0.5, 0.5, 0.75, 1], np.linspace(0, 1, 11)], ids=["few", "many"])
def test_quantiles(rows, layout, averages, p):
    x, p = awkward(rows), np.reshape(p, (-1, 1))
    expected = one_by_one(x, p, averages)
    with np.errstate(invalid="ignore"):
        assert_array_equal(quantiles.of_columns(layout(x), p, averages), expected)
        some = quantiles.of_columns(layout(x), p, averages, every_other(x))
    assert_array_equal(some, np.where(every_other(x), expected, np.nan))


@pytest.mark.parametrize("low, high", [(5.0, 6.0), (-6.0, -5.0), (-9.0, 9.0)], ids=["above", "below", "too wide"])
def test_a_misleading_sample_changes_no_quantile(monkeypatch, low, high):
    monkeypatch.setattr(quantiles, "_brackets", lambda *_: (np.tile([low, high], (3, 1, 1)), 0.01))
    x = np.random.default_rng(0).normal(size=(20_000, 3))
    assert_array_equal(quantiles.of_columns(x, np.array([[0.5]]), True)[0], np.median(x, 0))


@heights
@layouts
def test_modes(rows, layout):
    x = awkward(rows)
    expected = [pd.Series(column).mode().max() for column in x.T]
    assert_array_equal(codes.modes(layout(x)), [expected])
    assert_array_equal(codes.modes(layout(x), every_other(x)), np.where(every_other(x), expected, np.nan))


@heights
@layouts
def test_counts(rows, layout):
    x = awkward(rows)
    expected = (x.T[:, :, None] == np.arange(5)).sum(1)
    assert_array_equal(codes.counts(layout(x), 5), expected)
    assert_array_equal(codes.counts(layout(x), 5, every_other(x)), expected * every_other(x).T)


@heights
@layouts
def test_lookup(rows, layout):
    x = awkward(rows)
    table = np.random.default_rng(1).integers(0, 3, (x.shape[1], 5)) * 1.5
    expected = np.where(np.isnan(x), np.nan, ((x[:, :, None] == np.arange(5)) * table).sum(2))
    assert_array_equal(dense(codes.lookup(layout(x), table)), expected)
    assert_array_equal(dense(codes.lookup(layout(x), table, every_other(x))), np.where(every_other(x), expected, x))


@heights
@layouts
def test_carry(rows, layout):
    x = awkward(rows)
    given, frame = layout(x), pd.DataFrame(x.copy())
    assert_array_equal(dense(carrying.carry(given, False)), frame.ffill().bfill().fillna(0))
    assert_array_equal(dense(carrying.carry(given, True)), frame.bfill().ffill().fillna(0))
    assert_array_equal(dense(given), frame)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(0, 3), (3, 0)])
def test_no_cells(layout, shape):
    x, cols = layout(np.zeros(shape)), shape[1]
    assert_array_equal(quantiles.of_columns(x, np.array([[0.5]]), True), np.full((1, cols), np.nan))
    assert_array_equal(codes.modes(x), np.full((1, cols), np.nan))
    assert_array_equal(codes.counts(x, 2), np.zeros((cols, 2)))
    assert codes.lookup(x, np.ones((cols, 2))).shape == carrying.carry(x, False).shape == shape


def test_bad_operands():
    x = np.ones((4, 3))
    with pytest.raises(ShapeError, match="1x3 row"):
        codes.modes(x, np.ones((1, 4)))
    with pytest.raises(ShapeError, match="3 rows"):
        codes.lookup(x, np.ones((2, 4)))
    with pytest.raises(ArgumentError, match="at least one code"):
        codes.counts(x, 0)
    with pytest.raises(ArgumentError, match="from 0 to 1"):
        quantiles.of_columns(x, np.array([[np.nan]]), True)
