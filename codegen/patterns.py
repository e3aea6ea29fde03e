"""Checks the DML that the spec holds, in which `opcode`(...) applies an opcode."""

from __future__ import annotations

from codegen.entries import Entry
from codegen.opcodes import OpcodeSpec
from dmlrun.frontend.syntax.expressions import parse_pattern
from dmlrun.ir import tree
from dmlrun_runtime.core.errors import ParseError, did_you_mean


def check_pattern(entry: Entry, text: str, opcodes: dict[str, OpcodeSpec]) -> set[str]:
    """Gives the names that the pattern uses."""
    try:
        nodes = list(tree.walk(parse_pattern(text)))
    except ParseError as error:
        raise entry.fail(f"{text!r} does not parse: {error.message}") from None
    for call in nodes:
        if not isinstance(call, tree.Call) or call.namespace != tree.OPCODES:
            continue
        if call.name not in opcodes:
            raise entry.fail(f"there is no opcode {call.name!r}. {did_you_mean(call.name, opcodes)}")
        layout = opcodes[call.name].layout
        fields = {field.name for field in layout.fields}
        inputs = [each for kernel in opcodes[call.name].kernels[:1] for each in kernel.inputs]
        positional = sum(argument.name is None for argument in call.arguments)
        if inputs and positional > len(inputs) and not any(each.many for each in inputs):
            raise entry.fail(f"{call.name} takes {', '.join(each.name for each in inputs)}, but {text!r} gives more")
        for argument in call.arguments:
            if argument.name and argument.name not in fields and not layout.has_parameters:
                raise entry.fail(f"{call.name} has no field {argument.name!r}")
    return {node.name for node in nodes if isinstance(node, tree.Name)}
