"""The rules by which autoDiff passes a gradient back through an opcode."""

from __future__ import annotations

from codegen.entries import Entry
from codegen.opcodes import OpcodeSpec
from dmlrun_runtime.core.builtin import Gradient


def read_gradient(opcode: str, entry: Entry, opcodes: dict[str, OpcodeSpec]) -> Gradient:
    if opcode not in opcodes:
        raise entry.fail(f"there is no opcode {opcode!r}")
    fields = [field.name for field in opcodes[opcode].layout.inputs]
    entry.allow(*fields, "gives", "has_weights")
    scripts = {name: entry.take(name, str) for name in fields if name in entry}
    return Gradient(scripts, dict(entry.take("gives", Entry, Entry())), entry.take("has_weights", bool, False))
