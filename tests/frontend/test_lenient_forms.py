"""Unusual forms that SystemDS accepts, with what it prints for them."""

import pytest

import dmlrun
from dmlrun_runtime.core.errors import ArgumentError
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
    ],
)
def test_prints_as_systemds_does(script, output, optimise):
    assert printed(script, optimise=optimise) == output


@pytest.mark.parametrize("use", ["print(show(1))", "x = 1 + show(1)", "x = 1; x += show(1)"])
def test_a_call_with_no_result_is_not_a_value(use):
    with pytest.raises(ArgumentError, match="gives 0 results"):
        dmlrun.run(SHOW + use)


SCORE = "score = function(Double x) return (Double y) { y = 2 * x }\n"
SHAPES = "one = [1, 1]; none = [0, 0]; image = [1, 1, 2, 2]; names = ['a', 'b']\n"


@pytest.mark.parametrize("between", ["", "while (FALSE) {}\n"], ids=["one block", "two blocks"])
@pytest.mark.parametrize(
    ("use", "output"),
    [
        ("print(length(names) + as.scalar(names[2]))", "2b"),
        ("print(as.scalar(colnames(as.frame(matrix(1, 1, 2), names))[1, 2]))", "b"),
        ("print(as.scalar(frame(names, rows=3, cols=2)[3, 2]))", "b"),
        ("print(sum(max_pool(t(seq(1, 4)), stride=one, padding=none, input_shape=image, pool_size=[1, 2])))", "6.0"),
        ("f = function(List[Unknown] L) { print(length(L)) }; f([names, seq(1, 2), 3])", "3"),
    ],
)
@pytest.mark.parametrize("optimise", [True, False])
def test_brackets_make_a_list(between, use, output, optimise):
    assert printed(SHAPES + between + use, optimise=optimise) == output


@pytest.mark.parametrize("stride", ["1", "[1]"])
def test_a_shape_is_a_list_that_is_long_enough(stride):
    with pytest.raises(ArgumentError, match="stride must be a list"):
        dmlrun.compile(f"{SHAPES}Y = max_pool(t(seq(1, 4)), {stride}, none, image, one)")


@pytest.mark.parametrize(
    "script",
    [
        "[a, b] = score(2); print(a)",
        "[a, b, c] = score(1); b = 2 * a; while (FALSE) {}; print(b)",
        "b = 4.0; print(b); [a, b] = score(1)",
        "a = 1; for (i in 1:2) { [a, b] = score(a) }; print(a)",
        "R = matrix(0, 2, 1); parfor (i in 1:2) { [a, b] = score(1); R[i, 1] = a }; print(sum(R))",
        "[a, b] = score(2); if (!exists(b)) print(a)",
        "g = function() return (Double a) { [a, b] = score(2) }; b = 1; print(g() * b)",
    ],
)
@pytest.mark.parametrize("optimise", [True, False])
def test_a_spare_target_that_is_never_read(script, optimise):
    assert printed(SCORE + script, optimise=optimise) == "4.0"


@pytest.mark.parametrize(
    "script",
    [
        "[a, b] = score(2); print(b)",
        "b = 1; [a, b] = score(2); print(b)",
        "b = 1; [a, b] = score(2); while (FALSE) {}; print(b)",
        "b = 1; for (i in 1:2) { print(b); [a, b] = score(2) }",
        "b = 1; if (time() > 0) { [a, b] = score(2) }; print(b)",
        "g = function() return (Double b) { b = 1; [a, b] = score(2) }; print(g())",
        "b = seq(1, 2); [a, b[1, 1]] = score(2); print(sum(b))",
    ],
)
@pytest.mark.parametrize("optimise", [True, False])
def test_a_spare_target_cannot_be_read(script, optimise):
    with pytest.raises(ArgumentError, match=r"b is used later, but score\(\) gives only 1 result") as caught:
        dmlrun.compile(SCORE + script, optimise=optimise)
    assert caught.value.place.offset == len(SCORE) + script.index("[a, b") + 4


def test_write_describes_the_value_whatever_the_script_says(tmp_path):
    path = {"path": str(tmp_path / "x")}
    dmlrun.run("write(seq(1, 3), $path, format='csv', data_type='frame', value_type='int', rows=7)", args=path)
    assert printed("X = read($path); print(nrow(X) + ' ' + sum(X))", args=path) == "3 6.0"
