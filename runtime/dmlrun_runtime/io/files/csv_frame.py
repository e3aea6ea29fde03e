"""Frames as CSV."""

from __future__ import annotations

import string
from collections.abc import Iterator, Sequence

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, FileError
from dmlrun_runtime.core.text import parse_integer
from dmlrun_runtime.io.files import csv_native, csv_quoting, formulas, frame_cells, numbers, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk
from dmlrun_runtime.io.files.csv_fields import Quoted, quoted_cells
from dmlrun_runtime.io.files.csv_table import DISTINCT_LINE, MISSING_LINE, CsvTable, has_no_columns
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import Arrow, pa, pc, pcsv
from dmlrun_runtime.kernels.frames.cells import DTYPES
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, Column, NumberColumn, arrow_column, column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.strings import Strings

_BLANK_BYTES = [*frame_cells.BLANKS.encode()]
_IN_NUMBERS = frozenset(string.ascii_letters + string.digits + "-.")
_SPLITTERS = ",;\t"  # a spreadsheet may split at any of these, whatever the file's separator
_MARKERS = ("\ufeff", "sep=", "#Meta·")  # at the start of a line, a reader takes these for no cell


def read(location: Location, metadata: Metadata) -> Frame:
    return csv_quoting.read(location, metadata, _read)


def _read(location: Location, metadata: Metadata) -> Frame:
    if has_no_columns(location, metadata):
        return Frame([], rows=metadata.rows or 0)
    table = CsvTable(location, metadata)
    if metadata.schema is None and metadata.cols is None:
        table.check_header()
    parser = FrameParser(table)
    columns = [*map(frame_cells.GrowingColumn, parser.schema)]
    for band in table.bands(parser.band):
        for column, piece in zip(columns, band.columns, strict=True):
            column.add(piece)
    counts, missing = table.notes.get(DISTINCT_LINE), table.notes.get(MISSING_LINE)
    return Frame(
        [column.finished() for column in columns],
        table.names,
        distinct=[_distinct_count(location, count) for count in counts] if counts else None,
        missing=missing and [None if value in ("null", "") else value for value in missing],
    )


def _distinct_count(location: Location, text: str) -> int:
    if (count := parse_integer(text)) is None:
        raise FileError(f"{location.path}: the line {DISTINCT_LINE} has {text[:60]!r}, which is not a count")
    return max(count, 0)


class FrameParser:
    def __init__(self, table: CsvTable) -> None:
        self._table = table
        self._nulls = {"", *(table.metadata.naStrings or ())}
        self.schema = frame_cells.schema_of(table.path, table.metadata, table.width)
        self._keeps_blanks = [table.is_exact or cell_type == "STRING" for cell_type in self.schema]  # between quotes

    def band(self, chunk: Chunk) -> Frame:
        texts = (numbers.worth_bulk(chunk) and (self._natively(chunk) or self._in_bulk(chunk))) or self._by_row(chunk)
        if texts and '"' in chunk.text and len(texts[0]) < chunk.text.count("\n"):
            csv_quoting.check_no_row_is_swallowed(self._table, chunk)
        columns = []
        for at, (column, cell_type) in enumerate(zip(texts, self.schema, strict=True)):
            try:
                columns.append(frame_cells.typed(column, cell_type))
            except ArgumentError:
                raise self._type_error(chunk, at) from None
        return Frame(columns)

    def _cell(self, field: str, keeps_blanks: bool) -> str | None:
        is_verbatim = keeps_blanks and type(field) is Quoted
        text = str(field) if is_verbatim else field.strip(frame_cells.BLANKS)
        if not self._table.is_exact:
            return None if text in self._nulls else text
        return None if text in self._nulls and not is_verbatim else formulas.unescaped(text)

    def _by_row(self, chunk: Chunk) -> list[Column]:
        cells = [cell for _, fields in self._table.rows(chunk) for cell in map(self._cell, fields, self._keeps_blanks)]
        return [column_of(cells[at :: self._table.width]) for at in range(self._table.width)]

    def _natively(self, chunk: Chunk) -> list[Column] | None:
        table = self._table
        if table.order_in(chunk) or (table.is_exact and "'" in chunk.text):
            return None
        if not (found := csv_native.cells_of(chunk.text, table.fields, table.width, self._keeps_blanks)):
            return None
        texts, rows = found.texts, len(found.texts) // table.width
        absent = texts.starts == texts.stops
        for word in filter(None, self._nulls):
            absent |= texts.equals(word)
        if table.is_exact:
            absent &= ~found.quoted
        columns: list[Column] = []
        for at, cell_type in enumerate(self.schema):
            column, gaps = texts[own := slice(at * rows, (at + 1) * rows)], absent[own]
            column = column.without(gaps) if gaps.any() else column
            columns.append(ArrowColumn([column if cell_type in DTYPES else column.packed()]))
        return columns

    def _in_bulk(self, chunk: Chunk) -> list[Column] | None:
        sep, width, is_exact = self._table.sep, self._table.width, self._table.is_exact
        if len(sep.encode()) > 1 or (text := self._table.fields.for_arrow(chunk.text, sep)) is None:
            return None
        names, data, has_quotes = [*map(str, range(width))], text.encode(), '"' in text
        try:
            table = pcsv.read_csv(
                pa.BufferReader(data),
                pcsv.ReadOptions(use_threads=False, block_size=min(len(data) + 1, 2**30), column_names=names),
                pcsv.ParseOptions(delimiter=sep, newlines_in_values=has_quotes, ignore_empty_lines=width > 1),
                pcsv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[*self._nulls],
                    strings_can_be_null=True,
                    quoted_strings_can_be_null=not is_exact,
                ),
            )
        except pa.ArrowInvalid:
            return None
        may_be_padded = has_quotes or any(blank in text for blank in frame_cells.BLANKS if blank not in ("\n", sep))
        columns, quoted = [], None
        for at, keeps_blanks in zip(self._table.order_in(chunk) or range(width), self._keeps_blanks, strict=True):
            column = table.column(at)
            if may_be_padded and (trimmed := self._trimmed(column)) is not column:
                if has_quotes and keeps_blanks:
                    if quoted is None and (quoted := quoted_cells(data, sep, width)) is None:
                        return None
                    trimmed = pc.if_else(arrow.from_numbers(quoted[:, at]), column, trimmed)
                column = trimmed
            columns.append(arrow_column(formulas.all_unescaped(column) if is_exact and "'" in text else column))
        return columns

    def _trimmed(self, column: Arrow) -> Arrow:
        trimmed = pc.ascii_trim_whitespace(column)
        if pc.binary_length(trimmed).equals(pc.binary_length(column)):
            return column
        is_null = pc.is_in(trimmed, value_set=arrow.from_words([*self._nulls]).cast(column.type))
        return pc.if_else(is_null, pa.nulls(len(column), column.type), trimmed)

    def _type_error(self, chunk: Chunk, at: int) -> FileError:
        line, problem = next(
            (line, problem)
            for line, fields in self._table.rows(chunk)
            if (problem := frame_cells.type_problem(self._cell(fields[at], self._keeps_blanks[at]), self.schema[at]))
        )
        hint = "correct the schema or the header argument, or list it in naStrings if it marks a missing value"
        return chunk.error(line, f"in field {at + 1}, {problem}", hint)


