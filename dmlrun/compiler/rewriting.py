"""Applies the spec's rewrites to a block."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from dmlrun.compiler.builtins import Expander
from dmlrun.compiler.graph import Apply, Block, Const, Node, Read, Site, nodes_in, substituted
from dmlrun.syntax import tree
from dmlrun.syntax.expressions import parse_pattern
from dmlrun_generated.rewrites import REWRITES
from dmlrun_runtime import kinds
from dmlrun_runtime.builtin import Rewrite


class Rule(NamedTuple):
    rewrite: Rewrite
    pattern: Apply  # its holes are `Read`s
    conditions: list[tuple[str, Node]]


def hole_kinds(name: str) -> kinds.Kinds:
    return kinds.ANY if name.startswith("any") else kinds.BLOCK if name[0].isupper() else kinds.NUMBER


@cache
def _rules() -> dict[str, list[Rule]]:
    """By the opcode at the root of the pattern."""
    rules = defaultdict(list)
    for rewrite in REWRITES:
        for text in rewrite.patterns:
            block, expression = Block(), parse_pattern(text)
            expander = Expander(block, Site(expression.place))
            names = {node.name for node in tree.walk(expression) if isinstance(node, tree.Name)}
            holes = {name: block.read(name, hole_kinds(name)) for name in names}
            pattern = expander.node(expression, holes)
            calls = [call for call in map(parse_pattern, rewrite.when) if isinstance(call, tree.Call)]
            conditions = [(call.name, expander.node(call.arguments[0].value, holes)) for call in calls]
            assert isinstance(pattern, Apply)
            rules[pattern.op.name].append(Rule(rewrite, pattern, conditions))
    return rules


def rewritten(block: Block, live: Callable[[str], bool], applied: Counter[str]) -> Block:
    """The block without its dead work, and with each node rewritten after its operands."""
    needed = block.needed(live)
    old_uses = Counter([*block.kept(live), *(operand for node in needed for operand in node.operands())])
    new = Block(block.optimise)
    new.reads = block.reads
    rewriter = _Rewriter(new, applied)
    replacements: dict[Node, Node] = {}

    def replacement(node: Node) -> Node:
        return new.const(node.value) if isinstance(node, Const) else replacements.get(node, node)

    for node in needed:
        copy = new.apply(node.op, substituted(node.arguments, replacement), node.site, node.results)
        if len(node.results) == 1 and any(operand.kinds & ~kinds.SCALAR for operand in node.operands()):
            copy = rewriter.rewrite(copy)
        rewriter.uses[copy] += old_uses[node]
        replacements |= zip(node.values, copy.values if isinstance(copy, Apply) else [copy], strict=False)
    new.outs = [*map(replacement, block.outs)]
    new.assigns = {name: (replacement(node), site) for name, (node, site) in block.assigns.items() if live(name)}
    return new


class _Rewriter:
    def __init__(self, block: Block, applied: Counter[str]) -> None:
        self._block = block
        self._applied = applied
        self.uses: Counter[Node] = Counter()
        self._conditions: dict[str, Callable[[Node], bool]] = {
            "used_once": lambda node: self.uses[node] <= 1,
            "is_stored": lambda node: not isinstance(node, Apply) or not node.op.fusion,  # or fusion does better
            "is_matrix": lambda node: kinds.within(node.kinds, kinds.MATRIX),
        }

    def rewrite(self, node: Node) -> Node:
        if not isinstance(node, Apply):
            return node
        for rule in _rules().get(node.op.name, ()):
            found: dict[Node, Node] = {}
            if not (self._block.optimise or rule.rewrite.always) or not _matches(rule.pattern, node, node.epoch, found):
                continue
            if all(self._conditions[name](found[subject]) for name, subject in rule.conditions):
                holes = {hole.name: value for hole, value in found.items() if isinstance(hole, Read)}
                result = Expander(self._block, node.site).expand(rule.rewrite.into, holes)
                if not result.kinds & ~node.kinds:  # later blocks rely on the kinds that it had
                    self._applied[rule.rewrite.name] += 1
                    return self.rewrite(result)
        return node


def _matches(pattern: Node, node: Node, epoch: int, found: dict[Node, Node]) -> bool:
    if isinstance(pattern, Const):
        return (
            isinstance(node, Const)
            and node.value == pattern.value
            and (node.kinds & kinds.BOOL) == (pattern.kinds & kinds.BOOL)
        )
    if pattern in found:
        return found[pattern] is node
    found[pattern] = node
    if isinstance(pattern, Read):
        # What a file or a list gave may be of any kind. A matrix's hole takes it, and so must the replacement.
        return (
            bool(node.kinds & kinds.MATRIX) if pattern.kinds == kinds.BLOCK else kinds.within(node.kinds, pattern.kinds)
        )
    assert isinstance(pattern, Apply)
    # Work is not moved past an update in place, which would then have to copy.
    if not isinstance(node, Apply) or node.op is not pattern.op or node.epoch != epoch:
        return False
    if node.arguments.keys() != pattern.arguments.keys():
        return False
    for name, argument in pattern.arguments.items():
        wanted, have = nodes_in(argument), nodes_in(node.arguments[name])
        if len(wanted) != len(have) or not all(
            _matches(*pair, epoch, found) for pair in zip(wanted, have, strict=True)
        ):
            return False
    return True
