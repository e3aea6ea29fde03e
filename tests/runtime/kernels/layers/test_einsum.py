import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, eye_array

import dmlrun
from tests.support import apply, assert_same, value_of

SIZES = {"i": 3, "j": 4, "k": 2, "l": 1, "m": 5}
SUBSCRIPTS = st.lists(st.text("ijklm", max_size=2), min_size=1, max_size=6)


@settings(max_examples=200)
@given(SUBSCRIPTS, st.permutations("ijklm"), st.integers(0, 2), st.booleans())
@example(["ij", "ik", "im", "jk", "jm", "km", "i", ""], "ijklm", 0, False)
@example(["ij", "ik", "im", "jk", "jm", "km"], "mjikl", 2, True)
def test_einsum_agrees_with_numpy(subscripts, order, kept, sparse):
    random = np.random.default_rng(1)
    arrays = [random.integers(-2, 3, [SIZES[index] for index in each]).astype(float) for each in subscripts]
    result = "".join(index for index in order if index in "".join(subscripts))[:kept]
    equation = f"{','.join(subscripts)}->{result}"
    matrices = [x.reshape((*x.shape, 1, 1)[:2]) for x in arrays]
    want = np.einsum(equation, *arrays)
    got = apply("einsum", inputs=[equation, *(csr_array(x) if sparse else x for x in matrices)])
    assert_same(got, want.reshape(len(want), -1) if result else float(want))


def test_a_chain_is_contracted_from_its_cheap_end():
    ones = np.ones((10**6, 1))  # the first product, taken first, would need 8 TB
    identity = eye_array(10**6, format="csr")
    assert value_of("einsum('ij,kj,kl,l->', a, a, S, a)", a=ones, S=identity) == 1e12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'ij', A", "cannot read the equation"),
        ("'ijk->i', A", "cannot read the equation"),
        ("'i1->i', A", "cannot read the equation"),
        ("'ij,jk->ik', A", "is for 2 matrices, found 1"),
        ("'ij->ii', A", "must differ"),
        ("'ij->k', A", "must occur before the arrow"),
        ("'ij,jk->ik', A, A", "index j of einsum has the sizes 3 and 2"),
        ("'i->', A", "needs two indexes"),
        ("A, A", "needs an equation"),
    ],
)
def test_a_bad_equation_is_refused(arguments, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        value_of(f"einsum({arguments})", A=np.ones((2, 3)))
