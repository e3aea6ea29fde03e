"""The functions that a call of one function may reach, and a digest of what they compute."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from dmlrun.ir import plan
from dmlrun.ir.dataflow import InputSource, Joined, Variable, operand_source, singles

Lookup = Callable[[str, str], plan.Function]  # by namespace and name


def reached_items(function: plan.Function, lookup: Lookup) -> Iterator[plan.Item]:
    """Yields the items of a function and of all that it calls, with fused steps taken apart."""
    functions = [function]
    for each in functions:  # it grows meanwhile
        for item in (item for body in each.bodies() for item in plan.items(body)):
            if isinstance(item, plan.Step) and item.op.link == "call":
                called = lookup(item.instruction.fields.namespace, item.instruction.fields.function)
                functions += [called] * all(called is not known for known in functions)
            yield from (item.parts or (item,)) if isinstance(item, plan.Step) else (item,)


def digest(function: plan.Function, lookup: Lookup) -> str:
    """It is equal wherever the same code is compiled: paths, lines and the names of temporaries play no part."""
    from hashlib import sha256

    numbers = {slot.name: at for at, slot in enumerate((*function.parameters, *function.results))}
    found: list[Any] = [*numbers]

    def number(name: str) -> int:
        return numbers.setdefault(name, len(found))

    def note(source: InputSource) -> None:
        found.append([*source] if isinstance(source, dict) else None)
        for each in singles(source):
            if isinstance(each, Joined):
                found.append([number(text) if at % 2 else text for at, text in enumerate(each.pieces)])
            else:
                found.append(number(each.name) if isinstance(each, Variable) else each)

    for item in reached_items(function, lookup):
        match item:
            case plan.Step() if item.op.link != "remove":
                found.append(item.op.name)
                for key, source in item.sources.items():
                    if key != "namespace":
                        note(source)
                for name in item.outputs:
                    note(Variable(name))
            case plan.For():
                found.append(("for", len(item.body)))
                for source in (Variable(item.variable), *map(operand_source, item.bounds)):
                    note(source)
            case plan.While():
                found.append(("while", len(item.body)))
            case plan.If():
                found.append(("if", [len(body) for _, body in item.branches], len(item.otherwise)))
    return sha256(repr(found).encode(errors="replace")).hexdigest()
