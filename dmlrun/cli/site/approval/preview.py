"""Tells an owner what a script would take from the site, and what its coordinator may choose."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, compress
from math import inf

from dmlrun.cli.site.approval.facts import Fact, SiteStep, Size
from dmlrun.cli.site.approval.scripts import AllowedScript
from dmlrun.cli.site.approval.steps import POWERS, RANKS, RESULT, ROWS, SHARES, SUMMARIES, has_twin
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.kernels.paramserv import training
from dmlrun_runtime.sites import opening

_WORDS = {
    SUMMARIES: "names, types, counts or values that decide the result's form",
    RANKS: "for each quantile, how many values lie below each of 255 bounds, in each of 8 rounds",
    POWERS: "sums of the values, and of the powers of their distances from a centre",
    SHARES: "{size}, a value for each row",
    ROWS: "{size}, the rows themselves",
}

_MERGED = {RANKS: "the bounds", POWERS: "the centre", SUMMARIES: "what it merges from all sites' summaries"}
_ROW_INDICES = ("first_row", "last_row")
_PICKS_ROWS = ", which can pick out single rows"
_NOT_SENT_AS_GIVEN = ("model", "val_features", "val_labels")  # by paramserv

_Entry = tuple[str, Place, str, str]  # the line, its place, the opcode, and what


def described(script: AllowedScript) -> str:
    """It covers the command's plan, and the one with every variable as an output. Their rewrites differ."""
    plans = [
        [step for step in plan.steps if not step.is_copy and step.times] for plan in (script.plain(), script.widest)
    ]
    files = dict.fromkeys(
        f"  {' or '.join(map(str, address.scalars))}  ({step.place})"
        for step in chain(*plans)
        if step.function is opening.federate
        for address in step.operands["addresses"].items or ()
    )
    sections = {
        "It opens": [*files],
        "It can take from a site, as that site's share of each result": _table(
            plans, partial(_leaving, shares_rows=script.shares_rows)
        ),
        "The coordinator supplies, and the site cannot check": _table(plans, _supplied),
        "The coordinator's inputs are": [f"  {', '.join(script.inputs)}"] * bool(script.inputs),
    }
    lines = [f"{script.name}"]
    for title, rows in sections.items():
        if rows or "inputs" not in title:
            lines += ["", f"{title}:", *(rows or ["  nothing"])]
    if script.shares_rows:
        lines += ["", "With --share-rows, a step that pairs the cells of two sites takes rows too, as can any output."]
    return "\n".join(lines)


def _leaving(step: SiteStep, shares_rows: bool) -> Iterator[str]:
    for what, size in step.leaves:
        if what == RESULT:
            yield (_size(size) if size else "a scalar") + _corrected(step, size)
        elif what in _WORDS:
            is_refused = what in (SHARES, ROWS) and not shares_rows
            yield _WORDS[what].format(size=_size(size)) + ": refused without --share-rows" * is_refused
        else:  # the step has its own words
            yield what


def _corrected(step: SiteStep, size: Size | None) -> str:
    """A site's share of an aggregate may come with what it takes to merge it, and the log has that size."""
    op = step.kernel.constants.get("op")
    if not isinstance(op, AggregateOp) or not op.fold.corrections:
        return ""
    (rows, cols), depth = size or (1, 1), 1 + op.fold.corrections
    return (
        f", or {_size((depth, cols) if op.direction == 'col' else (rows, depth))} with its counts and rounding errors"
    )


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
        local = [
            (parameter, fact)
            for parameter, fact in operands
            if fact.is_local and not (fact.choices or fact.length_of or _is_empty(fact))
        ]
        rows = {length for _, fact in operands for length in compress(fact.size or (), fact.records)} - {None, 1}
        # A constant matrix is checked only in a call that has no other matrix of the coordinator's.
        for parameter, fact in local if any(not fact.recipe for _, fact in local) else ():
            is_scalar = not fact.size or kinds.within(union(parameter.types).accepts, kinds.SCALAR)
            picks = parameter.name in _ROW_INDICES or not rows.isdisjoint(fact.size or ())
            yield f"{parameter.name}, {'a value' if is_scalar else _size(fact.size)}{_PICKS_ROWS * picks}"
    yield from (_MERGED[what] for what, _ in step.leaves if what in _MERGED)


def _trains(step: SiteStep) -> bool:
    return step.function is training.train


def _is_empty(fact: Fact) -> bool:
    return 0 in (fact.size or ())


def _flattened(fact: Fact) -> Iterator[Fact]:
    yield from [fact] if fact.items is None else (inner for item in fact.items for inner in _flattened(item))


def _table(plans: list[list[SiteStep]], texts_of: Callable[[SiteStep], Iterator[str]]) -> list[str]:
    """Steps on one line that are reached from one line of the script count together. Of the plans, only one runs."""
    most: dict[_Entry, float] = {}
    for steps in plans:
        times: dict[_Entry, float] = defaultdict(float)
        for step in steps:
            for text in texts_of(step):
                times[step.line, step.place, step.step.op.name, text + ";" + " it trains" * _trains(step)] += step.times
        most |= {entry: max(count, most.get(entry, 0)) for entry, count in times.items()}
    lines = []
    for (line, place, opcode, text), count in most.items():
        lines += [f"  {line}: `{opcode}`: {text} {_often(count)}", *(f"  {each}" for each in place.excerpt()[:1])]
    return lines


def _often(times: float) -> str:
    return "any number of times" if times == inf else "at most once" if times == 1 else f"at most {times:,.0f} times"
