"""An opcode's results share cells with no more of its inputs than the spec says."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dmlrun
from dmlrun.execution.exchange import from_python, to_python
from dmlrun.ir.dataflow import input_key, inputs_of, outputs_of, variables_in
from dmlrun_generated.opcodes import OPCODES
from tests.arguments import WITH_ARGUMENTS, arguments, results_of
from tests.conformance.test_instructions import by_opcode, decoded
from tests.support import SPEC, apply, assert_same
from tests.test_examples import decoded as from_spec

STATED = [op.opcode for op in SPEC.opcodes.values() if op.views is not None and "given" in (op.example or ())]
SHAPES = [(1, 1), (1, 3), (3, 1), (3, 3)]


def shares(result, x):
    cells = result.data if hasattr(result, "indptr") else result
    return isinstance(cells, np.ndarray) and np.may_share_memory(cells, x)


@pytest.mark.parametrize("opcode", STATED)
def test_at_the_shapes_that_invite_a_shortcut(opcode, either_tier):
    """Such as the sums of one column, or a product with one."""
    example = {name: from_spec(value, False) for name, value in SPEC.opcodes[opcode].example["given"].items()}
    runs = 0
    for shape, number in [(None, None), *product(SHAPES, [None, 0.0, 1.0])]:
        fields = {name: np.ones(shape or x.shape) if type(x) is np.ndarray else x for name, x in example.items()}
        if number is not None and "right" in fields:
            fields["right"] = number
        try:
            results = apply(opcode, **(fields if shape else example))
        except dmlrun.DMLError:
            continue
        runs += 1
        for name, x in (fields if shape else example).items():
            if type(x) is np.ndarray and name not in OPCODES[opcode].views:
                assert not shares(results, x), (name, shape, number)
    assert runs


@pytest.mark.parametrize(("dialect", "vectors"), [each.values for each in by_opcode("execute-3.4")])
def test_on_the_recorded_instructions(dialect, vectors):
    for vector in vectors:
        instruction = dmlrun.parse_instruction(vector["instruction"], dialect=dialect)
        inputs = {name: decoded(value) for name, value in vector["inputs"].items()}
        if instruction.op.views is None or "error" in vector:
            continue
        results, sources = dmlrun.execute([instruction], inputs, dialect=dialect), inputs_of(instruction, inputs)
        allowed = {*variables_in({name: sources[input_key(name)] for name in instruction.op.views})}
        for output, name in product(outputs_of(instruction), inputs.keys() - allowed):
            assert not (type(inputs[name]) is np.ndarray and shares(results.get(output.name), inputs[name]))


@pytest.mark.parametrize("op", [op for op in WITH_ARGUMENTS if op.views is not None], ids=str)
@settings(max_examples=6)
@given(data=st.data())
def test_at_any_shape(op, data):
    fields = data.draw(arguments(op.opcode, cells=[0.0, 1.0]))
    for result, name in product(results_of(op.opcode, fields) or (), fields.keys() - op.views):
        assert not (type(fields[name]) is np.ndarray and shares(result, fields[name])), name


@pytest.mark.parametrize(
    "op", [op for op in WITH_ARGUMENTS if op.kernels and "owned" in op.kernels[0].context], ids=str
)
@given(data=st.data())
def test_an_update_writes_only_to_a_first_input_that_it_owns(op, data):
    fields, kernel = data.draw(arguments(op.opcode)), OPCODES[op.opcode].kernels[0]
    if want := results_of(op.opcode, fields):
        before, value = fields["x"], fields["value"]
        x = from_python("x", before.copy())
        fields |= {"x": x, "value": 1.0 * value if type(x) is np.ndarray else from_python("value", value)}
        assert_same(to_python(kernel.load()(**fields, owned=False)), want[0])
        assert_same(to_python(x), to_python(from_python("x", before)), tolerance=0)
        x = fields["x"] = from_python("x", before.copy())
        assert kernel.load()(**fields, owned=True) is x
        assert_same(to_python(x), want[0])
