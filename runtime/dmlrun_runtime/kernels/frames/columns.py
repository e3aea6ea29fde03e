"""The forms of a frame's column: numbers in NumPy arrays, and text in Arrow's layout, as codes or as Python strings.

Each form casts to the others, so they share a module. The work on their arrays is in `strings` (gathering and joining),
`dictionary` (distinct values), `decimals` (parsing) and `notation` (printing).
"""

from __future__ import annotations

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.kernels.frames import arrow, cells, decimals, dictionary, notation, short_strings, strings
from dmlrun_runtime.kernels.frames.arrow import Array, Arrow, pa, pc
from dmlrun_runtime.kernels.frames.cells import DTYPES, INTEGER_LIMITS, Cell
from dmlrun_runtime.kernels.frames.strings import Strings

ARROW_FROM = 20_000  # rows; a shorter column is not worth loading Arrow for

_FEW_NUMBERS = 32
_EXACT_INTEGERS = 2**53
_TYPE_OF = {np.dtype(dtype): name for name, dtype in DTYPES.items()}


class Column:  # no ABC, which would slow every `isinstance`
    """Cells of one type, any of which may be missing. Frames share columns, so `put` is only for a copy."""

    __slots__ = ("type",)
    type: str
    absent: Array | None = None  # only numbers mark their missing cells apart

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

    def filtered(self, rows: Array) -> Column:
        """Does as `take`. The caller has checked that the positions are inside, and each above the last."""
        return self.take(rows)

    @abstractmethod
    def copy(self) -> NumberColumn | TextColumn:
        """The same cells, in arrays of their own that can be written to."""

    @abstractmethod
    def distinct(self) -> tuple[Array, list[Any]]:
        """The distinct values in the order of their first rows, and before that each row's index into them."""

    def pieces(self) -> list[Strings]:
        """Gives the text of the cells, in runs of rows."""
        return [Strings.from_words(self.texts())]

    def to_arrow(self) -> Arrow:
        chunks = [piece.to_arrow() for piece in self.pieces()]
        return chunks[0] if len(chunks) == 1 else pa.chunked_array(chunks, pa.large_string())

    def is_bulk(self) -> bool:
        """Whether it is long text with no Python string for each cell, and so is best worked on by `pieces`."""
        return not isinstance(self, NumberColumn | TextColumn) and len(self) >= ARROW_FROM

    def coded(self) -> tuple[Array, Column]:
        """Gives what `words` does, with the words as a column."""
        codes, words = self.words()
        return codes, column_of(words)

    def equals(self, word: str) -> Array:
        """Marks the cells that have this text."""
        return self.lookup(word.__eq__, False, bool)

    def words(self) -> tuple[Array, list[str]]:
        """Gives what `distinct` does, with each value as text."""
        return self.distinct()

    def gaps(self) -> Array:
        """Marks the cells that are missing or are empty text. NaN is a value, except to a transform."""
        return self.missing() | self.equals("")

    def has_gaps(self) -> bool:
        return bool(self.gaps().any())

    def texts(self) -> list[str | None]:
        """Spells every cell as Java does, with None for the missing."""
        return self.cast("STRING").cells()

    def numbers(self) -> Array:
        """Gives the cells as doubles, with NaN for the missing. It may be the column's own array."""
        return self.lookup(cells.number_in, np.nan, np.float64)

    def matches(self, pattern: str) -> Array:
        """Marks the cells whose whole text matches a regular expression, for Arrow's engine."""
        found = pc.match_substring_regex(self.to_arrow(), rf"\A(?:{pattern})\z")
        return arrow.values_of(found, np.bool_) & ~self.missing()

    def lookup(
        self, function: Callable[[str], Any], if_missing: Any, dtype: Any, known: Mapping[str, Any] | None = None
    ) -> Array:
        """A function of each cell's text, which is called once for each distinct value.

        `known` has patterns for `matches`, each with what the function gives for such text. Many values skip the call.
        """
        codes, words = self.coded()
        table, rest = np.full(len(words) + 1, if_missing, dtype), np.arange(len(words))
        for pattern, result in known.items() if known and words.is_bulk() else ():
            found = words.matches(pattern)
            table[rest[found]] = result
            words, rest = words.take(np.flatnonzero(~found)), rest[~found]
        table[rest] = [*map(function, words.cells())]
        return table.take(codes)

    def replaced(self, where: Array, new: Column) -> Column:
        """A copy with the cells of `new`, or its one cell, in the marked rows."""
        return self.scattered(np.flatnonzero(where), new) if where.any() else self

    def scattered(self, rows: Array, new: Column) -> Column:
        """A copy with the cells of `new`, or its one cell, at some positions."""
        if self.is_bulk():
            codes = np.arange(len(self))
            codes[rows] = np.arange(len(self), len(self) + len(new))
            return joined_texts([self, new.cast("STRING")]).take(codes)
        result = self.copy()
        result.put(rows, new)
        return result

    def cast(self, target: str) -> Column:
        if target == self.type:
            return self
        codes, values = self.distinct()
        return CodedColumn.of(
            codes, column_of([*(cells.convert(each, self.type, target) for each in values), None], target)
        )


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

    def put_cell(self, row: int, value: Scalar) -> None:
        cell = cells.convert(value, "", self.type)
        self.values[row] = 0 if cell is None else cell
        if self.absent is not None or cell is None:
            self.absent = self.missing()
            self.absent[row] = cell is None

    def put(self, rows: slice | Array, new: Column) -> None:
        """Overwrites some rows in place."""
        new = new.cast(self.type)
        assert isinstance(new, NumberColumn)
        self.values[rows] = new.values
        if self.absent is not None or new.absent is not None:
            self.absent = self.missing()
            self.absent[rows] = new.missing()

    def distinct(self) -> tuple[Array, list[Any]]:
        codes, values = self._distinct()
        return codes, values.tolist()

    def _distinct(self) -> tuple[Array, Array]:
        # Floats are told apart by their bits, as by their text: NaN is one value, and -0.0 is not 0.0.
        keys = self.values
        if keys.dtype.kind == "f":
            keys = np.where(keys != keys, keys.dtype.type(np.nan), keys).view(f"i{keys.itemsize}")
        if len(self) >= ARROW_FROM:
            codes, entries = dictionary.of_numbers(keys, self.absent)
            return codes, entries.view(self.values.dtype)
        codes, distinct_keys = dictionary.of_objects(NumberColumn(keys, self.absent).cells())
        return codes, np.array(distinct_keys, keys.dtype).view(self.values.dtype)

    def to_arrow(self) -> Arrow:
        return arrow.from_numbers(self.values, self.absent)

    def words(self) -> tuple[Array, list[str]]:
        codes, values = self.distinct()
        return codes, [cells.cell_text(value, self.type) for value in values]

    def coded(self) -> tuple[Array, Column]:
        if len(self) < ARROW_FROM:
            return super().coded()
        codes, values = self._distinct()
        return codes, ArrowColumn(NumberColumn(values).pieces())

    def pieces(self) -> list[Strings]:
        if self.type.startswith("FP"):
            texts = notation.doubles(self.values if self.type == "FP64" else by_digits(self.values))
        elif self.type in INTEGER_LIMITS and arrow.load_seconds() and self.values.min(initial=0) >= 0:
            texts = Strings.from_counts(self.values)
        else:  # which Arrow writes as Java does
            return [Strings.from_arrow(self.to_arrow().cast(pa.large_string()))]
        return [texts if self.absent is None else texts.without(self.absent)]

    def numbers(self) -> Array:
        values = self.values.astype(np.float64, copy=False)
        return values if self.absent is None else np.where(self.absent, np.nan, values)

    def cast(self, target: str) -> Column:
        if target == "STRING" and len(self) >= ARROW_FROM:
            codes, words = self.coded()
            return CodedColumn.of(codes, joined_texts([words, blank_column(1)]))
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
        codes, values = self._distinct()
        return np.append(by_digits(values), np.nan).take(codes)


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

    def put_cell(self, row: int, value: Scalar) -> None:
        text = value if type(value) is str else scalar_text(value)
        self.values[row] = text if self.type == "STRING" else cells.convert(text, "STRING", self.type)

    def put(self, rows: slice | Array, new: Column) -> None:
        """Overwrites some rows in place."""
        self.values[rows] = new.cast(self.type).copy().values

    def distinct(self) -> tuple[Array, list[Any]]:
        return dictionary.of_objects(self.cells())


