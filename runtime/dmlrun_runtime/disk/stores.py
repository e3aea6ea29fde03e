"""What the disk holds for the nodes of the graph. It goes when its node does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.disk.scratch import Extent, ScratchFile


class Bands:
    """The bands of one node, as far as they have been computed."""

    def __init__(self, layout: BandLayout) -> None:
        self.file, self._layout = ScratchFile(), layout
        self._count = sum(1 for _ in layout.bands())
        self._extents: dict[int, Extent] = {}

    @property
    def is_whole(self) -> bool:
        return len(self._extents) == self._count

    def get(self, start: int) -> Any:
        if start not in self._extents:
            return None
        if following := self._extents.get(self._layout.band_of(start).stop):
            self.file.prefetch(following)
        return self.file.get(self._extents[start])

    def put(self, start: int, band: Any) -> None:
        self._extents[start] = self.file.put(band)


class Store:
    """The spill store of one job. It keeps nothing of a node that has no place in it."""

    def __init__(self, by_key: dict[int, Bands]) -> None:
        self._by_key = by_key

    def get(self, key: int, start: int) -> Any:
        return self._by_key[key].get(start) if key in self._by_key else None

    def put(self, key: int, start: int, band: Any) -> None:
        if key in self._by_key:
            self._by_key[key].put(start, band)


class Inbox:
    """The pieces that a shuffle has sent to one node. Each task that sends has a file of its own."""

    def __init__(self, key: int, layout: BandLayout) -> None:
        self.key, self._layout = key, layout
        self._sent: dict[tuple[int, int], tuple[ScratchFile, dict[int, list[Extent]]]] = {}

    def take(self, sender: int, partition: int, pieces: Iterable[tuple[int, Any]]) -> None:
        file, extents = ScratchFile(), defaultdict(list)
        for row, piece in pieces:
            extents[row].append(file.put(piece))
        file.seal()
        self._sent[sender, partition] = file, extents

    def pieces(self, start: int) -> Iterator[Any]:
        """The pieces for one band, in an order that does not depend on which task came first."""
        to_all = ~self._layout.bounds[self._layout.partition_of(start)]
        for _, (file, extents) in sorted(self._sent.items()):
            yield from map(file.get, extents.get(start) or extents.get(to_all, []))
