"""Which operations of a graph a native pass can do, and the pass for a group of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from dmlrun.ir.graph import Apply, Const, Group, Node
from dmlrun.ir.shapes import Shapes, operands_of, operator_of, setting
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit.fusion import operations as native


def kind_of_part(node: Apply) -> type | None:
    """What a pass would do for it."""
    if node.op.fusion == "product":
        return native.Cross if setting(node, "transpose_left") else native.Product
    return {"cell": native.Cell, "aggregate": native.Aggregate}.get(node.op.fusion)


def _fits(node: Apply, shapes: Shapes) -> bool:
    kind = kind_of_part(node)
    if kind is native.Cell:
        return operator_of(node).in_lanes and node in shapes
    if kind is native.Aggregate:
        op, x = operator_of(node), shapes[operands_of(node, "x")[0]]
        folds = {"row": native.ROW_FOLDS, "diagonal": ()}.get(op.direction, native.FOLDS)
        in_lanes = all(formula.in_lanes for formula in op.fold.formulas)
        return op.fold.reducer in folds and in_lanes and (x.cols > 1 if op.direction == "row" else not op.fold.finish)
    if kind is native.Cross:
        return native.fits_cross(*shapes[node][:2]) and not setting(node, "transpose_right")
    return kind is not None and native.fits_product(shapes[operands_of(node, "left")[0]].cols, shapes[node].cols)


class NativePass:
    """Takes the group's inputs, and gives its outputs or None."""

    home = ""
    least_cells = 2048  # of its largest matrix

    @staticmethod
    def key(node: Apply, shapes: Shapes) -> tuple[int, Hashable] | None:
        """If a pass can do it: that pass's rows, and whatever else the parts of one pass must have in common."""
        matrices = [shapes[operand] for operand in operands_of(node) if operand in shapes]
        if not _fits(node, shapes) or any(shape.maybe_sparse for shape in matrices):
            return None
        main = shapes[node] if node.op.fusion == "cell" else matrices[0]
        return (main.rows, None) if main.cells > 1 else None

    @staticmethod
    def flows(shapes: Shapes, source: Apply, user: Apply) -> bool:
        """Whether a block of rows of `source` is all that the same rows of `user` need of it."""
        is_factor = kind_of_part(user) is native.Product and source is user.arguments["right"]
        is_reduction = source.op.fusion == "aggregate" and operator_of(source).direction != "row"
        return not (is_factor or is_reduction or kind_of_part(source) is native.Cross)

    def __init__(self, group: Group) -> None:
        self._group = group

    def __call__(self, *inputs: Value) -> list[Value] | None:
        run, constants, picks = self._built
        values = (*inputs, *constants)
        return run(*[values[at] for at in picks])  # type: ignore[no-any-return]

    @cached_property
    def _built(self) -> tuple[Any, list[Value], list[int]]:
        """The pass, the group's constants, and where each input of the pass is among the inputs and constants."""
        operations: list[native.Operation] = []
        constants = [node for part in self._group.parts for node in part.operands() if isinstance(node, Const)]
        picks: list[int] = []
        positions: dict[object, int] = {}

        def position(node: Node, role: native.Input | native.Factor) -> int:
            if node not in self._group.parts and (node, role) not in positions:
                positions[node, role] = len(operations)
                operations.append(role)
                picks.append([*self._group.inputs, *constants].index(node))
            return positions[node if node in self._group.parts else (node, role)]

        def add(operation: native.Computed) -> int:
            operations.append(operation)
            return len(operations) - 1

        for part in self._group.parts:
            positions[part] = self._translate(part, position, add)
        outputs = [positions[node] for node in self._group.outputs]
        return self._pass(operations, outputs), [node.value for node in constants], picks

    def _pass(self, steps: Sequence[native.Operation], outputs: Sequence[int]) -> Any:
        from dmlrun_runtime.jit.fusion.passes import Pass

        return Pass(steps, outputs)

    def _translate(
        self,
        part: Apply,
        position: Callable[[Node, native.Input | native.Factor], int],
        add: Callable[[native.Computed], int],
    ) -> int:
        """Adds the operations of a part, and gives the position of its value."""

        def mapped(op: CellOp | None, *operands: int) -> int:
            return add(native.Cell(op.formula, operands)) if op else operands[0]

        kind, plain = kind_of_part(part), native.Input()
        if kind is native.Cell:
            return mapped(operator_of(part), *(position(each, plain) for each in operands_of(part)))
        if kind is native.Aggregate:
            _, fold, direction = operator_of(part)
            terms = mapped(fold.term, position(operands_of(part, "x")[0], plain))
            return mapped(fold.finish, add(native.Aggregate(fold.reducer, direction, (terms,))))
        left, right = operands_of(part, "left", "right")
        if kind is native.Cross:
            return add(native.Cross((position(left, plain), position(right, plain))))
        factor = native.Factor(bool(setting(part, "transpose_right")))
        return add(native.Product((position(left, plain), position(right, factor))))
