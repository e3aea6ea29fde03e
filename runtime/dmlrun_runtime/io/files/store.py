"""Reads and writes a value of any kind, with its .mtd."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, cast, runtime_checkable

from dmlrun_runtime.core import convert, kinds, packing
from dmlrun_runtime.core.errors import FileError, LimitError, did_you_mean
from dmlrun_runtime.core.sources import opened_text, reading
from dmlrun_runtime.core.text import parse_boolean, parse_integer, scalar_text
from dmlrun_runtime.core.values import DMLList, Scalar, Value, kind_of
from dmlrun_runtime.io.files import atomic, formats, metadata, numbers, pipeline, progress, snapshot, streams
from dmlrun_runtime.io.files.atomic import Location, is_remote
from dmlrun_runtime.io.files.chunks import write_text
from dmlrun_runtime.io.files.metadata import BLOCK_SIZE, EXACT_TEXT, Metadata
from dmlrun_runtime.io.files.parts import parts_of
from dmlrun_runtime.state.placement import Placed

_VALUE_TYPES = {float: "double", int: "int", bool: "boolean", str: "string"}
_UNNAMED = "null"
_MAX_NESTING = 100

Reader = Callable[[Location, Metadata], Value]
_reader: ContextVar[Reader] = ContextVar("reader")


@runtime_checkable
class _WritesItself(Protocol):
    def write(self, path: Path, target: Path, options: Metadata) -> Metadata | None:
        """Writes its data at `target` from where it lives, and gives its .mtd. None leaves that to this process."""


def read(path: Path, arguments: Metadata, defaults: Metadata | None = None) -> Value:
    """The arguments must agree with the .mtd. `defaults` override it without having to."""

    read_at = partial(read_from, arguments=arguments, defaults=defaults)
    with reading(path), progress.shown(f"reading {path}"):
        if not streams.is_stream(path):
            return snapshot.read(path, read_at)
        with streams.received(path) as copy:
            mtd = atomic.mtd_of(path)
            return read_at(Location(path, copy, mtd if mtd.is_file() else None, is_copy=True))


def read_from(location: Location, arguments: Metadata, defaults: Metadata | None = None) -> Value:
    path = location.path
    if not location.data.exists():
        siblings = path.parent.iterdir() if path.parent.is_dir() else ()
        others = [each.name for each in siblings if not each.name.endswith(".mtd")]
        raise FileError(f"cannot read {path}: there is no such file", did_you_mean(path.name, others))
    stored = Metadata()
    if location.mtd and not (arguments.data_type == "scalar" and arguments.value_type):
        stored = metadata.load(location.mtd)
    try:
        return read_data(location, metadata.combined(stored, arguments, path).updated(defaults or Metadata()))
    except LimitError as error:
        error.message = f"{path}: {error.message}"
        raise


@contextmanager
def read_by(reader: Reader) -> Iterator[None]:
    """Has a back end read the data of matrices and frames, until the `with` ends."""
    token = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(token)


def read_data(location: Location, known: Metadata) -> Value:
    if known.data_type == "scalar":
        return _read_scalar(location, known.value_type or "double")
    if known.data_type == "list":
        return _read_list(location, known)
    if known.format is None and location.mtd is None:
        known = format_of(location).updated(known)
    if location.mtd and known.fill is None:  # SystemDS's default holds for its own kind of file
        known = known._replace(fill=True)
    reader = _reader.get(None) or formats.module_for(location.path, known).read
    return reader(location, known)


def format_of(location: Location) -> Metadata:
    implied = formats.implied_by(location.path)
    if implied.format == "text":
        first = parts_of(location)[0]
        with opened_text(first.data, first.path) as stream:
            if stream.read(14).lower().startswith(formats.MATRIX_MARKET_MARKS):
                return Metadata(format="mm")
    return implied


def _read_scalar(location: Location, value_type: str) -> Scalar:
    text = ""
    for part in parts_of(location):
        with opened_text(part.data, part.path) as stream:
            text += stream.read()
    if value_type == "string":
        return text.removesuffix("\n")
    word = text.strip()
    value: Scalar | None = parse_boolean(word) if value_type == "boolean" else numbers.number(word)
    if value_type == "int" and isinstance(value, float):
        value = parse_integer(word) or (int(value) if value.is_integer() and abs(value) < 2**63 else None)
    if value is None:
        wanted = {"int": "an integer", "boolean": "TRUE or FALSE"}.get(value_type, "a number")
        raise FileError(f"{location.path}:1: expected {wanted}, found {word[:60]!r}", 'text needs value_type="string"')
    return value


def _read_list(location: Location, known: Metadata) -> DMLList:
    matches = filter(None, (atomic.ITEM_MTD.fullmatch(each.name) for each in location.data.iterdir()))
    entries = sorted((int(match[1]), match[2], match[0].removesuffix(".mtd")) for match in matches)
    for position in range(max(len(entries), known.rows or 0)):
        if position >= len(entries) or entries[position][0] != position:
            raise FileError(f"the list {location.path} lacks item {position + 1}, or has it twice")
    known.check_shape(location.path, len(entries), None)
    items = []
    for _, _, name in entries:
        item = Location(location.path / name, location.data / name, mtd := atomic.mtd_of(location.data / name))
        with reading(item.path):
            items.append(read_data(item, Metadata(sep=known.sep, indSep=known.indSep).updated(metadata.load(mtd))))
    names = [name for _, name, _ in entries]
    return DMLList(items, None if set(names) <= {_UNNAMED} else names)


def write(x: Value, path: Path, arguments: Metadata) -> None:
    options = arguments if arguments.format else formats.implied_by(path, to_write=True).updated(arguments)

    def write_data(target: Path) -> str:
        if options.format == "hdf5" and formats.module_for(path, options).holds_others(path, options):
            if kind_of(x) & (kinds.SCALAR | kinds.LIST):
                raise FileError(f"cannot write {path}: it has other datasets, and only a matrix can join them")
            cast(Any, path).copy(target) if is_remote(path) else shutil.copyfile(path, target)
        written = _write(x, path, target, options)
        return "" if written.format == "mm" and written.data_type == "matrix" else metadata.as_json(written)

    with atomic.writing(path), progress.shown(f"writing {path}"):
        if not streams.is_stream(path):
            _committer(path).replace(path, write_data)
            if options.format == "compressed":
                formats.module_for(path, options).drop_dictionaries(snapshot.locate(path))
            return
        if kind_of(x) == kinds.LIST:
            raise FileError(f"cannot write a list to {path}: a list is a folder, and this is a pipe or a device")
        with streams.sent(path) as copy:
            _write(x.to_local() if isinstance(x, Placed) else x, path, copy, options)


def delete(path: Path) -> None:
    with atomic.writing(path):
        _committer(path).delete(path)


def _committer(path: Path) -> ModuleType:
    return import_module(f"{__package__}.remote.commits") if is_remote(path) else atomic


def _write(x: Value, path: Path, target: Path, options: Metadata, depth: int = 0) -> Metadata:
    """Writes the data at `target`, and gives what its .mtd must say."""
    kind, packed = kind_of(x), packing.suffix_of(path)
    if kind & kinds.SCALAR:
        write_text(target, [_scalar_line(x).encode(errors="replace")], packed)
        return Metadata("scalar", _VALUE_TYPES[type(x)], format="text", description=options.description)
    if kind == kinds.LIST:
        _write_list(x, path, target, options, depth)
        return described(x, options)
    if isinstance(x, Placed):
        if isinstance(x, _WritesItself) and (written := x.write(path, target, options)):
            return written
        x = x.to_local()
    x = x if kind == kinds.FRAME else convert.to_matrix(x)
    written = described(x, options, None if kind == kinds.FRAME else pipeline.nonzeros(x))
    module, known = formats.module_for(path, written), options.updated(written)
    if formats.FORMATS[options.format or "text"].is_text:
        write_text(target, module.lines(x, known), packed)
    else:
        module.write(x, target, known)
    return written


def described(x: Value, options: Metadata, nonzeros: int | None = None) -> Metadata:
    """The .mtd of a matrix, frame or list."""
    (rows, cols), kind = x.shape, kind_of(x)
    written = Metadata(rows=rows, cols=cols, format=options.format, description=options.description)
    if kind == kinds.LIST:
        return written._replace(data_type="list", value_type="unknown")
    if kind == kinds.FRAME:
        written = written._replace(data_type="frame", schema=tuple(x.schema))
        written = written._replace(version=EXACT_TEXT if formats.FORMATS[options.format or "text"].is_text else None)
    else:
        written = written._replace(data_type="matrix", value_type="double", nnz=nonzeros)
    return written.updated(_format_details(written, options))


def _scalar_line(x: Scalar) -> str:
    """Reading drops one final line end, so a string that has one gets another."""
    if isinstance(x, str):
        return x + "\n" if x.endswith("\n") else x
    return scalar_text(x).lower() if isinstance(x, bool) else scalar_text(x)


def _format_details(written: Metadata, options: Metadata) -> Metadata:
    if options.format == "csv":
        return Metadata(header=bool(options.header), sep=options.sep or ",")
    if options.format == "libsvm":
        return Metadata(cols=max((written.cols or 0) - 1, 0), sep=options.sep, indSep=options.indSep)
    if options.format in ("binary", "compressed") and written.data_type == "matrix":
        size = options.rows_in_block or BLOCK_SIZE
        return Metadata(rows_in_block=size, cols_in_block=size)
    return Metadata(dataset=options.dataset if options.format == "hdf5" else None)


def _write_list(x: DMLList, path: Path, target: Path, options: Metadata, depth: int) -> None:
    if depth > _MAX_NESTING:
        raise LimitError(f"cannot write lists nested more than {_MAX_NESTING} deep")
    if is_remote(target) and not x.items:
        raise FileError(f"cannot write an empty list to {path}: a store has no empty folders")
    target.mkdir()
    for position, (item, name) in enumerate(zip(x.items, x.names or [_UNNAMED] * len(x.items), strict=True)):
        if not set(name).isdisjoint("/\\\0") or name.endswith(".mtd"):
            raise FileError(f"cannot write the list {path}: the name {name!r} cannot be part of a file's name")
        entry = f"{position}_{name}"
        written = _write(item, path / entry, target / entry, options._replace(description=None), depth + 1)
        atomic.mtd_of(target / entry).write_text(metadata.as_json(written), encoding="utf-8")
