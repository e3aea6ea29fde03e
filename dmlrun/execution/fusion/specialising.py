"""The run-time half: a plan for one group and inputs of certain shapes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any, cast

from dmlrun.execution.fusion import chains
from dmlrun.execution.fusion.native_pass import NativePass
from dmlrun.execution.fusion.sizing import SizedGraph, planned_shape, sized_apply
from dmlrun.frontend.builtins import Expander
from dmlrun.ir import plan
from dmlrun.ir.graph import Apply, Argument, Const, Group, Node
from dmlrun.ir.shapes import Shapes, operands_of
from dmlrun.passes.grouping import group_of
from dmlrun.passes.partition import partition
from dmlrun.passes.rewriting import rewritten
from dmlrun.passes.scheduling import BlockSchedule
from dmlrun_runtime.core import kinds, rates
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.shapes import Shape
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.state.placement import Work

_FRESH_FROM = 2**23  # a temporary of that many cells also pays for new pages
_SHARE_IN_A_PASS = 0.3  # of the time that a part would take alone
_WORTH_ANOTHER_PASS = 8  # multiplications for each cell of the inputs
_NARROW = 32  # NumPy goes row by row when it broadcasts, which is slow for rows up to this wide


class Specialisation:
    """Raises `shapes.Unknown` if the shapes do not fit.

    `shapes` has None for a scalar, or the scalar itself as a `Const` if a size depends on it.
    """

    def __init__(
        self, group: Group, shapes: Sequence[Shape | Const | None], passes: type[NativePass] = NativePass
    ) -> None:
        self.seconds_saved = 0.0
        graph = SizedGraph(group, shapes)
        self._block, self._shapes = graph.block, graph.shapes
        self._constants = {at: node for at, node in enumerate(graph.outputs) if isinstance(node, Const)}
        self._block.outs = [node for node in graph.outputs if not isinstance(node, Const)]
        self._position = group.parts[-1].position
        # The values whose sums it reorders must be finite, or the order may have decided between NaN and an infinity.
        self.checked: list[Node] = []
        self._reorder_products()
        while self._simplify():
            pass
        self._block.outs += self.checked
        self._transpose_left_sides(passes)
        self.order = self._passes(passes)

    def _simplify(self) -> bool:
        """Applies the rewrites that need fitting shapes, if together they save multiplications."""
        old, shapes = self._block, dict(self._shapes)
        new = rewritten(old, lambda name: False, Counter(), sized=True)
        nodes = new.needed(lambda name: False)
        for node in nodes:
            if shape := planned_shape(node, shapes):
                shapes[node] = shape
        fewer = _multiplications(old.needed(lambda name: False), shapes) - _multiplications(nodes, shapes)
        if fewer <= _WORTH_ANOTHER_PASS * sum(shapes[read].cells for read in old.reads.values() if read in shapes):
            return False
        checked = ("aggregate", "product") if self.checked else ("aggregate",)
        self.checked = [node for node in nodes if node.op.fusion in checked]
        self._block, self._shapes, new.applies = new, shapes, nodes
        self.seconds_saved += fewer * rates.MULTIPLICATION
        return True

    def _uses(self, nodes: Sequence[Apply]) -> Counter[Node]:
        return Counter([*self._block.outs, *(operand for node in nodes for operand in node.operands())])

    def _reorder_products(self) -> None:
        """Brackets each chain anew, outermost first. Its new inner products take the place of its old ones."""
        block, shapes = self._block, self._shapes
        old, uses, done = block.applies, self._uses(block.applies), set()
        products = {node for node in old if node.op.fusion == "product"}

        def is_inner(node: Node) -> bool:
            if inner := node in products and uses[node] == 1:
                done.add(node)
            return inner

        def built(halves: Any, like: Apply) -> dict[str, Argument]:
            arguments: dict[str, Argument] = {"threads": block.const(1)}
            for name, half in zip(("left", "right"), halves, strict=True):
                is_factor = isinstance(half, chains.Side)
                side = half if is_factor else chains.Side(sized_apply(block, shapes, like, built(half, like)), False)
                arguments |= {name: side.node, f"transpose_{name}": block.const(side.transposed)}
            return arguments

        backwards: list[Apply] = []
        for node in reversed(old):
            block.applies = []
            if node in products and node not in done:
                written = chains.bracketing_of(node, is_inner)
                factors = chains.factors_of(written)
                best = (
                    written if any(shapes[f.node].maybe_sparse for f in factors) else chains.cheapest(factors, shapes)
                )
                if fewer := chains.cost_of(written, shapes)[2] - chains.cost_of(best, shapes)[2]:
                    node.arguments = built(best, node)
                    self.checked.append(node)
                    self.seconds_saved += fewer * rates.MULTIPLICATION
            backwards += [node, *reversed(block.applies)]
        block.applies = backwards[::-1]

    def _transpose_left_sides(self, passes: type[NativePass]) -> None:
        block, shapes = self._block, self._shapes
        nodes, block.applies = block.needed(lambda name: False), []
        for node in nodes:
            if passes.goes_by_result(node, shapes):
                (left,) = operands_of(node, "left")
                view = Expander(block, node.position).positional("t", left)
                shapes[view] = shapes[left].flipped()
                node.arguments |= {"left": view, "transpose_left": block.const(False)}
            block.applies.append(node)

    def _passes(self, passes: type[NativePass]) -> list[Apply | Group]:
        shapes, nodes = self._shapes, self._block.needed(lambda name: False)
        tall = {shape.rows for shape in shapes.values() if shape.cells >= passes.least_cells}
        keys = {node: key for node in nodes if (key := passes.key(node, shapes)) and key[0] in tall}

        uses = self._uses(nodes)
        order = [
            group_of(parts, uses)
            for parts in partition(nodes, self._block.outs, keys.get, partial(passes.flows, shapes))
        ]
        for at, group in enumerate(order):
            if isinstance(group, Group):
                order[at] = group._replace(run=passes(group), home=passes.home)
                self.seconds_saved += sum(map(self._seconds_saved_by, group.parts)) - rates.FUSED_CALL
        return order

    def _seconds_saved_by(self, part: Apply) -> float:
        shapes = [self._shapes[each] for each in (part, *part.operands()) if each in self._shapes]
        rows, cols, _ = max(shapes, key=lambda shape: shape.cells)
        by_row = 1 < cols <= _NARROW and len({shape[:2] for shape in shapes}) > 1 and part.op.fusion != "product"
        per_cell = 2.4 * rates.CELL if rows * cols >= _FRESH_FROM else 0.8 * rates.CELL
        return rows * cols * per_cell + by_row * rows * 8 * rates.CELL

    @property
    def inputs(self) -> list[Node]:
        return [*self._block.reads.values()]

    @property
    def outputs(self) -> list[Node]:
        return self._block.outs[: len(self._block.outs) - len(self.checked)]

    def work(self, inputs: Sequence[Value]) -> Work:
        """Only the inputs can say how many cells the sparse ones store."""
        dense, uses = self._work
        if not uses:
            return dense
        sparse = (
            x for x, node in zip(inputs, self.inputs, strict=True) if self._shapes.get(node, Shape(1, 1)).maybe_sparse
        )
        return self.work_with(max(x.size if is_sparse(x) else x.stored for x in sparse))

    def work_with(self, stored: int) -> Work:
        dense, uses = self._work
        return dense._replace(cells=dense.cells + uses * stored)

    @cached_property
    def _work(self) -> tuple[Work, int]:
        """Counts the work on dense matrices, and how often a stored cell of a sparse one is used."""
        cells = multiplications = uses = 0.0
        for item in self.order:
            parts = item.parts if isinstance(item, Group) else [item]
            for part in parts:
                shapes = [self._shapes[each] for each in (part, *part.operands()) if each in self._shapes]
                dense = [shape for shape in shapes if not shape.maybe_sparse]
                if len(dense) < len(shapes):
                    uses += 2 * min(shapes[0][:2]) if part.op.fusion == "product" else 2
                else:
                    multiplications += _multiplications([part], self._shapes)
                if part.op.fusion != "transpose":
                    cells += sum(shape.cells for shape in dense) * (_SHARE_IN_A_PASS if len(parts) > 1 else 1)
        return Work(cells, multiplications, 2 * len(self.order)), int(uses)

    @cached_property
    def only_pass(self) -> Callable[..., list[Value] | None] | None:
        """If one pass does all the work: its `NativePass.into`, for the group's own inputs and outputs."""
        group = self.order[0] if len(self.order) == 1 else None
        if self.checked or self._constants or not isinstance(group, Group) or group.outputs != self.outputs:
            return None
        run, picks = cast(NativePass, group.run), [*map(self.inputs.index, group.inputs)]
        return lambda target, output, *inputs: run.into(target, output, *[inputs[at] for at in picks])

    def function(self) -> plan.Function:
        """Gives the plan as a function, whose results are `outputs`, and then `checked`."""
        self._block.assigns = {f"out{at}": (node, self._position) for at, node in self._constants.items()}
        schedule = BlockSchedule(self._block, self._block.assigns.__contains__, count(), self.order)
        names = [out.name for out in schedule.outs]
        for at in self._constants:
            names.insert(at, f"out{at}")
        parameters = tuple(plan.Slot(name, read.kinds) for name, read in self._block.reads.items())
        results = tuple(plan.Slot(name, kinds.ANY, found=kinds.ANY) for name in names)
        return plan.Function("", "", parameters, results, tuple(schedule.steps))


def _multiplications(nodes: Sequence[Apply], shapes: Shapes) -> int:
    products = (node for node in nodes if node.op.fusion == "product")
    return sum(chains.cost_of(chains.bracketing_of(node, lambda inner: False), shapes)[2] for node in products)
