"""The columns of a frame: numbers in NumPy arrays, and text in Arrow arrays or as Python strings."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.kernels.frames import arrow, cells
from dmlrun_runtime.kernels.frames.arrow import Array, Arrow, pa
from dmlrun_runtime.kernels.frames.cells import DTYPES, INTEGER_LIMITS, Cell

MISSING = -1  # the code of a missing cell, which as an index picks the last entry of a table
ARROW_FROM = 20_000  # rows; a shorter column is not worth loading Arrow for

_TYPE_OF = {np.dtype(dtype): name for name, dtype in DTYPES.items()}


class Column(ABC):
    """Cells of one type, any of which may be missing. Frames share columns, so `put` is only for a copy."""

    __slots__ = ("type",)
    type: str

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def cell(self, row: int) -> Cell: ...

    @abstractmethod
    def cells(self) -> list[Any]:
        """Gives the cells as Python's values, with None for the missing."""

    @abstractmethod
    def missing(self) -> Array:
        """Marks the cells that are missing."""

    @abstractmethod
    def take(self, rows: slice | Array) -> Column:
        """The cells in a range, which may be a view, or at some positions."""

    @abstractmethod
    def copy(self) -> NumberColumn | TextColumn:
        """The same cells, in arrays of their own that can be written to."""

    @abstractmethod
    def distinct(self) -> tuple[Array, list[Any]]:
        """The distinct values in the order of their first rows, and before that each row's index into them."""

    @abstractmethod
    def to_arrow(self) -> Arrow: ...

    def words(self) -> tuple[Array, list[str]]:
        """Gives what `distinct` does, with each value as text."""
        return self.distinct()

    def gaps(self) -> Array:
        """Marks the cells that are missing or are empty text. NaN is a value, except to a transform."""
        return self.lookup("".__eq__, True, bool)

    def has_gaps(self) -> bool:
        return bool(self.gaps().any())

    def texts(self) -> list[str | None]:
        """Spells every cell as Java does, with None for the missing."""
        return self.cast("STRING").cells()

    def numbers(self) -> Array:
        """Gives the cells as doubles, with NaN for the missing. It may be the column's own array."""
        return self.lookup(cells.number_in, np.nan, np.float64)

    def lookup(self, function: Callable[[str], Any], if_missing: Any, dtype: Any) -> Array:
        """A function of each cell's text, which is called once for each distinct value."""
        codes, words = self.words()
        return np.array([*map(function, words), if_missing], dtype)[codes]

    def replaced(self, where: Array, new: Column) -> Column:
        """A copy with the cells of `new`, or its one cell, in the marked rows."""
        if not where.any():
            return self
        result = self.copy()
        result.put(where, new)
        return result

    def cast(self, target: str) -> Column:
        if target == self.type:
            return self
        codes, values = self.distinct()
        return column_of([*(cells.convert(value, self.type, target) for value in values), None], target).take(codes)


class NumberColumn(Column):
    """A column of numbers or booleans. `absent` marks the missing cells, where `values` holds zero."""

    __slots__ = ("absent", "values")

    def __init__(self, values: Array, absent: Array | None = None) -> None:
        self.type = _TYPE_OF[values.dtype]
        self.values = values
        self.absent = absent if absent is not None and absent.any() else None

    def __len__(self) -> int:
        return len(self.values)

    def cell(self, row: int) -> Cell:
        return None if self.absent is not None and self.absent[row] else self.values.item(row)

    def cells(self) -> list[Any]:
        values = self.values if self.absent is None else np.where(self.absent, np.array(None), self.values.astype("O"))
        return values.tolist()  # type: ignore[no-any-return]

    def missing(self) -> Array:
        return np.zeros(len(self), bool) if self.absent is None else self.absent

    def gaps(self) -> Array:
        return self.missing()

    def has_gaps(self) -> bool:
        """`absent` may have no mark left, once the missing cells were overwritten in place."""
        return self.absent is not None and bool(self.absent.any())

    def take(self, rows: slice | Array) -> Column:
        return type(self)(self.values[rows], None if self.absent is None else self.absent[rows])

    def copy(self) -> NumberColumn:
        return type(self)(self.values.copy(), None if self.absent is None else self.absent.copy())

    def put(self, rows: slice | Array, new: Column) -> None:
        """Overwrites some rows in place."""
        new = new.cast(self.type)
        assert isinstance(new, NumberColumn)
        self.values[rows] = new.values
        if self.absent is not None or new.absent is not None:
            self.absent = self.missing()
            self.absent[rows] = new.missing()

    def distinct(self) -> tuple[Array, list[Any]]:
        # Floats are told apart by their bits, as by their text: NaN is one value, and -0.0 is not 0.0.
        keys = self.values
        if keys.dtype.kind == "f":
            keys = np.where(keys != keys, keys.dtype.type(np.nan), keys).view(f"i{keys.itemsize}")
        if len(self) >= ARROW_FROM:
            codes, found = _dictionary(arrow.from_numbers(keys, self.absent))
            return codes, arrow.values_of(found, keys.dtype).view(self.values.dtype).tolist()
        codes, distinct_keys = _first_seen(NumberColumn(keys, self.absent).cells())
        return codes, np.array(distinct_keys, keys.dtype).view(self.values.dtype).tolist()

    def to_arrow(self) -> Arrow:
        return arrow.from_numbers(self.values, self.absent)

    def words(self) -> tuple[Array, list[str]]:
        codes, values = self.distinct()
        return codes, [cells.cell_text(value, self.type) for value in values]

    def numbers(self) -> Array:
        values = self.values.astype(np.float64, copy=False)
        return values if self.absent is None else np.where(self.absent, np.nan, values)

    def cast(self, target: str) -> Column:
        if target == self.type or target not in DTYPES:
            return super().cast(target)
        values, absent = self.values, self.absent
        if target == "FP64":
            values = self.numbers() if absent is None else np.where(absent, 0.0, self.numbers())
        elif values.dtype.kind == "f" and not target.startswith("FP"):
            absent = self.missing() | np.isnan(values)
            values = np.where(absent, 0, values)
        if target in INTEGER_LIMITS and len(values):
            for extreme in (values.min(), values.max()):
                cells.convert(extreme.item(), self.type, target)  # raises if it does not fit
        return NumberColumn(values.astype(DTYPES[target], copy=False), absent)


