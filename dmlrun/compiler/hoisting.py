"""Moves costly work that is the same in every iteration out of a loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from dmlrun.compiler import graph
from dmlrun.compiler.graph import Apply, Block, Const, Node, Read, producer, substituted, updates_in_place
from dmlrun_runtime import kinds


class Hoisting:
    """It takes work only from blocks that every iteration runs, so it is for a loop that runs at least once."""

    def __init__(self, loop: graph.While | graph.For, numbers: Iterator[int], applied: Counter[str]) -> None:
        self.before = Block()  # sets a variable for each value that the loop needs
        self._numbers = numbers
        self._applied = applied
        self._changing = {name for block in _blocks([loop]) for name in block.assigns}
        self._changing |= {each.statement.variable for each in _regions([loop]) if isinstance(each, graph.For)}
        self.blocks: list[Block] = []
        for region in loop.body:
            if isinstance(region, Block):
                self.blocks.append(region)
            elif any(node.op.effects for block in _blocks([region]) for node in block.applies):
                break  # it may be the check that guards what follows

    def without_invariants(self, block: Block) -> Block:
        invariant: set[Node] = {read for name, read in block.reads.items() if name not in self._changing}
        for node in block.applies:
            if not node.op.effects and all(
                isinstance(each, Const) or producer(each) in invariant for each in node.operands()
            ):
                invariant.add(node)
        # A product inside a longer chain stays, as another bracketing may never compute it.
        chained = {
            each
            for node in block.applies
            if node.op.fusion == "product" and node not in invariant
            for each in node.operands()
        }
        costly = [node for node in block.applies if node in invariant and _is_costly(node, node in chained)]
        if not costly:
            return block
        moved = set(costly)
        for node in block.applies:  # what follows from moved work and gives no more than it takes goes with it
            if node in invariant and node.op.fusion in ("cell", "aggregate") and moved.intersection(node.operands()):
                moved.add(node)
        self._applied["hoist_from_loop"] += 1
        return self._split(block, moved)

    def _split(self, block: Block, moved: set[Apply]) -> Block:
        inner, outer = Block(), self.before
        inner.reads = dict(block.reads)
        copies: dict[Node, Node] = {}
        hoisted: dict[Node, Node] = {}

        def outside(node: Node) -> Node:
            if isinstance(node, Const | Read):
                return outer.const(node.value) if isinstance(node, Const) else outer.read(node.name, node.kinds)
            if node not in hoisted:
                source = producer(node)
                assert isinstance(source, Apply)
                copy = outer.apply(source.op, substituted(source.arguments, outside), source.site, source.results)
                hoisted.update(zip(source.values, copy.values if isinstance(copy, Apply) else [copy], strict=True))
            return hoisted[node]

        def inside(node: Node) -> Node:
            if isinstance(source := producer(node), Apply) and source in moved and node not in copies:
                name = f"_hoisted{next(self._numbers)}"
                outer.assigns[name] = (outside(node), source.site)
                copies[node] = inner.read(name, node.kinds)
            return inner.const(node.value) if isinstance(node, Const) else copies.get(node, node)

        for node in block.applies:
            if node not in moved:
                copy = inner.apply(node.op, substituted(node.arguments, inside), node.site, node.results)
                copies.update(zip(node.values, copy.values if isinstance(copy, Apply) else [copy], strict=False))
        inner.outs = [*map(inside, block.outs)]
        inner.assigns = {name: (inside(node), site) for name, (node, site) in block.assigns.items()}
        return inner


def _is_costly(node: Apply, chained: bool) -> bool:
    if not any(each.kinds & kinds.MATRIX for each in node.operands()) or updates_in_place(node.op):
        return False
    if node.op.fusion == "cell":
        return any(kernel.constants["op"].costly for kernel in node.op.kernels if "op" in kernel.constants)
    gives_a_view = node.op.fusion == "transpose" or any("detach" in kernel.context for kernel in node.op.kernels)
    return not gives_a_view and node.kinds != kinds.INT and not (chained and node.op.fusion == "product")


def _regions(regions: graph.Regions) -> Iterator[graph.Region]:
    for region in regions:
        yield region
        if isinstance(region, graph.If):
            for test, body in region.branches:
                yield from _regions([test.block, *body])
            yield from _regions(region.otherwise)
        elif not isinstance(region, Block):
            yield from _regions([region.test.block if isinstance(region, graph.While) else region.bounds, *region.body])


def _blocks(regions: graph.Regions) -> Iterator[Block]:
    return (region for region in _regions(regions) if isinstance(region, Block))
