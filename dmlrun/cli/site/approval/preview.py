"""Tells an owner what a script would take from the site, and what its coordinator may choose."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import inf

from dmlrun.cli.site.approval.facts import Fact, SiteStep, Size
from dmlrun.cli.site.approval.scripts import AllowedScript
from dmlrun.cli.site.approval.steps import POWERS, RANKS, RESULT, ROWS, SHARES, SUMMARIES, has_twin
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.kernels.paramserv import training
from dmlrun_runtime.sites import opening

_WORDS = {
    RESULT: "{size}",
    SUMMARIES: "names, types, counts or values that decide the result's form",
    RANKS: "for each quantile, how many values lie below each of 2,040 bounds",
    POWERS: "sums of the values, and of the powers of their distances from a centre",
    SHARES: "{size}, a value for each row",
    ROWS: "{size}, the rows themselves",
}

_MERGED = {RANKS: "the bounds", POWERS: "the centre", SUMMARIES: "what it merges from all sites' summaries"}
_NOT_SENT_AS_GIVEN = ("model", "val_features", "val_labels")  # by paramserv

_Entry = tuple[Place, Place | None, str, str]  # the line, the script's own line that leads there, the opcode, and what


def described(script: AllowedScript) -> str:
    steps = [step for step in script.widest.steps if not step.is_copy and step.times]
    files = [
        f"  {' or '.join(map(str, address.scalars))}  ({step.place})"
        for step in steps
        if step.function is opening.federate
        for address in step.operands["addresses"].items or ()
    ]
    leaving = [(step, _leaving(what, size, script.shares_rows)) for step in steps for what, size in step.leaves]
    supplied = [(step, text) for step in steps for text in _supplied(step)]
    supplied += [(step, _MERGED[what]) for step in steps for what, _ in step.leaves if what in _MERGED]
    sections = {
        "It opens": files,
        "It can take from a site, as that site's share of each result": _table(leaving),
        "The coordinator supplies, and the site cannot check": _table(supplied),
        "The coordinator's inputs are": [f"  {', '.join(script.inputs)}"] * bool(script.inputs),
    }
    lines = [f"{script.name}"]
    for title, rows in sections.items():
        if rows or "inputs" not in title:
            lines += ["", f"{title}:", *(rows or ["  nothing"])]
    if script.shares_rows:
        lines += ["", "With --share-rows, a step that pairs the cells of two sites takes rows too, as can any output."]
    return "\n".join(lines)


def _leaving(what: str, size: Size | None, shares_rows: bool) -> str:
    if what not in _WORDS:  # the step has its own words
        return what
    text = _WORDS[what].format(size=_size(size) if size or what != RESULT else "a scalar")
    return text if shares_rows or what not in (SHARES, ROWS) else f"{text}: refused without --share-rows"


def _size(size: Size | None) -> str:
    return "x".join("?" if length is None else str(length) for length in size or (None, None))


def _supplied(step: SiteStep) -> Iterator[str]:
    """Names the operands that are neither constant nor sure to be the sites' own, of a step that runs at the sites."""
    skipped = _NOT_SENT_AS_GIVEN if _trains(step) else ()
    if skipped and any(any(step.operands[name].records) for name in ("features", "labels")):
        yield "the model for each turn, and the seeds that the script leaves open"
    operands = [
        (each, item)
        for each in step.kernel.inputs
        if each.name not in skipped and (fact := step.operands.get(each.name))
        for item in _flattened(fact)
    ]
    if has_twin(step.kernel) and (any(any(fact.records) for _, fact in operands) or step.function is opening.federate):
        for parameter, fact in operands:
            if fact.is_local and not (fact.choices or fact.recipe or fact.length_of or _is_empty(fact)):
                is_scalar = not fact.size or kinds.within(union(parameter.types).accepts, kinds.SCALAR)
                yield f"{parameter.name}, {'a value' if is_scalar else _size(fact.size)}"


def _trains(step: SiteStep) -> bool:
    return step.function is training.train


def _is_empty(fact: Fact) -> bool:
    return 0 in (fact.size or ())


def _flattened(fact: Fact) -> Iterator[Fact]:
    yield from [fact] if fact.items is None else (inner for item in fact.items for inner in _flattened(item))


def _table(found: list[tuple[SiteStep, str]]) -> list[str]:
    """Steps on one line that are reached from one line of the script count together."""
    times: dict[_Entry, float] = defaultdict(float)
    for step, text in found:
        text += "; it trains" if _trains(step) else ";"
        times[step.place, step.calls[-1] if step.calls else None, step.step.op.name, text] += step.times
    lines = []
    for (place, caller, opcode, text), count in times.items():
        where = f"{place}, called at {caller}" if caller else str(place)
        lines += [f"  {where}: `{opcode}`: {text} {_often(count)}", *(f"  {line}" for line in place.excerpt()[:1])]
    return lines


def _often(times: float) -> str:
    return "any number of times" if times == inf else "at most once" if times == 1 else f"at most {times:,.0f} times"
