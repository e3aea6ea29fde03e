"""Each shape rule of the spec gives the sizes that the opcode's kernel gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmlrun import DMLError
from dmlrun.ir.graph import Apply, Const, Read
from dmlrun.ir.shapes import result_shapes
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.shapes import Shape, Unknown
from tests.support import SPEC, apply

RULES = {
    opcode: rule
    for rule in SPEC.shapes
    for opcode in rule.opcodes
    if "CP" in SPEC.opcodes[opcode].exec_types and not SPEC.opcodes[opcode].same_as
}
# Operands that their examples lack, leave to a default, or have too small to tell the sizes apart.
MORE = {"svd": {"x": [[3], [4]]}, "ctable": {"rows": 3, "cols": 2}, "ctableexpand": {"rows": 2, "cols": 3}}
MORE |= {"ba+*": {"transpose_left": False, "transpose_right": False}, "uarimax": {"threads": 1, "picks": 2}}
_LSTM = {"x": (2, 6), "weights": (7, 20), "bias": (1, 20), "out0": (2, 5), "c0": (2, 5)}
_CACHES = {"dout": (2, 5), "dc": (2, 5), "cache_out": (3, 10), "cache_c": (3, 10), "cache_gates": (3, 40)}
for opcode, sizes in {"lstm": _LSTM, "lstm_backward": _LSTM | _CACHES}.items():
    MORE[opcode] = {name: np.ones(size).tolist() for name, size in sizes.items()}
WORDS = {"side": ["LEFT", "RIGHT"], "dir": ["rows", "cols"]}


def example_of(opcode):
    fields = SPEC.opcodes[opcode].example.get("given", {}) | MORE.get(opcode, {})
    return {name: [*map(array_or_scalar, x)] if name == "inputs" else array_or_scalar(x) for name, x in fields.items()}


def array_or_scalar(x):
    return np.array(x, float) if isinstance(x, list) else x


def predicted(opcode, fields):
    shapes = {}

    def node(x):
        if isinstance(x, list):
            return [*map(node, x)]
        if not isinstance(x, np.ndarray):
            return Const(x)
        shapes[read := Read("x", kinds.BLOCK)] = Shape(*x.shape)
        return read

    arguments = {name: node(x) for name, x in fields.items()}
    return [shape and shape[:2] for shape in result_shapes(Apply(OPCODES[opcode], arguments, (), None, 0), shapes)]


def computed(opcode, fields):
    results = apply(opcode, **fields)
    return [getattr(x, "shape", None) for x in (results if isinstance(results, tuple) else [results])]


@st.composite
def variants(draw, opcode):
    """The example with other sizes. Equal sizes mostly change together, so that many variants are valid."""
    random = draw(st.randoms(use_true_random=True))
    renamed = {}

    def size(old):
        new = renamed.setdefault(old, random.choice([old, old, old + 1, 2 * old]))
        return random.choices([new, old, random.randint(1, 4)], [8, 1, 1])[0]

    def varied(name, x):
        if isinstance(x, list):
            return [varied(name, each) for each in x]
        if isinstance(x, np.ndarray):
            return np.resize(x, [*map(size, x.shape)])
        if isinstance(x, bool):
            return random.random() < 0.5
        return size(x) if isinstance(x, int) else random.choice(WORDS.get(name, [x]))

    return {name: varied(name, x) for name, x in example_of(opcode).items()}


@pytest.mark.parametrize("opcode", RULES)
def test_a_rule_fits_the_example(opcode):
    assert predicted(opcode, example_of(opcode)) == computed(opcode, example_of(opcode))


@pytest.mark.parametrize("opcode", RULES)
@settings(max_examples=60)
@given(data=st.data())
def test_a_rule_matches_the_kernel(opcode, data):
    fields = data.draw(variants(opcode))
    try:
        want = predicted(opcode, fields)
        got = computed(opcode, fields)
    except Unknown:
        return
    except DMLError:
        assert not OPCODES[opcode].fusion, "a fused group trusts the rule to refuse what the kernel refuses"
        return
    assert got == want


def test_every_opcode_that_fuses_has_a_rule():
    stated = {opcode for rule in SPEC.shapes for opcode in rule.opcodes}
    assert {name for name, op in OPCODES.items() if op.fusion} <= stated


def test_a_size_that_is_no_constant_leaves_the_shape_unknown():
    arguments = {"value": Const(0), "rows": Read("n", kinds.INT), "cols": Const(2)}
    with pytest.raises(Unknown):
        result_shapes(Apply(OPCODES["fill"], arguments, (), None, 0), {})
