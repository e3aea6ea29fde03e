"""What a site can tell of a script's values before it runs, and the steps of the script that may reach the site."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple, TypeAlias

from dmlrun.ir import plan
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.instructions.model import Kernel

MOST_CHOICES = 256  # a scalar with more possible values than this is left to the coordinator

Size: TypeAlias = tuple[int | None, int | None]
Axes: TypeAlias = tuple[bool, bool]


class Recipe(NamedTuple):
    """A constant matrix, as the call that makes it. An argument is a recipe, or a scalar as JSON."""

    kernel: Callable[..., Any]
    fixed: tuple[tuple[str, Any], ...]
    arguments: tuple[tuple[str, Recipe | str], ...]

    def value(self) -> Any:
        given = {name: each.value() if isinstance(each, Recipe) else scalar(each) for name, each in self.arguments}
        return self.kernel(**dict(self.fixed), **given)


class Fact(NamedTuple):
    """A fact covers all that a variable may hold at one point. The default is any value of the coordinator's."""

    choices: frozenset[str] | None = None  # of a scalar, as JSON, which keeps NaN equal to itself and 1 apart from TRUE
    length_of: tuple[int, frozenset[SiteStep]] | None = None  # a scalar that is the size along an axis of their result
    size: Size | None = None
    recipe: Recipe | None = None
    items: tuple[Fact, ...] | None = None  # of a list. Its other fields then hold for all its items together
    names: tuple[str, ...] | None = None
    origins: frozenset[SiteStep] = frozenset()  # the steps that may have made it from the sites' data
    is_local: bool = True  # whether it may also be the coordinator's own
    records: Axes = (False, False)  # whether it may be at the sites, with their rows down it or across it
    is_split: bool = False  # whether a row of it may lie across sites

    @property
    def scalars(self) -> list[Scalar]:
        return [*map(scalar, sorted(self.choices or ()))]

    def blurred(self) -> Fact:
        """Keeps only where it may come from, as for an item of a list whose position is unknown."""
        records = (any(self.records), any(self.records))
        return Fact(origins=self.origins, is_local=self.is_local, records=records, is_split=self.is_split)


UNKNOWN = Fact()


@lru_cache(4096)
def scalar(text: str) -> Any:
    return json.loads(text)


def constants(values: Iterable[Scalar]) -> Fact:
    choices = frozenset(map(json.dumps, values))
    return Fact(choices) if 0 < len(choices) <= MOST_CHOICES else UNKNOWN


def list_of(items: Iterable[Fact], names: Iterable[str] | None = None) -> Fact:
    items = tuple(items)
    whole = reduce(joined, items).blurred() if items else Fact(is_local=False)
    return whole._replace(size=(len(items), 1), items=items, names=None if names is None else tuple(names))


def joined(a: Fact, b: Fact, widens: bool = False) -> Fact:
    """Covers both. If it `widens`, a scalar that `b` adds values to becomes unknown, so that loops settle."""
    if a is b or a == b:
        return a
    choices = a.choices | b.choices if a.choices and b.choices else None
    if choices and (len(choices) > MOST_CHOICES or (widens and choices != a.choices and not choices <= _TRUTHS)):
        choices = None
    items = None
    if a.items is not None and b.items is not None and (len(a.items), a.names) == (len(b.items), b.names):
        items = tuple(joined(x, y, widens) for x, y in zip(a.items, b.items, strict=True))
    length_of = None
    if a.length_of and b.length_of and a.length_of[0] == b.length_of[0]:
        length_of = a.length_of[0], a.length_of[1] | b.length_of[1]
    return Fact(
        choices,
        length_of,
        a.size and b.size and (_if_equal(a.size[0], b.size[0]), _if_equal(a.size[1], b.size[1])),
        _if_equal(a.recipe, b.recipe),
        items,
        a.names if items else None,
        a.origins | b.origins,
        a.is_local or b.is_local,
        (a.records[0] or b.records[0], a.records[1] or b.records[1]),
        a.is_split or b.is_split,
    )


_TRUTHS = frozenset({"true", "false"})


def _if_equal(a: Any, b: Any) -> Any:
    return a if a == b else None


@dataclass(eq=False)
class SiteStep:
    """A step of the plan, reached through one chain of calls, of which an operand may come from the sites' data."""

    step: plan.Step
    kernel: Kernel
    calls: tuple[Place, ...]  # innermost first
    operands: dict[str, Fact] = field(default_factory=dict)  # by the kernel's parameters. A run of values is a list
    times: float = 0  # the most that it runs, which may be infinite
    leaves: list[tuple[str, Size | None]] = field(default_factory=list)  # for the preview: what it takes, and its size
    is_copy: bool = False  # it is in a parfor's worker, and the plain loop has it too

    @cached_property
    def function(self) -> Callable[..., Any]:
        return self.kernel.load()

    @property
    def place(self) -> Place:
        return self.step.place

    @property
    def line(self) -> str:
        """As the preview and the log give it: with the script's own line that leads there."""
        return f"{self.place}, called at {self.calls[-1]}" if self.calls else str(self.place)
