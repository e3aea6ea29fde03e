"""Matrices as CSV."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.io.files import csv_native, numbers, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk
from dmlrun_runtime.io.files.csv_table import CsvTable, has_no_columns
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames import notation

_TITLE_LINES = 5
_UNIT_SEPARATOR = "\x1f"  # stands in for a separator of several bytes
_NUMBER_WITH_COMMA = re.compile(r"[-+]?[0-9][0-9.]*,[0-9.,]+")


def read(location: Location, metadata: Metadata) -> Matrix:
    if has_no_columns(location, metadata):
        return np.empty((metadata.rows or 0, 0))
    table = CsvTable(location, metadata)
    bands = pipeline.gathered(table.bands(MatrixParser(table).band), table.likely_rows)
    return pipeline.stacked(bands, table.width)


class MatrixParser:
    def __init__(self, table: CsvTable) -> None:
        self._table = table
        metadata = table.metadata
        self._words = dict(numbers.WORDS)
        if metadata.fill or (metadata.fill is None and metadata.default is not None):
            self._words[""] = 0.0 if metadata.default is None else metadata.default
        self._words |= dict.fromkeys(metadata.naStrings or (), math.nan)

    def band(self, chunk: Chunk) -> Matrix:
        cells = self._in_bulk(chunk.text) if numbers.worth_bulk(chunk) else None
        if cells is None:
            cells = self._by_row(chunk)
        elif order := self._table.order_in(chunk):
            cells = cells.reshape(-1, self._table.width).take(order, axis=1)
        return pipeline.compact(cells.reshape(-1, self._table.width))

    def _in_bulk(self, text: str) -> Dense | None:
        sep = self._table.sep
        found = csv_native.cells_of(text, self._table.fields, self._table.width)
        if found and (cells := numbers.of_strings(found.texts, self._words)) is not None:
            return cells
        if len(sep.encode()) > 1:
            text, sep = text.replace(sep, _UNIT_SEPARATOR), _UNIT_SEPARATOR
        if (regular := self._table.fields.for_arrow(text, sep)) is None:
            return None
        fields = numbers.split_fields(regular, sep)
        return fields.numbers(self._words) if fields.has_width(self._table.width) else None

    def _by_row(self, chunk: Chunk) -> Dense:
        cells: list[float] = []
        plain = chunk.text.isascii() and "_" not in chunk.text and not self._table.metadata.naStrings
        for line, fields in self._table.rows(chunk):
            if plain:
                with suppress(ValueError):
                    cells += [*map(float, fields)]
                    continue
            for column, field in enumerate(fields, 1):
                if (value := numbers.number(field, self._words)) is None:
                    raise self._no_number(chunk, line, column, fields)
                cells.append(value)
        return np.array(cells, np.float64)

    def _no_number(self, chunk: Chunk, line: int, column: int, fields: list[str]) -> FileError:
        table, field = self._table, fields[column - 1].strip()
        near_top = table.first and chunk.offset == table.first.offset and line < _TITLE_LINES
        is_label_row = near_top and all(numbers.number(each) is None for each in fields)
        if not field and table.metadata.fill is None:
            table.check_header()  # a spreadsheet pads the lines of a title with empty fields
            hint = "give default=NaN if it is missing, as pandas means it, or default=0, as SystemDS does"
            return chunk.error(line, f"field {column} is empty", hint)
        if not field:
            return chunk.error(line, f"field {column} is empty, and fill is FALSE")
        if _NUMBER_WITH_COMMA.fullmatch(field) and table.width > 1:
            hint = "a comma may mark decimals or thousands: save numbers with a decimal point and no grouping"
        elif other_separator := table.separator_hint(field):
            hint = other_separator
        elif is_label_row and table.names:
            hint = "the header must be the one line above the numbers"
        elif is_label_row:
            hint = "if this row is a header, give header=TRUE"
        else:
            hint = 'list it in naStrings if it marks a missing value, or read text with data_type="frame"'
        return chunk.error(line, f"field {column} is {field[:60]!r}, which is not a number", hint)


def lines(x: Matrix, metadata: Metadata) -> Iterator[bytes | memoryview]:
    rows, cols = x.shape
    sep = metadata.sep or ","
    if metadata.header:
        yield (sep.join(f"C{column}" for column in range(1, cols + 1)) + "\n").encode()
    zero = notation.NO_ZERO if metadata.sparse else notation.SHORT_ZERO
    styles = [notation.Style(zero, sep), notation.Style(zero, "\n")]
    row_styles = (np.arange(cols) == cols - 1).astype(np.uint8)

    def band_text(band: slice) -> bytes | memoryview:
        cells = storage.dense(x[band])
        return notation.text_of(cells.ravel(), np.tile(row_styles, len(cells)), styles)

    yield from pipeline.in_order(band_text, pipeline.row_ranges(rows, cols))
