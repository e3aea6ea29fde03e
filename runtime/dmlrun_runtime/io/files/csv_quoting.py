"""Finds how a CSV frame is quoted, if nothing states it.

RFC 4180 is tried first, and is right for nearly every file. Another quoting is taken only if the whole file fits it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunks_of
from dmlrun_runtime.io.files.csv_fields import FieldError, FieldSplitter, Quoted
from dmlrun_runtime.io.files.csv_table import CsvTable
from dmlrun_runtime.io.files.metadata import Metadata

T = TypeVar("T")

_MANY_SEPARATORS = 4


class _MaySwallowRows(FieldError):
    """Each line of a quoted cell is a whole row by itself."""


class _LikelySwallowsRows(_MaySwallowRows):
    """A quoted cell has too many separators for that to be chance."""


class _SwallowsRows(_MaySwallowRows):
    """A cell's quotes stand alone, as tokens or ditto marks do."""


def read(location: Location, metadata: Metadata, read_as: Callable[[Location, Metadata], T]) -> T:
    if metadata.version:
        metadata = metadata._replace(quotes=metadata.quotes or "doubled")
        location = location._replace(keeps_returns=metadata.is_exact and _ends_rows_in_lf(location))
    try:
        return read_as(location, metadata)
    except FieldError as error:
        if metadata.quotes:
            raise
        problem = error.with_traceback(None)
    for quotes in _other_quotings(location, metadata, problem):
        try:
            return read_as(location, metadata._replace(quotes=quotes))
        except FieldError as error:
            problem = error.with_traceback(None) if quotes == "doubled" else problem
    raise problem


def _ends_rows_in_lf(location: Location) -> bool:
    """Whether rows still end in LF as dmlrun wrote them, so that a CR is part of a cell. Git may have changed that."""
    first = next(chunks_of(location._replace(keeps_returns=True)), None)
    return not (first and "\r" in first.text and "\r" in re.sub(r'"[^"]*+"?', "", first.text))


def _other_quotings(location: Location, metadata: Metadata, problem: FieldError) -> list[str]:
    has_escapes, last_line = False, ""
    for chunk in chunks_of(location):
        has_escapes = has_escapes or '\\"' in chunk.text
        last_line = chunk.text.rstrip().rpartition("\n")[2] or last_line
    sep = metadata.sep or ","
    last_cell = last_line.rpartition(sep)[2].lstrip()
    is_cut_short = last_cell.startswith('"') and last_cell.count('"') % 2 and len(last_cell) > 1
    others = ["backslash"] * has_escapes + ["stray"] * (isinstance(problem, _SwallowsRows) or not is_cut_short)
    if not isinstance(problem, _MaySwallowRows):
        return others
    has_quoted_fields = _has_quoted_fields(location, metadata, "stray")
    if has_quoted_fields is None or _has_quoted_fields(location, metadata, "doubled") is None:
        return ["doubled", *others]  # only one of them fits
    # A writer that quotes other fields would hardly leave a quote bare.
    if isinstance(problem, _SwallowsRows):
        return [] if has_quoted_fields else ["stray"]
    return ["doubled"] if has_quoted_fields and not isinstance(problem, _LikelySwallowsRows) else []


def _has_quoted_fields(location: Location, metadata: Metadata, quotes: str) -> bool | None:
    """Whether any field is quoted, or None if the file does not fit that quoting."""
    try:
        table = CsvTable(location, metadata._replace(quotes=quotes))
        return sum(Quoted in map(type, row) for chunk in table.chunks() for _, row in table.rows(chunk)) > 0
    except FieldError:
        return None


def check_no_row_is_swallowed(table: CsvTable, chunk: Chunk) -> None:
    """Refuses a quoted cell that looks like rows, as two stray quotes make a valid cell of all that is between them."""
    if table.metadata.quotes or '"' not in chunk.text:
        return
    by_line, sep = FieldSplitter(table.sep, "stray"), table.sep
    widths = (len(by_line.at(f"{line}\n", 0)[0]) for line in chunk.text.split("\n") if line.count('"') % 2)
    if (width := next(widths, None)) is None or any(each != width for each in widths):
        return
    for line, fields in table.rows(chunk):
        for cell in (field for field in fields if "\n" in field):
            if any(inner.strip() and inner.count(sep) != width - 1 for inner in cell.split("\n")[1:-1]):
                return
            if kind := _swallowing_error(cell, sep, width):
                lines = cell.count("\n") + 1
                message = f"a quote that opens here encloses {lines} lines, each of which may be a row"
                raise chunk.error(line, message, 'give quotes="none" if they are, and otherwise quotes="doubled"', kind)


def _swallowing_error(cell: str, sep: str, width: int) -> type[_MaySwallowRows] | None:
    """Rates a cell. Prose may have a line break at one end, and a few commas or two lines of them, but no tab."""
    lone_quotes = cell.startswith((sep, "\n")) + cell.endswith((sep, "\n"))
    separators = cell.count(sep) * (_MANY_SEPARATORS if sep == "\t" else 1)
    may_be_prose = sep in ",;" and (separators < _MANY_SEPARATORS or sum(map(bool, cell.split("\n"))) < 3)
    if width > 1 and (lone_quotes == 2 or (lone_quotes and separators > 1 and not may_be_prose)):
        return _SwallowsRows
    if separators >= _MANY_SEPARATORS:
        return _LikelySwallowsRows
    return _MaySwallowRows if lone_quotes == 2 or separators > 1 else None
