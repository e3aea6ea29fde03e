"""The names and types of a frame's columns: as they are, as their cells suggest, and changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import describe
from dmlrun_runtime.kernels.frames import cells
from dmlrun_runtime.kernels.frames.casts import narrowed
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame, text_row

_WITH_GAPS = "·n"
_FIRST_LOOK = 10_000  # rows
_BOOLEAN = re.compile(r"[tT](rue|RUE)?|[fF](alse|ALSE)?|[01](\.0+)?")
_INTEGER = re.compile(r"(-?[0-9]{1,19})(\.0*)?")
_DECIMAL = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?|-?\.[0-9]+")
_NOT_FINITE = re.compile(r"-?inf(inity)?|nan", re.I)
_HASH = re.compile(r"[0-9a-f]{4,16}")
_SHORT = "|".join(["[0-9]{1,7}", *(rf"[0-9]{{{digits}}}\.[0-9]{{0,{6 - digits}}}" for digits in range(1, 7))])
# Words that leave a column's type as it is.
_PLAIN = {"INT32": r"-?[0-9]{1,9}", "INT64": r"-?[0-9]{1,18}", "FP32": f"-?(?:{_SHORT})", "FP64": _DECIMAL.pattern}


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
    if dialect == "2.0":  # it never looks at the last row, so a stray value there passes
        looked_at = slice(max(x.rows - 1, 1))
        return text_row(x.per_column(lambda _, column: widest(types_in_2_0(column.take(looked_at)))))
    return text_row(x.per_column(lambda _, column: _detected(column)))


def _detected(column: Column) -> str:
    if isinstance(column, NumberColumn) and column.type == "FP64":
        found = narrowed(column.values).type
    elif column.type != "STRING":
        found = column.type
    elif len(column) > _FIRST_LOOK and widened("", column.take(slice(_FIRST_LOOK))) == "STRING":
        found = "STRING"
    else:
        found = widened("", column)
    return spelt(found, found != "STRING" and column.has_gaps())


def spelt(found: str, with_gaps: bool) -> str:
    return (found or "UNKNOWN") + _WITH_GAPS * (with_gaps and found != "STRING")


def widened(found: str, column: Column) -> str:
    """The type after a column of text, where `found` is that of the cells above it, or empty.

    What a word looks like depends on the type so far, so the words above a change are looked at again if they recur.
    """

    def after(word: str) -> str:
        kind = word_type(word, found or "BOOLEAN")
        return cells.common_type(found or kind, kind)

    codes, words = column.coded()
    seen = 0  # words, above the rows that are left
    while found != "STRING":
        changing = np.zeros(len(words) + 1, bool)
        for at, word in _candidates(words, found):
            if word and after(word) != found:
                changing[at] = True
                if at >= seen:
                    break
        if not (changes := changing[codes]).any():
            break
        row = int(changes.argmax())
        found, seen, codes = (
            after(str(words.cell(int(codes[row])))),
            max(seen, codes[: row + 1].max() + 1),
            codes[row + 1 :],
        )
    return found


def _candidates(words: Column, found: str) -> Iterator[tuple[int, str]]:
    """Gives the words that may change the type, with their positions."""
    is_plain = words.matches(_PLAIN[found]) if found in _PLAIN and words.is_bulk() else np.zeros(len(words), bool)
    places = np.flatnonzero(~is_plain)
    for block in parallel.blocks(0, len(places), _FIRST_LOOK):
        yield from zip(places[block].tolist(), words.take(places[block]).cells(), strict=True)


def types_in_2_0(column: Column) -> set[str]:
    """Release 2.0 goes by the text of any column."""
    kinds = {word_type(bare(word), "FP32" if "." in word else "BOOLEAN") for word in column.words()[1]}
    return {"FP32" if kind == "FP64" else kind if kind in cells.DTYPES else "STRING" for kind in kinds}


def widest(types: set[str]) -> str:
    return reduce(cells.common_type, types) if types else "UNKNOWN"


def bare(word: str) -> str:
    return word.strip().replace('"', "").lower()


def declared(x: Frame, schema: Frame) -> list[str]:
    """The first row of a schema frame, which must have a cell for each column of `x`."""
    if schema.shape[1] != x.shape[1] or not schema.rows:
        raise ShapeError(f"the schema of {describe(x)} needs a row of {x.shape[1]} types, found {describe(schema)}")
    return [str(column.cell(0)) for column in schema.columns]


def declared_types(x: Frame, schema: Frame) -> list[str]:
    return [*map(type_spelt, declared(x, schema))]


def type_spelt(word: str) -> str:
    return cells.type_named(word.removesuffix(_WITH_GAPS))


def apply(left: Frame, right: Frame) -> Frame:
    """Applies a schema. Among several columns, one whose cells do not fit gets the type that they suggest."""
    declared_types(left, right)  # a type that does not exist is no column's fault
    words = declared(left, right)

    def changed(at: int, column: Column) -> Column:
        try:
            return converted(column, words[at])
        except ArgumentError:
            if left.shape[1] == 1:
                raise
            return column.cast(type_spelt(_detected(column)))

    return left.with_columns(left.per_column(changed))


def converted(column: Column, word: str) -> Column:
    """Casts to the type that a schema spells so. Unless that allows for gaps, a missing number becomes zero."""
    result = _without_loss(column, type_spelt(word))
    if isinstance(result, NumberColumn) and result is not column and not word.endswith(_WITH_GAPS):
        return NumberColumn(result.values)
    return result


def _without_loss(column: Column, target: str) -> Column:
    result = column.cast(target)
    if result is not column and cells.family(target) in ("INT", "BOOLEAN"):
        before = column.numbers()
        if (lost := (before != result.numbers()) & (before == before)).any():
            raise ArgumentError(f"the cell {column.cell(int(lost.argmax()))} does not fit into a column of {target}")
    return result
