"""`map`: a lambda on every cell, row, column or pair of cells, or one of two functions of the whole frame."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from dmlrun_runtime.core import convert, parallel, rates
from dmlrun_runtime.core.errors import ArgumentError, DMLError, KindError, ParseError, ShapeError
from dmlrun_runtime.kernels.frames import arrow, columns, java, strings
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, CodedColumn, Column, TextColumn, blank_column, column_of
from dmlrun_runtime.kernels.frames.frame import Frame, require_cells
from dmlrun_runtime.kernels.frames.lambdas import columnar, disguised, smoothing, types
from dmlrun_runtime.kernels.frames.lambdas.parser import parse
from dmlrun_runtime.kernels.frames.stacking import stacked
from dmlrun_runtime.kernels.frames.strings import Strings

_WHOLE_FRAME = re.compile(r"\s*UtilFunctions\.(\w+)\((.*)\)\s*", re.S)
# What Python's functions raise where Java's would throw: on null, a zero divisor, or a value out of range.
_THROWN = (TypeError, AttributeError, ValueError, ArithmeticError, IndexError, re.error)
_FEW_WORDS = 256  # fewer are quicker one at a time
_SAMPLE = 2**11  # rows
_ROWS_PER_VALUE = 20  # from which it pays to find the distinct values
_BLOCK = 2**16  # rows, whose text stays in the cache from one method to the next


def apply(x: Frame, code: str, margin: int = 0) -> Frame:
    if "->" not in code:
        return of_columns(code)(x, 0)
    if margin not in (0, 1, 2):
        raise ArgumentError(f"the margin of map is 0 for cells, 1 for rows or 2 for columns, not {margin}")
    arity, body = parse(code, "String[]" if margin else "String")
    if arity > (1 if margin else 2):
        raise ArgumentError(f"the lambda has {arity} parameters", "it takes one, or two for every pair of cells")
    if margin:
        return _by_line(x, body, margin)
    body = types.converted(body, types.TEXT)
    function = _guarded(body)

    def on_cells(*words: str) -> str:
        return java.from_units(function(*map(java.to_units, words)))

    if arity == 2:
        return _by_pair(x, on_cells)

    def mapped(_: int, column: Column) -> Column:
        if _is_mostly_distinct(column) and (result := _in_columns(body, column)) is not None:
            return result
        codes, words = column.coded()
        entries = _in_columns(body, words) if len(column) >= columns.ARROW_FROM and len(words) >= _FEW_WORDS else None
        return CodedColumn.of(codes, stacked([of_each(words.cells()) if entries is None else entries, blank_column(1)]))

    def of_each(words: list[str]) -> Column:
        try:
            return column_of(_each(java.from_units, [*body.on_each(_each(java.to_units, words))]))
        except (DMLError, RecursionError, *_THROWN):
            return column_of([*map(on_cells, words)])  # which names the cell

    return Frame(x.per_column(mapped), rows=x.rows)


def _is_mostly_distinct(column: Column) -> bool:
    """Whether to map every cell is likely less work than to find the distinct ones, judging by the first."""
    if not (isinstance(column, ArrowColumn) and column.is_bulk()):
        return False
    sample = column.take(slice(_SAMPLE))
    repeats = len(sample) - len(sample.coded()[1])
    # By the birthday problem, the column has about len(sample)^2 / (2 * repeats) values.
    return 10 * repeats < len(sample) and 2 * repeats * len(column) < _ROWS_PER_VALUE * len(sample) ** 2


def _in_columns(body: types.Term, column: Column) -> Column | None:
    """Evaluates a lambda on blocks of cells, or gives None if it cannot be."""
    if (on_column := body.on_column) is None or isinstance(column, TextColumn):  # it may hold half a surrogate pair
        return None
    if len(column) * body.depth * rates.PYTHON_STEP > arrow.load_seconds():
        import_module("pyarrow")  # which some methods need, and do not load for few cells
    pieces = column.pieces()

    def mapped(cells: Strings) -> Strings:
        columnar.require(cells.is_ascii())
        is_missing = cells.missing()
        if is_missing.all():
            return cells
        has_gaps = is_missing.any()
        result = on_column(cells[np.flatnonzero(~is_missing)] if has_gaps else cells)
        columnar.require(isinstance(result, Strings))
        return (result[np.cumsum(~is_missing) - 1].without(is_missing) if has_gaps else result).packed()  # type: ignore[no-any-return]

    def of_block(rows: slice) -> list[Strings]:
        return [*map(mapped, strings.between(pieces, rows.start, rows.stop))]

    try:
        blocks = parallel.map_blocks(of_block, len(column), _BLOCK, len(column) * strings.WORK_PER_STRING)
    except (columnar.NotColumnar, DMLError, RecursionError, *_THROWN):  # a constant may throw in a branch not taken
        return None
    return ArrowColumn([piece for block in blocks for piece in block])


def _each(recode: Callable[[str], str], texts: list[str]) -> list[str]:
    return texts if all(map(str.isascii, texts)) else [*map(recode, texts)]


def _guarded(body: types.Term) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        try:
            return body.run(arguments)
        except (DMLError, *_THROWN) as error:
            reason = error.message if isinstance(error, DMLError) else str(error)
            reason = "it uses null as a value" if re.search(r"\bNone(Type)?\b", reason) else reason
            given = java.from_units(", ".join(map(repr, arguments))[:80])
            kind = type(error) if isinstance(error, DMLError) else ArgumentError
            raise kind(f"the lambda fails on {given}: {reason}") from None

    return run


def _by_line(x: Frame, body: types.Term, margin: int) -> Frame:
    if not body.type.endswith("[]"):
        raise KindError(f"with a margin the lambda must give an array, not a {body.type}", "write new String[]{...}")
    function, write = _guarded(body), types.writer(body.type.removesuffix("[]"))
    length = x.shape[2 - margin]

    def on_line(words: Any) -> list[str]:
        results = function(list(words))
        if len(results) < length:
            line = "row" if margin == 1 else "column"
            raise ShapeError(f"the lambda gives {len(results)} values for a {line} of {length}")
        return [java.from_units(write(result)) for result in results[:length]]

    def units(column: Column, if_missing: str | None) -> Any:
        return column.lookup(java.to_units, if_missing, object).tolist()

    if margin == 2:
        return Frame(column_of(on_line(units(column, None))) for column in x.columns)
    rows = list(zip(*(units(column, "null") for column in x.columns), strict=True))
    results = {row: on_line(row) for row in dict.fromkeys(rows)}
    return Frame((column_of([results[row][at] for row in rows]) for at in range(length)), rows=x.rows)


def _by_pair(x: Frame, function: Callable[[str, str], str]) -> Frame:
    """Cell (i, j) is the function of cells i and j of the first column if i < j, and 0.0 otherwise."""
    require_cells(x.rows, x.rows)
    codes, words = x.columns[0].words() if x.columns else (np.empty(0, np.intp), [])
    pending = np.full(len(words) + 1, "0.0", object)
    known: dict[int, list[str]] = {}  # for a second word, the results with the distinct words seen before it
    columns, seen = [], 0
    for row, code in enumerate(codes.tolist()):
        cells = np.full(x.rows, "0.0", object)
        if code >= 0:
            results = known.setdefault(code, [])
            results += [function(word, words[code]) for word in words[len(results) : seen]]
            pending[:seen] = results
            cells[:row] = pending[codes[:row]]
            seen = max(seen, code + 1)
        columns.append(column_of(cells.tolist()))
    return Frame(columns)


def of_columns(code: str) -> Callable[[Frame, int], Frame]:
    """Reads code that is no lambda, as a function of some whole columns and of the position of the first."""
    call = _WHOLE_FRAME.fullmatch(code)
    match call and (call[1], call[2].split(",", 1), call[2].split(";")):
        case "syntacticalPatternDiscovery", [threshold, replacement], _:
            return lambda x, _: disguised.replace_strays(x, convert.to_float(threshold), replacement)
        case "exponentialMovingAverageImputation", _, [tries, mode, period, *weights] if len(weights) == 3:
            given = smoothing.Weights(*map(convert.to_float, weights))
            return smoothing.Smoothing(convert.to_int(tries), mode, convert.to_int(period), given)
    raise ParseError(f"map needs a lambda, found {code[:80]!r}", "write it as x -> x.toUpperCase()")
