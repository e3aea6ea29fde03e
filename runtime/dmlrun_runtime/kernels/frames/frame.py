"""The frame value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from dmlrun_runtime.core import kinds, memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, DMLError
from dmlrun_runtime.core.values import Composite
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import pa
from dmlrun_runtime.kernels.frames.arrow_types import from_arrow
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, arrays_of, column_of

T = TypeVar("T")

_BYTES_PER_COLUMN = 256
_WORK_PER_CELL = 8  # a frame's cell is hashed or parsed, which takes several times as long as arithmetic


class Frame(Composite):
    """A table of typed columns of equal length.

    `given_names` is None where the columns go by their positions. Transform metadata has `distinct`, each column's
    number of values or bins (0 for none), and `missing`, the value that takes the place of its missing cells.
    """

    __slots__ = ("columns", "distinct", "given_names", "missing", "private", "row_reads", "rows")
    kind = kinds.FRAME

    def __init__(
        self,
        columns: Iterable[Column],
        names: Iterable[str] | None = None,
        *,
        rows: int = 0,  # of a frame with no columns
        distinct: Iterable[int] | None = None,
        missing: Iterable[str | None] | None = None,
    ) -> None:
        self.columns = list(columns)
        self.rows = len(self.columns[0]) if self.columns else rows
        self.given_names = None if names is None else tuple(names)
        self.distinct = None if distinct is None else tuple(distinct)
        self.missing = None if missing is None else tuple(missing)
        self.private: set[int] = set()  # the columns that an update has copied for this frame alone
        self.row_reads = 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, len(self.columns)

    @property
    def names(self) -> tuple[str, ...]:
        return self.given_names or default_names(len(self.columns))

    @property
    def schema(self) -> tuple[str, ...]:
        return tuple(column.type for column in self.columns)

    def arrays(self) -> Iterable[Any]:
        return (array for column in self.columns for array in arrays_of(column))

    def written_arrays(self) -> Iterable[Any]:
        return (array for at in self.private for array in arrays_of(self.columns[at]))

    def notes(self) -> list[tuple[int, str | None]]:
        """Gives each column's entries of `distinct` and `missing`."""
        count = len(self.columns)
        return list(zip(self.distinct or [0] * count, self.missing or [None] * count, strict=True))

    def with_columns(self, columns: Iterable[Column]) -> Frame:
        """Makes a frame of as many other columns, under the same names and metadata."""
        return Frame(columns, self.given_names, rows=self.rows, distinct=self.distinct, missing=self.missing)

    @property
    def header(self) -> Frame:
        """The frame's names, types and metadata, with no rows."""
        return self.with_columns(column.take(slice(0)) for column in self.columns)

    def select(self, positions: Sequence[int]) -> Frame:
        """Makes a frame of some of the columns. Those with no names of their own are numbered afresh."""

        def picked(entries: Sequence[T] | None) -> list[T] | None:
            return None if entries is None else [entries[at] for at in positions]

        names = self.given_names
        if names and names[0] == "C1" and names == default_names(len(names)):
            names = None
        columns = [self.columns[at] for at in positions]
        return Frame(
            columns, picked(names), rows=self.rows, distinct=picked(self.distinct), missing=picked(self.missing)
        )

    def per_column(self, function: Callable[[int, Column], T], in_turn: bool = False) -> list[T]:
        """Calls `function(position, column)` for every column, on all cores. An error gains the column's name.

        `in_turn` leaves the cores to the function's own loops.
        """

        def one(at: int) -> T:
            try:
                return function(at, self.columns[at])
            except DMLError as error:
                raise type(error)(f"in column {at + 1} ({self.names[at]}), {error.message}", error.hint) from None

        count, work = len(self.columns), self.rows * len(self.columns) * _WORK_PER_CELL
        if in_turn or count == 1 or parallel.threads_for(work) == 1:
            return [*map(one, range(count))]
        # Text takes the longest, so it goes first, and each thread takes the next column when it is free.
        waiting = iter(sorted(range(count), key=lambda at: isinstance(self.columns[at], NumberColumn)))
        results: list[Any] = [None] * count
        errors: dict[int, DMLError] = {}

        def take_columns(_start: int, _stop: int) -> None:
            for at in waiting:
                try:
                    results[at] = one(at)
                except DMLError as error:
                    errors[at] = error

        parallel.map_ranges(take_columns, count, work)
        if errors:
            raise errors.pop(min(errors))
        return results

    @staticmethod
    def from_arrow(table: Any) -> Frame:
        kept = table.drop_columns(arrow.row_labels(table.schema))
        return Frame(map(from_arrow, kept.columns), kept.column_names, rows=table.num_rows)

    def to_arrow(self) -> Any:
        return pa.Table.from_arrays([column.to_arrow() for column in self.columns], names=list(self.names))


def default_names(count: int) -> tuple[str, ...]:
    return tuple(f"C{at}" for at in range(1, count + 1))


def text_row(words: Iterable[str]) -> Frame:
    return Frame(column_of([word]) for word in words)


def require_cells(rows: int, cols: int) -> None:
    """Refuses a size that the script chose for a frame, if it is negative or will not fit."""
    if rows < 0 or cols < 0:
        raise ArgumentError(f"a frame cannot have a negative size: {rows}x{cols}")
    memory.require(max(cols, 1) * (rows * 8 + _BYTES_PER_COLUMN), f"a {rows}x{cols} frame")
