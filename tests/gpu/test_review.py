"""Places where the GPU's answer, or its error, is not the CPU's."""

import gc

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.gpu.support import on_double, same_on_both

A = np.random.default_rng(1).uniform(0.1, 1, (9, 9))
S = scipy.sparse.random_array((300, 300), density=0.1, format="csr", rng=1)


def same_error(script, gpu):
    messages = set()
    for each in (False, gpu):
        with pytest.raises(dmlrun.DMLError) as caught:
            dmlrun.run(script, {"A": A}, ["R"], gpu=each)
        messages.add(str(caught.value))
    assert len(messages) == 1


@pytest.mark.parametrize("gpu", [True, "force"])
@pytest.mark.parametrize("body", ["R = S * i", "R = R * S", "R = -R"])
def test_a_loop_with_a_cell_operator_on_a_sparse_matrix(body, gpu):
    same_on_both(f"R = S; for (i in 1:5) {{ {body} }}", {"S": S}, gpu=gpu)


@on_double
def test_a_loop_that_finds_no_room_takes_no_seeds(device, monkeypatch):
    gc.collect()
    monkeypatch.setattr(device, "capacity", device.used + 2**20)  # enough for its steps, but not for its graph
    same_on_both("R = A; for (i in 1:40) R = R %*% A / 9 + rand(rows=9, cols=9)", {"A": A})


def test_a_number_that_becomes_a_string_is_joined_and_not_added():
    same_on_both("z = 1; for (i in 1:6) { R = sum(A * i > 99) + z; z = '' + i }", {"A": A})


def test_a_recorded_matrix_of_zeros_has_no_sign():
    same_on_both("for (i in 1:6) R = 1 / matrix(-0.0 * i, 9, 9) + A", {"A": A})


@pytest.mark.parametrize("use", ["nrow(s)", "length(s)", "s[1,]"])
def test_the_size_of_a_number_on_the_device_is_an_error(use):
    same_error(f"for (i in 1:6) {{ s = sum(A * i); R = {use} }}", "force")


def test_a_table_of_only_scalars_is_an_error():
    same_error("R = table(1, 2)", True)
