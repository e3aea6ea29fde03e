"""The twins that are not passes, at sizes that take their longer paths."""

from unittest.mock import Mock

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import storage
from tests.runtime.gpu.support import on_double, same_on_both
from tests.runtime.kernels.layers import test_weighted
from tests.runtime.kernels.layers.test_windows import SHAPES, fields
from tests.support import apply, assert_same

RANDOM = np.random.default_rng(1)
S = scipy.sparse.random_array((700, 400), density=0.03, format="csr", rng=1)
T = scipy.sparse.random_array((700, 400), density=0.01, format="csr", rng=2)
SPARSE_INPUTS = {"S": S, "T": T, "Z": scipy.sparse.csr_array((700, 400))}
SPARSE_INPUTS |= {name: RANDOM.normal(size=shape) for name, shape in {"U": (700, 9), "V": (400, 9)}.items()}


@pytest.mark.parametrize("dialect", ["2.0", "3.4"])
@pytest.mark.parametrize(("rows", "cols", "side"), [(1, 1, 1000), (2500, 1, 1000), (70, 53, 1000), (23, 31, 10)])
def test_a_seed_gives_the_cpus_numbers(rows, cols, side, dialect, ran, request):
    def drawn():
        common = {"rows": rows, "cols": cols, "blocksize": side, "low": -2.0, "high": 5.0, "sparsity": 1.0, "seed": 7}
        return [apply("rand", dialect, **common, pdf=pdf, mean=1.0) for pdf in ("uniform", "normal")]

    uniform, normal = drawn()
    request.getfixturevalue("forced")
    got = drawn()
    assert_same(got[0], uniform, tolerance=0)
    assert_same(got[1], normal, tolerance=1e-13)
    assert ran.gpu == ["rand", "rand"]


def test_unseeded_draws_follow_the_runs_seed_wherever_each_is_made():
    script = "R = rand(rows=9, cols=4) + rand(rows=9, cols=4, sparsity=0.5) + rand(rows=9, cols=4, pdf='normal')"
    same_on_both(script)


@pytest.mark.parametrize("shape", [(1000, 1), (301, 7), (5, 300)])
@pytest.mark.parametrize("function", ["cumsum", "cumprod", "cummin", "cummax", "rowcumsum"])
def test_running_folds(function, shape):
    x = RANDOM.uniform(0.5, 1.6, shape)
    same_on_both(f"R = {function}(X)", {"X": x})
    x.flat[[400, 800]] = np.inf, np.nan
    same_on_both(f"R = {function}(X)", {"X": x})


@pytest.mark.parametrize("first", [0.0, 1e-300, 1e300])
def test_a_running_product_overflows_where_the_cpus_does(first):
    x = np.ones((400, 2))
    x[3], x[100:102], x[200:202] = first, 1e200, 1e-200
    same_on_both("A = cumprod(X); B = colProds(X); c = prod(X); D = cumsumprod(X)", {"X": x}, [*"ABcD"])


def test_a_long_recurrence():
    same_on_both("R = cumsumprod(X)", {"X": RANDOM.uniform(-1, 1, (3000, 2))})


@pytest.mark.parametrize(
    "expression",
    [
        "S * T - 2 * S", "S * U[,1]", "t(S)", "rev(S)", "roll(S, 33)", "S[5:690,]", "S[2:699,3:399]", "cbind(S, U, T)",
        "rbind(S, Z)", "matrix(S, 350, 800)", "matrix(S, 350, 800, byrow=FALSE)", "diag(rbind(U, U)[,1])",
        "replace(target=S, pattern=NaN, replacement=1)", "S %*% t(T[1:500,] > 0.9)", "Z %*% t(T)",
        "Z + Z", "t(Z)", "S * (U %*% t(V))", "S * exp(U %*% t(V))",
    ],
)  # fmt: skip
def test_a_sparse_result_stays_sparse(expression, ran):
    result = same_on_both(f"R = {expression}", SPARSE_INPUTS)["R"]
    assert type(result) is scipy.sparse.csr_array and result.has_canonical_format and not ran.cpu


@pytest.mark.parametrize(
    "expression",
    [
        "S %*% V", "S %*% V[,1]", "t(S) %*% U", "t(U) %*% S", "S %*% t(U %*% t(V) + 1)[,1:200]", "t(S) %*% (S %*% V)",
        "t(S) %*% S", "Z %*% V", "rowVars(S) + rowMeans(S) + rowMins(S) + rowSums(S ^ 2)", "colMaxs(S) + colVars(Z)",
        "var(S) + mean(S) + min(S) + prod(S) + sum(Z)", "trace(S[1:400,])", "diag(S[1:400,])", "as.scalar(S[3,4])",
        "sum((S != 0) * (S - U %*% t(V)) ^ 2)", "sum(T * (S - U %*% t(V)) ^ 2)", "sum((S - U %*% t(V)) ^ 2)",
        "((S != 0) * (U %*% t(V) - S)) %*% V", "t(U) %*% (S / (U %*% t(V) + 9))", "sum(S * log(abs(U) %*% t(abs(V))))",
    ],
)  # fmt: skip
def test_sparse_input(expression, ran):
    same_on_both(f"R = {expression}", SPARSE_INPUTS, tolerance=1e-10)
    assert not ran.cpu


@on_double
@pytest.mark.parametrize("expression", ["S %*% V", "S %*% V[,1]", "t(U) %*% S"])
def test_a_sparse_product_does_not_wait_for_the_device(expression, device):
    same_on_both(f"R = {expression}", SPARSE_INPUTS)
    assert device.waits == 1  # for the result


