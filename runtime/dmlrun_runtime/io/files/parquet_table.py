"""The parts of a Parquet table as one: columns joined by name, in one type each, and then those of its folders."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import accumulate, groupby
from typing import Any, TypeVar, cast
from urllib.parse import unquote

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, FileError, KindError
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN, parse_boolean, parse_double, parse_integer
from dmlrun_runtime.io.files import progress
from dmlrun_runtime.io.files.atomic import Location, is_remote
from dmlrun_runtime.io.files.parts import FilePart, is_partition, parts_of
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import Arrow, pa, pc, pds, pq
from dmlrun_runtime.kernels.frames.columns import ARROW_FROM

T = TypeVar("T")


@contextmanager
def opened(part: FilePart, int96_unit: str = "us", coded: list[str] | None = None) -> Iterator[Any]:
    remote = is_remote(part.data)
    options = {"pre_buffer": remote, "coerce_int96_timestamp_unit": int96_unit, "read_dictionary": coded}
    try:
        with (
            cast(Any, part.data).arrow_file() if remote else pa.OSFile(os.fsencode(part.data)) as stream,
            pq.ParquetFile(stream, **options) as file,
        ):
            yield file
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except (pa.ArrowException, ArgumentError, KindError, ValueError, TypeError) as error:
        raise FileError(f"cannot read {part.path} as Parquet: {error}") from None


class ParquetTable:
    """A file or a folder of parts. `schema` has the types of a frame's rows; for a matrix each part keeps its own."""

    def __init__(self, location: Location, is_frame: bool) -> None:
        self.parts = parts_of(location, partitioned=True)
        self.groups: list[tuple[FilePart, int, int]] = []  # each with its number in the part, and its rows
        self.size = 0  # bytes, unpacked
        self._is_frame = is_frame
        self._fields: dict[FilePart, list[Any]] = {}
        self._coded: dict[FilePart, list[str]] = {}
        for part in self.parts:
            with opened(part) as file:
                groups = [*map(file.metadata.row_group, range(file.num_row_groups))]
                self.groups += [(part, at, group.num_rows) for at, group in enumerate(groups)]
                self.size += sum(group.total_byte_size for group in groups)
                self._fields[part], self.notes = _fields_of(file), file.schema_arrow.metadata or {}
                self._coded[part] = _coded_names(file, groups) if is_frame else []
        names = self._names(self.parts[0])
        self._orders = {part: self._order(part, names) for part in self.parts}
        self._keys = _partition_keys(location, self.parts, names, is_frame)
        fields = [pa.field(name, self._type(at)) for at, name in enumerate(names)]
        self.schema = pa.schema([*fields, *(pa.field(key, values.type) for key, values in self._keys.items())])
        self._numbers = {part: number for number, part in enumerate(self.parts)}

    @property
    def shape(self) -> tuple[int, int]:
        return sum(rows for _, _, rows in self.groups), len(self.schema)

    def _names(self, part: FilePart) -> list[str]:
        return [field.name for field in self._fields[part]]

    def _order(self, part: FilePart, names: list[str]) -> list[int]:
        if (own := self._names(part)) == names:
            return [*range(len(names))]
        if len(own) != len(names) or sorted(own) != sorted(set(names)):
            odd = min(set(own) ^ set(names) or own)
            raise FileError(f"{part.path} has other columns than {self.parts[0].path}: they differ in {odd!r}")
        positions = {name: at for at, name in enumerate(own)}
        return [positions[name] for name in names]

    def _type(self, at: int) -> Any:
        """pandas saves integers with a gap as doubles, and a part in which a column has only gaps gives it any type."""
        fields = {part: self._fields[part][self._orders[part][at]] for part in self.parts}
        common = fields[self.parts[0]]
        if not self._is_frame:
            return common.type
        if any(field.type != common.type or _is_wide(field.type) for field in fields.values()):
            filled = {part: own for part, field in fields.items() if (own := _as_filled(part, field))}
            common = next(iter(filled.values()), common)
            if any(_is_wide(field.type) for field in filled.values()):  # it fits no column of numbers
                return pa.large_string()
            for part, field in filled.items():
                try:
                    pair = [pa.schema([common]), pa.schema([field])]
                    common = pa.unify_schemas(pair, promote_options="permissive")[0]
                except pa.ArrowException:
                    problem = f"the column {field.name!r} is {field.type} in {part.path}, and {common.type} in others"
                    raise FileError(problem, "give it one type in all the parts") from None
        return common.type

    def tables(
        self, part: FilePart, rows: int | None = None, group: int | range | None = None, coded: bool = False
    ) -> Generator[Any]:
        """Reads all of a part at once, or else so many rows at a time: of some row groups if those are given.

        With `coded`, text that has few values comes as a dictionary.
        """
        groups = range(group, group + 1) if isinstance(group, int) else group

        def pieces(file: Any, names: list[str] | None = None) -> Any:
            if not file.num_row_groups:  # PyArrow 18 fails to read none
                return [file.schema_arrow.empty_table().select(names or range(len(file.schema_arrow)))]
            if rows is None:
                return [file.read(names) if groups is None else file.read_row_groups(groups, names, use_threads=False)]
            return file.iter_batches(rows, groups, names, use_threads=groups is None)

        with opened(part, coded=self._coded[part] if coded else None) as file:
            labels, int96 = arrow.row_labels(file.schema_arrow), _int96_names(file)
            finer = self._int96_pieces(part, pieces, int96)
            ranges = _named_ranges(file).values()
            top = (
                sum(file.metadata.row_group(at).num_rows for at in range(groups.start if groups else 0))
                if ranges
                else 0
            )
            for piece in pieces(file):
                piece, span = piece.drop_columns(labels), slice(top, top := top + piece.num_rows)
                columns = [*piece.columns, *(_range_column(each[span]) for each in ranges)]
                for name, nanoseconds in zip(int96, next(finer).columns if int96 else (), strict=True):
                    at = piece.schema.get_field_index(name)
                    columns[at] = _int96_texts(columns[at], nanoseconds)
                columns = [self._typed(columns[own], at, coded) for at, own in enumerate(self._orders[part])]
                here = arrow.from_numbers(np.full(piece.num_rows if self._keys else 0, self._numbers[part]))
                yield pa.table([*columns, *(values.take(here) for values in self._keys.values())], self.schema.names)

    def map_pieces(self, function: Callable[[Any, FilePart, int], T], rows: int | None = None) -> list[T]:
        """Calls `function(piece, part, first_row)` for all that `tables` gives, and gives the results in order.

        Threads share out the row groups. Where there are too few, PyArrow's own share out the columns.
        """
        tops = [0, *accumulate(count for _, _, count in self.groups)]

        def of_run(part: FilePart, groups: range | None, top: int, last: int) -> Iterator[T]:
            for piece in self.tables(part, rows, groups, coded=True):
                yield function(piece, part, top)
                top += piece.num_rows
                progress.report(top, last)

        def of_groups(start: int, stop: int) -> list[T]:
            results: list[T] = []
            for part, run in groupby(range(start, stop), lambda at: self.groups[at][0]):
                places = [*run]
                groups = range(self.groups[places[0]][1], self.groups[places[-1]][1] + 1) if is_shared else None
                results += of_run(part, groups, tops[places[0]], 0 if start else tops[stop])
            return results

        is_shared = len(self.groups) >= parallel.available()
        runs = parallel.map_ranges(of_groups, len(self.groups), self.size if is_shared else 0)
        return [result for run in runs for result in run]

    @staticmethod
    def _int96_pieces(part: FilePart, pieces: Any, names: list[str]) -> Iterator[Any]:
        with opened(part, "ns") as file:
            yield from pieces(file, names)

    def _typed(self, column: Arrow, at: int, coded: bool) -> Arrow:
        if not self._is_frame:
            return column.cast(pa.float64(), safe=False) if column.type == pa.uint64() else column
        if (wanted := self.schema[at].type) == column.type or (
            coded and _is_text(wanted) and pa.types.is_dictionary(column.type) and _is_text(column.type.value_type)
        ):
            return column
        return pa.nulls(len(column), wanted) if column.null_count == len(column) else arrow.decoded(column).cast(wanted)


