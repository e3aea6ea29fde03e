"""The builtins that behave otherwise inside SystemDS's library, which relies on accidents of SystemDS."""

from __future__ import annotations

from dmlrun.compiler.binding import Given
from dmlrun.compiler.builtins import Expander, Operand
from dmlrun.compiler.graph import Node


def builtin_call(builtins: Expander, name: str, given: list[Given[Operand]]) -> Node:
    if name == "list":
        given = _in_hash_order(given)
    node = builtins.call(name, given)
    if name == "detectSchema":
        # The cleaning pipelines recode only strings. In SystemDS a letter keeps the quotes of its file, and is one.
        return builtins.expand("""map(types, 'type -> type.replace("CHARACTER", "STRING")')""", {"types": node})
    return node


def _in_hash_order(items: list[Given[Operand]]) -> list[Given[Operand]]:
    """SystemDS keeps the items of a named list so, and `hyperband` reads them by position."""
    from dmlrun_runtime.frames.java import hash_order

    names = [item.name for item in items if item.name]
    return [items[at] for at in hash_order(names)] if items and len(names) == len(items) else items
