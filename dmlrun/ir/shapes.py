"""The shape of each value of a group, from the shapes of its inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dmlrun.ir.graph import Apply, Const, Node


class Shape(NamedTuple):
    rows: int
    cols: int
    maybe_sparse: bool = False

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def flipped(self, flip: object = True) -> Shape:
        return Shape(self.cols, self.rows, self.maybe_sparse) if flip else self


Shapes = Mapping[Node, Shape]  # scalars are absent


class Unknown(Exception):
    """The shapes do not fit. The unfused instructions will say how."""


def operator_of(node: Apply) -> Any:
    """The cell or aggregate operator."""
    arity = len(node.arguments)
    operators = (kernel.constants["op"] for kernel in node.op.kernels if "op" in kernel.constants)
    return next(each for each in operators if getattr(each, "arity", arity) == arity)


def operands_of(node: Apply, *names: str) -> list[Node]:
    """Those with these names, or else all, in the order of the layout."""
    found = (node.arguments.get(name) for name in names or (field.name for field in node.op.layout.fields))
    return [argument for argument in found if isinstance(argument, Node)]


def setting(node: Apply, name: str) -> object:
    argument = node.arguments.get(name)
    return argument.value if isinstance(argument, Const) else None


def broadcast(shapes: list[Shape], left_decides: bool) -> Shape | None:
    if not shapes:
        return None
    largest = max(shapes, key=lambda shape: (shape[:2] != (1, 1), shape.cells))
    stretch = all(shape.rows in (1, largest.rows) and shape.cols in (1, largest.cols) for shape in shapes)
    if not stretch or (left_decides and shapes[0][:2] not in (largest[:2], (1, 1))):
        raise Unknown
    return largest._replace(maybe_sparse=any(shape.maybe_sparse for shape in shapes))


def product_shape(left: Shape, right: Shape) -> Shape:
    if left.cols != right.rows:
        raise Unknown
    return Shape(left.rows, right.cols, left.maybe_sparse and right.maybe_sparse)


def _matrix(node: Apply, name: str, shapes: Shapes) -> Shape:
    (operand,) = operands_of(node, name)
    if operand not in shapes:
        raise Unknown
    return shapes[operand]


def _cell(node: Apply, shapes: Shapes) -> Shape | None:
    return broadcast([shapes[each] for each in operands_of(node) if each in shapes], len(node.arguments) == 2)


def _aggregate(node: Apply, shapes: Shapes) -> Shape | None:
    rows, cols, _ = _matrix(node, "x", shapes)
    direction = operator_of(node).direction
    if direction == "diagonal" and rows != cols:
        raise Unknown
    return {"row": Shape(rows, 1), "col": Shape(1, cols)}.get(direction)


def _product(node: Apply, shapes: Shapes) -> Shape:
    sides = (_matrix(node, side, shapes).flipped(setting(node, f"transpose_{side}")) for side in ("left", "right"))
    return product_shape(*sides)


_RULES: dict[str, Callable[[Apply, Shapes], Shape | None]] = {
    "cell": _cell,
    "aggregate": _aggregate,
    "product": _product,
    "transpose": lambda node, shapes: _matrix(node, "x", shapes).flipped(),
}


def shape_of(node: Apply, shapes: Shapes) -> Shape | None:
    return _RULES[node.op.fusion](node, shapes)
