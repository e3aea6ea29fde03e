"""A site's end of a Flight exchange, under its ceiling on memory."""

from __future__ import annotations

from typing import Any

from dmlrun.cli.site.ceiling import Ceiling

# At most, for the objects that JSON is decoded into: for each value, and for each character with its copies.
_PER_VALUE, _PER_CHARACTER = 96, 6
_SHORT_HEAD = 2**14  # bytes


class Stream:
    """It serves `wire` as both reader and writer."""

    def __init__(self, reader: Any, writer: Any, ceiling: Ceiling) -> None:
        self._reader = reader
        self._writer = writer
        self._ceiling = ceiling
        self._was_refused = False

    def note_refusal(self) -> None:
        """The next read first frees what the request had taken, and drops any part of it that is still to come."""
        self._was_refused = True

    def read_chunk(self) -> Any:
        if self._was_refused:
            self._ceiling.reclaim()
        chunk = self._reader.read_chunk()
        while self._was_refused and chunk.app_metadata is None:
            chunk = self._reader.read_chunk()
        self._was_refused = False
        if (head := chunk.app_metadata) is not None and head.size > _SHORT_HEAD:
            self._require(head.size * _PER_CHARACTER)
            self._require(head.size * _PER_CHARACTER + sum(map(head.to_pybytes().count, b",:[{")) * _PER_VALUE)
        return chunk

    def write_with_metadata(self, batch: Any, head: Any) -> None:
        if head.size > _SHORT_HEAD:
            self._require(head.size)  # gRPC copies it
        self._writer.write_with_metadata(batch, head)

    def write_batch(self, batch: Any) -> None:
        self._writer.write_batch(batch)

    def _require(self, size: int) -> None:
        if not self._ceiling.has_room(size):
            raise MemoryError