class DecimalColumn(NumberColumn):
    """FP32 numbers that stand for their shortest decimals, so that 4.1 widens to 4.1 and not to 4.0999999."""

    __slots__ = ()

    def cell(self, row: int) -> Cell:
        cell = super().cell(row)
        return None if cell is None else cells.shortest_single(float(cell))

    def numbers(self) -> Array:
        codes, values = self.distinct()
        return np.array([*map(cells.shortest_single, values), np.nan])[codes]


class TextColumn(Column):
    """Text in an array of Python strings and None: the form of short columns, and of those that are written to."""

    __slots__ = ("values",)

    def __init__(self, values: Array, cell_type: str = "STRING") -> None:
        self.type = cell_type
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def cell(self, row: int) -> Cell:
        return self.values[row]  # type: ignore[no-any-return]

    def cells(self) -> list[Any]:
        return self.values.tolist()  # type: ignore[no-any-return]

    def missing(self) -> Array:
        return np.equal(self.values, np.array(None))  # type: ignore[no-any-return]

    def take(self, rows: slice | Array) -> Column:
        return TextColumn(self.values[rows], self.type)

    def copy(self) -> TextColumn:
        return TextColumn(self.values.copy(), self.type)

    def put(self, rows: slice | Array, new: Column) -> None:
        """Overwrites some rows in place."""
        self.values[rows] = new.cast(self.type).copy().values

    def distinct(self) -> tuple[Array, list[Any]]:
        return _first_seen(self.cells())

    def to_arrow(self) -> Arrow:
        codes, words = self.distinct()
        return arrow.from_words(words).take(arrow.from_numbers(codes, codes == MISSING))


class ArrowColumn(Column):
    """Strings in an Arrow array, as files and pandas give them."""

    __slots__ = ("array",)

    def __init__(self, array: Arrow) -> None:
        self.type = "STRING"
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def cell(self, row: int) -> Cell:
        return self.array[row].as_py()  # type: ignore[no-any-return]

    def cells(self) -> list[Any]:
        return self.array.to_pylist()  # type: ignore[no-any-return]

    def missing(self) -> Array:
        mask = arrow.null_mask(self.array)
        return np.zeros(len(self), bool) if mask is None else mask

    def take(self, rows: slice | Array) -> Column:
        return arrow_column(self.array[rows] if isinstance(rows, slice) else self.array.take(arrow.from_numbers(rows)))

    def copy(self) -> TextColumn:
        codes, words = self.distinct()
        return TextColumn(np.array([*words, None], object)[codes])

    def distinct(self) -> tuple[Array, list[Any]]:
        codes, words = _dictionary(self.array)
        return codes, words.to_pylist()

    def to_arrow(self) -> Arrow:
        return self.array

    def numbers(self) -> Array:
        parsed = self._parsed("FP64")
        return super().numbers() if parsed is None else parsed.numbers()

    def cast(self, target: str) -> Column:
        parsed = self._parsed(target) if target in DTYPES else None
        return super().cast(target) if parsed is None else parsed

    def _parsed(self, target: str) -> Column | None:
        """Parses the cells, or gives None if Arrow does not read one's notation, such as `TRUE` for a number."""
        try:
            return number_column(self.array.cast(pa.from_numpy_dtype(DTYPES[target])), target)
        except pa.ArrowInvalid:
            return None


