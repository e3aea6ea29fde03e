"""No opcode's answer depends on how its inputs are stored, and no opcode writes to an input that it does not own."""

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.arguments import EDGES, WITH_ARGUMENTS, arguments, results_of, with_matrices
from tests.support import assert_same

FINITE_ONLY = {"lloyd"}  # it learns of other cells only from its operand `squares`


def read_only(x):
    x = x.copy("F")
    x.flags.writeable = False
    return x


def takes_sparse(op):
    return any({"Matrix", "Value"} & {*each.types} for kernel in op.kernels for each in kernel.inputs)


@pytest.mark.parametrize("op", [op for op in WITH_ARGUMENTS if takes_sparse(op)], ids=str)
@settings(max_examples=6)
@given(data=st.data())
def test_sparse_inputs_give_what_dense_ones_do(op, data):
    cells = [0.0] if op.opcode in FINITE_ONLY or data.draw(st.booleans()) else EDGES
    fields = data.draw(arguments(op.opcode, cells=cells))
    want = results_of(op.opcode, with_matrices(fields, read_only))
    assert_same(results_of(op.opcode, with_matrices(fields, scipy.sparse.csr_array)), want)


def test_an_infinite_weight_meets_the_zeros_of_a_row_that_it_selects():
    fields = {"left": np.array([[np.inf, 0]]), "right": scipy.sparse.csr_array([[0, 1], [np.nan, 0]])}
    assert_same(results_of("select", fields)[0], np.array([[np.nan, np.inf]]))
