"""What goes to Spark, how many jobs and shuffles it takes, and what may come back."""

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.spark import jobs
from tests.runtime.sites.support import TOKEN, Site, spread
from tests.runtime.spark.support import counted, same_on_spark
from tests.support import ON_SPARK, assert_same

pytestmark = ON_SPARK

DATA = "X = rand(rows=20000, cols=20, seed=1); y = X %*% rand(rows=20, cols=1, seed=2)\n"


@pytest.fixture
def small_driver(monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)


def test_conjugate_gradient_takes_one_job_an_iteration():
    script = DATA + "R = lmCG(X=X, y=y, icpt=1, maxi={}, tol=0, verbose=FALSE)"
    few, more = (same_on_spark(script.format(count)) for count in (2, 7))
    assert more["jobs"] - few["jobs"] == 5
    assert more["shuffles"] == more["repeats"] == 0


def test_kmeans_shuffles_nothing():
    done = same_on_spark(DATA + "[R, Y] = kmeans(X=X, k=3, runs=2, eps=0.01, seed=1)", outputs=["R", "Y"])
    assert done["shuffles"] == 0


def test_a_chain_of_narrow_operators_is_one_job_and_a_loop_computes_its_input_once(monkeypatch):
    plans = []
    planned = jobs.Jobs._planned
    monkeypatch.setattr(jobs.Jobs, "_planned", lambda *given: plans.append(found := planned(*given)) or found)
    script = DATA + "R = 0; for (i in 1:3) { R = R + sum(rowMaxs(exp(cbind(X, X * i)[, 3:30]) - i)) }"
    assert same_on_spark(script)["jobs"] == 3 + 1  # the last frees the spill stores
    sources = [plan.steps[0] for plan, _ in plans[:3]]
    assert [(step.spilled, step.function is None) for step in sources] == [(True, False), (True, True), (True, True)]


def test_a_compressed_matrix_is_kept_only_in_compressed_bands(monkeypatch):
    plans = []
    planned = jobs.Jobs._planned
    monkeypatch.setattr(jobs.Jobs, "_planned", lambda *given: plans.append(found := planned(*given)) or found)
    script = "C = compress(round(rand(rows=200000, cols=8, seed=1))); R = 0; for (i in 1:5) { R = R + sum(C > i / 3) }"
    same_on_spark(script)
    coded, *others = plans[4][0].steps
    assert coded.function is None
    assert [step.spilled for step in others] == [False] * 3


def test_a_compressed_matrix_of_the_drivers_meets_one_that_does_not_fit(small_driver):
    script = """X = rand(rows=3000, cols=3000, min=2, max=2); C = compress(matrix(1, 3000, 2))
        R = list(sum(X %*% C), sum(t(C) %*% X), sum(compress(matrix(1, 3000, 1)) * rowSums(X)), sum(compress(X)))"""
    assert dmlrun.run(script, {}, "R")["R"] == [3.6e7, 3.6e7, 1.8e7, 1.8e7]


