"""The coordinator's side of a transcript."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Protocol, TypeVar

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.core.values import DMLList, Value, kind_of
from dmlrun_runtime.sites.link import Link, Part
from dmlrun_runtime.sites.transcript import CALL, CURRENT, TAKE, TOLD, following, outline
from dmlrun_runtime.state.placement import FED, Placed, placed_in

T = TypeVar("T")


class Named(Protocol):
    """A value at sites. Each site that checks its requests knows the whole value under a name."""

    names_at: dict[Link, Part]

    def links(self) -> Iterable[Link]: ...

    def layout(self) -> list[Any]: ...


class Announcement:
    """One call of a twin. It holds its sites to itself, so that the steps of a parfor's threads do not mix."""

    def __init__(self, step: Callable[[Link], list[Any]], place: Place | None, locks: ExitStack) -> None:
        self._step = step
        self._place = place
        self._locks = locks
        self.links: list[Link] = []

    def include(self, links: Iterable[Link]) -> None:
        for link in sorted({*links} - {*self.links}, key=id):
            if link.is_checked:
                self._locks.enter_context(link.lock)
                link.announce(self._step(link), self._place)
                self.links.append(link)

    def agreed(self, compute: Callable[[], Any]) -> Any:
        value = compute()
        for link in self.links:
            link.tell([TOLD, value])
        return value

    def fetched(self, parts: Sequence[Part]) -> None:
        if self.links:
            self.agreed(lambda: [outline(part.fetched) for part in parts])


def announced_call(
    kernel: Callable[..., Any],
    arguments: Mapping[str, Value],
    links: Iterable[Link],
    place: Place | None,
    twin: Callable[[], T],
) -> T:
    """Runs the twin of a kernel. Sites that the twin opens are included by the back end."""

    def step(link: Link) -> list[Any]:
        described = {name: _described(value, link) for name, value in arguments.items() if value is not None}
        return [CALL, kernel_name(kernel), described, str(link.endpoint.numeric())]

    return _announced(step, links, place, twin)


def announced_take(x: Named, bring: Callable[[], T]) -> T:
    """Brings a whole value here, for a step that the sites do not run."""
    return _announced(lambda link: [TAKE, _described(x, link)], x.links(), None, bring)


def _announced(
    step: Callable[[Link], list[Any]], links: Iterable[Link], place: Place | None, work: Callable[[], T]
) -> T:
    if CURRENT.get():  # it is part of another call
        return work()
    with ExitStack() as locks:
        announcement = Announcement(step, place, locks)
        announcement.include(links)
        with following(announcement):
            result = work()
        for value in results_at_sites(result):
            value.names_at = {link: link.new_part() for link in announcement.links if link.is_checked}
        return result


def results_at_sites(result: Value) -> list[Any]:
    return [each for each in placed_in(result) if each.home == FED]


def kernel_name(kernel: Callable[..., Any]) -> str:
    return f"{kernel.__module__.removeprefix('dmlrun_runtime.')}.{kernel.__name__}"


def _described(value: Any, link: Link) -> Any:
    """A scalar is sent as it is, and of a local matrix only its size."""
    if isinstance(value, Placed):
        held: Any = value
        name = held.names_at.get(link)
        return ["held", name.name] if name and link in held.links() else ["elsewhere", *held.layout()]
    if type(value) is tuple:
        return ["tuple", [_described(item, link) for item in value]]
    if isinstance(value, DMLList):
        return ["list", [_described(item, link) for item in value.items], value.names]
    if hasattr(value, "opcode"):  # a cell or aggregate operator
        return value.opcode
    return value if kind_of(value) & kinds.SCALAR else outline(value)