def _fields_of(file: Any) -> list[Any]:
    """Lists a file's fields in the types that `tables` reads them in, without the row labels of pandas."""
    schema, int96 = file.schema_arrow, _int96_names(file)
    uuids = {column.path for column in file.schema if column.logical_type.type == "UUID"}  # PyArrow 21 knows them
    labels = arrow.row_labels(schema)
    stored = [
        pa.field(each.name, pa.large_string() if each.name in int96 else pa.uuid() if each.name in uuids else each.type)
        for each in schema
        if each.name not in labels
    ]
    return [*stored, *(pa.field(name, pa.int64()) for name in _named_ranges(file))]


def _is_text(kind: Any) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _coded_names(file: Any, groups: list[Any]) -> list[str]:
    """Names the long columns of text that are stored as codes. Spelt out, a cell would take four bytes at least."""
    schema, rows = file.schema_arrow, file.metadata.num_rows
    if rows < ARROW_FROM * max(len(groups), 1) or [column.path for column in file.schema] != schema.names:
        return []
    return [
        field.name
        for at, field in enumerate(schema)
        if _is_text(field.type) and sum(group.column(at).total_uncompressed_size for group in groups) < 2.5 * rows
    ]


def _named_ranges(file: Any) -> dict[str, range]:
    """pandas saves an index of evenly spaced integers, such as ids, as a note in place of a column."""
    schema = file.schema_arrow
    try:
        ranges = {
            str(each["name"]): range(each["start"], each["stop"], each["step"])
            for each in (schema.pandas_metadata or {}).get("index_columns", ())
            if isinstance(each, dict) and each["name"] is not None
        }
    except (ValueError, TypeError, KeyError):
        return {}
    # The note outlives a slice or a partition of its table.
    return {
        name: ids for name, ids in ranges.items() if len(ids) == file.metadata.num_rows and name not in schema.names
    }