def test_a_compressed_matrix_meets_a_federated_one(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_TOKEN", TOKEN)
    cells = np.arange(12.0).reshape(4, 3)
    with Site(tmp_path, "--share-rows") as site:
        script = f"C = compress(X); D = {spread([site], cells, 'one')}; R = list(sum(C * D), t(D) %*% C)"
        same_on_spark(script, {"X": cells % 2})


def test_hybrid_draws_on_spark_a_sample_that_does_not_fit(small_driver):
    assert dmlrun.run("R = sum(sample(9e6, 9e6, FALSE, 1))", {}, "R") == {"R": 9e6 * (9e6 + 1) / 2}


def test_a_long_lineage_is_cut(monkeypatch):
    monkeypatch.setattr(Sizes, "lineage", 10)
    script = "R = rand(rows=3000, cols=3, seed=1); for (i in 1:20) { R = sqrt(R + i) }"
    assert 3 <= same_on_spark(script)["checkpoints"] <= 5


def test_the_real_size_decides_between_broadcast_and_shuffle(monkeypatch):
    monkeypatch.setattr(Sizes, "broadcast", 2**20)
    script = """A = rand(rows=4000, cols=1500, sparsity=0.05, seed=1)
        B = rand(rows=1500, cols=800, sparsity={}, seed=2)
        R = sum(abs(A %*% B))"""
    assert [same_on_spark(script.format(share))["shuffles"] for share in (0.005, 0.1)] == [0, 1]


@pytest.mark.parametrize(
    "expression",
    [
        "rand(rows=3000, cols=3000, seed=1)",
        "rand(dims='3000 3000', seed=1)",
        "v %*% t(v) + 1",
        "outer(v, t(v), '<')",
        "exp(diag(v))",
        "matrix(2, 3000, 3000)",
    ],
)
def test_hybrid_moves_only_what_does_not_fit(expression, monkeypatch):
    script = f"v = seq(1, 3000) / 3000; M = {expression}; R = 0; for (i in 1:2) {{ R = R + colSums(M * i) }}"
    with counted() as done:
        want = dmlrun.run(script, {}, "R")
    assert not done["jobs"]
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    with counted() as done:
        assert_same(dmlrun.run(script, {}, "R"), want)
    assert done["jobs"]


@pytest.mark.parametrize("name", ["x.csv", "x.bin", "x.parquet"])
def test_hybrid_reads_on_spark_a_file_that_does_not_fit(name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    dmlrun.run(f'write(matrix(1, 90000, 100), "{name}")')
    (tmp_path / f"{name}.mtd").unlink()
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    assert dmlrun.run(f'R = sum(read("{name}"))', {}, "R") == {"R": 9e6}


def test_what_would_not_fit_is_not_collected(small_driver):
    with pytest.raises(LimitError, match=r":2:.*needs all of a 3000x3000 matrix on the driver"):
        dmlrun.run("X = matrix(2, 3000, 3000)\nprint(sum(inv(X)))")


def test_a_parfor_and_a_hot_loop_may_use_a_matrix_on_spark():
    script = """R = matrix(0, 4, 20); parfor (i in 1:4) { R[i, ] = colSums(X * i) }
        S = X[1:50, ] + 0; for (k in 1:30000) { R[1, 1] = R[1, 1] + as.scalar(S[k %% 50 + 1, 2]) }"""
    same_on_spark(DATA + script)


def test_inputs_do_not_change():
    given = np.ones((40, 3))
    assert dmlrun.run("X[1, 1] = 5; X[2, ] = t(seq(1, 3))", {"X": given}, "X", exec="spark")["X"].sum() == 127
    assert given.sum() == 120


def test_a_variable_that_stays_on_spark_does_not_follow_the_callers_array(small_driver):
    row = np.ones((1, 3000))
    text = "SPARK°*°A·MATRIX·FP64°row·MATRIX·FP64°X·MATRIX·FP64"
    left_over = dmlrun.execute(text, {"A": np.broadcast_to(2.0, (3000, 3000)), "row": row})
    row[:] = 5
    assert dmlrun.run("s = sum(X)", {"X": left_over["X"]}, "s") == {"s": 1.8e7}


@pytest.mark.parametrize(
    "use", ["rev(M)", "rbind(M, M)", "M[2:3000, ]", "matrix(M, 1500, 6000)", "t(M) + M", "M[, 2:3000]"]
)
def test_a_sparse_matrix_that_has_filled_up_stays_off_the_driver(use, monkeypatch):
    """Its empty rows become NaN, which no estimate can foresee."""
    script = f"""S = rand(rows=3000, cols=3000, sparsity=0.0002, seed=1); M = S / rowSums(S)
        N = {use}; R = sum(colSums(isNaN(N)) * t(seq(1, ncol(N))))"""
    want = dmlrun.run(script, {}, "R")
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    before = jobs.totals["collected"]
    assert dmlrun.run(script, {}, "R", exec="spark") == want
    assert jobs.totals["collected"] - before < Sizes.small


def test_a_sparse_vector_fills_the_matrix_that_it_is_added_to(monkeypatch):
    heights, planned = [], jobs.Jobs._planned
    monkeypatch.setattr(jobs.Jobs, "_planned", lambda *given: heights.append(given[1].layout.height) or planned(*given))
    script = "R = sum(rowMaxs(rand(rows=3000, cols=3000, sparsity=0.0002, seed=1) + v))"
    same_on_spark(script, {"v": scipy.sparse.eye_array(1, 3000, format="csr")})
    assert heights[0] * 3000 * 8 <= Sizes.band
