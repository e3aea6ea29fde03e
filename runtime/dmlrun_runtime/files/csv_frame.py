"""Frames as CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dmlrun_runtime.errors import ArgumentError, FileError
from dmlrun_runtime.files import frame_cells, numbers, pipeline
from dmlrun_runtime.files.atomic import Location
from dmlrun_runtime.files.chunks import Chunk
from dmlrun_runtime.files.csv_table import DISTINCT_LINE, MISSING_LINE, CsvTable, has_no_columns, quotes_are_regular
from dmlrun_runtime.files.metadata import Metadata
from dmlrun_runtime.frames import arrow
from dmlrun_runtime.frames.arrow import Arrow
from dmlrun_runtime.frames.columns import Column, column_of, from_arrow
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.text import parse_integer


def read(location: Location, metadata: Metadata) -> Frame:
    if has_no_columns(location, metadata):
        return Frame([], rows=metadata.rows or 0)
    table = CsvTable(location, metadata)
    if metadata.schema is None and metadata.cols is None:
        table.check_header()
    parser = Parser(table)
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


class Parser:
    def __init__(self, table: CsvTable) -> None:
        self._table = table
        self._nulls = {"", *(table.metadata.naStrings or ())}
        self.schema = frame_cells.schema_of(table.path, table.metadata, table.width)

    def band(self, chunk: Chunk) -> Frame:
        texts = (numbers.worth_bulk(chunk) and self._in_bulk(chunk.text)) or self._by_row(chunk)
        columns = []
        for at, (column, cell_type) in enumerate(zip(texts, self.schema, strict=True)):
            try:
                columns.append(frame_cells.typed(column, cell_type))
            except ArgumentError:
                raise self._misfit(chunk, at) from None
        return Frame(columns)

    def _cell(self, field: str) -> str | None:
        text = field.strip(frame_cells.BLANKS)
        return None if text in self._nulls else text

    def _by_row(self, chunk: Chunk) -> list[Column]:
        cells = [self._cell(field) for _, fields in self._table.rows(chunk) for field in fields]
        return [column_of(cells[at :: self._table.width]) for at in range(self._table.width)]

    def _in_bulk(self, text: str) -> list[Column] | None:
        import pyarrow as pa
        from pyarrow import csv

        sep, has_quotes = self._table.sep, '"' in text
        if len(sep.encode()) > 1 or not quotes_are_regular(text, sep):
            return None
        names, data = [*map(str, range(self._table.width))], text.encode()
        kinds = dict.fromkeys(names, pa.string())
        try:
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(use_threads=False, block_size=min(len(data) + 1, 2**30), column_names=names),
                csv.ParseOptions(delimiter=sep, newlines_in_values=has_quotes, ignore_empty_lines=len(names) > 1),
                csv.ConvertOptions(
                    check_utf8=False, column_types=kinds, null_values=[*self._nulls], strings_can_be_null=True
                ),
            )
        except pa.ArrowInvalid:
            return None
        padded = has_quotes or any(blank in text for blank in frame_cells.BLANKS if blank not in ("\n", sep))
        return [from_arrow(self._trimmed(column) if padded else column) for column in table.columns]

    def _trimmed(self, column: Arrow) -> Arrow:
        import pyarrow as pa
        import pyarrow.compute as pc

        trimmed = pc.ascii_trim_whitespace(column)
        if pc.binary_length(trimmed).equals(pc.binary_length(column)):
            return column
        is_null = pc.is_in(trimmed, value_set=arrow.from_words([*self._nulls]).cast(column.type))
        return pc.if_else(is_null, pa.nulls(len(column), column.type), trimmed)

    def _misfit(self, chunk: Chunk, at: int) -> FileError:
        line, problem = next(
            (line, problem)
            for line, fields in self._table.rows(chunk)
            if (problem := frame_cells.misfit(self._cell(fields[at]), self.schema[at]))
        )
        hint = "correct the schema or the header argument, or list it in naStrings if it marks a missing value"
        return chunk.error(line, f"in field {at + 1}, {problem}", hint)


def lines(x: Frame, metadata: Metadata) -> Iterator[bytes | memoryview]:
    sep = metadata.sep or ","

    def line(fields: Sequence[str]) -> bytes:
        return (sep.join(_quoted(arrow.from_words(fields), sep).to_pylist()) + "\n").encode()

    def band_text(band: slice) -> memoryview:
        columns = [_quoted(frame_cells.texts_of(column.take(band)), sep) for column in x.columns]
        columns[-1] = frame_cells.glued(columns[-1], "\n")
        return frame_cells.bytes_of(frame_cells.glued(*columns, between=sep))[0].data

    if not x.columns:
        return
    if metadata.header:
        yield line(x.names)
    if any(map(any, notes := x.notes())):
        yield line([MISSING_LINE, *(value or "null" for _, value in notes)])
        yield line([DISTINCT_LINE, *(str(count or -1) for count, _ in notes)])
    yield from pipeline.in_order(band_text, pipeline.row_ranges(*x.shape))


def _quoted(texts: Arrow, sep: str) -> Arrow:
    import pyarrow.compute as pc

    special = sep + '"\n\r'
    data = frame_cells.bytes_of(texts)[0].tobytes()
    if not any(each.encode() in data for each in special):
        return texts
    needs_quotes = pc.match_substring_regex(texts, "|".join(rf"\x{{{ord(each):x}}}" for each in special))
    return pc.if_else(needs_quotes, frame_cells.glued('"', pc.replace_substring(texts, '"', '""'), '"'), texts)
