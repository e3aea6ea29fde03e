"""What a federated site may run: the kernels that the spec gives a rule for the flow of rows."""

from __future__ import annotations

from collections.abc import Collection

from codegen.entries import Entry
from codegen.kernels import find_function
from codegen.opcodes import OpcodeSpec
from dmlrun_runtime.sites.traces import CONTEXT


def read_flows(documents: list[Entry], opcodes: Collection[OpcodeSpec]) -> dict[str, str]:
    """Kernels and rules go by their full names."""
    flows = {}
    for document in documents:
        table = document.take("at_sites", Entry, Entry())
        for name in table:
            module, kernel = find_function(table, name)
            full = f"{module}.{kernel.name}"
            users = [opcode for opcode in opcodes if any(each.name == full for each in opcode.kernels)]
            if not users or any(opcode.effects for opcode in users):
                raise table.fail(f"a site only computes, and {name} is no kernel of an opcode without effects")
            module, rule = find_function(table, f"sites.flows.{table.take(name, str)}")
            allowed = {*CONTEXT, *(parameter.arg for parameter in kernel.args.args)}
            if stray := [parameter.arg for parameter in rule.args.args if parameter.arg not in allowed]:
                raise table.fail(f"the rule {rule.name} takes {stray[0]!r}, which the kernel {name} does not")
            flows[full] = f"{module}.{rule.name}"
    return dict(sorted(flows.items()))
