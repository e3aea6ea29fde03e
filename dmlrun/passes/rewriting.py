"""Applies the spec's rewrites to a block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from dmlrun.frontend.builtins import Expander
from dmlrun.ir.graph import Apply, Block, Const, Node, Read, substituted
from dmlrun.passes.patterns import matches, pattern_graph
from dmlrun_generated.rewrites import REWRITES
from dmlrun_runtime.core import kinds


def rewritten(block: Block, live: Callable[[str], bool], applied: Counter[str], sized: bool = False) -> Block:
    """Returns the block without its dead work, and with each node rewritten after its operands.

    `sized` takes the rules for a block whose shapes are known to fit, and only those.
    """
    needed = block.needed(live)
    old_uses = Counter([*block.kept(live), *(operand for node in needed for operand in node.operands())])
    new = Block(block.optimise)
    new.reads = block.reads
    rewriter = _Rewriter(new, applied, sized)
    replacements: dict[Node, Node] = {}

    def replacement(node: Node) -> Node:
        return new.const(node.value) if isinstance(node, Const) else replacements.get(node, node)

    for node in needed:
        copy = new.apply(node.op, substituted(node.arguments, replacement), node.position, node.results)
        if len(node.results) == 1 and any(operand.kinds & ~kinds.SCALAR for operand in node.operands()):
            copy = rewriter.rewrite(copy)
        if node.is_repeated and isinstance(copy, Apply):
            copy.is_repeated = True
        rewriter.uses[copy] += old_uses[node]
        replacements |= zip(node.values, copy.values, strict=False)
    new.outs = [*map(replacement, block.outs)]
    new.assigns = {
        name: (replacement(node), position) for name, (node, position) in block.assigns.items() if live(name)
    }
    return new


class _Rewriter:
    def __init__(self, block: Block, applied: Counter[str], sized: bool) -> None:
        self._sized = sized
        self._opcodes: set[str] = set()  # of the block's first `_seen` nodes
        self._seen = 0
        self._block = block
        self._applied = applied
        self.uses: Counter[Node] = Counter()

    def rewrite(self, node: Node) -> Node:
        if not isinstance(node, Apply):
            return node
        self._opcodes.update(each.op.name for each in self._block.applies[self._seen :])
        self._seen = len(self._block.applies)
        for rewrite in REWRITES.get(node.op.name, ()):
            is_on = rewrite.sized == self._sized and (self._block.optimise or rewrite.sized)
            if not is_on or not rewrite.needs <= self._opcodes:
                continue
            pattern, conditions = pattern_graph(rewrite.pattern, rewrite.when)
            found: dict[Node, Node] = {}
            met = (self._holds(name, found[subject], node.epoch) for name, subject in conditions)
            if matches(pattern, node, node.epoch, found) and all(met):
                holes = {hole.name: value for hole, value in found.items() if isinstance(hole, Read)}
                result = Expander(self._block, node.position).expand(rewrite.into, holes)
                if not result.kinds & ~node.kinds:  # later blocks rely on the kinds that it had
                    self._applied[rewrite.name] += 1
                    return self.rewrite(result)
        return node

    def _holds(self, condition: str, node: Node, epoch: int) -> bool:
        """Tests a rewrite's condition on a node that is used in `epoch`. Fusion does better with one not stored."""
        return {
            "used_once": self.uses[node] <= 1,
            "is_stored": not isinstance(node, Apply) or not node.op.fusion or node.epoch < epoch,
            "is_matrix": kinds.within(node.kinds, kinds.MATRIX),
            "is_frame": kinds.within(node.kinds, kinds.FRAME),
            "is_scalar": kinds.within(node.kinds, kinds.SCALAR),
        }[condition]
