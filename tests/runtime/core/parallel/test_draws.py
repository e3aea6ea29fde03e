"""Native loops on several threads draw what Python draws on one."""

import pytest
import scipy.sparse

from dmlrun_runtime.jit.loop import JitPolicy
from tests.runtime.core.parallel.threads import on_threads, sharing_small_work
from tests.support import value_of


@pytest.mark.parametrize(
    "expression",
    [
        'rand(rows=10500, cols=1, pdf="poisson", lambda=3.5, seed=5)',
        'rand(rows=9000, cols=1, pdf="poisson", lambda=0.0015, seed=5)',
        "rand(rows=9500, cols=7300, min=-1, max=3, sparsity=3e-6, seed=5)",
        "rand(rows=2000, cols=3000, min=2, max=2, sparsity=4e-5, seed=5)",
        "sample(1000, 5001, TRUE, 5)",
        "sample(2 ^ 62 + 2 ^ 50, 5001, TRUE, 5)",
    ],
)
def test_a_seed_gives_the_same_draws(expression, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "never")
    want = scipy.sparse.csr_array(value_of(expression))
    assert want.nnz
    monkeypatch.setattr(JitPolicy, "mode", "always")
    for count in (1, 3):
        with on_threads(count), sharing_small_work():
            assert (scipy.sparse.csr_array(value_of(expression)) != want).nnz == 0
