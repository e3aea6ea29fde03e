"""Text files in ranges of bytes, each of which a task reads."""

from __future__ import annotations

import codecs
from typing import Any, NamedTuple

from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core import packing
from dmlrun_runtime.core.sources import opened_text, reading
from dmlrun_runtime.io.files.parts import FilePart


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


def cut(part: FilePart) -> list[Range]:
    with part.data.open("rb") as file:
        head = file.read(packing.HEAD_SIZE)
    if packing.of_content(head) or head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return [Range(part, 0, None)]
    size = part.data.stat().st_size
    return [Range(part, start, min(start + Sizes.band, size)) for start in range(0, size, Sizes.band)]
