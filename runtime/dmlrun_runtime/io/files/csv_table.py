"""The structure of a CSV file, for matrices and frames alike: its header, its width, its rows and their fields."""

from __future__ import annotations

import string
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.text import parse_double
from dmlrun_runtime.core.values import is_sparse
from dmlrun_runtime.io.files import formulas
from dmlrun_runtime.io.files.atomic import PART, Location
from dmlrun_runtime.io.files.chunks import Chunk, chunks_of
from dmlrun_runtime.io.files.csv_fields import FieldError, FieldSplitter, Quoted
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parts import FilePart, parts_of
from dmlrun_runtime.io.files.pipeline import in_order

Band = TypeVar("Band", bound=Any)  # some rows: it has a `shape`

MISSING_LINE, DISTINCT_LINE = "#Meta·MV", "#Meta·ND"

_FORECAST_FROM = 8  # once this many times the rows so far would not fit
_SAMPLE = 2**18  # characters
_USUAL_SEPARATORS = {",": ",", ";": ";", "\t": "\\t", "|": "|"}  # and each as DML spells it


class _PartHeader(NamedTuple):
    """The header of a part after the first."""

    length: int = 0  # in characters
    order: list[int] | None = None  # where each of the table's columns is, if they are in another order


class CsvTable:
    def __init__(self, location: Location, metadata: Metadata) -> None:
        self.path = location.path
        self._location = location
        self.metadata = metadata
        self.sep = metadata.sep or ","
        self.names: list[str] | None = None
        self.width = metadata.cols or 1
        self.is_exact = metadata.is_exact
        self.fields = FieldSplitter(self.sep, metadata.quotes or "doubled")
        self._rest = chunks_of(location, self.fields.ends_in_quotes)
        self._headings: dict[FilePart, _PartHeader] = {}
        self._spare = ""  # separators at the end of each line that begin no column
        self._header: Chunk | None = None
        self.notes: dict[str, list[str]] = {}  # the metadata of transforms, by the label of its line
        self.first = self._begin()  # what is left of the first chunk

    def _begin(self) -> Chunk | None:
        """Takes the header, and the width from it or from the first row."""
        chunk = next(self._rest, None)
        if chunk is None:
            if self.metadata.rows != 0:
                raise FileError(f"{self.path} is empty")
            self.width = self.metadata.cols or 0
            return None
        chunk, start = self._opening(chunk)
        if not start.text:
            if self.metadata.rows is None:
                raise FileError(f"{self.path} has no rows")
            return chunk
        fields, end = self.fields_at(start, 0, 0)
        while self._ends_in_spare_separator(fields, start.text[end : start.text.find("\n", end)]):
            self._spare += self.sep
            fields.pop()
        self.width = len(fields) - start.text.startswith(MISSING_LINE + self.sep)
        self._check_width(start, start.text[:end])
        if not self.metadata.header:
            return self._after_notes(start if self.metadata.rows is None else chunk)
        self.names = [*map(self._label, fields)]
        self._header = start._replace(text=start.text[:end])
        return self._after_notes(start.after(end))

    def _opening(self, chunk: Chunk) -> tuple[Chunk, Chunk]:
        """A part's first chunk less any line `sep=,`, which is for Excel, and then less blank lines too."""
        blanks = len(chunk.text) - len(chunk.text.lstrip(self.fields.padding + "\n"))
        start = chunk.after(chunk.text.rfind("\n", 0, blanks) + 1)
        if start.text.startswith("sep=") and (stated := start.text[4 : start.text.index("\n")]) in _USUAL_SEPARATORS:
            if stated != self.sep:
                raise start.error(0, f"the file's separator is {stated!r}", self.separator_hint(stated))
            start = chunk = start.after(len("sep=,\n"))
        return chunk, start

    def _label(self, field: str) -> str:
        text = str(field) if isinstance(field, Quoted) else field.strip(string.whitespace if self.is_exact else None)
        return formulas.unescaped(text) if self.is_exact else text

    def _check_width(self, start: Chunk, first_line: str) -> None:
        cols, schema = self.metadata.cols, self.metadata.schema
        if cols not in (None, self.width):
            declared = f"{cols} columns are declared"
        elif self.metadata.data_type == "frame" and schema and len(schema) != self.width:
            declared = f"its schema names {len(schema)} types"
        else:
            return
        hint = self.separator_hint(first_line) or ("remove any title line" if self.width == 1 else "")
        raise start.error(0, f"this line has {self.width} fields, but {declared}", hint, FieldError)

    def _ends_in_spare_separator(self, fields: list[str], next_line: str) -> bool:
        """A final space is spare. Another separator is if the column after it has neither a name nor a first cell."""
        if fields[-1] or not any(fields) or self.metadata.cols == len(fields):
            return False
        return self.sep == " " or (bool(self.metadata.header) and next_line.endswith(self._spare + self.sep))

    def _without_spare(self, chunk: Chunk) -> Chunk:
        return chunk._replace(text=chunk.text.replace(self._spare + "\n", "\n")) if self._spare else chunk

    def _without_header(self, chunk: Chunk) -> Chunk:
        return chunk.after(self._heading(chunk).length) if chunk.offset == 0 else chunk

    def order_in(self, chunk: Chunk) -> list[int] | None:
        """Gives the field that holds each column in a chunk's rows, or None if they are in order."""
        return self._heading(chunk).order

    def _heading(self, chunk: Chunk) -> _PartHeader:
        """Finds the header of a chunk's part. Spark repeats it in each part. SystemDS and dmlrun do not."""
        part = chunk.part
        if not self._header or part == self._header.part or (self.metadata.version and part not in self._whole):
            return _PartHeader()
        if part not in self._headings:
            alone = Location(part.path, part.data, None)
            first = next(chunks_of(alone, self.fields.ends_in_quotes)) if chunk.offset else chunk
            self._headings[part] = self._heading_in(self._opening(first)[1])
        return self._headings[part]

    @cached_property
    def _whole(self) -> set[FilePart]:
        """The parts that begin a file which a pattern matched, and so must have a header."""
        whole = (each for each in self._location.matches if each.mtd or not PART.fullmatch(each.path.name))
        return {parts_of(self._location._replace(matches=(each,)))[0] for each in whole}

    def _heading_in(self, start: Chunk) -> _PartHeader:
        if not start.text:
            return _PartHeader()
        fields, end = self.fields_at(start, 0, 0)
        names, found = (
            [each.strip().casefold() for each in row] for row in (self.names or (), map(self._label, fields))
        )
        found = found if any(found[len(names) :]) else found[: len(names)]
        if found == names:
            return _PartHeader(start.offset + end)
        words = {name for name in names if name and parse_double(name) is None}  # a row may well hold the others
        if words and sorted(found) == sorted(set(names)):
            return _PartHeader(start.offset + end, [*map(found.index, names)])
        if start.part in self._whole or (words and 2 * len(words.intersection(found)) >= len(words)):
            assert self._header
            raise start.error(0, f"this header differs from that of {self._header.part.path}", "rename its columns")
        return _PartHeader()

    def bare(self, chunk: Chunk) -> Chunk:
        """Strips a part's header and the spare separators from a chunk, as `bands` does."""
        return self._without_spare(self._without_header(chunk))

    def _after_notes(self, chunk: Chunk) -> Chunk | None:
        while rest := (chunk if chunk.text else next(self._rest, None)):
            if not rest.text.startswith((MISSING_LINE, DISTINCT_LINE)):
                return rest
            (label, *fields), end = self.fields_at(rest, 0, 0)
            if len(fields) != self.width:
                raise rest.error(0, f"{label} has {len(fields)} fields for {self.width} columns")
            self.notes[label], chunk = [*map(self._label, fields)], rest.after(end)
        return None

    def check_header(self) -> None:
        """Refuses a header with signs of a title or of another separator, since any text is a valid frame."""
        if not (self._header and self.names):
            return
        if (self.width > 1 or len(self._spare) > len(self.sep)) and self.names[0] and not any(self.names[1:]):
            raise self._header.error(0, "this header names only its first column", "remove any title line")
        first_row = self.first.text[: self.first.text.index("\n")] if self.first else ""
        for other in _USUAL_SEPARATORS if self.width == 1 and self.metadata.sep is None else ():
            if other != self.sep and 0 < self._header.text.count(other) == first_row.count(other):
                raise self._header.error(0, "the header has only one field", self.separator_hint(other))

    def fields_at(self, chunk: Chunk, position: int, line: int) -> tuple[list[str], int]:
        """The fields of the row that begins at a position, and where the next one begins."""
        fields, end = self.fields.at(chunk.text, position)
        if end is None:
            hint = self.separator_hint(chunk.text[position : chunk.text.index("\n", position)])
            hint = hint or 'a quote inside a quoted field is written as ""; give quotes="none" if none encloses a field'
            message = f"field {len(fields) + 1} opens a quote that does not close where the field ends"
            raise chunk.error(line, message, hint, FieldError)
        return fields, end

    def rows(self, chunk: Chunk) -> Iterator[tuple[int, list[str]]]:
        """Gives the line and the fields of each row of a chunk."""
        text, position, line, order = chunk.text, 0, 0, self.order_in(chunk)
        while position < len(text):
            fields, end = self.fields_at(chunk, position, line)
            if len(fields) == self.width:
                yield line, [fields[at] for at in order] if order else fields
            elif text[position:end].strip():
                first = "header" if self.names else "first row"
                message = f"this row has {len(fields)} fields, and the {first} has {self.width}"
                hint = "remove any title line" if self.width == 1 else self.separator_hint(text[position:end])
                raise chunk.error(line, message, hint or "a field that holds the separator needs quotes", FieldError)
            line += text.count("\n", position, end)
            position = end

    def separator_hint(self, text: str) -> str:
        other = max((each for each in _USUAL_SEPARATORS if each != self.sep), key=text.count)
        return f'if {other!r} separates the fields, give sep="{_USUAL_SEPARATORS[other]}"' if other in text else ""

    def chunks(self) -> Iterator[Chunk]:
        """Gives the chunks below the header."""
        return map(self.bare, chain([self.first] if self.first else [], self._rest))

    def bands(self, parse: Callable[[Chunk], Band]) -> Iterator[Band]:
        """Parses all the rows, chunk by chunk. Empty rows at the end count only as far as `rows` declares them."""
        declared = self.metadata
        if declared.rows and declared.cols and declared.nnz:
            size = min(8 * declared.rows * declared.cols, 12 * declared.nnz)
            memory.require(size, f"a {declared.rows}x{declared.cols} matrix")
        empty_end: list[Chunk] = []
        chunks = map(self._without_spare, self._chunks_before(empty_end))
        rows = read = held = 0
        for chunk, band in in_order(lambda chunk: (chunk, parse(chunk)), chunks):
            rows += band.shape[0]
            read += len(chunk.text) if chunk.text.isascii() else len(chunk.text.encode(errors="replace"))
            held += 12 * band.nnz if is_sparse(band) else 8 * band.shape[0] * band.shape[1]
            self._forecast(read, held)
            yield band
        for chunk in empty_end:
            if (missing := (declared.rows or 0) - rows) > 0:
                lines = [line for line in chunk.text.split("\n")[:-1] if self.width == 1 or self.sep in line]
                band = parse(chunk._replace(text="".join(f"{line}\n" for line in lines[:missing])))
                rows += band.shape[0]
                yield band
        declared.check_shape(self.path, rows, None)

    def likely_rows(self) -> int:
        """Guesses the number of rows from the first lines and the size of the files, or a little more."""
        if self.metadata.rows or not self.first:
            return self.metadata.rows or 0
        sample = self.first.text[:_SAMPLE]
        return int(1.05 * self._size() * sample.count("\n") / max(len(sample), 1))

    def _size(self) -> int:
        return sum(part.data.stat().st_size for part in parts_of(self._location))

    def _forecast(self, read: int, held: int) -> None:
        """Refuses a file that will not fit, well before it fills the memory. `read` bytes of it take `held` bytes."""
        if not memory.fits(_FORECAST_FROM * held):
            memory.require(held * max(1.0, self._size() / read), "judging by its first rows, it")

    def _chunks_before(self, empty_end: list[Chunk]) -> Iterator[Chunk]:
        """The chunks, less the last run of empty rows, which is left in `empty_end`."""
        for chunk in chain([self.first] if self.first else [], self._rest):
            chunk = self._without_header(chunk)
            if filled := len(chunk.text.rstrip(self.sep + " \t\n")):
                filled = chunk.text.index("\n", filled) + 1
                yield from empty_end
                empty_end.clear()
                yield chunk._replace(text=chunk.text[:filled])
            if filled < len(chunk.text):
                empty_end.append(chunk.after(filled))


def has_no_columns(location: Location, metadata: Metadata) -> bool:
    """Whether the table is declared to have no columns, and has none. Only the .mtd can say how many rows it has."""
    return metadata.cols == 0 and all(chunk.text.isspace() for chunk in chunks_of(location))