class CodedColumn(Column):
    """Text as positions in a shorter column, whose cells may repeat or be missing. Its numbers stand for their text."""

    __slots__ = ("codes", "entries")

    def __init__(self, codes: Array, entries: Column) -> None:
        """Nothing may write to `entries` afterwards."""
        self.type = "STRING"
        self.codes = codes
        self.entries = entries

    def __len__(self) -> int:
        return len(self.codes)

    def cell(self, row: int) -> Cell:
        return cells.convert(self.entries.cell(int(self.codes[row]) % len(self.entries)), self.entries.type, "STRING")

    def cells(self) -> list[Any]:
        return self.copy().cells()

    def missing(self) -> Array:
        return self.entries.missing()[self.codes]

    def take(self, rows: slice | Array) -> Column:
        codes = self.codes[rows]
        if 2 * len(codes) < len(self.entries):  # a few rows do not keep all the entries
            return self.entries.take(codes % len(self.entries)).cast("STRING")
        return CodedColumn(codes, self.entries)

    def copy(self) -> TextColumn:
        return TextColumn(np.array(self.entries.texts(), object)[self.codes])

    def distinct(self) -> tuple[Array, list[Any]]:
        rows = len(self)
        firsts = np.full(len(self.entries), rows)
        np.minimum.at(firsts, self.codes, np.arange(rows))
        used = np.argsort(firsts)[: np.count_nonzero(firsts < rows)]
        renumbered = np.empty(len(firsts), np.int32)
        renumbered[used], words = self.entries.take(used).words()
        return renumbered[self.codes], words

    def to_arrow(self) -> Arrow:
        entries = self.entries
        is_integer = entries.type in INTEGER_LIMITS  # which Arrow writes as Java does
        texts = (entries if is_integer else entries.cast("STRING")).to_arrow().cast("large_string")
        return texts.take(arrow.from_numbers(np.where(self.codes < 0, self.codes + len(entries), self.codes)))

    def numbers(self) -> Array:
        is_exact = self.entries.type == "FP64" or self.entries.type in INTEGER_LIMITS
        return self.entries.numbers()[self.codes] if is_exact else super().numbers()


def _first_seen(values: list[Any]) -> tuple[Array, list[Any]]:
    seen = dict.fromkeys(values)
    seen.pop(None, None)
    index = dict(zip(seen, range(len(seen)), strict=True)) | {None: MISSING}
    return np.fromiter(map(index.__getitem__, values), np.int32, len(values)), list(seen)


def _dictionary(array: Arrow) -> tuple[Array, Arrow]:
    parts = arrow.chunks(array.dictionary_encode())  # they share one dictionary
    indices = pa.chunked_array([part.indices for part in parts], pa.int32())
    codes, nulls = arrow.values_of(indices, np.int32), arrow.null_mask(indices)
    return codes if nulls is None else np.where(nulls, np.int32(MISSING), codes), parts[-1].dictionary


def cast_by_digits(column: Column, target: str) -> Column:
    """Casts as `Column.cast` does, but an FP32 number becomes the double that its digits spell."""
    if column.type == "FP32" and target == "FP64" and isinstance(column, NumberColumn):
        column = DecimalColumn(column.values, column.absent)
    return column.cast(target)


def column_of(values: Sequence[Cell], cell_type: str = "STRING") -> Column:
    """A column of Python values that have that type already. None is a missing cell."""
    if cell_type not in DTYPES:
        return TextColumn(np.array(values, object), cell_type)
    absent = np.array([value is None for value in values], bool)
    return NumberColumn(np.array([0 if value is None else value for value in values], DTYPES[cell_type]), absent)


def blank_column(rows: int, cell_type: str = "STRING") -> Column:
    """Makes a column as SystemDS allocates one: of zeros, or of missing text."""
    if cell_type in DTYPES:
        return NumberColumn(np.zeros(rows, DTYPES[cell_type]))
    return TextColumn(np.empty(rows, object), cell_type)


def arrow_column(strings: Arrow) -> Column:
    """Makes the column for an Arrow array of strings. A single cell is quicker to use as a Python string."""
    return ArrowColumn(strings) if len(strings) > 1 else column_of(strings.to_pylist())


def number_column(numbers: Arrow, cell_type: str) -> Column:
    """Makes the column for an Arrow array that has that type already."""
    values, absent = arrow.values_of(numbers, DTYPES[cell_type]), arrow.null_mask(numbers)
    return NumberColumn(values if absent is None else np.where(absent, values.dtype.type(0), values), absent)


def arrays_of(column: Column) -> list[Any]:
    """The NumPy arrays that hold its cells and its gaps."""
    return [array for name in ("values", "absent") if (array := getattr(column, name, None)) is not None]
