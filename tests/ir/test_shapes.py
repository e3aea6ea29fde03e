"""Each shape rule of the spec gives the sizes that the opcode's kernel gives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmlrun.ir.graph import Apply, Const, Read
from dmlrun.ir.shapes import result_shapes
from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.shapes import SHAPES
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.shapes import Mismatch, Shape, Unknown, unknown
from tests.arguments import arguments, example_of, results_of
from tests.support import SPEC

RULES = [opcode for opcode in SHAPES if not SPEC.opcodes[opcode].same_as]


def predicted(opcode, fields):
    shapes = {}

    def node(x):
        if isinstance(x, list):
            return [*map(node, x)]
        if not isinstance(x, np.ndarray | pd.DataFrame):
            return Const(x)
        shapes[read := Read("x", kinds.BLOCK)] = Shape(*x.shape)
        return read

    return result_shapes(Apply(OPCODES[opcode], {name: node(x) for name, x in fields.items()}, (), None, 0), shapes)


def assert_fits(results, shapes):
    for result, shape in zip(results, shapes, strict=True):
        if shape is None:
            assert np.isscalar(result)
        else:
            assert all(want in (got, unknown) for got, want in zip(result.shape, shape[:2], strict=True)), shape


@pytest.mark.parametrize("opcode", RULES)
def test_a_rule_fits_the_example(opcode):
    assert_fits(results_of(opcode, example_of(opcode)), predicted(opcode, example_of(opcode)))


@pytest.mark.parametrize("opcode", RULES)
@settings(max_examples=40)
@given(data=st.data())
def test_a_rule_matches_the_kernel(opcode, data):
    fields = data.draw(arguments(opcode, cells=[0.0, 0.0, 2.0]))
    try:
        shapes = predicted(opcode, fields)
    except Mismatch:
        assert results_of(opcode, fields) is None, "the kernel takes what the rule says it cannot"
        return
    except Unknown:
        return
    results = results_of(opcode, fields)
    if OPCODES[opcode].fusion:
        assert results, "a fused group trusts the rule to refuse what the kernel refuses"
        assert not any(unknown in shape for shape in shapes if shape)
    if results:
        assert_fits(results, shapes)


def test_every_matrix_or_frame_has_a_rule_or_a_reason():
    stated = {opcode for rule in SPEC.shapes for opcode in rule.opcodes}
    for name, op in OPCODES.items():
        if any(result & (kinds.MATRIX | kinds.FRAME) for kernel in op.kernels for result in kernel.results):
            assert name in stated, f"give {name} a `shape` or a `depends_on` in spec/shapes.yaml"


def test_every_opcode_that_fuses_has_a_rule():
    assert {name for name, op in OPCODES.items() if op.fusion} <= SHAPES.keys()


def test_a_size_that_is_no_constant_leaves_the_shape_unknown():
    fields = {"value": Const(0), "rows": Read("n", kinds.INT), "cols": Const(2)}
    with pytest.raises(Unknown):
        result_shapes(Apply(OPCODES["fill"], fields, (), None, 0), {})


def test_a_need_counts_once_its_own_fields_are_known():
    x, value = Read("x", kinds.BLOCK), Const(1.0)

    def written(col):
        fields = {"x": x, "value": value, "row": Read("i", kinds.INT), "col": Const(col)}
        return result_shapes(Apply(OPCODES["setcell"], fields, (), None, 0), {x: Shape(2, 3)})

    assert written(3) == [Shape(2, 3)]
    with pytest.raises(Mismatch, match="col"):
        written(4)
