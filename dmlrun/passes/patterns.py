"""Matches the spec's DML patterns against a graph."""

from __future__ import annotations

from functools import cache
from itertools import chain, zip_longest

from dmlrun.frontend.builtins import Expander
from dmlrun.frontend.syntax.expressions import parse_pattern
from dmlrun.ir import tree
from dmlrun.ir.graph import Apply, Block, Const, Node, Read, SourcePosition, nodes_in
from dmlrun_runtime.core import kinds


def _hole_kinds(name: str) -> kinds.Kinds:
    return kinds.ANY if name.startswith("any") else kinds.BLOCK if name[0].isupper() else kinds.NUMBER


@cache
def pattern_graph(pattern: str, when: tuple[str, ...] = ()) -> tuple[Node, list[tuple[str, Node]]]:
    """Returns the graph of a pattern, whose holes are `Read`s, and its conditions with their subjects."""
    block, expression = Block(), parse_pattern(pattern)
    expander = Expander(block, SourcePosition(expression.place))
    names = {node.name for node in tree.walk(expression) if isinstance(node, tree.Name)}
    holes = {name: block.read(name, _hole_kinds(name)) for name in names}
    calls = [call for call in map(parse_pattern, when) if isinstance(call, tree.Call)]
    conditions = [(call.name, expander.node(call.arguments[0].value, holes)) for call in calls]
    return expander.node(expression, holes), conditions


def _is_in_reach(node: Apply, epoch: int) -> bool:
    """Work is not moved past an update in place, which would then have to copy.

    Work that the script repeats there has not moved, and a transpose holds the cells of its operand anyway.
    """
    return node.epoch == epoch or node.is_repeated or node.op.fusion == "transpose"


def matches(pattern: Node, node: Node, epoch: int, found: dict[Node, Node]) -> bool:
    """`found` gets the node that each part of the pattern stands for."""
    if isinstance(pattern, Const):
        return (
            isinstance(node, Const)
            and node.value == pattern.value
            and repr(node.value) != "-0.0"  # it equals 0, but X - -0.0 is not X
            and (node.kinds & kinds.BOOL) == (pattern.kinds & kinds.BOOL)
        )
    if pattern in found:
        return found[pattern] is node
    found[pattern] = node
    if isinstance(pattern, Read):
        # What a file or a list gave may be of any kind. A matrix's hole takes it, and so must the replacement.
        is_matrix_hole = pattern.kinds == kinds.BLOCK
        return bool(node.kinds & kinds.MATRIX) if is_matrix_hole else kinds.within(node.kinds, pattern.kinds)
    assert isinstance(pattern, Apply)
    if not isinstance(node, Apply) or node.op is not pattern.op or not _is_in_reach(node, epoch):
        return False
    if node.arguments.keys() != pattern.arguments.keys():
        return False
    pairs = (zip_longest(nodes_in(each), nodes_in(node.arguments[name])) for name, each in pattern.arguments.items())
    return all(wanted and have and matches(wanted, have, epoch, found) for wanted, have in chain(*pairs))
