import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.numerics.randomness import normal
from tests.support import assert_same, dense, value_of

# Recorded from SystemDS 3.4.0 and 2.0.1: what `digest` gives for each call.
STREAMS = json.loads(Path(__file__).with_name("streams.json").read_text())


def digest(x):
    """The sum of the cells: plain, times their row, and times their column."""
    cells = scipy.sparse.coo_array(x)
    return [(cells.data * factor).sum() for factor in (1, cells.row + 1, cells.col + 1)]


@pytest.mark.parametrize(("dialect", "call"), [(dialect, call) for dialect in STREAMS for call in STREAMS[dialect]])
def test_a_seed_gives_the_numbers_of_systemds(dialect, call, either_tier):
    plan = dmlrun.compile(f"X = {call}", outputs=["X"]).explain()
    x = dmlrun.execute("\n".join(re.findall("CP°.*", plan)), dialect=dialect)["X"]
    np.testing.assert_allclose(digest(x), STREAMS[dialect][call], rtol=1e-11)


@pytest.mark.parametrize(
    "size", ["rows=1, cols=49", "rows=99, cols=9", "rows=1009, cols=7", "rows=3, cols=2008", "rows=300, cols=1001"]
)
def test_uniform_values_have_the_same_bits_in_both_tiers(size, monkeypatch):
    results = []
    for mode in ("never", "always"):
        monkeypatch.setattr(JitPolicy, "mode", mode)
        results.append(value_of(f"rand({size}, min=-0.3, max=7, seed=5)"))
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize(
    "arguments", ["7, 1, FALSE", "64, 64, FALSE", "100, 16, FALSE", "4096, 9, FALSE", "100, 99, TRUE", "6e18, 9, TRUE"]
)
def test_samples_are_the_same_in_both_tiers(arguments, monkeypatch):
    """The seeds are so many that the ranges 4096 and 6e18 refuse some draws."""
    program, results = dmlrun.compile(f"X = sample({arguments}, seed)", ["seed"], ["X"]), []
    for mode in ("never", "always"):
        monkeypatch.setattr(JitPolicy, "mode", mode)
        results.append([program.run({"seed": seed})["X"] for seed in range(400)])
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize("pdf", ["uniform", "normal"])
def test_a_block_is_the_same_alone_and_above_another(pdf):
    alone, above = (value_of(f"rand(rows={n}, cols=3, min=-2, max=3, pdf='{pdf}', seed=8)") for n in (1000, 1001))
    assert_same(alone, above[:1000], 1e-14 * (pdf == "normal"))


@pytest.mark.parametrize("pdf", ["uniform", "normal"])
@pytest.mark.parametrize("rows", [1, 2, 47])
def test_a_small_matrix_begins_a_larger_one(pdf, rows):
    small, large = (value_of(f"rand(rows={n}, min=-2, max=3, pdf='{pdf}', seed=-9)") for n in (rows, 500))
    assert_same(small, large[:rows], 1e-14 * (pdf == "normal"))


def test_the_normal_transform_is_accurate_around_the_circle(either_tier):
    turns = np.concatenate([np.linspace(0, 1, 1025)[:-1], [1 - 2.0**-53]])
    radii = np.linspace(1e-12, 1, len(turns))
    want = np.sqrt(-2 * np.log(radii)) * np.exp(2j * np.pi * turns)
    got = normal.transform(np.column_stack([radii, turns]))
    np.testing.assert_allclose(got[:, 0] + 1j * got[:, 1], want, rtol=2e-15)


def test_a_large_sparse_result_is_canonical_with_small_indices():
    x = value_of("rand(rows=2500, cols=3500, sparsity=0.001, seed=1)")
    assert x.indices.dtype == x.indptr.dtype == np.int32
    assert scipy.sparse.csr_array((x.data, x.indices, x.indptr), x.shape).has_canonical_format


def test_counter_based_values_respect_the_sparsity():
    x = dense(value_of('rand(rows=200, cols=100, sparsity=0.25, pdf="cb_uniform", seed=1)'))
    assert 4700 < np.count_nonzero(x) < 5300
    assert x[x != 0].mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("dims", ['"2 3"', "list(2, 3)", 'matrix("2 3", 1, 2)'])
def test_two_dims_are_rows_and_columns(dims):
    assert_same(value_of(f"rand(dims={dims}, seed=4)"), value_of("rand(rows=2, cols=3, seed=4)"))


@pytest.mark.parametrize("call", ["rand(rows=9, cols=9)", "sample(99, 9)", "sample(1e12, 9)", "sample(99, 9, TRUE)"])
def test_unseeded_calls_differ_but_repeat_with_the_seed_of_the_run(call):
    first, second = (dmlrun.run(f"A = {call}; B = {call}", outputs=["A", "B"], seed=3) for _ in range(2))
    assert not np.array_equal(first["A"], first["B"])
    assert_same(first, second)


FORKING = """
import os, dmlrun
draw = dmlrun.compile("print(as.scalar(rand(rows=1, cols=1)))").run
draw()
if os.fork():
    os.wait()
draw()
"""


def test_a_forked_process_draws_other_numbers():
    lines = subprocess.check_output([sys.executable, "-u", "-c", FORKING], text=True).split()
    assert len(set(lines)) == len(lines) == 3


def test_an_unseeded_sample_of_everything_is_a_permutation():
    assert sorted(value_of("sample(5000, 5000)")[:, 0]) == list(range(1, 5001))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("rand(rows=-1, cols=2)", "negative size"),
        ("rand(rows=1e9, cols=1e9)", "GiB"),
        ("rand(rows=1e9, cols=1e9, sparsity=1e-17)", "GiB"),
        ("rand(sparsity=1.5)", "from 0 to 1, found 1.5"),
        ("rand(sparsity=NaN)", "from 0 to 1"),
        ("rand(pdf='norml')", "did you mean normal"),
        ("rand(pdf='poisson', lambda=0)", "lambda must be positive"),
        ("rand(dims='2 3 4')", "no tensors"),
        ("rand(rows=2, colls=3)", "did you mean cols"),
        ("sample(3, 4)", "4 different values from a range of 3"),
        ("sample(0, 4, TRUE)", "range of 0"),
        ("sample(3, -1)", "negative size"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        value_of(call)
