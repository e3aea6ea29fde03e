"""The compiler's half: which operations of a block become one `spoof` instruction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby

from dmlrun.ir.graph import Apply, Const, Group, Node, updates_in_place
from dmlrun.passes.idioms import idioms_in, with_idioms
from dmlrun.passes.partition import partition
from dmlrun.passes.widening import wide_parts
from dmlrun_runtime.core import kinds

MOST_PARTS = 128  # more would only take long to compile


def grouped(nodes: Sequence[Apply], kept: Collection[Node]) -> Iterator[Apply | Group]:
    """Orders a block's work and groups what can be fused. Nothing moves past an effect or an update in place."""
    idioms = idioms_in(nodes, kept)
    return with_idioms(_fused(nodes, kept, idioms), idioms)


def _fused(nodes: Sequence[Apply], kept: Collection[Node], alone: Collection[Apply]) -> Iterator[Apply | Group]:
    uses = Counter([*kept, *(operand for node in nodes for operand in node.operands())])
    for _, members in groupby(nodes, lambda node: node.epoch):
        *free, last = members
        if is_free := not (last.op.effects or updates_in_place(last.op)):
            free.append(last)
        others = [node for node in free if node not in alone]
        inside = Counter(operand for node in others for operand in node.operands())
        needed_later = {node for node in free if uses[node] > inside[node]}
        wide = wide_parts(others, needed_later, _fusable)
        for parts in partition(free, needed_later, partial(_fusable_with, wide, alone), _always):
            for start in range(0, len(parts), MOST_PARTS):
                yield from _groups(parts[start : start + MOST_PARTS], uses, wide)
        if not is_free:
            yield last


def _groups(parts: list[Apply], uses: Counter[Node], wide: Collection[Apply]) -> Sequence[Apply | Group]:
    """Makes a group. One that has `wide` parts falls back on the groups that there would be without them."""
    whole = group_of(parts, uses)
    if isinstance(whole, Apply) or not any(part in wide for part in parts):
        return [whole]
    narrow = [group_of(each, uses) for each in partition(parts, whole.outputs, _fusable, _always)]
    return [whole._replace(fallback=narrow)] if whole.is_wide else narrow


def _always(source: Apply, user: Apply) -> bool:
    return True


def _fusable_with(wide: Collection[Apply], alone: Collection[Apply], node: Apply) -> bool | None:
    return None if node in alone else node in wide or _fusable(node)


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
