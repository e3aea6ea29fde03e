"""The compiler's half: which operations of a block become one `spoof` instruction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from dmlrun.ir.graph import Apply, Const, Group, Node
from dmlrun.passes.partition import partition
from dmlrun_runtime.core import kinds

MOST_PARTS = 64  # more would only take long to compile


def grouped(nodes: Sequence[Apply], kept: Collection[Node]) -> Iterator[Apply | Group]:
    """Orders a block's work and groups what can be fused. Nothing moves past an effect or an update in place."""
    uses = Counter([*kept, *(operand for node in nodes for operand in node.operands())])
    for _, members in groupby(nodes, lambda node: node.epoch):
        *free, last = members
        if _fusable(last):
            free.append(last)
        inside = Counter(operand for node in free for operand in node.operands())
        needed_later = {node for node in free if uses[node] > inside[node]}
        for parts in partition(free, needed_later, _fusable, lambda source, user: True):
            for start in range(0, len(parts), MOST_PARTS):
                yield group_of(parts[start : start + MOST_PARTS], uses)
        if not _fusable(last):
            yield last


def _fusable(node: Apply) -> bool | None:
    """Returns True for a node that can be fused, or else None, which `partition` needs in place of False."""
    operands = [operand.kinds for operand in node.operands() if not isinstance(operand, Const)]
    on_matrices = any(each & kinds.BLOCK for each in operands) and kinds.STR not in (*operands, node.kinds)
    return True if node.op.fusion and on_matrices else None


def group_of(parts: list[Apply], uses: Counter[Node]) -> Apply | Group:
    """Makes a group of parts, unless there is only one. Its outputs are the parts with `uses` outside it."""
    if len(parts) == 1:
        return parts[0]
    inside = Counter(operand for part in parts for operand in part.operands())
    inputs = [node for node in inside if not isinstance(node, Const) and node not in parts]
    return Group(parts, inputs, [part for part in parts if uses[part] > inside[part]])
