"""The opcodes that read, write and delete files. A name such as `datatype` is the key `data_type`."""

from __future__ import annotations

from pathlib import Path

from dmlrun_runtime.core import convert
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import DMLList, Scalar, Value
from dmlrun_runtime.io.files import progress, store
from dmlrun_runtime.io.files.metadata import Metadata, from_arguments
from dmlrun_runtime.io.files.parts import has_wildcards


def path_of(text: str) -> Path:
    """Makes a local path from a name or from a file: URI, as Hadoop spells them."""
    if not text:
        raise ArgumentError("the name of the file is empty")
    if _is_url(text):
        raise ArgumentError("a URL is not a local path")
    return Path(text.removeprefix("file://") if text.startswith("file://") else text.removeprefix("file:"))


def _is_url(text: str) -> bool:
    return "://" in text and not text.startswith("file://")


def target_of(text: str) -> Path:
    """Makes a path that is local or in an object store."""
    if not _is_url(text):
        return path_of(text)
    from dmlrun_runtime.io.files.remote import paths

    return paths.path_of(text)


def _read(text: str, arguments: Metadata, defaults: Metadata | None = None) -> Value:
    """Only a script's own reads come here. A site calls `store.read`, which knows no URL's text and no pattern."""
    if text.lower().startswith(("https://", "http://")):
        from dmlrun_runtime.io.files.remote import urls, web

        with web.received(urls.parsed(text)) as location, progress.shown(f"reading {location.path}"):
            return store.read_from(location, arguments, defaults)
    if has_wildcards(path := target_of(text)):
        from dmlrun_runtime.io.files import globs

        return globs.read(path, arguments, defaults or Metadata())
    return store.read(path, arguments, defaults)


def load(
    path: str,
    datatype: str | None = None,
    valuetype: str | None = None,
    format: str | None = None,
    rows: int | None = None,
    cols: int | None = None,
    nnz: int | None = None,
    rows_in_block: int | None = None,
    cols_in_block: int | None = None,
    schema: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    fill: bool | None = None,
    default: float | None = None,
    na_strings: DMLList | None = None,
    ind_sep: str | None = None,
    dataset: str | None = None,
    quotes: str | None = None,
) -> Value:
    kind = from_arguments(data_type=datatype, value_type=valuetype, format=format, schema=schema, dataset=dataset)
    sizes = from_arguments(rows=rows, cols=cols, nnz=nnz, rows_in_block=rows_in_block, cols_in_block=cols_in_block)
    missing = _texts(na_strings) if na_strings else None
    text = from_arguments(header=header, sep=sep, fill=fill, default=default, naStrings=missing, indSep=ind_sep)
    return _read(path, kind.updated(sizes).updated(text).updated(from_arguments(quotes=quotes)))


def _texts(value: Value) -> list[str]:
    if isinstance(value, DMLList):
        return [text for item in value.items for text in _texts(item)]
    return [convert.to_str(value)]


def declare(
    path: str,
    data_type: str,
    format: str,
    rows: int | None = None,
    cols: int | None = None,
    blocksize: int | None = None,
    nnz: int | None = None,
    schema: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    fill: bool | None = None,
    default: float | None = None,
    na_strings: str | None = None,
    index_sep: str | None = None,
) -> Value:
    """The instruction always spells out how to parse the file, so only its sizes can contradict the .mtd."""
    sizes = from_arguments(data_type=data_type, format=format, rows=rows, cols=cols, nnz=nnz)
    text = from_arguments(header=header, sep=sep, fill=fill, default=default, naStrings=na_strings, indSep=index_sep)
    return _read(path, sizes, text.updated(from_arguments(schema=schema, rows_in_block=blocksize)))


def read_scalar(path: str, value_type: str) -> Scalar:
    arguments = from_arguments(data_type="scalar", value_type=None if value_type == "UNKNOWN" else value_type)
    return convert.to_scalar(_read(path, arguments))


def save(
    x: Value,
    path: str,
    format: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    sparse: bool | None = None,
    index_sep: str | None = None,
    dataset: str | None = None,
    description: str | None = None,
    blocksize: int | None = None,
) -> None:
    text = from_arguments(header=header, sep=sep, sparse=sparse, indSep=index_sep)
    others = from_arguments(format=format, dataset=dataset, description=description, rows_in_block=blocksize)
    store.write(x, target_of(path), text.updated(others))


def move(x: Value, path: str, format: str) -> None:
    save(x, path, format)


def close(
    path: str,
    delete: bool,
    x: Value | None = None,
    format: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
) -> None:
    if delete:
        store.delete(target_of(path))
    elif x is not None:
        save(x, path, format, header, sep)
