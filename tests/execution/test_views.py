"""What the linker writes inline must give what the kernel gives, values and errors alike."""

import itertools

import numpy as np
import pytest

import dmlrun
from dmlrun.execution.link import kernel_calls
from tests.support import assert_same

MATRICES = [np.arange(6.0).reshape(2, 3), np.arange(12.0).reshape(3, 4).T[::2], np.empty((0, 3)), np.ones((1, 1))]
NUMBERS = [-1, 0, 1, 2, 3, 6]
SCRIPTS = [
    "r = X[{a}:{b},]", "r = X[, {a}:{b}]", "r = X[{a}, {b}:3]", "r = X[{a}:2, 1:{b}]", "r = as.scalar(X[{a}, {b}])",
    "r = matrix(X, rows={a}, cols={b})", "r = matrix(X, rows={a}, cols={b}, byrow=FALSE)",
    "r = X[, ifelse({a} > 1, 1, 2):{b}]", "n = ncol(X); if ({a} > 1) n = {b}; r = X[, 1:n]",
    "n = {b}; if ({a} > 1) n = ncol(X); r = X[, 1:n]", "r = X[{a}:{b}, 1:nrow(X)]", "r = X[{a}:{b},]; X[1, 1] = 9",
    "r = t(rev(X)) + length(X) * {a} + {b}", "r = nrow({a}) + length({b})",
]  # fmt: skip


def outcomes(script):
    """With literals, and with variables."""
    found, general = [], compiled(script.format(a="a", b="b"))
    for a, b in itertools.product(NUMBERS, NUMBERS):
        for program in (compiled(script.format(a=a, b=b)), general):
            for x in MATRICES:
                try:
                    found.append(program.run({"X": x, "a": a, "b": b}))
                except dmlrun.DMLError as error:
                    found.append(str(error))
    return found


def compiled(text):
    return dmlrun.compile(text, ["X", "a", "b"], ["r", "X"])


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_view_gives_what_its_kernel_gives(script, monkeypatch):
    inline = outcomes(script)
    monkeypatch.setattr(kernel_calls, "views_of", lambda kernel: ())
    assert_same(inline, outcomes(script), tolerance=0)
