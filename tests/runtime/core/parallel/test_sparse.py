"""Products and moves of sparse matrices on several threads, beside the dense answers."""

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import storage
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.matmul import sparse_by_sparse, sparse_tiles
from tests.runtime.core.parallel.test_kernels import uneven_sparse, whole_numbers
from tests.support import assert_same, dense

pytestmark = pytest.mark.usefixtures("threads", "either_tier")

REPEATED = "for (i in 1:4) { A = S %*% (V * i); B = t(S) %*% (U * i); C = t(U * i) %*% S; D = t(V * i) %*% t(S) }"


@pytest.fixture
def tilings(monkeypatch):
    """Lists the widths that tiles are made for."""
    made, tiles = [], sparse_tiles.Tiles
    monkeypatch.setattr(sparse_tiles, "Tiles", lambda x, width: made.append(width) or tiles(x, width))
    return made


@pytest.mark.parametrize(("cols", "scale"), [(1, 1), (1, 0.25), (3, 0.25), (5, 1), (16, 0.25)])
def test_a_matrix_that_a_loop_multiplies_is_tiled_once(cols, scale, tilings):
    x = abs(uneven_sparse(301, 203)[0]) * scale
    U, V = whole_numbers(301, cols), whole_numbers(203, cols)
    V[9, 0] = np.inf if cols == 3 else 1
    got = dmlrun.run(REPEATED, {"S": scipy.sparse.csr_array(x), "U": U, "V": V}, [*"ABCD"])
    with np.errstate(invalid="ignore"):
        assert_same([got[name] for name in "ABCD"], [x @ V * 4, x.T @ U * 4, U.T @ x * 4, V.T @ x.T * 4], 0)
    assert (JitPolicy.mode == "always") <= len(tilings) <= 2  # the second is of t(S), if that is made


def test_tiles_do_not_outlive_a_run(tilings):
    S, V = uneven_sparse(301, 203)[1], whole_numbers(203, 1)
    program = dmlrun.compile("A = 0 * S[, 1]; for (i in 1:4) A = A + S %*% (V * i)", ["S", "V"], ["A"])
    for _ in range(3):
        S.data += 1
        assert_same(program.run({"S": S, "V": V})["A"], S @ V * 10, 0)
    assert len(tilings) == 3 * (JitPolicy.mode == "always")


MOVES = {
    "t(S)": lambda x: x.T,
    "S[5:290, 17:203]": lambda x: x[4:290, 16:],
    "S[, 1:9]": lambda x: x[:, :9],
    "cbind(S, S[, 2:3], S)": lambda x: np.hstack([x, x[:, 1:3], x]),
    "rbind(S, S[2:9, ], S)": lambda x: np.vstack([x, x[1:9], x]),
    "order(target=S, by=12)": lambda x: x[x[:, 11].argsort(kind="stable")],
    'removeEmpty(target=S, margin="rows")': lambda x: x[x.any(1)],
    'removeEmpty(target=S, margin="cols")': lambda x: x[:, x.any(0)],
    'removeEmpty(target=S, margin="rows", select=rowSums(S) > 0)': lambda x: x[x.sum(1) > 0],
    'removeEmpty(target=S, margin="cols", select=colSums(S) > 0)': lambda x: x[:, x.sum(0) > 0],
    "matrix(S, 2107, 29)": lambda x: x.reshape(2107, 29),
    "matrix(S, 43, 1421, byrow=FALSE)": lambda x: x.reshape(43, 1421, order="F"),
    "S %*% seq(1, 203)": lambda x: x @ np.arange(1, 204)[:, None],
    "t(S) %*% seq(1, 301)": lambda x: x.T @ np.arange(1, 302)[:, None],
    "colSums(S ^ 2)": lambda x: (x * x).sum(0, keepdims=True),
}


@pytest.mark.parametrize(("density", "index_type", "stores_zeros"), [(0.1, np.int32, False), (0.004, np.int64, True)])
def test_moves(density, index_type, stores_zeros, monkeypatch):
    monkeypatch.setattr(storage, "SPARSE_FROM", 1)
    x = whole_numbers(301, 203) * (np.random.default_rng(1).random((301, 203)) < density)
    x[7], x[:3], x[-5:], x[:, 40] = 2, 0, 0, 0
    S = scipy.sparse.csr_array(x)
    S.indices, S.indptr = S.indices.astype(index_type), S.indptr.astype(index_type)
    S.data[::3] *= not stores_zeros
    x, names = S.toarray(), [f"r{at}" for at in range(len(MOVES))]
    got = dmlrun.run("\n".join(map("{} = {}".format, names, MOVES)), {"S": S}, names)
    for name, (script, move) in zip(names, MOVES.items(), strict=True):
        np.testing.assert_array_equal(dense(result := got[name]), move(x), script)
        if scipy.sparse.issparse(result):
            assert type(result)((result.data, result.indices, result.indptr), result.shape).has_canonical_format
    np.testing.assert_array_equal(S.toarray(), x)


def test_a_product_of_very_sparse_matrices(monkeypatch):
    monkeypatch.setattr(sparse_by_sparse, "_LEAST_WORK", 1)
    random = np.random.default_rng(2)
    S = scipy.sparse.csr_array((random.choice([-1.0, 1.0], 2000), random.integers(1500, size=(2, 2000))), (9000, 9000))
    got = dmlrun.run("A = S %*% S; B = S %*% t(S)", {"S": S}, ["A", "B"])
    assert (got["A"] != S @ S).nnz == (got["B"] != S @ S.T).nnz == 0
