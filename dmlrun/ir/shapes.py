"""The shapes of a graph's values, by the spec's rules."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from dmlrun.ir.graph import Apply, Const, Node, nodes_in
from dmlrun_generated.shapes import SHAPES
from dmlrun_runtime.core.shapes import Shape, Unknown

Shapes = Mapping[Node, Shape]  # scalars are absent


def operator_of(node: Apply) -> Any:
    """The cell or aggregate operator."""
    arity = len(node.arguments)
    operators = (kernel.constants["op"] for kernel in node.op.kernels if "op" in kernel.constants)
    return next(each for each in operators if getattr(each, "arity", arity) == arity)


def operands_of(node: Apply, *names: str) -> list[Node]:
    """Returns the operands with these names, or else all, in the order of the layout."""
    found = (node.arguments.get(name) for name in names or (field.name for field in node.op.layout.fields))
    return [argument for argument in found if isinstance(argument, Node)]


def setting(node: Apply, name: str) -> object:
    argument = node.arguments.get(name)
    return argument.value if isinstance(argument, Const) else None


def result_shapes(node: Apply, shapes: Shapes) -> list[Shape | None]:
    """Gives None for a scalar. Raises `Unknown` if the opcode has no rule, or the rule lacks a size or a constant."""
    if not (rule := SHAPES.get(node.op.name)):
        raise Unknown
    given: dict[str, Any] = node.arguments
    if any(given.get(name) not in shapes for name in rule.matrices):
        raise Unknown
    values: list[object] = [shapes[given[name]] for name in rule.matrices]
    for name in rule.others:
        if name == "matrices":
            operands = (each for field in node.op.layout.fields for each in nodes_in(given.get(field.name, [])))
            values.append([shapes[each] for each in operands if each in shapes])
        elif name == "arity":
            values.append(len(given))
        elif name in given and not isinstance(given[name], Const):
            raise Unknown
        else:
            values.append(setting(node, name))
    try:
        return rule.sizes(*values)
    except (ArithmeticError, TypeError, ValueError):  # a scalar that the kernel refuses too, such as a stride of 0
        raise Unknown from None


def shape_of(node: Apply, shapes: Shapes) -> Shape | None:
    return result_shapes(node, shapes)[0]
