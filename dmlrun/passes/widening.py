"""Finds the slices, binds, sizes and the like that would let a group of the CPU's reach further."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from dmlrun.ir.graph import Apply, Const, Node
from dmlrun.ir.shapes import binds_columns, operands_of, setting
from dmlrun_generated.operators import binary
from dmlrun_runtime.core import kinds

_MOST_PIECES = 16


def wide_parts(nodes: Sequence[Apply], kept: Collection[Node], is_fusable: Callable[[Apply], object]) -> set[Apply]:
    """Returns the nodes that are worth a place beside the fusable ones. `kept` are the values needed afterwards."""
    inside: set[Node] = set()
    sizes: set[Node] = set()  # of values inside, and the arithmetic on them
    users: dict[Node, list[Apply]] = defaultdict(list)
    for node in nodes:
        for operand in node.operands():
            users[operand].append(node)
        if _is_size(node, inside, sizes):
            sizes.add(node)
        if node in sizes or is_fusable(node) or _is_possible(node, inside):
            inside.add(node)
    for node in reversed(nodes):
        if node in inside and not is_fusable(node):
            only_inside = node not in kept and inside.issuperset(users[node])
            if not _gains(node, inside, users[node], only_inside):
                inside.remove(node)
    return {node for node in nodes if node in inside and not is_fusable(node)}


def _is_size(node: Apply, inside: Collection[Node], sizes: set[Node]) -> bool:
    if node.op.cpu_fusion == "size":
        return node.arguments["x"] in inside and kinds.within(operands_of(node, "x")[0].kinds, kinds.MATRIX)
    on_numbers = all(kinds.within(each.kinds, kinds.NUMBER) for each in node.operands())
    return node.op.fusion == "cell" and on_numbers and not sizes.isdisjoint(node.operands())


def _is_possible(node: Apply, inside: Collection[Node]) -> bool:
    operands = [*node.operands()]
    if not node.op.cpu_fusion or not node.kinds & kinds.BLOCK:
        return False
    if node.op.cpu_fusion == "outer":
        sides = operands_of(node, "left", "right")
        return setting(node, "operator") in binary and all(each.kinds & kinds.BLOCK for each in sides)
    if not all(each.kinds & (kinds.BLOCK | kinds.NUMBER) for each in operands):
        return False
    if node.op.cpu_fusion == "slice":  # of a stored matrix it is a view, which costs nothing
        x, last = node.arguments["x"], node.arguments["last_row"]
        has_all_rows = isinstance(last, Apply) and last.op.cpu_fusion == "size" and last.arguments["x"] is x
        return x in inside and setting(node, "first_row") == 1 and has_all_rows
    if node.op.cpu_fusion == "bind":
        return 1 < len(operands) <= _MOST_PIECES and all(each.kinds & kinds.BLOCK for each in operands)
    return node.op.cpu_fusion in ("cells", "fill", "fold")


def _gains(node: Apply, inside: Collection[Node], users: Sequence[Apply], only_inside: bool) -> bool:
    """Whether a pass that has it might store less than one that does not."""
    feeds = any(user in inside for user in users)
    fed = [each in inside for each in node.operands() if not isinstance(each, Const)]
    match node.op.cpu_fusion:
        case "fill":
            return only_inside and all(user.op.fusion == "cell" for user in users)
        case "bind":
            return only_inside or (binds_columns(node) and all(fed))
        case "cells" | "fold":
            return feeds or any(fed)
    return feeds
