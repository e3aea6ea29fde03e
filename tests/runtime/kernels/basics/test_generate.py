import numpy as np
import pytest

import dmlrun
from tests.support import assert_same, value_of


@pytest.mark.parametrize(
    ("data", "cells"),
    [
        ("7", [[7, 7], [7, 7]]),
        ("TRUE", [[1, 1], [1, 1]]),
        ("NaN", [[np.nan] * 2] * 2),
        ("' 1  -2.5\n3e1\tInfinity '", [[1, -2.5], [30, np.inf]]),
        ("seq(1, 4)", [[1, 2], [3, 4]]),
    ],
)
def test_matrix_takes_data_of_any_kind_known_early_or_late(data, cells):
    late = f"if (n > 0) data = {data} else if (n < 0) data = 'a' else data = seq(1, 2); X = matrix(data, 2, 2)"
    assert "°matrix°" in dmlrun.compile(late, inputs=["n"], outputs=["X"]).explain()
    assert_same(dmlrun.run(late, {"n": 1}, ["X"])["X"], np.array(cells, float))
    assert_same(value_of(f"matrix({data}, rows=2, cols=n)", n=2), np.array(cells, float))


def test_equal_constant_matrices_are_updated_apart():
    got = dmlrun.run("A = matrix(0, 1, 2); B = matrix(0, 1, 2); A[1, 1] = 5", outputs=["A", "B"])
    assert_same(got, {"A": np.array([[5.0, 0]]), "B": np.zeros((1, 2))})


def test_a_huge_matrix_of_zeros_is_sparse():
    assert value_of("matrix(0, 1e6, 1e6)").nnz == 0


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        ("1, 0", [1, 0]),
        ("2, 2, -5", [2]),
        ("from=1, to=5, by=2", [1, 3, 5]),
        ("1, 3.9", [1, 2, 3]),
        ("1.5, -1", [1.5, 0.5, -0.5]),
        ("0, 0.3, 0.1", [0, 0.1, 0.2, 0.1 + 0.1 + 0.1]),
        ("0.7, 0.1, -0.2", [0.7, 0.7 - 0.2, 0.7 - 0.2 - 0.2, 0.7 - 0.2 - 0.2 - 0.2]),
        ("0, 0.29999, 0.1", [0, 0.1, 0.2]),
        ("2^52, 2^52 + 2", [2**52, 2**52 + 1, 2**52 + 2]),
        ("4e15, 4e15 + 2", [4e15, 4e15 + 1, 4e15 + 2]),
    ],
)
def test_seq(arguments, values):
    assert value_of(f"seq({arguments})")[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("matrix('1 2 3', 2, 2)", "needs 4 values, but the text has 3"),
        ("matrix('1,2 3', 1, 2)", "found the string '1,2'"),
        ("matrix(seq(1, 5), 2, 2)", "5x1 matrix to 2x2"),
        ("matrix(1, 1e9, 1e9)", "GiB"),
        ("matrix(1, 2)", "needs the argument cols"),
        ("seq(1, 5, -1)", "from 1.0 to 5.0 in steps of -1.0"),
        ("seq(1, 5, 0)", "steps of 0.0"),
        ("seq(1, NaN)", "to NaN"),
        ("seq(0, 1, 1e-320)", "past the limit"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        value_of(call)


def test_a_long_word_that_is_no_number_is_refused_without_backtracking():
    with pytest.raises(dmlrun.DMLError, match="expected a number"):
        value_of("matrix(text, 1, 2)", text="1" * 10**6 + "x 2")
