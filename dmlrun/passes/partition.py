"""Puts operations into groups that no path leaves and enters again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence

from dmlrun.ir.graph import Apply, Node, producer
from dmlrun_runtime.core import kinds


def partition(
    nodes: Sequence[Apply],
    kept: Collection[Node],
    key: Callable[[Apply], Hashable | None],
    flows: Callable[[Apply, Apply], bool],
) -> Iterator[list[Apply]]:
    """Yields the groups, in an order that they can run in.

    Nodes may share a group if their keys are equal and not None. `flows(a, b)` says whether b can use a's value
    within the group. `kept` are the values that are needed afterwards.
    """
    keys = {node: key(node) for node in nodes}
    users: dict[Apply, list[Apply]] = defaultdict(list)
    slots: dict[Apply, int] = {}  # groups take the odd ones, and what runs alone the even ones

    def together(source: Apply, user: Apply) -> bool:
        return keys[source] == keys[user] and (keys[user] is None or flows(source, user))

    for node in nodes:
        sources = [each for each in map(producer, node.operands()) if isinstance(each, Apply) and each in keys]
        for source in sources:
            users[source].append(node)
        slot = max((slots[source] + (not together(source, node)) for source in sources), default=0)
        slots[node] = slot + (slot % 2 != (keys[node] is not None))
    # A large value that only a later group needs is computed there, so that it is never stored.
    for node in reversed(nodes):
        if keys[node] is not None and node not in kept and users[node] and node.op.fusion != "aggregate":
            latest = min(slots[user] - (not together(node, user)) for user in users[node])
            slots[node] = latest - (latest % 2 == 0)
    by_slot = defaultdict(list)
    for node in nodes:
        by_slot[slots[node]].append(node)
    for slot, members in sorted(by_slot.items()):
        yield from _connected(members, keys) if slot % 2 else ([node] for node in members)


def _connected(nodes: list[Apply], keys: dict[Apply, Hashable]) -> Iterator[list[Apply]]:
    """Splits nodes into components, as those that touch no common matrix gain nothing from each other."""
    leaders: dict[object, object] = {}

    def leader(item: object) -> object:
        while (above := leaders.setdefault(item, item)) != item:
            leaders[item] = leaders[above]  # which keeps the paths short
            item = above
        return item

    members = set(nodes)
    for node in nodes:
        for operand in node.operands():
            if operand.kinds & kinds.MATRIX or operand in members:
                leaders[leader((operand, keys[node]))] = leader((node, keys[node]))
    groups = defaultdict(list)
    for node in nodes:
        groups[leader((node, keys[node]))].append(node)
    return iter(groups.values())
