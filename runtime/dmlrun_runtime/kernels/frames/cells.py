"""The types of a frame's cells, and single cells from one type to another."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, did_you_mean
from dmlrun_runtime.core.text import double_text, parse_double, parse_integer
from dmlrun_runtime.core.values import kind_of

Cell: TypeAlias = float | int | bool | str | None

# From narrow to wide. Every other type is held as text.
DTYPES: dict[str, Any] = {
    "BOOLEAN": np.bool_,
    "INT32": np.int32,
    "INT64": np.int64,
    "FP32": np.float32,
    "FP64": np.float64,
}
TEXT_TYPES = ("CHARACTER", "HASH32", "HASH64", "STRING")
INTEGER_LIMITS = {"INT32": 2**31, "INT64": 2**63}
TYPE_NAMES = {name: name for name in (*DTYPES, *TEXT_TYPES)}  # by each spelling that a schema may have
TYPE_NAMES |= {"DOUBLE": "FP64", "INT": "INT64", "UINT4": "INT32", "UINT8": "INT32", "UNKNOWN": "STRING"}

_NUMBER_WORDS = {"true": 1.0, "t": 1.0, "false": 0.0, "f": 0.0, "nan": np.nan}
_NUMBER_WORDS |= {sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")}


def type_named(name: str) -> str:
    """The type that a schema spells so, in any case."""
    if (found := TYPE_NAMES.get(name.strip().upper())) is None:
        raise ArgumentError(f"there is no column type {name[:60]!r}", did_you_mean(name, [*DTYPES, *TEXT_TYPES]))
    return found


def common_type(first: str, second: str) -> str:
    """The narrowest type for the cells of both."""
    for ladder in (tuple(DTYPES), ("BOOLEAN", "INT32", "INT64", "HASH32", "HASH64")):
        if first in ladder and second in ladder:
            return max(first, second, key=ladder.index)
    return first if first == second else "STRING"


def family(cell_type: str) -> str:
    """A type without its width: INT, FP, BOOLEAN and so on."""
    return cell_type.rstrip("2346")


def type_of(scalar: float | int | bool | str) -> str:
    return kinds.VALUE_TYPES[kind_of(scalar)]


def shortest_single(x: float) -> float:
    """The double with the fewest digits that rounds to the same FP32 number as `x`."""
    return float(str(np.float32(x)))


def cell_text(cell: float | int | bool | str, cell_type: str = "") -> str:
    """Spells a cell as Java does: `true`, `3`, `6.0`."""
    if type(cell) is float:
        return double_text(shortest_single(cell) if cell_type == "FP32" else cell)
    if type(cell) is bool:
        return "true" if cell else "false"
    return str(cell)


def number_in(text: str) -> float:
    """The number that a text cell stands for. An empty one is NaN."""
    word = text.strip()
    if (number := parse_double(word)) is not None:
        return number
    if (number := _NUMBER_WORDS.get(word.lower() or "nan")) is not None:
        return number
    raise ArgumentError(f"the cell {text[:60]!r} is not a number")


def convert(cell: Cell, source: str, target: str) -> Cell:
    """A cell of the type `source` as one of the type `target`. Fractions are cut off, as by a cast in Java."""
    if cell is None:
        return None
    if target not in DTYPES:
        text = cell_text(cell, source)
        return (text[:1] or None) if target == "CHARACTER" else text
    if isinstance(cell, str):
        if not cell:
            return None
        exact = parse_integer(cell.strip()) if target in INTEGER_LIMITS else None
        cell = number_in(cell) if exact is None else exact
    if target == "BOOLEAN":
        return cell != 0 if cell == cell else None
    if target in INTEGER_LIMITS:
        if cell != cell:
            return None
        if not -INTEGER_LIMITS[target] <= cell < INTEGER_LIMITS[target]:
            raise ArgumentError(f"the cell {cell_text(cell)} does not fit into a column of {target}")
        return int(cell)
    return float(cell)
