"""Finds the steps of the allowed plans that a coordinator's call can be, from all that it has done before."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import isclose
from typing import Any, NamedTuple

from dmlrun.cli.site.approval.facts import Fact, SiteStep, scalar
from dmlrun.cli.site.approval.scripts import AllowedPlan
from dmlrun.cli.site.instructions import defaults_of
from dmlrun_runtime.core.errors import PrivacyError
from dmlrun_runtime.sites import opening
from dmlrun_runtime.sites.settings import Endpoint, parse_address

_HINT = "it runs only the scripts that its owner has listed after --allow, with the owner's arguments"
_ROUNDING = 1e-12  # compiled loops and other machines may fold a constant a little differently


class Held(NamedTuple):
    """A value of which this site holds a part."""

    value: Any
    origins: frozenset[SiteStep]  # the steps that could have made it


def refusal(problem: str) -> PrivacyError:
    return PrivacyError(problem, _HINT)


class Matcher:
    """For one run. No step is taken on the coordinator's word: a call is every step that it fits."""

    def __init__(self, plans: Sequence[AllowedPlan], held: Mapping[str, Held]) -> None:
        self.plans = plans  # those that have every call so far
        self._held = held
        self._plan_of = {step: plan for plan in plans for step in plan.steps}
        self._counts: Counter[frozenset[SiteStep]] = Counter()
        self._sizes: dict[SiteStep, set[tuple[int, int]]] = defaultdict(set)
        self._own: set[Endpoint] | None = None  # what the scripts call this site
        self._away: set[SiteStep] = set()  # the steps whose results may be at the coordinator, or only at other sites

    def steps_for(self, kernel: str, arguments: Mapping[str, Any], site: str) -> frozenset[SiteStep]:
        """`site` is the coordinator's name for this one."""
        candidates = [
            step for plan in self.plans for step in plan.by_kernel.get(kernel, ()) if _is_same(step, arguments)
        ]
        faults = {step: self._misfit(step, arguments, site) for step in candidates}
        found = frozenset(step for step, fault in faults.items() if not fault)
        what = f"`{candidates[0].step.op.name}`" if candidates else "this step"
        if not candidates:
            raise refusal("no allowed script has this step")
        if not found:
            step, fault = min(faults.items(), key=lambda item: len(item[1]))
            raise refusal(f"no allowed script has this {what}: the one at {step.place} has another {fault[0]}")
        self._counts[found] += 1
        most = max(sum(step.times for step in found if self._plan_of[step] is plan) for plan in self.plans)
        if sum(count for steps, count in self._counts.items() if steps <= found) > most:
            raise refusal(f"the {what} at {first(found).place} runs at most {most:,.0f} time{'s' * (most != 1)}")
        if len(self.plans) > 1:
            self.plans = [plan for plan in self.plans if any(self._plan_of[step] is plan for step in found)]
        if first(found).function is opening.federate:
            self._locate(found, arguments, site)
        return found

    def may_take(self, held: Held) -> bool:
        return any(not plan.taken.isdisjoint(held.origins) for plan in self.plans)

    def note_held(self, steps: frozenset[SiteStep], size: tuple[int, int]) -> None:
        for step in steps:
            self._sizes[step].add(size)

    def note_away(self, steps: frozenset[SiteStep]) -> None:
        """These have given a result that is not here. So may any step of which no operand need be here."""
        if steps <= self._away and steps:
            return
        self._away |= steps
        rest = [step for step in self._plan_of if step.function is not opening.federate]
        while new := [s for s in rest if s not in self._away and all(map(self._can_do_without, s.operands.values()))]:
            self._away.update(new)

    def _can_do_without(self, fact: Fact) -> bool:
        return all(map(self._can_do_without, fact.items)) if fact.items is not None else self._may_be_away(fact)

    def _may_be_away(self, fact: Fact) -> bool:
        return fact.is_local or not self._away.isdisjoint(fact.origins)

    def _locate(self, steps: frozenset[SiteStep], arguments: Mapping[str, Any], site: str) -> None:
        """A site cannot know its own address, so it learns it from the first files that it is asked for."""
        if self._own is None:
            self._own = {each for step in steps for each in self._as_named(step, arguments["addresses"], site)}
            openings = (step for step in self._plan_of if step.function is opening.federate)
            self.note_away(frozenset(step for step in openings if not self._is_always_named(step)))

    def _is_always_named(self, step: SiteStep) -> bool:
        return any(_endpoints(each) <= (self._own or set()) for each in step.operands["addresses"].items or ())

    def _as_named(self, step: SiteStep, addresses: Any, site: str) -> set[Endpoint]:
        """Gives what the step may call this site. It is empty unless the paths are the step's."""
        facts, given = step.operands["addresses"].items or (), [*map(parse_address, addresses[1])]
        names = self._own
        for fact, (endpoint, path) in zip(facts, given, strict=True) if len(facts) == len(given) else ():
            allowed = {each.numeric() for each, own in map(parse_address, map(str, fact.scalars)) if own == path}
            if str(endpoint.numeric()) == site:
                names = allowed if names is None else names & allowed
            elif not allowed:
                return set()
        return (names or set()) if len(facts) == len(given) else set()

    def _misfit(self, step: SiteStep, arguments: Mapping[str, Any], site: str) -> list[str]:
        """Names the operands that the step cannot have."""
        wrong = []
        for name, fact in step.operands.items():
            if name == "addresses" and step.function is opening.federate:
                wrong += ["file"] * (not self._as_named(step, arguments[name], site))
            elif name not in arguments or not self._fits(fact, arguments[name]):
                wrong.append(f"value for `{name}`")
        defaults = defaults_of(step.function)
        unset = (each.name for each in step.kernel.inputs if each.name not in step.operands)
        return wrong + [f"value for `{name}`" for name in unset if arguments.get(name) != defaults[name]]

    def _fits(self, fact: Fact, given: Any) -> bool:
        match given:
            case ["held", str(name)]:
                return name in self._held and not fact.origins.isdisjoint(self._held[name].origins)
            case ["tuple" | "list", list(items), *names]:
                if names and fact.names and [*fact.names] != names[0]:
                    return False
                if fact.items is None:
                    return not fact.choices and all(self._fits(fact.blurred(), item) for item in items)
                return len(items) == len(fact.items) and all(map(self._fits, fact.items, items))
            case ["elsewhere", list(tiles), *_]:
                size = max(tile[2] for tile in tiles), max(tile[4] for tile in tiles)
                return not self._away.isdisjoint(fact.origins) and _has_size(fact, *size)
            case ["matrix", int(rows), int(cols)] | ["frame", int(rows), [[_, _, int(cols), _], _]]:
                return not fact.choices and self._may_be_away(fact) and _has_size(fact, rows, cols)
            case float() | int() | str():
                return self._fits_scalar(fact, given)
        return False

    def _fits_scalar(self, fact: Fact, given: Any) -> bool:
        if fact.choices:
            return any(_are_equal(scalar(each), given) for each in fact.choices)
        if fact.length_of and self._away.isdisjoint(fact.length_of[1]):
            axis, origins = fact.length_of
            return any(size[axis] == given for step in origins for size in self._sizes[step])
        return self._may_be_away(fact)


@lru_cache(4096)
def first(steps: frozenset[SiteStep]) -> SiteStep:
    return min(steps, key=lambda step: (step.is_copy, step.place.source.name, step.place.offset))


def _is_same(step: SiteStep, arguments: Mapping[str, Any]) -> bool:
    """Whether the call has the operator and other settings that the step's opcode gives its kernel."""
    return all(arguments.get(name) == getattr(each, "opcode", each) for name, each in step.kernel.constants.items())


def _endpoints(address: Fact) -> set[Endpoint]:
    return {parse_address(str(each))[0].numeric() for each in address.scalars}


def _has_size(fact: Fact, rows: int, cols: int) -> bool:
    return not fact.size or (fact.size[0] in (None, rows) and fact.size[1] in (None, cols))


def _are_equal(a: Any, b: Any) -> bool:
    if isinstance(a, str) or isinstance(b, str) or (a % 1 == b % 1 == 0 and abs(a) <= 2**53):
        return bool(a == b)  # between whole numbers, a difference is no rounding but another identifier
    return (a != a and b != b) or isclose(a, b, rel_tol=_ROUNDING)
