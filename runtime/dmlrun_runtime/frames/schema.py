"""The names and types of a frame's columns: as they are, as their cells suggest, and changed."""

from __future__ import annotations

import re
from functools import reduce

from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.frames import cells
from dmlrun_runtime.frames.casts import narrowed
from dmlrun_runtime.frames.columns import MISSING, Column, NumberColumn
from dmlrun_runtime.frames.frame import Frame, text_row
from dmlrun_runtime.values import describe

_WITH_GAPS = "·n"
_FIRST_LOOK = 10_000  # rows
_BOOLEAN = re.compile(r"[tT](rue|RUE)?|[fF](alse|ALSE)?|[01](\.0+)?")
_INTEGER = re.compile(r"(-?[0-9]{1,19})(\.0*)?")
_DECIMAL = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?|-?\.[0-9]+")
_NOT_FINITE = re.compile(r"-?inf(inity)?|nan", re.I)
_HASH = re.compile(r"[0-9a-f]{4,16}")


def type_of(x: Frame) -> Frame:
    return text_row(x.schema)


def column_names(x: Frame) -> Frame:
    return text_row(x.names)


def word_type(word: str, so_far: str = "BOOLEAN") -> str:
    """The type that a text looks like, where the column's earlier cells have ruled out those before `so_far`."""
    if so_far == "BOOLEAN" and _BOOLEAN.fullmatch(word):
        return "BOOLEAN"
    if so_far in ("BOOLEAN", "INT32", "INT64") and (integer := _INTEGER.fullmatch(word)):
        for name, limit in cells.INTEGER_LIMITS.items():
            if -limit <= int(integer[1]) < limit:
                return name
    if so_far in cells.DTYPES and _DECIMAL.fullmatch(word):
        number = float(word)
        short = len(word.removeprefix("-")) <= 7 and abs(number) < 1e38
        exact = len(word) < 13 and 1e-5 <= number < 1e4 and cells.shortest_single(number) == number
        return "FP32" if short or exact else "FP64"
    if so_far in cells.DTYPES and _NOT_FINITE.fullmatch(word):
        return "FP32"
    if len(word) == 1 and not so_far.startswith("HASH"):
        return "CHARACTER"
    if _HASH.fullmatch(word):
        return "HASH32" if len(word) <= 8 else "HASH64"
    return "STRING"


def detect(x: Frame, dialect: str) -> Frame:
    return text_row(x.per_column(lambda _, column: _detected_in_2_0(column) if dialect == "2.0" else _detected(column)))


def _detected(column: Column) -> str:
    if isinstance(column, NumberColumn):
        found = narrowed(column.values).type if column.type == "FP64" else column.type
        return found + _WITH_GAPS * bool(column.missing().any())
    if column.type != "STRING":
        return column.type + _WITH_GAPS * bool(column.missing().any())
    if len(column) > _FIRST_LOOK and _detected(column.take(slice(_FIRST_LOOK))) == "STRING":
        return "STRING"
    codes, words = column.distinct()
    found = ""
    for word in filter(None, words):
        kind = word_type(word, found or "BOOLEAN")
        if (found := cells.common_type(found or kind, kind)) == "STRING":
            return found
    return (found or "UNKNOWN") + _WITH_GAPS * bool("" in words or (codes == MISSING).any())


def _detected_in_2_0(column: Column) -> str:
    """Release 2.0 goes by the text of any column. It never looks at the last row, so a stray value there passes."""
    _, words = column.take(slice(max(len(column) - 1, 1))).words()
    found = set()
    for word in words:
        kind = word_type(bare(word), "FP32" if "." in word else "BOOLEAN")
        found.add("FP32" if kind == "FP64" else kind if kind in cells.DTYPES else "STRING")
    return reduce(cells.common_type, found) if found else "UNKNOWN"


def bare(word: str) -> str:
    return word.strip().replace('"', "").lower()


def declared(x: Frame, schema: Frame) -> list[str]:
    """The first row of a schema frame, which must have a cell for each column of `x`."""
    if schema.shape[1] != x.shape[1] or not schema.rows:
        raise ShapeError(f"the schema of {describe(x)} needs a row of {x.shape[1]} types, found {describe(schema)}")
    return [str(column.cell(0)) for column in schema.columns]


def declared_types(x: Frame, schema: Frame) -> list[str]:
    return [cells.type_named(word.removesuffix(_WITH_GAPS)) for word in declared(x, schema)]


def apply(left: Frame, right: Frame) -> Frame:
    """Among several columns, one whose cells do not fit its new type gets the type that they suggest."""
    words, types = declared(left, right), declared_types(left, right)

    def changed(at: int, column: Column) -> Column:
        try:
            result = _without_loss(column, types[at])
        except ArgumentError:
            if left.shape[1] == 1:
                raise
            return column.cast(cells.type_named(_detected(column).removesuffix(_WITH_GAPS)))
        if isinstance(result, NumberColumn) and result is not column and not words[at].endswith(_WITH_GAPS):
            return NumberColumn(result.values)
        return result

    return left.with_columns(left.per_column(changed))


def _without_loss(column: Column, target: str) -> Column:
    result = column.cast(target)
    if result is not column and cells.family(target) in ("INT", "BOOLEAN"):
        before = column.numbers()
        if (lost := (before != result.numbers()) & (before == before)).any():
            raise ArgumentError(f"the cell {column.cell(int(lost.argmax()))} does not fit into a column of {target}")
    return result
