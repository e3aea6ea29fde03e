"""Which parfor loops are refused."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dmlrun
from dmlrun.ir.polynomials import constant
from dmlrun.passes.parfor.subscripts import VARIABLE, WHOLE, Iterations, collide, extent
from dmlrun_runtime.core.errors import ArgumentError, DependencyError


def compiled(loop):
    return dmlrun.compile(f"A = matrix(1, 40, 40); n = sum(A); s = 0; L = list(1); {loop}; print(sum(A) + s)")


@pytest.mark.parametrize(
    ("body", "variable"),
    [
        ("s = s + i", "s"),
        ("s += i", "s"),
        ("s = i", "s"),
        ("A = A + i", "A"),
        ("L = append(L, i)", "L"),
        ("A[1,1] = i", "A"),
        ("A[i,1] = A[i+1,1]", "A"),
        ("j = i - 1; A[i,] = A[j,]", "A"),
        ("A[i,1] = sum(A)", "A"),
        ("A[i,1] = sum(A[,1])", "A"),
        ("A[i,1] = A[5,1]", "A"),
        ("A[i,1] = 1; A[i+1,1] = 2", "A"),
        ("A[i:i+1,] = A[i:i+1,] * 2", "A"),
        ("A += A", "A"),
        ("parfor (j in 2:9) A[i,j] = A[i,j-1]", "A"),
    ],
)
def test_refused(body, variable):
    with pytest.raises(DependencyError, match=rf"parfor depend on each other: .*\b{variable}\b"):
        compiled(f"parfor (i in 2:9) {{ {body} }}")


@pytest.mark.parametrize(
    "body",
    [
        "A[i,1] = A[i+1,2]",
        "A[i,1] = A[1,1]",
        "A[i,1] = A[i+8,1]",
        "A[2*i,1] = A[2*i+1,1]",
        "A[i,1] = nrow(A)",
        "A[1,1] += i",
        "A[(i-1)*n+1:i*n,] = A[(i-1)*n+1:i*n,] + 1",
        "for (j in 2:9) A[i,j] = A[i,j-1]",
        "n = i; A[i,1] = n",
    ],
)
def test_accepted_and_parallel(body):
    assert "OR IN WORKERS" in compiled(f"parfor (i in 2:9) {{ {body} }}").explain()


def test_the_step_keeps_iterations_apart():
    assert "OR IN WORKERS" in compiled("parfor (i in seq(2, n, 2)) A[i,1] = A[i-1,1]").explain()


@pytest.mark.parametrize("start", ["3.0", "n", "i + 1"])
def test_repeated_squaring_is_not_followed_for_ever(start):
    assert (
        "OR IN WORKERS" in compiled(f"parfor (i in 2:9) {{ x = {start}; {'x = x * x; ' * 60} A[i,1] = x }}").explain()
    )


def test_options_are_checked():
    with pytest.raises(ArgumentError, match="did you mean check"):
        compiled("parfor (i in 1:3, chek=0) A[i,1] = 1")


AXES = st.none() | st.tuples(st.integers(-2, 3), st.integers(-3, 6), st.integers(0, 2))
REGIONS = st.tuples(AXES, AXES)


@settings(max_examples=500)
@given(REGIONS, REGIONS, st.integers(-2, 3), st.integers(1, 5), st.sampled_from([1, 2, -1, -3]))
def test_collisions_agree_with_enumeration(one, other, first, count, step):
    values = range(first, first + count * step, step)

    def symbolic(axis):
        if axis is None:
            return WHOLE
        slope, start, width = axis
        moving = {(VARIABLE,): slope} if slope else {}
        return extent(moving | constant(start), moving | constant(start + width))

    def cells(axis, i):
        return set(range(-99, 99) if axis is None else range(axis[0] * i + axis[1], axis[0] * i + sum(axis[1:]) + 1))

    meets = any(
        all(cells(a, i) & cells(b, j) for a, b in zip(one, other, strict=True)) for i, j in permutations(values, 2)
    )
    regions = [tuple(map(symbolic, region)) for region in (one, other)]
    assert collide(*regions, Iterations(step, values)) in (meets, None)
    assert collide(*regions, Iterations(None, None)) is not False or not meets
