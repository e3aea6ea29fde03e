"""Products and moves of sparse matrices on several threads, beside the dense answers."""

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.matmul import sparse_tiles
from tests.runtime.core.parallel.test_kernels import uneven_sparse, whole_numbers
from tests.support import assert_same

pytestmark = pytest.mark.usefixtures("threads", "either_tier")

REPEATED = "for (i in 1:4) { A = S %*% (V * i); B = t(S) %*% (U * i); C = t(U * i) %*% S; D = t(V * i) %*% t(S) }"


@pytest.fixture
def tilings(monkeypatch):
    """Makes tiles small, and lists the widths that they are made for."""
    made, tiles = [], sparse_tiles.Tiles
    for name, cells in (("_BAND_CELLS", 256), ("_PANEL_CELLS", 64), ("_CACHED_CELLS", 64), ("_BANDS_PER_CORE", 1)):
        monkeypatch.setattr(sparse_tiles, name, cells)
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
