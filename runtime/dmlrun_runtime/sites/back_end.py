"""The sites that one run has met."""

from __future__ import annotations

import threading
from collections.abc import Sequence

from dmlrun_runtime.core.values import Value
from dmlrun_runtime.io.files.federated import PartFile
from dmlrun_runtime.sites import opening
from dmlrun_runtime.sites.announcing import Announcement, announced_call
from dmlrun_runtime.sites.link import KEPT, Link, fetch
from dmlrun_runtime.sites.settings import Endpoint, SiteAccess
from dmlrun_runtime.sites.tiles import AtSites
from dmlrun_runtime.sites.transcript import CURRENT, RUN
from dmlrun_runtime.sites.twins import quantiles
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import FED, BackEnd, Call, Catalogue, Places, placed_in


class Sites(BackEnd):
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._opened: dict[Endpoint, Link] = {}
        self._used: dict[Link, None] = {}  # with those of values from earlier runs
        self._lock = threading.Lock()

    def links(self, endpoints: list[Endpoint]) -> list[Link]:
        """No site is reached unless all of them may be."""
        with self._lock:
            new = {each.numeric(): SiteAccess(each) for each in endpoints if each.numeric() not in self._opened}
            for endpoint, access in new.items():
                kept = KEPT.get(endpoint)
                serves = kept and not kept.channel.failure and vars(kept.channel.access) == vars(access)
                link = self._opened[endpoint] = kept if kept and serves else Link(access, self._catalogue)
                self._used[link] = None
                link.tell([RUN, *session.current().interface])
            links = [self._opened[each.numeric()] for each in endpoints]
        if isinstance(announcement := CURRENT.get(), Announcement):
            announcement.include(links)
        return links

    def open(self, data_type: str, parts: Sequence[PartFile], shape: tuple[int, int]) -> Value:
        """Opens the parts that a file lists."""
        return opening.announced(opening.arguments_for(data_type, parts, shape))

    def run(self, call: Call) -> Value:
        inputs = [each for each in placed_in(tuple(call.arguments.values())) if isinstance(each, AtSites)]
        if call.twin is not quantiles.pick and any(isinstance(each, quantiles.Sorted) for each in inputs):
            return NotImplemented
        links = dict.fromkeys(link for each in inputs for link in each.links())
        self._used |= links
        if call.instruction.op.effects:  # it runs here, and what it asks of the sites is announced step by step
            return call.run_twin()
        result = announced_call(call.kernel, call.arguments, links, call.place, call.run_twin)
        if any(link.is_full for link in links):
            fetch((), links)
        return result

    def report(self) -> list[str]:
        lines = [f"{'Requests':>9} {'Instructions':>12} {'Bytes sent':>14} {'Bytes received':>14}  Site"]
        for link in self._used:
            requests, sent, received = link.channel.requests, link.channel.sent, link.channel.received
            lines.append(f"{requests:9,} {link.instructions:12,} {sent:14,} {received:14,}  {link.endpoint}")
        return lines

    def close(self) -> None:
        for link in self._used:
            link.end_run()


def start(places: Places) -> Sites:
    return Sites(places.catalogue(FED))
