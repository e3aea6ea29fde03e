"""A group as the code field of our `spoof` instruction.

`* left=$0 right=2; uak+ x=%0 -> %1` multiplies the first input by 2 and gives the sum of that. `%n` is the value
of part n.
"""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun.ir.graph import Apply, Argument, Block, Const, Group, Node, SourcePosition, nodes_in, updates_in_place
from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.operators import binary
from dmlrun_runtime.core.errors import ParseError, UnavailableError
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.text import parse_scalar
from dmlrun_runtime.instructions.operands import literal_text

GENERATOR = "DMLRUN"


def written(group: Group) -> str:
    """Returns the code that stands for a group."""
    names: dict[Node, str] = {node: f"${at}" for at, node in enumerate(group.inputs)}
    names |= {node: f"%{at}" for at, node in enumerate(group.parts)}

    def text(argument: Argument) -> str:
        if not isinstance(argument, Node):
            return ",".join(map(text, nodes_in(argument)))
        return literal_text(argument.value) if isinstance(argument, Const) else names[argument]

    parts = (
        " ".join([part.op.name, *(f"{name}={text(argument)}" for name, argument in part.arguments.items())])
        for part in group.parts
    )
    return f"{'; '.join(parts)} -> {' '.join(names[node] for node in group.outputs)}"


def read(
    generator: str | None, code: str, inputs: Sequence[tuple[str, Kinds]], position: SourcePosition
) -> tuple[Block, Group]:
    """Parses the code of a `spoof` instruction into a block of its own, and the group of all that block's work."""
    if generator != GENERATOR:
        hint = "run the DML script instead, or have SystemDS compile it with sysds.codegen.enabled set to false"
        raise UnavailableError(
            f"spoof names {code[:60]}, a class that SystemDS compiled in its JVM, which cannot run here", hint
        )
    block = Block(optimise=False)
    values = {f"${at}": block.read(name, known) for at, (name, known) in enumerate(inputs)}
    parts, _, outputs = code.rpartition(" -> ")

    def node_of(text: str) -> Node:
        return values[text] if text[:1] in "$%" and text not in binary else block.const(parse_scalar(text))

    try:
        for at, part in enumerate(parts.split("; ")):
            opcode, *pairs = part.split(" ")
            op, texts = OPCODES[opcode], dict(pair.split("=", 1) for pair in pairs)
            is_list = {each.name: False for kernel in op.kernels for each in kernel.inputs}
            is_list |= {field.name: field.many for field in op.layout.fields}
            if not (op.fusion or op.cpu_fusion) or updates_in_place(op):
                raise KeyError(opcode)
            arguments: dict[str, Argument] = {
                name: [*map(node_of, text.split(","))] if is_list[name] else node_of(text)
                for name, text in texts.items()
            }
            values[f"%{at}"] = block.apply(op, arguments, position)
        results = [values[name] for name in outputs.split(" ")]
        if not all(isinstance(node, Apply) for node in results) or len(set(results)) < len(results):
            raise KeyError(outputs)
    except (KeyError, ValueError):
        raise ParseError(f"{code[:200]!r} is not the code of a fused operator") from None
    block.outs = results
    return block, Group(block.needed(lambda name: False), list(block.reads.values()), results)
