"""Text files in ranges of bytes, each of which a task reads."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from dmlrun_runtime.banded.files.stamps import Stamps
from dmlrun_runtime.banded.graph import BandNode
from dmlrun_runtime.banded.operators import of_units, require_room
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import band_limit
from dmlrun_runtime.core import packing
from dmlrun_runtime.core.sources import opened_text, reading
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunk_of
from dmlrun_runtime.io.files.csv_fields import FieldSplitter
from dmlrun_runtime.io.files.parts import FilePart, parts_of


class Range(NamedTuple):
    """The lines that begin within some bytes of a part."""

    part: FilePart
    start: int
    stop: int | None  # None for all of a part that cannot be cut
    offset: int = 0  # characters before it in the part
    first: int = 0  # its characters that are parsed
    last: int = 0
    filled: int = 0  # up to the end of its last row that is not empty

    def text(self) -> str:
        keeps_returns = self.part.keeps_returns
        with reading(self.part.path), opened_text(self.part.data, self.part.path, keeps_returns) as stream:
            if self.stop is None:
                return stream.read()
            with self.part.data.open("rb") as file:
                start, stop = (_line_start(file, position) for position in (self.start, self.stop))
                file.seek(start)
                text = file.read(stop - start).decode("utf-8" if start else "utf-8-sig")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text and not keeps_returns else text


def _line_start(file: Any, position: int) -> int:
    file.seek(max(position - 1, 0))
    return position and position - 1 + len(file.readline())


def _cut(part: FilePart) -> list[Range]:
    with part.data.open("rb") as file:
        head = file.read(packing.HEAD_SIZE)
    if packing.of_content(head) or head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return [Range(part, 0, None)]
    size, step = part.data.stat().st_size, band_limit()
    return [Range(part, start, min(start + step, size)) for start in range(0, size, step)]


class _Survey(NamedTuple):
    length: int  # in characters
    filled: int  # as in a Range
    ends_in_quotes: tuple[bool, bool]  # if it does not begin between quotes, and if it does


def _survey(text: str, fields: FieldSplitter | None) -> _Survey:
    if fields is None:
        return _Survey(len(text), len(text), (False, False))
    filled = len(text.rstrip(fields.sep + " \t\n"))
    endings = (fields.ends_in_quotes(text), fields.ends_in_quotes('"' + text)) if '"' in text else (False, True)
    return _Survey(len(text), filled and (text.find("\n", filled) + 1 or len(text)), endings)


class TextFile:
    """A file's lines, from those of the chunk `first` on. One job counts the characters above each range.

    With the `fields` of CSV, a range that ends between quotes takes in the next.
    """

    def __init__(self, location: Location, first: Chunk | None = None, fields: FieldSplitter | None = None) -> None:
        parts = parts_of(location)
        self.size = sum(part.data.stat().st_size for part in parts)
        require_room(self.size)
        self._stamps, self._first_part = Stamps(parts), parts[0]
        cuts = [each for part in parts[parts.index(first.part) if first else 0 :] for each in _cut(part)]
        surveys = current_runner().run(self._of_texts(lambda _, text: _survey(text, fields), cuts)) if cuts else []
        ranges: list[Range] = []
        for part, of_part in groupby(zip(cuts, surveys, strict=True), lambda pair: pair[0].part):
            offset, in_quotes, skipped = 0, False, first.offset if first and part == first.part else 0
            for each, survey in of_part:
                own = ranges.pop() if in_quotes else each._replace(offset=offset, first=max(skipped - offset, 0))
                filled = own.last + survey.filled if survey.filled else own.filled
                ranges.append(own._replace(stop=each.stop, last=own.last + survey.length, filled=filled))
                offset, in_quotes = offset + survey.length, survey.ends_in_quotes[in_quotes]
        self.ranges = [each for each in ranges if each.first < each.last]

    def parsed(self, parse: Callable[[Chunk], Any], ranges: list[Range] | None = None) -> BandNode:
        """A node with `parse` of each range as its bands."""

        def of_text(each: Range, text: str) -> Any:
            return parse(chunk_of(text[each.first : each.last], each.part, each.offset + each.first))

        return self._of_texts(of_text, ranges or self.ranges, band_limit())

    def _of_texts(self, function: Callable[[Range, str], Any], ranges: list[Range], size: float = 0.0) -> BandNode:
        stamps, first_part = self._stamps, self._first_part

        def of_range(unit: int) -> Any:
            stamps.check(first_part, ranges[unit].part)  # the first has any header
            return function(ranges[unit], ranges[unit].text())

        return of_units(of_range, len(ranges), size)
