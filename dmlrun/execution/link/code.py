"""Python source under construction.

Nothing of a script enters the source as text: variables become `v0`, `v1`..., and strings, kernels and operators
are entries of the namespace. Only numbers that have been parsed are written out.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple
from weakref import WeakSet

from dmlrun_runtime.core import locks
from dmlrun_runtime.core.errors import Place, StackEntry

_LISTINGS = "__dml_listings__"  # in a linked namespace: for each file name of linked code, its `Listing`


class Local(str):
    """The source of a variable."""


class Inline(str):
    """The source of a number, a boolean or None, which is written out and not kept in the namespace."""

    value: Any


class Origin(NamedTuple):
    """The place in the script that a line of Python comes from."""

    place: Place | None
    calls: tuple[StackEntry, ...] = ()


class LoopSign(NamedTuple):
    """A loop's description, by which progress tells from the locals of its function how far it has come."""

    place: Place
    keyword: str
    span: str  # the local with its range, if it has one
    position: Callable[[Mapping[str, Any]], int | None]  # in that range, or else a count of iterations
    is_chunk: bool = False  # it runs part of the parfor around it


class Listing(NamedTuple):
    """What errors and progress need to know about one linked function."""

    function: str
    origins: list[Origin]  # by line
    loops: list[tuple[LoopSign, ...]]  # around each line, outermost first
    variables: dict[str, str]  # the local of each DML variable


def listing_of(frame: FrameType) -> Listing | None:
    """Returns the listing of a frame's linked code, or None if the frame is not of linked code."""
    listings: dict[str, Listing] = frame.f_globals.get(_LISTINGS, {})
    return listings.get(frame.f_code.co_filename)


class Namespace:
    """The globals that all the functions of a program share."""

    def __init__(self, stays_here: bool = False) -> None:
        self.stays_here = stays_here  # no back end starts, even for a result that is too large
        self.listings: dict[str, Listing] = {}
        self.values: dict[str, Any] = {_LISTINGS: self.listings}
        self._names: dict[object, str] = {}
        self._unswitched: dict[str, Callable[[], object]] | None = {}
        self._children: WeakSet[Namespace] = WeakSet()

    def child(self) -> Namespace:
        """A namespace that switches with this one, and is freed with its functions."""
        child = Namespace(self.stays_here)
        child.name(child)  # so that it lives as long as they do
        self._children.add(child)
        if self._unswitched is None:
            child.switch()
        return child

    def name(self, value: Any) -> str:
        """An expression for a constant."""
        if value is None or type(value) in (int, bool) or (type(value) is float and math.isfinite(value)):
            is_negative = value is not None and (value < 0 if value else math.copysign(1, value) < 0)
            literal = Inline(f"({value!r})" if is_negative else repr(value))
            literal.value = value
            return literal
        key = value if type(value) is str else id(value)
        if key not in self._names:
            self._names[key] = f"c{len(self._names)}"
            self.values[self._names[key]] = value
        return self._names[key]

    def switched(self, plain: object, placed: Callable[[], object], key: object = None) -> str:
        """The name of an entry that is `plain` until `switch`, and from then on what `placed` makes."""
        key = placed if key is None else key
        if key not in self._names:
            name = self._names[key] = f"c{len(self._names)}"
            if self._unswitched is None:
                self.values[name] = placed()
            else:
                self.values[name], self._unswitched[name] = plain, placed
        return self._names[key]

    def switch(self) -> None:
        """Swaps in the back ends' entries. Running functions see it too, so a run pays nothing until then."""
        with locks.linking:
            self.values |= {name: placed() for name, placed in (self._unswitched or {}).items()}
            self._unswitched = None
            for child in [*self._children]:
                child.switch()


class Code:
    """The source of one function."""

    def __init__(self, namespace: Namespace, function: str) -> None:
        self.namespace = namespace
        self.constant = namespace.name
        self.listing = Listing(function, [], [], {})
        self.origin = Origin(None)
        self._lines: list[str] = []
        self._indent = ""
        self._loops: tuple[LoopSign, ...] = ()
        self._scratch = 0

    def local(self, variable: str) -> str:
        variables = self.listing.variables
        return variables.get(variable) or variables.setdefault(variable, Local(f"v{len(variables)}"))

    def scratch(self) -> str:
        """A local that no DML variable has."""
        self._scratch += 1
        return f"s{self._scratch}"

    def call(self, function: object, *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def line(self, text: str) -> None:
        self._lines.append(self._indent + text)
        self.listing.origins.append(self.origin)
        self.listing.loops.append(self._loops)

    @contextmanager
    def inside(self, loop: LoopSign) -> Iterator[None]:
        around = self._loops
        self._loops = (*around, loop._replace(is_chunk=bool(around) and around[-1].place is loop.place))
        yield
        self._loops = around

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(f"{header}:")
        self._indent += " "
        start = len(self._lines)
        yield
        if len(self._lines) == start:
            self.line("pass")
        self._indent = self._indent[:-1]

    def define(self) -> None:
        filename = f"<dml {len(self.namespace.listings)}>"
        self.namespace.listings[filename] = self.listing
        exec(compile("\n".join(self._lines), filename, "exec"), self.namespace.values)
