"""Inputs and outputs of Python that exceed the budget."""

import tracemalloc
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest

import dmlrun
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core import memory
from dmlrun_runtime.disk import threads
from tests.support import assert_same

BUDGET = 2**20
X = np.random.default_rng(1).integers(0, 100, (40000, 20))
TABLE = pa.table({"n": X[:, 0], "x": X[:, 1] / 4, "word": [f"w{n}" if n else None for n in X[:, 2]]})

pytestmark = pytest.mark.usefixtures("in_empty_folder", "scratch_folder")


@contextmanager
def small_budget():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "capacity", lambda: BUDGET)
        patch.setattr(memory, "_NEVER_CHECKED", BUDGET)
        patch.setattr(Sizes, "band", BUDGET // 8)
        before = threads.totals["passes"]
        yield
        assert threads.totals["passes"] > before


def result(script, **inputs):
    return dmlrun.run(script, inputs, ["R"])["R"]


def memmap(dtype, order="C"):
    array = np.memmap("x", dtype, "w+", shape=X.shape, order=order)
    array[:] = X
    return array


@pytest.mark.parametrize(("dtype", "order"), [("f8", "C"), ("f4", "F"), (">i2", "C")])
def test_a_memmap_is_read_in_place(dtype, order, scratch_folder):
    program, array = dmlrun.compile("R = colSums(X * X)", ["X"], ["R"]), memmap(dtype, order)
    with small_budget():
        program.run({"X": array})  # which loads modules
        tracemalloc.start()
        try:
            got, peak = program.run({"X": array})["R"], tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert_same(got, (X * X).sum(0, keepdims=True) * 1.0)
    assert peak < X.nbytes / 4
    assert not scratch_folder.exists()


def test_a_memmap_of_doubles_still_reaches_an_operator_that_is_not_streamed():
    script = "[U, S, V] = svd(X); R = sum(S) + sum(X)"
    with small_budget(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "require", lambda size, what: None)  # for U
        got = result(script, X=memmap("f8"))
    assert got == pytest.approx(result(script, X=X))


def test_a_dataset_is_a_frame_at_any_size():
    for at in range(2):
        pq.write_table(TABLE.slice(at * 20000, 20000), f"{at}.parquet", row_group_size=3001)
    dataset, script = ds.dataset(["0.parquet", "1.parquet"]), "R = list(sum(as.matrix(F[, 1:2])), F[19990:20010, ])"
    want = result(script, F=TABLE)
    assert_same(result(script, F=dataset), want)
    with small_budget():
        assert_same(result(script, F=dataset), want)


def test_a_dataset_that_cannot_be_read_is_an_error(tmp_path):
    pq.write_table(TABLE, tmp_path / "gone.parquet")
    dataset = ds.dataset(tmp_path / "gone.parquet")
    (tmp_path / "gone.parquet").unlink()
    with pytest.raises(dmlrun.DMLError, match="cannot read the input F"):
        result("R = nrow(F)", F=dataset)


def test_a_frame_reaches_python_in_a_file():
    with small_budget():
        before = pa.total_allocated_bytes()
        got = result("R = F", F=ds.dataset(TABLE))
        assert pa.total_allocated_bytes() - before < TABLE.nbytes / 10
    assert all(isinstance(dtype, pd.ArrowDtype) for dtype in got.dtypes)
    assert pa.Table.from_pandas(got).to_pydict() == TABLE.to_pydict()


@pytest.mark.parametrize("value", ["A", "t(A)"])
def test_a_sparse_matrix_reaches_python_in_files(value):
    script = f"A = rand(rows=20000, cols=1000, sparsity=0.01, seed=1); R = {value}"
    with small_budget():
        got = result(script)
    assert got.format == "csr" and not got.data.flags.writeable
    got.check_format()
    assert (got != result(script)).nnz == 0
