"""Whatever an opcode is given, it answers or raises a DMLError, and leaves its inputs as they were."""

import contextlib
import math

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import memory
from tests.support import SPEC, apply, assert_same
from tests.test_examples import decoded

EXAMPLES = {op.opcode: op for op in SPEC.opcodes.values() if op.example and "given" in op.example}
OTHER_KINDS = ["abc", -1, math.nan, pd.DataFrame({"a": ["x", None]}), [1.0, "a"], np.zeros((0, 0)), np.ones((5, 7))]
SIDE = 200_000


@pytest.fixture(autouse=True)
def small_machine(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "capacity", lambda: 2**28)
    monkeypatch.chdir(tmp_path)


def stand_ins(value):
    if isinstance(value, np.ndarray):
        misshapen = [value[:0], value[:, :0], np.vstack([value, value]), np.hstack([value, value]), value[:1, :1]]
        cells = [value + math.nan, -value - 1, value * 1e18, np.zeros(value.shape)]
        return [*OTHER_KINDS, *misshapen, *cells, *map(scipy.sparse.csr_array, [*misshapen[:4], *cells])]
    if isinstance(value, pd.DataFrame):
        return [*OTHER_KINDS, value[:0], value.iloc[:, :0], value.iloc[:1, :1], pd.concat([value, value])]
    return [*OTHER_KINDS, 0, 2**40, 2**62, math.inf]


def variants(op):
    given = {name: decoded(value) for name, value in op.example["given"].items()}
    runs = {field.name for field in op.layout.fields if field.many}
    for name, value in given.items():
        if name in runs:
            swaps = [(*value[:at], new, *value[at + 1 :]) for at, old in enumerate(value) for new in stand_ins(old)]
        else:
            swaps = stand_ins(value)
        yield from (given | {name: swap} for swap in swaps)


def arrays_in(value):
    if isinstance(value, tuple):
        return [array for item in value for array in arrays_in(item)]
    if scipy.sparse.issparse(value):
        return [value.data, value.indices, value.indptr]
    return [value] if isinstance(value, np.ndarray) else []


@pytest.mark.parametrize("opcode", EXAMPLES)
def test_each_input_swapped(opcode, either_tier):
    for given in variants(EXAMPLES[opcode]):
        arrays = arrays_in(tuple(given.values()))
        for array in arrays:
            array.flags.writeable = False
        before = [array.tobytes() for array in arrays]  # a native loop would not heed the flag
        with contextlib.suppress(dmlrun.DMLError):
            apply(opcode, **given)
        assert [array.tobytes() for array in arrays] == before, given


def scattered(side, count, choices):
    random = np.random.default_rng(1)
    return scipy.sparse.csr_array((random.choice(choices, count), random.integers(0, side, (2, count))), (side, side))


@pytest.mark.parametrize(
    "expression",
    [
        *(f"X {operator} t(X)" for operator in ("+", "-", "*", "!=", "<", ">", "|", "&", "%*%")),
        *(f"{name}(X, t(X))" for name in ("min", "max", "xor", "bitwOr", "bitwXor", "cbind", "rbind")),
        *(f"{name}(X)" for name in ("cumprod", "cummin", "rev", "sqrt", "round")),
        "cummax(-X)",
        "X + t(X) + X",
        "max(X, t(X), X)",
        "ifelse(X, t(X), 0)",
        "replace(target=X, pattern=1, replacement=2)",
        "matrix(X, rows=100000, cols=400000)",
        "table(seq(1, 200000), rowIndexMax(X))",
        'cbind(X, unique(X, dir="r"))',
        'rbind(X, unique(X, dir="c"))',
    ],
)
def test_sparse_stays_sparse(expression):
    result = dmlrun.run(f"Y = {expression}", {"X": scattered(SIDE, 1000, [1.0, 2.0, 3.0])}, ["Y"])["Y"]
    assert scipy.sparse.issparse(result)


@pytest.mark.parametrize("opcode", ["wsloss", "wdivmm", "wcemm", "wsigmoid", "wumm"])
def test_weighted_operators_never_build_the_product(opcode):
    x, factor = scattered(SIDE, 1000, [1.0, 2.0]), np.ones((SIDE, 2))
    given = EXAMPLES[opcode].example["given"]
    large = {name: factor if name in ("u", "v") else x for name, value in given.items() if isinstance(value, list)}
    result = apply(opcode, **{**given, **large})
    assert isinstance(result, float) or scipy.sparse.issparse(result) or result.shape == factor.shape


@pytest.mark.parametrize("opcode", ["ucumk+", "urowcumk+", "ucum*", "ucummin", "ucummax", "uniquer", "uniquec"])
@pytest.mark.parametrize("count", [0, 60, 2000])
def test_runs_of_zeros_give_the_dense_answer(opcode, count, either_tier):
    x = scattered(600, count, [1.0, 2.5, -3.0, 0.0, math.nan, math.inf]).tolil()
    x[0, :9], x[:9, 0], x[-1, -1] = 2, -2, 4
    (name,) = EXAMPLES[opcode].example["given"]
    assert_same(apply(opcode, **{name: x.tocsr()}), apply(opcode, **{name: x.toarray()}))
