"""A text file or a folder of parts, as chunks of whole lines."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dmlrun_runtime.core import packing
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.sources import opened_text
from dmlrun_runtime.io.files import progress
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.parts import FilePart, parts_of

CHUNK_SIZE = 2**20  # characters


class Chunk(NamedTuple):
    """Some consecutive lines of a part, each ending in LF."""

    text: str
    part: FilePart
    offset: int  # characters before it in the part

    def after(self, characters: int) -> Chunk:
        return Chunk(self.text[characters:], self.part, self.offset + characters)

    def error(self, line: int, message: str, hint: str = "", kind: type[FileError] = FileError) -> FileError:
        """Makes an error for a line, from 0 in the chunk. The lines before it are only counted now, by rereading."""
        with opened_text(self.part.data, self.part.path, self.part.keeps_returns) as stream:
            for start in range(0, self.offset, CHUNK_SIZE):
                line += stream.read(min(CHUNK_SIZE, self.offset - start)).count("\n")
        return kind(f"{self.part.path}:{line + 1}: {message}", hint)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Gives the lines that are not blank, with their numbers from 0."""
        return ((number, line) for number, line in enumerate(self.text.split("\n")) if line.strip())


def chunk_of(text: str, part: FilePart, offset: int) -> Chunk:
    chunk = Chunk(text if text.endswith("\n") else text + "\n", part, offset)
    if "\0" in text:
        hint = "save it as UTF-8, or give read the file's format"
        raise chunk.error(text.count("\n", 0, text.index("\0")), "a zero byte is not text", hint)
    return chunk


def chunks_of(location: Location, ends_in_quotes: Callable[[str], bool] | None = None) -> Iterator[Chunk]:
    """A chunk goes on for as long as `ends_in_quotes` holds of its text."""
    parts = parts_of(location)
    sizes = [part.data.stat().st_size for part in parts]
    done, total = 0, sum(sizes)
    for part, size in zip(parts, sizes, strict=True):
        with opened_text(part.data, part.path, part.keeps_returns) as stream:
            offset = 0
            while text := stream.read(CHUNK_SIZE) + stream.readline():
                if ends_in_quotes and ends_in_quotes(text):
                    text += "".join(_rest_of_row(stream, ends_in_quotes))
                chunk = chunk_of(text, part, offset)
                with suppress(OSError):  # not every unpacked stream shows its file
                    progress.report(done + os.lseek(stream.fileno(), 0, os.SEEK_CUR), total)
                yield chunk
                offset += len(text)
        done += size


def _rest_of_row(lines: Iterable[str], ends_in_quotes: Callable[[str], bool]) -> Iterator[str]:
    """Gives lines that begin between quotes, up to the one that ends the row."""
    for line in lines:
        yield line
        if '"' in line and not ends_in_quotes('"' + line):
            return


def write_text(target: Path, pieces: Iterable[bytes | memoryview], suffix: str) -> None:
    """Writes encoded text to a file, packed as `suffix` says unless that is empty."""
    with target.open("wb") as file, packing.packed(file, suffix) as stream:
        stream.writelines(pieces)
