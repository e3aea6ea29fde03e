"""Which steps are drawn, and the time that each took."""

from __future__ import annotations

from collections import defaultdict

from dmlrun.execution.link.profile import Profile
from dmlrun.ir import plan


class Times:
    """Gives each counter to one step of the plan. Fused code and a parfor's workers have steps of their own."""

    def __init__(self, functions: list[plan.Function], profile: Profile | None) -> None:
        owners: dict[object, plan.Step] = {}
        for step in (step for function in functions for step in plan.steps(function.body) if is_drawn(step)):
            for part in step.nested():
                for key in _keys_of(part):
                    owners.setdefault(key, step)
        self.of: dict[object, list[float]] = defaultdict(lambda: [0.0, 0])  # by a step's id, or a loop's place
        for counter in profile.counters if profile else ():
            found = (id(owners[key]) for key in _keys_of(counter.step) if key in owners) if counter.step else ()
            total = self.of[next(iter(found), None if counter.step else counter.place)]
            total[0] += sum(seconds for seconds, _ in counter.totals.values())
            total[1] = max(total[1], sum(runs for _, runs in counter.totals.values()))
        self.longest = max((seconds for seconds, _ in self.of.values()), default=0.0)


def _keys_of(step: plan.Step) -> tuple[object, ...]:
    """Returns the keys by which a counter finds its step, the most exact first."""
    return id(step), (step.place, step.calls, step.op.name), (step.place, step.calls), step.place


def is_drawn(step: plan.Step) -> bool:
    link = step.op.link
    only_names = link in ("copy", "move") and step.kinds and step.outputs
    return not (only_names or link in ("remove", "declare"))