class ArrowColumn(Column):
    """Strings in Arrow's layout, as files and pandas give them. NumPy holds the buffers, so Arrow need not load."""

    __slots__ = ("_joined", "_pieces", "_tops")

    def __init__(self, pieces: Sequence[Strings]) -> None:
        self.type = "STRING"
        self._pieces = [piece for piece in pieces if len(piece)] or [Strings.blank(0)]
        self._tops = [0, *accumulate(map(len, self._pieces))]
        self._joined: Strings | None = None  # made for rows in no order

    def __reduce__(self) -> tuple[Any, ...]:
        return ArrowColumn, (self._pieces,)

    def __len__(self) -> int:
        return self._tops[-1]

    def pieces(self) -> list[Strings]:
        return self._pieces

    def cell(self, row: int) -> Cell:
        at = bisect_right(self._tops, row) - 1
        return self._pieces[at].word(row - self._tops[at])

    def cells(self) -> list[Any]:
        return [word for piece in self._pieces for word in piece.words()]

    def missing(self) -> Array:
        if all(piece.absent is None for piece in self._pieces):
            return np.zeros(len(self), bool)
        return np.concatenate([piece.missing() for piece in self._pieces])

    def equals(self, word: str) -> Array:
        return np.concatenate([piece.equals(word) for piece in self._pieces])

    def take(self, rows: slice | Array) -> Column:
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self._tops[-1])
            if stop == start + 1:  # a single cell is quicker to use as a Python string
                return TextColumn(np.array([self.cell(start)], object))
            return ArrowColumn(strings.between(self._pieces, start, stop))
        if len(rows) and 0 <= rows[0] <= rows[-1] < len(self) and (rows[:-1] < rows[1:]).all():
            return self.filtered(rows)
        if self._joined is None:
            self._joined = strings.concatenated(self._pieces)
        return ArrowColumn([self._joined.take(rows)])

    def filtered(self, rows: Array) -> Column:
        return ArrowColumn(strings.filtered(self._pieces, rows))

    def copy(self) -> TextColumn:
        codes, words = self.distinct()
        return TextColumn(np.array([*words, None], object)[codes])

    def coded(self) -> tuple[Array, Column]:
        if strings.is_native(len(self)):
            codes, entries = dictionary.numbered(self._pieces)
            return codes, ArrowColumn([entries])
        if not len(self):
            return np.empty(0, np.int32), self
        codes, words = dictionary.of_arrow(self.to_arrow())
        return codes, arrow_column(words)

    def distinct(self) -> tuple[Array, list[Any]]:
        codes, words = self.coded()
        return codes, words.cells()

    def numbers(self) -> Array:
        if (values := decimals.parse_pieces(self._pieces)) is None:
            return self._other_numbers()
        if len(others := np.flatnonzero(np.isnan(values) & ~self.missing())):
            values[others] = ArrowColumn(self.take(others).pieces())._other_numbers()
        return values

    def _other_numbers(self) -> Array:
        parsed = None if len(self) < ARROW_FROM and arrow.load_seconds() else self._parsed("FP64")
        return super().numbers() if parsed is None else parsed.numbers()

    def exact_numbers(self, target: str) -> Column | None:
        """Parses the cells as doubles, if all are plain decimals from which that type can be had with no loss."""
        if (values := decimals.parse_pieces(self._pieces)) is None:
            return None
        if (absent := np.isnan(values)).any():
            if not np.array_equal(absent, self.gaps()):
                return None
            values[absent] = 0.0
        if target == "FP32" and (values.view(np.int64) % 2**29 == 2**28).any():
            return None  # halfway between two FP32 numbers, where a second rounding may go the wrong way
        limit = min(INTEGER_LIMITS[target], _EXACT_INTEGERS) if target in INTEGER_LIMITS else None
        is_exact = limit is None or -limit < values.min(initial=0) <= values.max(initial=0) < limit
        return NumberColumn(values, absent) if is_exact else None

    def cast(self, target: str) -> Column:
        if target not in DTYPES:
            return super().cast(target)
        if (parsed := self.exact_numbers(target)) is None:
            parsed = self._parsed(target)
        return super().cast(target) if parsed is None else parsed.cast(target)

    def _parsed(self, target: str) -> Column | None:
        """Parses the cells, or gives None if Arrow does not read one's notation, such as `TRUE` for a number."""
        try:
            return number_column(self.to_arrow().cast(pa.from_numpy_dtype(DTYPES[target])), target)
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

    @staticmethod
    def of(codes: Array, entries: Column) -> Column:
        """Gives `entries.take(codes)`. Long text stays coded, so that what follows works on the entries."""
        is_coded = entries.type == "STRING" and len(codes) >= max(ARROW_FROM, len(entries) // 2)
        return CodedColumn(codes, entries) if is_coded else entries.take(codes)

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

    def coded(self) -> tuple[Array, Column]:
        used = dictionary.used_entries(self.codes, len(self.entries))
        renumbered = np.empty(len(self.entries), np.int32)
        renumbered[used], words = self.entries.take(used).coded()
        return renumbered.take(self.codes), words

    def distinct(self) -> tuple[Array, list[Any]]:
        codes, words = self.coded()
        return codes, words.cells()

    def equals(self, word: str) -> Array:
        return self.entries.equals(word).take(self.codes)

    def scattered(self, rows: Array, new: Column) -> Column:
        codes, count = np.where(self.codes < 0, self.codes + len(self.entries), self.codes), len(self.entries)
        codes[rows] = np.arange(count, count + len(new))
        return CodedColumn(codes, joined_texts([self.entries, new]))

    def pieces(self) -> list[Strings]:
        return short_strings.taken(self.entries.pieces(), self.codes)

    def numbers(self) -> Array:
        if self.entries.type == "FP64" or self.entries.type in INTEGER_LIMITS:
            return self.entries.numbers()[self.codes]
        codes, words = self.coded()
        return np.append(words.numbers(), np.nan).take(codes)


def joined_texts(parts: Sequence[Column]) -> Column:
    """Puts the text of columns one below another, and shares their bytes."""
    return ArrowColumn(strings.coalesced([piece for part in parts for piece in part.pieces()]))


def by_digits(singles: Array) -> Array:
    """Gives the doubles that the shortest digits of FP32 numbers spell."""
    if len(singles) < ARROW_FROM and (arrow.load_seconds() or len(singles) < _FEW_NUMBERS):
        return np.array([*map(cells.shortest_single, singles.tolist())])
    return arrow.values_of(arrow.from_numbers(singles).cast(pa.string()).cast(pa.float64()), np.float64)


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
    if cell_type == "STRING" and rows >= ARROW_FROM:
        return ArrowColumn([Strings.blank(rows)])
    return TextColumn(np.empty(rows, object), cell_type)


def arrow_column(texts: Arrow) -> Column:
    """Makes the column for an Arrow array of strings. A single cell is quicker to use as a Python string."""
    column = ArrowColumn([*map(Strings.from_arrow, arrow.chunks(texts))])
    return column if len(column) > 1 else column_of(column.cells())


def number_column(numbers: Arrow, cell_type: str) -> Column:
    """Makes the column for an Arrow array that has that type already."""
    values, absent = arrow.values_of(numbers, DTYPES[cell_type]), arrow.null_mask(numbers)
    return NumberColumn(values if absent is None else np.where(absent, values.dtype.type(0), values), absent)


def arrays_of(column: Column) -> list[Any]:
    """Gives the NumPy arrays that hold a column's cells and its gaps."""
    return [array for name in ("values", "absent") if (array := getattr(column, name, None)) is not None]
