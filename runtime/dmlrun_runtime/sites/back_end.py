"""The sites that one run has met."""

from __future__ import annotations

import threading

from dmlrun_runtime.placement import BackEnd, Call, Places, placed_in
from dmlrun_runtime.sites.link import Link, fetch
from dmlrun_runtime.sites.settings import Access, Endpoint
from dmlrun_runtime.sites.twins import quantiles
from dmlrun_runtime.values import Value


class Sites(BackEnd):
    def __init__(self) -> None:
        self._links: dict[Endpoint, Link] = {}
        self._lock = threading.RLock()

    def links(self, endpoints: list[Endpoint]) -> list[Link]:
        """No site is reached unless all of them may be."""
        with self._lock:
            new = {each.numeric(): Access(each) for each in endpoints if each.numeric() not in self._links}
            self._links |= {endpoint: Link(access, self._lock) for endpoint, access in new.items()}
            return [self._links[each.numeric()] for each in endpoints]

    def run(self, call: Call) -> Value:
        placed = placed_in(tuple(call.arguments.values()))
        if call.twin is not quantiles.pick and any(isinstance(each, quantiles.Sorted) for each in placed):
            return NotImplemented
        result = call.run_twin()
        links = list(self._links.values())
        if any(link.is_full for link in links):
            fetch((), (link for link in links if link.waiting))
        return result

    def report(self) -> list[str]:
        lines = [f"{'Requests':>9} {'Instructions':>12} {'Bytes sent':>14} {'Bytes received':>14}  Site"]
        for link in self._links.values():
            requests, sent, received = link.channel.requests, link.channel.sent, link.channel.received
            lines.append(f"{requests:9,} {link.instructions:12,} {sent:14,} {received:14,}  {link.endpoint}")
        return lines

    def close(self) -> None:
        for link in self._links.values():
            link.close()


def start(places: Places) -> Sites:
    return Sites()
