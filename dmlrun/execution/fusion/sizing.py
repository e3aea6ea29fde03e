"""Copies a group for inputs of certain shapes, and settles what depends only on those."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import cast

import numpy as np

from dmlrun.frontend.builtins import Expander
from dmlrun.ir.graph import Apply, Argument, Block, Const, Group, Node, nodes_in, substituted
from dmlrun.ir.shapes import Shapes, operands_of, operator_of, shape_of
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.shapes import Shape, Unknown, unknown
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.jit.fusion.operations import FOLDS
from dmlrun_runtime.kernels.cells import sparse_outer


def planned_shape(node: Apply, shapes: Shapes) -> Shape | None:
    """A result of dense operands counts as dense. Should it not be, the pass that meets it declines."""
    shape = shape_of(node, shapes)
    if shape is None or node.op.fusion:
        return shape
    if unknown in shape or (node.op.cpu_fusion == "bind" and not all(each in shapes for each in node.operands())):
        raise Unknown
    is_sparse = any(shapes[each].maybe_sparse for each in node.operands() if each in shapes)
    is_sparse |= node.op.cpu_fusion == "outer" and sparse_outer.may_apply(operator_of(node), *shape[:2])
    return shape._replace(maybe_sparse=is_sparse)


def sized_apply(block: Block, shapes: dict[Node, Shape], like: Apply, arguments: dict[str, Argument]) -> Node:
    node = block.apply(like.op, arguments, like.position)
    if isinstance(node, Apply) and (shape := planned_shape(node, shapes)):
        shapes[node] = shape
    return node


class SizedGraph:
    """In `block` the sizes of a wide group's values are constants, and what has `as_cells` is expanded."""

    def __init__(self, group: Group, inputs: Sequence[Shape | Const | None]) -> None:
        self.block = Block(optimise=False)
        self.shapes: dict[Node, Shape] = {}
        self._copies: dict[Node, Node] = {}
        self._needed = group.outputs
        for at, (node, given) in enumerate(zip(group.inputs, inputs, strict=True)):
            read = self.block.read(f"in{at}", kinds.BLOCK if isinstance(given, Shape) else node.kinds & kinds.SCALAR)
            self._copies[node] = given if isinstance(given, Const) else read
            if isinstance(given, Shape):
                self.shapes[read] = given
        self._copy(group.parts)
        self.outputs = [self._copies[node] for node in group.outputs]

    def _copy(self, parts: Sequence[Apply]) -> None:
        for part in parts:
            arguments = substituted(part.arguments, lambda node: self._copies.get(node, node))
            self._copies[part] = self._simplified(part, arguments) or self._applied(part, arguments)

    def _simplified(self, part: Apply, arguments: dict[str, Argument]) -> Node | None:
        if part.op.cpu_fusion == "size":
            if (shape := self.shapes.get(cast(Node, arguments["x"]))) is None:
                raise Unknown
            return self.block.const(part.op.kernels[0].load()(np.broadcast_to(0.0, shape[:2])))
        if part.op.as_cells and self._takes_as_they_are(part, arguments):
            expansion = Block(optimise=False)
            result = Expander(expansion, part.position).expand(part.op.as_cells, cast(dict[str, Node], arguments))
            sized_apply(Block(optimise=False), self.shapes, part, arguments)  # which checks the sizes
            self._copy(expansion.applies)
            return self._copies[result]
        if part.op.cpu_fusion == "fold":
            return self._folded(part, nodes_in(arguments["inputs"]))
        if part not in self._needed and self._folds_one_column(part, arguments):
            x = cast(Node, arguments["x"])  # so that the pass goes on through it
            return x if operator_of(part).fold.reducer in ("MIN", "MAX") else self._plus_zero(x, part)
        return None

    def _folded(self, part: Apply, operands: list[Node]) -> Node:
        """Applies an operator to two operands at a time, in the kernel's order: the largest first."""
        ordered = sorted(operands, key=lambda each: -self.shapes[each].cells if each in self.shapes else 1)
        op = OPCODES[part.op.kernels[0].constants["op"].opcode]
        like = Apply(op, {}, (), part.position, 0)
        if ordered[0] not in self.shapes:
            raise Unknown
        return reduce(lambda left, right: self._applied(like, {"left": left, "right": right}), ordered)

    def _applied(self, part: Apply, arguments: dict[str, Argument]) -> Node:
        node = sized_apply(self.block, self.shapes, part, arguments)
        if isinstance(node, Apply) and node.op.fusion == "cell" and node in self.shapes:
            self._unfill(node)
        return node

    def _unfill(self, node: Apply) -> None:
        """Puts the number in place of a matrix that is filled with it, where another operand has the full size."""
        fills = [each for each in node.operands() if isinstance(each, Apply) and each.op.cpu_fusion == "fill"]
        if fills and any(self.shapes.get(each) == self.shapes[node] for each in node.operands() if each not in fills):
            values: dict[Node, Node] = {each: operands_of(each, "value")[0] for each in fills}
            self.block.applies.remove(node)  # it must follow the numbers
            values = {each: self._plus_zero(value, node) for each, value in values.items() if value not in self.shapes}
            node.arguments = substituted(node.arguments, lambda each: values.get(each, each))
            self.block.applies.append(node)

    def _plus_zero(self, value: Node, user: Apply) -> Node:
        """Turns -0 into 0, as a fill and a sum do."""
        if not value.kinds & (kinds.FLOAT | kinds.BLOCK):
            return value
        if isinstance(value, Const):
            return self.block.const(float(value.value) + 0.0)
        like = Apply(OPCODES["+"], {}, (), user.position, 0)
        return sized_apply(self.block, self.shapes, like, {"left": value, "right": self.block.const(0.0)})

    def _takes_as_they_are(self, part: Apply, arguments: dict[str, Argument]) -> bool:
        """Whether each operand is a dense matrix or a number, as the kernel wants, so that it would convert none."""
        for each in part.op.kernels[0].inputs:
            shape = self.shapes.get(cast(Node, arguments.get(each.name)))
            is_matrix = bool(union(each.types).gives & kinds.BLOCK)
            if each.name not in arguments or is_matrix != (shape is not None) or (shape and shape.maybe_sparse):
                return False
            if each.types == ("int",) and cast(Node, arguments[each.name]).kinds != kinds.INT:
                return False
        return True

    def _folds_one_column(self, part: Apply, arguments: dict[str, Argument]) -> bool:
        """Whether it is a row aggregate that gives the cells of its dense operand."""
        if part.op.fusion != "aggregate" or (op := operator_of(part)).direction != "row":
            return False
        shape = self.shapes.get(cast(Node, arguments["x"]))
        return shape is not None and shape[1:] == (1, False) and op.fold.reducer in FOLDS and not op.fold.formulas