def _range_column(ids: range) -> Arrow:
    return arrow.from_numbers(ids.start + ids.step * np.arange(len(ids), dtype=np.int64))


def _is_wide(kind: Any) -> bool:
    """Whether it holds integers that a double or an int64 may not, as a database's NUMBER(38, 0) does."""
    return bool(kind == pa.uint64() or (pa.types.is_decimal(kind) and kind.scale == 0 and kind.precision > 15))


def _as_filled(part: FilePart, field: Any) -> Any:
    """The field in a plain type, or None if it has only gaps. It stays wide only if int64 is too small."""
    with opened(part) as file:
        if field.name in _named_ranges(file):
            return field
        for batch in file.iter_batches(columns=[field.name]) if file.num_row_groups else ():
            if (cells := batch.column(0)).null_count < len(cells):
                if not _is_wide(field.type):
                    return field.with_type(arrow.decoded(pa.nulls(0, field.type)).type)
                ends = pc.min_max(file.read([field.name]).column(0)).as_py()
                return field.with_type(pa.int64()) if LONG_MIN <= ends["min"] <= ends["max"] <= LONG_MAX else field
    return None


def _int96_names(file: Any) -> list[str]:
    names = file.schema_arrow.names
    return [column.path for column in file.schema if column.physical_type == "INT96" and names.count(column.path) == 1]


def _int96_texts(microseconds: Arrow, nanoseconds: Arrow) -> Arrow:
    """Spark's and Hive's timestamps need over 64 bits. As nanoseconds they wrap, but keep their last digits."""
    coarse, fine = (arrow.values_of(each, np.int64) for each in (microseconds, nanoseconds))
    digits = pc.utf8_lpad(arrow.from_numbers(fine - coarse * 1000).cast(pa.large_string()), 3, "0")
    return pc.binary_join_element_wise(microseconds.cast(pa.large_string()), digits, arrow.from_words([""])[0])


def _partition_keys(location: Location, parts: list[FilePart], stored: list[str], is_frame: bool) -> dict[str, Arrow]:
    """Gives each part's value for each key of the folders `key=value` that is not also stored in the parts."""
    top = location.data.absolute()
    folders = [[*filter(is_partition, part.data.absolute().relative_to(top).parts[:-1])] for part in parts]
    if not any(folders):
        return {}
    keys = [[name.partition("=")[0] for name in each] for each in folders]
    if odd := next((part for part, own in zip(parts, keys, strict=True) if own != keys[0]), None):
        raise FileError(f"{odd.path} is not in folders of the same keys as {parts[0].path}")
    try:
        names = [*map(unquote, keys[0])]
        partitioning = pds.HivePartitioning(pa.schema([(name, pa.string()) for name in names]))
        values = [pds.get_partition_keys(partitioning.parse("/".join(["", *each, ""]))) for each in folders]
    except pa.ArrowException as error:
        raise FileError(f"cannot read the names of the folders in {location.path}: {error}") from None
    return {name: _key_values([each.get(name) for each in values], is_frame) for name in names if name not in stored}


def _key_values(texts: list[str | None], is_frame: bool) -> Arrow:
    """Parses a key's values. In a frame, text such as the postcode 01234 stays, as its number is spelt otherwise."""
    for parse in (parse_integer, parse_double, parse_boolean):
        values = {text: parse(text) for text in texts if text is not None}
        if all(
            value is not None and (not is_frame or str(value).lower() == text.lower()) for text, value in values.items()
        ):
            return pa.array([None if text is None else values[text] for text in texts])
    return pa.array(texts, pa.string())
