"""The shapes of a graph's values, by the spec's rules."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from dmlrun.ir.graph import Apply, Const, Node, nodes_in
from dmlrun_generated.operators import aggregate_unary, binary
from dmlrun_generated.shapes import SHAPES
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.shapes import Expression, Mismatch, Shape, Unknown, unknown

Shapes = Mapping[Node, Shape]  # scalars are absent


def operator_of(node: Apply) -> Any:
    """The cell or aggregate operator."""
    if node.op.cpu_fusion == "outer":
        return binary[str(setting(node, "operator"))]
    arity = len(node.arguments)
    operators = (kernel.constants["op"] for kernel in node.op.kernels if "op" in kernel.constants)
    return next(each for each in operators if getattr(each, "arity", arity) == arity)


def binds_columns(node: Apply) -> bool:
    return bool(node.op.kernels[0].constants["by_column"])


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
    for text, need in rule.needs.items():
        try:
            holds = _evaluate(need, node, shapes)
        except Unknown as error:
            if node.op.fusion or isinstance(error, Mismatch):  # a fused pass checks nothing itself
                raise
            continue
        if not holds:
            raise Mismatch(text)
    return _evaluate(rule.sizes, node, shapes)  # type: ignore[no-any-return]


def _evaluate(expression: Expression, node: Apply, shapes: Shapes) -> Any:
    given: dict[str, Any] = node.arguments

    def shape(operand: Any) -> Shape:
        if operand not in shapes or unknown in shapes[operand]:
            raise Unknown
        return shapes[operand]

    values: list[object] = [shape(given.get(name)) for name in expression.matrices]
    for name in expression.others:
        if name == "matrices":
            operands = (each for field in node.op.layout.fields for each in nodes_in(given.get(field.name, [])))
            values.append([shape(each) for each in operands if each in shapes or not each.kinds & kinds.SCALAR])
        elif name == "arity":
            values.append(len(given))
        elif name in given and not isinstance(given[name], Const):
            raise Unknown
        elif any((field.name, field.kind) == (name, "aggregate_op") for field in node.op.layout.fields):
            values.append(aggregate_unary.get(given[name].value))
        else:
            values.append(setting(node, name))
    try:
        return expression.function(*values)
    except (ArithmeticError, AttributeError, TypeError, ValueError):  # a scalar that the kernel refuses: a stride of 0
        raise Unknown from None


def shape_of(node: Apply, shapes: Shapes) -> Shape | None:
    return result_shapes(node, shapes)[0]
