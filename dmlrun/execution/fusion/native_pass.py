"""Which operations of a graph a native pass can do, and the pass for a group of them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from dmlrun.ir.graph import Apply, Const, Group, Node
from dmlrun.ir.shapes import Shapes, binds_columns, operands_of, operator_of, setting
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.shapes import Shape
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.jit.fusion import operations as native

_PLAIN = native.Input()
_KINDS = {"cell": native.Cell, "outer": native.Cell, "aggregate": native.Aggregate, "slice": native.Window}


def kind_of_part(node: Apply) -> type | None:
    """What a pass would do for it."""
    if node.op.fusion == "product":
        return native.Cross if setting(node, "transpose_left") else native.Product
    if node.op.cpu_fusion == "bind":
        return native.Beside if binds_columns(node) else native.Stack
    return _KINDS.get(node.op.fusion or node.op.cpu_fusion)


def _operands(node: Apply) -> list[Node]:
    """Returns the operands in the order of the layout, less the name of an operator."""
    if node.op.cpu_fusion == "bind":
        return [*node.operands()]
    return operands_of(node, "left", "right") if node.op.cpu_fusion == "outer" else operands_of(node)


class NativePass:
    """Takes the group's inputs, and gives its outputs or None."""

    home = ""
    least_cells = 2048  # of its largest matrix

    @classmethod
    def key(cls, node: Apply, shapes: Shapes) -> tuple[int, Hashable] | None:
        """Gives the rows of the pass that can do it, if any, and whatever else that pass's parts have in common."""
        kind, matrices = kind_of_part(node), [shapes[each] for each in _operands(node) if each in shapes]
        if not kind or not matrices or any(shape.maybe_sparse for shape in (*matrices, shapes.get(node, matrices[0]))):
            return None
        if kind is native.Cross and setting(node, "transpose_right"):
            return None
        main = shapes[node] if kind in (native.Cell, native.Stack) else matrices[0]
        return cls._key(kind, node, main, shapes) if main.cells > 1 else None

    @staticmethod
    def _key(kind: type, node: Apply, main: Shape, shapes: Shapes) -> tuple[int, Hashable] | None:
        """The pass runs over the rows of `main`."""
        cols = shapes[node].cols if node in shapes else 1
        if kind is native.Cell:
            fits = operator_of(node).in_lanes
        elif kind is native.Aggregate:
            fold, direction = operator_of(node).fold, operator_of(node).direction
            fits = fold.reducer in {"row": native.ROW_FOLDS, "diagonal": ()}.get(direction, native.FOLDS)
            fits &= all(each.in_lanes for each in fold.formulas)
            fits &= main.cols > 1 if direction == "row" else not fold.finish
        elif kind is native.Cross:
            fits = native.fits_cross(main.cols, cols) or native.fits_wide_cross(main.rows, main.cols, cols)
        elif kind is native.Product:
            fits = native.fits_product(main.cols, cols) or native.fits_wide_product(main.rows, main.cols, cols)
        else:
            fits = shapes[node].rows == main.rows
        return (main.rows, None) if fits else None

    @staticmethod
    def goes_by_result(node: Apply, shapes: Shapes) -> bool:
        """Whether it is a `t(a) %*% b` whose pass is better over the rows of the result, with the work that follows."""
        if kind_of_part(node) is not native.Cross or any(
            shapes[each].maybe_sparse for each in operands_of(node, "left", "right")
        ):
            return False
        (inner, rows, _), cols = shapes[operands_of(node, "left")[0]], shapes[node].cols
        return rows > native.WIDEST_PRODUCT and native.fits_wide_product(rows, inner, cols)

    @staticmethod
    def flows(shapes: Shapes, source: Apply, user: Apply) -> bool:
        """Whether a block of rows of `source` is all that the same rows of `user` need of it."""
        is_factor = kind_of_part(user) is native.Product and source is user.arguments["right"]
        is_reduction = source.op.fusion == "aggregate" and operator_of(source).direction != "row"
        return not (
            is_factor or is_reduction or kind_of_part(source) is native.Cross or kind_of_part(user) is native.Stack
        )

    def __init__(self, group: Group) -> None:
        self._group = group

    def __call__(self, *inputs: Value) -> list[Value] | None:
        run, constants, picks = self._built
        values = (*inputs, *constants)
        return run(*[values[at] for at in picks])  # type: ignore[no-any-return]

    def into(self, target: Dense, output: int, *inputs: Value) -> list[Value] | None:
        """Is like a call, but one output may go straight into `target`."""
        run, constants, picks = self._built
        values = (*inputs, *constants)
        return run.into(target, output, *[values[at] for at in picks])  # type: ignore[no-any-return]

    @cached_property
    def _built(self) -> tuple[Any, list[Value], list[int]]:
        """The pass, the group's constants, and where each input of the pass is among the inputs and constants."""
        operations: list[native.Operation] = []
        constants = [node for part in self._group.parts for node in part.operands() if isinstance(node, Const)]
        picks: list[int] = []
        positions: dict[object, int] = {}

        def add(operation: native.Operation) -> int:
            operations.append(operation)
            return len(operations) - 1

        def position(node: Node, role: native.Given = _PLAIN) -> int:
            key = node if node in self._group.parts else (node, type(role), role)
            if key not in positions:
                positions[key] = add(role)
                picks.append([*self._group.inputs, *constants].index(node))
            return positions[key]

        def mapped(op: CellOp | None, *operands: int) -> int:
            return add(native.Cell(op.formula, operands, op.costly)) if op else operands[0]

        def translated(part: Apply) -> int:
            if (kind := kind_of_part(part)) is native.Cell:
                return mapped(operator_of(part), *map(position, _operands(part)))
            if kind is native.Beside:
                return add(native.Beside((*map(position, part.operands()),)))
            if kind is native.Stack:
                return add(native.Stack((*(position(each, native.Piece()) for each in part.operands()),)))
            if kind is native.Window:
                first, last = (to_int(setting(part, name)) for name in ("first_col", "last_col"))
                return add(native.Window(first - 1, last - first + 1, (position(operands_of(part, "x")[0]),)))
            if kind is native.Aggregate:
                op = operator_of(part)
                terms = mapped(op.fold.term, position(operands_of(part, "x")[0]))
                return mapped(op.fold.finish, add(native.Aggregate(op.fold.reducer, op.direction, (terms,))))
            left, right = operands_of(part, "left", "right")
            if kind is native.Cross:
                return add(native.Cross((position(left), position(right))))
            factor = native.Factor(bool(setting(part, "transpose_right")))
            return add(native.Product((position(left), position(right, factor))))

        for part in self._group.parts:
            positions[part] = translated(part)
        outputs = [positions[node] for node in self._group.outputs]
        return self._pass(operations, outputs), [node.value for node in constants], picks

    def _pass(self, steps: Sequence[native.Operation], outputs: Sequence[int]) -> Any:
        from dmlrun_runtime.jit.fusion.passes import ThreadedPass

        return ThreadedPass(steps, outputs)
