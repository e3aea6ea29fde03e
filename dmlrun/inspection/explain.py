"""Prints a plan. Every line that starts with an execution type is an instruction that the parser reads back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from dmlrun.ir import plan
from dmlrun.ir.graph import Group
from dmlrun.passes.passwords import Concealer


def explain(main: plan.Function, functions: Iterable[plan.Function], rewrites: Mapping[str, int]) -> str:
    functions = list(functions)
    concealer = Concealer([main, *functions])
    lines = [f"# rewrite {name} ({count}x)" for name, count in sorted(rewrites.items())]
    for function in functions:
        parameters, results = (", ".join(s.name for s in side) for side in (function.parameters, function.results))
        lines.append(f"FUNCTION {function.namespace}::{function.name}({parameters}) RETURN ({results})")
        for parameter in function.parameters:
            if parameter.default is not None:
                lines += _nested(f"  DEFAULT {parameter.name}", parameter.default, "  ")
        lines += _lines(function.body, "  ")
    return "\n".join(map(concealer.concealed, [*lines, *_nested("MAIN", main.body, "")]))


def _nested(header: str, body: plan.Body, indent: str) -> Iterator[str]:
    yield header
    yield from _lines(body, indent + "  ")


def _lines(body: plan.Body, indent: str) -> Iterator[str]:
    for item in body:
        match item:
            case plan.Step(group=Group(idiom=idiom)) if idiom:
                yield f"{indent}# idiom {idiom}, or else:"
                yield from _lines(item.parts, indent)
            case plan.Step():
                yield f"{indent}{item.instruction}"
                yield from (f"{indent}# {line}" for line in _lines(item.parts, "  "))
            case plan.If():
                for at, (test, branch) in enumerate(item.branches):
                    yield from _nested(f"{indent}{'ELSE ' * (at > 0)}IF", test.steps, indent)
                    yield from _nested(f"{indent}THEN, ON {test.value}", branch, indent)
                if item.otherwise:
                    yield from _nested(f"{indent}ELSE", item.otherwise, indent)
            case plan.While():
                yield from _nested(f"{indent}WHILE", item.test.steps, indent)
                yield from _nested(f"{indent}DO, ON {item.test.value}", item.body, indent)
            case plan.For():
                keyword, bounds = "PARFOR" if item.parallel else "FOR", ", ".join(map(str, item.bounds))
                yield from _nested(f"{indent}{keyword} {item.variable} IN {bounds}", item.body, indent)
                if item.parallel and item.parallel.worker:
                    worker = item.parallel.worker()
                    yield from _nested(f"{indent}OR IN WORKERS", worker.function.body, indent)
                    for number, merge in enumerate(worker.merges):
                        yield from _nested(f"{indent}MERGE {number}", merge.body, indent)