@pytest.mark.parametrize("cols", [1, 9])
def test_a_long_sparse_row_is_nan_only_where_it_stores_nothing(cols):
    s, v = S.toarray(), np.abs(SPARSE_INPUTS["V"][:, :cols])
    s[::2, 5], s[::3, 300], v[[5, 300], -1] = 1.0, 2.0, np.inf
    result = same_on_both("R = S %*% V", {"S": scipy.sparse.csr_array(s), "V": v})["R"][:, -1]
    assert np.isinf(result[::6]).all() and np.isnan(result).any()


def test_a_product_that_cusparse_refuses_is_left_to_the_cpu(ran, monkeypatch):
    from cupyx.scipy.sparse import csr_array

    monkeypatch.setattr(csr_array, "__matmul__", Mock(side_effect=RuntimeError("CUSPARSE_STATUS_INVALID_VALUE")))
    same_on_both("R = S %*% t(T)", SPARSE_INPUTS)
    assert ran.cpu == ["ba+*"]


@pytest.mark.parametrize("size", [1, 2, 9, 260])
@pytest.mark.parametrize("tied", [False, True])
def test_eigenvectors_have_the_cpus_signs(size, tied, ran):
    basis = np.linalg.qr(RANDOM.normal(size=(size, size)))[0]
    x = np.eye(size, k=1) if tied else basis * np.arange(1.0, size + 1) @ basis.T
    got, want = (dmlrun.run("[w, V] = eigen(X)", {"X": x + x.T}, [*"wV"], gpu=gpu) for gpu in ("force", False))
    for name in "wV":
        np.testing.assert_allclose(got[name], want[name], rtol=0, atol=1e-9)
    assert ran.gpu == ["eigen"]


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("rule", test_weighted.EXPRESSIONS)
def test_a_weighted_operator_gives_the_answer_of_its_parts(rule):
    test_weighted.test_a_rewrite_keeps_the_answer_or_the_error(rule, None)


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("rule", test_weighted.EXPRESSIONS)
def test_a_weighted_operator_hides_no_nan(rule):
    test_weighted.test_a_zero_weight_hides_no_nan_in_a_script(rule, None)


@pytest.mark.parametrize("least", [0.5, 0.0])
def test_a_recorded_quotient_is_nan_where_the_product_is_zero(least, ran):
    inputs = {"S": S[:30].multiply(np.arange(30)[:, None] > 0).tocsr(), "U": np.ones((30, 2)), "V": np.ones((400, 2))}
    inputs["U"][0] = least
    same_on_both("R = 0; for (i in 1:6) R = R + sum((S / ((U * i) %*% t(V))) %*% V)", inputs)
    assert ran.loops


@pytest.mark.parametrize(("rows", "others"), [(1, 1), (7, 3), (33, 1), (64, 16), (40, 41)])
def test_a_small_system_is_pivoted(rows, others, ran):
    a = RANDOM.normal(size=(rows, rows))
    a[0, 0] *= 1e-18 if rows > 1 else 1
    same_on_both("R = solve(t(A), B)", {"A": a, "B": RANDOM.normal(size=(rows, others))}, tolerance=1e-9)
    assert "solve" in ran.gpu and not ran.cpu


@pytest.mark.parametrize("rows", [6, 9])
def test_a_singular_system_is_left_to_the_cpu(rows, ran):
    inputs = {"A": RANDOM.normal(size=(rows, 6)), "B": RANDOM.normal(size=(rows, 2))}
    same_on_both("R = solve(A, B)", inputs)
    inputs["A"][:, 2] = 0
    with pytest.raises(dmlrun.DMLError, match="singular"):
        dmlrun.run("R = solve(A, B)", inputs, ["R"], gpu="force")
    assert ran.gpu == ["solve"]


@pytest.mark.parametrize("batch", [2**25, 1], ids=["whole", "split"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_windows(shape, batch, request, monkeypatch):
    sizes = fields(shape)
    x = RANDOM.normal(size=(shape[0], shape[1] * shape[2] * shape[3]))
    filters = RANDOM.normal(size=(shape[4], shape[1] * shape[5] * shape[6]))

    def layers():
        out, pooled = apply("conv2d", left=x, right=filters, **sizes), apply("maxpooling", x=x, **sizes)
        return [
            apply("conv2d_backward_filter", left=x, right=out, **sizes),
            apply("conv2d_backward_data", left=filters, right=out, **sizes),
            apply("maxpooling_backward", left=x, right=pooled, **sizes),
            apply("avgpooling_backward", left=x, right=apply("avgpooling", x=x, **sizes), **sizes),
        ]

    want = layers()
    request.getfixturevalue("forced")
    monkeypatch.setattr(storage, "batch_cells", lambda x, in_cache: batch)
    assert_same(layers(), want)


def test_the_softmax_of_wide_rows(request):
    x = RANDOM.normal(size=(3, 600))
    want = apply("softmax", x=x)
    request.getfixturevalue("forced")
    assert_same(apply("softmax", x=x), want, tolerance=1e-14)


@pytest.mark.parametrize("rank", [1, 9, 20, 130])
@pytest.mark.parametrize("expression", ["(W * (U %*% t(V) - S)) %*% V", "t(U) %*% (S / (U %*% t(V) + 99))"])
def test_a_weighted_product_at_sparse_weights(expression, rank, ran):
    inputs = {"S": S[:99], "W": (S[:99] * (S[:99] > 0.3)).tocsr() if rank == 9 else S[:99] * 2}
    inputs |= {"U": RANDOM.normal(size=(99, rank)), "V": RANDOM.normal(size=(rank, 400)).T}
    same_on_both(f"R = {expression}", inputs, tolerance=1e-10)
    assert "wdivmm" in ran.gpu
    inputs["V"][3, 0] = np.inf
    same_on_both(f"R = {expression}", inputs, tolerance=1e-10)
