"""Unusual forms that SystemDS accepts, with what it prints for them."""

import pytest

import dmlrun
from dmlrun_runtime.errors import ArgumentError
from tests.support import printed

SHOW = "show = function(Int i) { print(i) }\n"
SHOW_IF = "show = function(Int i) { if (i > 0) print(i) }\n"


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize(
    ("script", "output"),
    [
        (SHOW + "unused = show(4)", "4"),
        (SHOW_IF + "for (i in 1:2) unused = show(i)", "1\n2"),
        ("print(cbind('one', 'two'))", "one\ntwo"),
        ("print(ncol(append(seq(1, 2), seq(1, 2), seq(1, 2))))", "3"),
        ("L = cbind(list(1, 2), list(3)); print(length(L) + ' ' + as.scalar(L[3]))", "3 3"),
        ("X = matrix(1, 2, 2); L = rbind(list(X, X), X); print(length(L) + ' ' + nrow(rbind(L)))", "3 6"),
        ("n = sum(seq(1, 2)) * NaN; for (i in n:1) print(i); print('end')", "end"),
        ("n = sum(seq(1, 2)) / 0; for (i in 1:n) stop('ran'); print('end')", "end"),
        ("L = list(a=1); L[1] = list(z=5); print(as.scalar(L['z']))", "5"),
        ("L = list(a=1, b=2); L[2] = list(z=5); print(as.scalar(L['z']) + ' ' + as.scalar(L['a']))", "5 1"),
        ("L = list(1); L[1] = list(z=5); print(as.scalar(L['z']))", "5"),
        ("L = list(a=1, b=2); L[2] = list(5); print(as.scalar(L['b']))", "5"),
        (
            "print(sum(conv2d(matrix(1, 1, 4), matrix(3, 1, 1), stride=[1, 1], padding=[0, 0],"
            " input_shape=[1, 1, 2, 2], filter_shape=[1, 1, 1, 1], bias=matrix(9, 1, 1))))",
            "12.0",
        ),
    ],
)
def test_prints_as_systemds_does(script, output, optimise):
    assert printed(script, optimise=optimise) == output


@pytest.mark.parametrize("use", ["print(show(1))", "x = 1 + show(1)", "x = 1; x += show(1)"])
def test_a_call_with_no_result_is_not_a_value(use):
    with pytest.raises(ArgumentError, match="gives 0 results"):
        dmlrun.run(SHOW + use)


def test_write_describes_the_value_whatever_the_script_says(tmp_path):
    path = {"path": str(tmp_path / "x")}
    dmlrun.run("write(seq(1, 3), $path, format='csv', data_type='frame', value_type='int', rows=7)", args=path)
    assert printed("X = read($path); print(nrow(X) + ' ' + sum(X))", args=path) == "3 6.0"
