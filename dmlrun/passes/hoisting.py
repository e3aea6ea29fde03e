"""Does costly work once, if it is the same in every iteration of a loop.

It may fail, so it goes before the loop only if the loop is sure to reach it with no effect on the way. Otherwise the
first iteration does it, where the script has it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dmlrun.ir import control
from dmlrun.ir.graph import Apply, Block, Const, Node, Read, SourcePosition, producer, substituted, updates_in_place
from dmlrun.passes.idioms import spared_in_loops
from dmlrun_runtime.core import kinds

_FEW_ITERATIONS = 32  # over more, even a copy of a large matrix takes a small share of the time


class FirstTime(NamedTuple):
    """Work for the first iteration."""

    effects_before: int  # in the block that it was taken from
    flag: str  # a variable that is TRUE until the work is done
    block: Block
    position: SourcePosition


class Hoisting:
    """Moves invariant work out of a loop, but only from the blocks that every iteration runs."""

    def __init__(
        self, loop: control.While | control.For, is_sure_to_run: bool, numbers: Iterator[int], applied: Counter[str]
    ) -> None:
        self.before = Block()
        self.variables: list[str] = []  # of the values and the flags
        self.blocks = [region for region in loop.body if isinstance(region, Block)]
        self._numbers = numbers
        self._applied = applied
        self._is_short = _is_short(loop)
        inside = [*control.walk([loop])]
        self._changing = {name for each in inside if isinstance(each, Block) for name in each.assigns}
        self._changing |= {each.statement.variable for each in inside if isinstance(each, control.For)}
        self._reached_quietly: set[Block] = set()
        for region in loop.body if is_sure_to_run else ():
            if isinstance(region, Block):
                self._reached_quietly.add(region)
            if any(isinstance(each, Block) and each.has_effects for each in control.walk([region])):
                break

    def without_invariants(self, written: Block, block: Block) -> tuple[Block, list[FirstTime]]:
        """Takes the invariants out of `block`, which is `written`, one of `blocks`, after its rewrites."""
        block.applies = block.needed(lambda name: True)  # a rewrite leaves behind what it has replaced
        if not (moved := self._worth_moving(block)):
            return block, []
        self._applied["hoist_from_loop"] += 1
        homes: dict[Node, Block] = {}
        first_times: list[FirstTime] = []
        effects, home = 0, self.before if written in self._reached_quietly else None
        for node in block.applies:
            if node.op.effects:
                effects, home = effects + 1, None
            elif node in moved:
                if home is None:
                    first_times.append(self._first_time(effects, node.position))
                    home = first_times[-1].block
                homes[node] = home
        return self._split(block, homes), first_times

    def _worth_moving(self, block: Block) -> set[Apply]:
        invariant: set[Node] = {read for name, read in block.reads.items() if name not in self._changing}
        for node in block.applies:
            inputs = (producer(each) for each in node.operands() if not isinstance(each, Const))
            if not node.op.effects and invariant.issuperset(inputs):
                invariant.add(node)
        # A product inside a longer chain stays, as another bracketing may never compute it.
        products = (node for node in block.applies if node.op.fusion == "product" and node not in invariant)
        chained = {each for node in products for each in node.operands()}
        moved = {node for node in block.applies if node in invariant and _is_costly(node, node in chained)}
        if self._is_short:
            moved -= spared_in_loops(block.applies, block.kept(lambda name: True), invariant)
        for node in block.applies:  # what follows from moved work and gives no more than it takes goes with it
            if node in invariant and node.op.fusion in ("cell", "aggregate") and moved.intersection(node.operands()):
                moved.add(node)
        return moved

    def _variable(self, prefix: str) -> str:
        self.variables.append(f"{prefix}{next(self._numbers)}")
        return self.variables[-1]

    def _first_time(self, effects_before: int, position: SourcePosition) -> FirstTime:
        flag, block = self._variable("_first"), Block()
        block.assigns[flag] = (block.const(False), position)
        return FirstTime(effects_before, flag, block, position)

    def _split(self, block: Block, homes: dict[Node, Block]) -> Block:
        """Moves some nodes to their homes, which set a variable for each value that is needed elsewhere."""
        inner = Block()
        inner.reads = dict(block.reads)
        copies: dict[tuple[Block, Node], Node] = {}
        variables: dict[Node, str] = {}

        def copy_to(target: Block, node: Node) -> Node:
            if isinstance(node, Const | Read):
                return target.const(node.value) if isinstance(node, Const) else target.read(node.name, node.kinds)
            source = producer(node)
            assert isinstance(source, Apply)
            if (home := homes.get(source, target)) is not target:
                if node not in variables:
                    variables[node] = self._variable("_hoisted")
                    home.assigns[variables[node]] = (copy_to(home, node), source.position)
                return target.read(variables[node], node.kinds)
            if (target, source) not in copies:
                arguments = substituted(source.arguments, partial(copy_to, target))
                copy = copies[target, source] = target.apply(source.op, arguments, source.position, source.results)
                copies.update(((target, old), new) for old, new in zip(source.values, copy.values, strict=True))
            return copies[target, node]

        for node in block.applies:
            copy_to(homes.get(node, inner), node)
        inner.outs = [copy_to(inner, node) for node in block.outs]
        inner.assigns = {name: (copy_to(inner, node), position) for name, (node, position) in block.assigns.items()}
        return inner


def _is_short(loop: control.While | control.For) -> bool:
    bounds = loop.bounds.outs if isinstance(loop, control.For) else []
    numbers = [float(each.value) for each in bounds if isinstance(each, Const) and each.kinds & kinds.NUMBER]
    if not 2 <= len(numbers) == len(bounds):
        return False
    first, last, step, *_ = *numbers, 1.0
    return abs(last - first) < _FEW_ITERATIONS * abs(step)


def _is_costly(node: Apply, chained: bool) -> bool:
    if not any(each.kinds & kinds.MATRIX for each in node.operands()) or updates_in_place(node.op):
        return False
    if node.op.fusion == "cell":
        return any(kernel.constants["op"].costly for kernel in node.op.kernels if "op" in kernel.constants)
    gives_a_view = node.op.fusion == "transpose" or any("detach" in kernel.context for kernel in node.op.kernels)
    return not gives_a_view and node.kinds != kinds.INT and not (chained and node.op.fusion == "product")