def lines(x: Frame, metadata: Metadata) -> Iterator[bytes | memoryview]:
    sep = metadata.sep or ","

    def line(cells: Sequence[str], *label: str) -> bytes:
        return (sep.join([*label, *_text_fields(arrow.from_words(cells), sep).to_pylist()]) + "\n").encode()

    def fields_of(column: Column) -> Strings:
        texts = frame_cells.strings_of(column)
        if not isinstance(column, NumberColumn):
            return Strings.from_arrow(_text_fields(texts.to_arrow(), sep))
        return texts if _IN_NUMBERS.isdisjoint(sep) else Strings.from_arrow(_quoted(texts.to_arrow(), sep))

    def band_text(band: slice) -> memoryview:
        return frame_cells.lines_of([fields_of(column.take(band)) for column in x.columns], sep)

    if not x.columns:
        return
    if metadata.header:
        yield line(x.names)
    if any(map(any, notes := x.notes())):
        yield line([value or "null" for _, value in notes], MISSING_LINE)
        yield line([str(count or -1) for count, _ in notes], DISTINCT_LINE)
    yield from pipeline.in_order(band_text, pipeline.row_ranges(*x.shape))


def _text_fields(texts: Arrow, sep: str) -> Arrow:
    """Escapes text so that it reads back as it is, and no spreadsheet runs it. Its bytes rule out some searches."""
    data, starts = arrow.bytes_of(texts)
    if not data.all():
        raise ArgumentError("the format csv cannot hold a cell with a zero character", "use binary or parquet")
    is_filled, raw = starts[1:] > starts[:-1], data.tobytes()
    filled = slice(None) if is_filled.all() else is_filled
    first, last = data[starts[:-1][filled]].tobytes(), data[starts[1:][filled] - 1].tobytes()
    patterns = [rf"\A{marker}" for marker in _MARKERS if marker.encode()[0] in first and marker.encode() in raw]
    if any(each.encode() in raw for each in _SPLITTERS):
        patterns.append(rf"[{_SPLITTERS}] *[-+=@]")
    has_empty_text = (~is_filled & arrow.values_of(texts.is_valid(), np.bool_)).any()
    if has_empty_text or any(blank in first or blank in last for blank in _BLANK_BYTES):
        patterns.append(r"\A\z|\A[[:space:]]|[[:space:]]\z")
    return _quoted(
        formulas.escaped(texts) if any(each in first for each in formulas.FIRST_BYTES) else texts, sep, *patterns
    )


def _quoted(texts: Arrow, sep: str, *patterns: str) -> Arrow:
    """Puts quotes round the cells that need them, and round those that match a pattern."""
    data = arrow.bytes_of(texts)[0].tobytes()
    if not (patterns := (*patterns, *(rf"\x{{{ord(each):x}}}" for each in sep + '"\n\r' if each.encode() in data))):
        return texts
    needs_quotes = pc.match_substring_regex(texts, "|".join(patterns))
    return pc.if_else(needs_quotes, arrow.glued('"', pc.replace_substring(texts, '"', '""'), '"'), texts)
