"""Finds the spec's idioms in a block. Each becomes a group that tries its kernel, and otherwise runs its parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from dmlrun.ir.graph import Apply, Const, Group, Node, Read
from dmlrun.passes.patterns import matches, pattern_graph
from dmlrun_generated.rewrites import IDIOMS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.builtin import Idiom, parameter_for
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import Value, is_sparse, kind_of
from dmlrun_runtime.state import session

LEAST_CELLS = 128  # of some input; with fewer, the parts take less time than the checks

_Users = Mapping[Node, Sequence[Apply | None]]  # None stands for a use after the block


class IdiomCall:
    """Takes the inputs of an idiom's group, and gives its outputs, or None if its parts should run."""

    def __init__(self, kernel: str, constants: dict[str, Value], positions: dict[str, int]) -> None:
        self.kernel, self.constants = kernel, constants
        self.positions = positions  # of the other parameters among the inputs

    def __call__(self, *inputs: Value) -> Sequence[Value] | None:
        for value in inputs:
            if getattr(value, "size", 0) >= LEAST_CELLS:
                return self._called(inputs)
        return None

    def _called(self, inputs: Sequence[Value]) -> Sequence[Value] | None:
        if session.current().places.preferred:
            return None
        kernel, conversions = _loaded(self.kernel)
        arguments = self.constants | {name: inputs[at] for name, at in self.positions.items()}
        for name, value in arguments.items():
            if (converted := conversions[name](value)) is None:
                return None
            arguments[name] = converted
        try:
            result = kernel(**arguments)
        except DMLError:
            return None  # the parts word the error and give its place, or turn to Spark if a value is too large
        return result if result is None or type(result) is tuple else (result,)


@cache
def _loaded(name: str) -> tuple[Callable[..., Any], dict[str, Callable[[Value], Value]]]:
    from pkgutil import resolve_name

    kernel = resolve_name(name)
    return kernel, {each: _conversion(text.split(" | ")) for each, text in kernel.__annotations__.items()}


def _conversion(types: list[str]) -> Callable[[Value], Value]:
    """Converts only numbers, and gives None for any other value that the annotation does not name."""
    scalars = tuple(each for each in types if each in ("float", "int", "bool"))
    convert = union(scalars).convert if scalars else None
    takes_dense, takes_sparse = "Dense" in types or "Matrix" in types, "Matrix" in types

    def converted(value: Value) -> Value:
        if type(value) is np.ndarray:
            return value if takes_dense else None
        if kind_of(value) & kinds.NUMBER:
            return convert and convert(value)
        return value if takes_sparse and is_sparse(value) else None

    return converted


def idioms_in(nodes: Sequence[Apply], kept: Collection[Node]) -> dict[Apply, Group]:
    """Maps each part of an idiom to its group. Of two that overlap, the inner one wins."""
    opcodes = {node.op.name for node in nodes}
    if not any(idiom.needs <= opcodes for name in opcodes for idiom in IDIOMS.get(name, ())):
        return {}
    users: dict[Node, list[Apply | None]] = defaultdict(list, {node: [None] for node in kept})
    for node in nodes:
        for operand in node.operands():
            users[operand].append(node)
    groups: dict[Apply, Group] = {}
    for node in nodes:
        for idiom in IDIOMS.get(node.op.name, ()):
            group = _group(idiom, node, nodes, users) if idiom.needs <= opcodes else None
            if group and groups.keys().isdisjoint(group.parts):
                groups |= dict.fromkeys(group.parts, group)
    return groups


def spared_in_loops(nodes: Sequence[Apply], kept: Collection[Node], invariant: Collection[Node]) -> set[Apply]:
    """Returns the parts of idioms whose kernels would be no quicker if those parts were hoisted."""
    names = {idiom.name for idioms in IDIOMS.values() for idiom in idioms if idiom.in_short_loops}
    groups = idioms_in(nodes, kept).items()
    return {part for part, group in groups if group.idiom in names and group.parts[-1] not in invariant}


def with_idioms(order: Iterable[Apply | Group], groups: Mapping[Apply, Group]) -> Iterator[Apply | Group]:
    """Puts each idiom in the place of its last part. Nothing else reads the others."""
    for item in order:
        if isinstance(item, Group) or item not in groups:
            yield item
        elif item is groups[item].parts[-1]:
            yield groups[item]


def _group(idiom: Idiom, root: Apply, nodes: Sequence[Apply], users: _Users) -> Group | None:
    found: dict[Node, Node] = {}
    if not matches(pattern_graph(idiom.pattern)[0], root, root.epoch, found):
        return None
    inside = {node for pattern, node in found.items() if isinstance(pattern, Apply)}
    holes = {parameter_for(hole.name): node for hole, node in found.items() if isinstance(hole, Read)}
    parts, outputs = [node for node in nodes if node in inside], [root.values[at - 1] for at in idiom.results]
    if (
        any(part.epoch != root.epoch or not inside.issuperset(users[part]) for part in parts[:-1])
        or any(users[value] for value in root.values if value not in outputs)
        or not all(users[value] for value in outputs)
        or not inside.isdisjoint(holes.values())
        or (idiom.outside_chains and any(_is_chained(part, users) for part in parts))
    ):
        return None
    inputs = [node for node in dict.fromkeys(holes.values()) if not isinstance(node, Const)]
    constants = {name: node.value for name, node in holes.items() if isinstance(node, Const)}
    positions = {name: inputs.index(node) for name, node in holes.items() if name not in constants}
    run = IdiomCall(idiom.kernel, idiom.constants | constants, positions)
    return Group(parts, inputs, outputs, run, idiom=idiom.name)


def _is_chained(node: Apply, users: _Users) -> bool:
    """Whether it is a product that takes another, or is taken by one, which nothing else needs."""
    links = [(operand, node) for operand in node.operands()] + [(node, user) for user in users[node]]
    return any(
        len(users[link[0]]) == 1 and all(isinstance(each, Apply) and each.op.fusion == "product" for each in link)
        for link in links
    )
