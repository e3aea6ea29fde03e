"""The aggregate of docs/adding-an-opcode.md runs everywhere. test_docs.py runs this in a tree that has its entry."""

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.kernels.compressed.matrix import CompressedMatrix
from tests.execution.fusion.test_loops import entries  # noqa: F401
from tests.execution.fusion.test_passes import passes  # noqa: F401
from tests.runtime.gpu.conftest import cupy, ran  # noqa: F401
from tests.runtime.sites.conftest import coordinator, guarded  # noqa: F401
from tests.runtime.sites.support import opening
from tests.runtime.spark.conftest import tiny  # noqa: F401
from tests.runtime.spark.support import counted, never_collected
from tests.support import ON_SPARK, assert_same

X = np.random.default_rng(1).integers(-2, 3, (1500, 6)).astype(float)
SCRIPT = "a = rms(X); b = rowRms(X); c = colRms(X)"


def check(script=SCRIPT, x=X, cells=X, outputs="abc", **options):
    want = [float(np.sqrt(np.mean(cells**2))), *(np.sqrt(np.mean(cells**2, axis, keepdims=True)) for axis in (1, 0))]
    got = dmlrun.run(script, {} if x is None else {"X": x}, list(outputs), **options)
    assert_same(got, {name: want["abc".index(name)] for name in outputs})


@pytest.mark.parametrize("stored", [np.asarray, scipy.sparse.csr_array])
def test_dense_and_sparse(stored):
    check(x=stored(X * (X > 1)), cells=X * (X > 1))


def test_compressed(monkeypatch):
    monkeypatch.setattr(CompressedMatrix, "to_block", lambda x: pytest.fail("it was decompressed"))
    check(f"X = compress(X); {SCRIPT}")


def test_fused(request):
    results, _ = map(request.getfixturevalue, ("passes", "entries"))
    check("b = rowRms(X + 1)", X - 1, outputs="b")
    assert len(results) == 1
    assert_same(results[0], [np.sqrt(np.mean(X**2, 1, keepdims=True))])


def test_compiled_loop(request):
    loops = request.getfixturevalue("entries")
    check("a = 0; b = X; c = X; for (i in 1:3) { X = -X; " + SCRIPT + " }", X[:5], X[:5])
    assert len(loops) == 1


@pytest.mark.parametrize("stored", [np.asarray, scipy.sparse.csr_array])
def test_gpu(stored, request):
    record = request.getfixturevalue("ran")
    check(x=stored(X * (X > 1)), cells=X * (X > 1), gpu="force", optimise=False)
    assert {"uarms", "uarrms", "uacrms"} <= set(record.gpu)


def test_sites(request):
    """Sites that share no rows answer it."""
    check(opening(request.getfixturevalue("guarded"), X=X) + "a = rms(X); c = colRms(X)", None, outputs="ac")


@ON_SPARK
@pytest.mark.usefixtures("tiny")
def test_spark():
    with never_collected(), counted() as done:
        check(exec="spark")
    assert done["jobs"]
