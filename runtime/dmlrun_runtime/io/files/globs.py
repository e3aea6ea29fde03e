"""Reads the files that match a pattern as one value, with the rows of each below those of the one before."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.sources import reading
from dmlrun_runtime.core.values import DMLList, Value, kind_of
from dmlrun_runtime.io.files import metadata, snapshot, store
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parts import by_numbers, check_is_plain, has_wildcards
from dmlrun_runtime.state.placement import Placed

_ROW_AFTER_ROW = ("csv", "libsvm", "parquet", "hdf5")  # the parts of other formats say where their cells go
_ALWAYS_WHOLE = ("npy", "mm")


def read(pattern: Path, arguments: Metadata, defaults: Metadata) -> Value:
    """A file that has the very name comes first."""
    with reading(pattern):
        if pattern.exists():
            return store.read(pattern, arguments, defaults)
        base, names = pattern, list[str]()
        while has_wildcards(base) and base.name and not base.exists():
            base, names = base.parent, [base.name, *names]
        found = [snapshot.locate(each) for each in dict.fromkeys(_matches(base, names))]
        if not found:
            raise FileError(f"cannot read {pattern}: no file matches")
        stored = [metadata.load(each.mtd) if each.mtd else Metadata() for each in found]
        shared = {_shared(each, own, arguments) for each, own in zip(found, stored, strict=True)}
        kind, has_mtd = next(iter(shared)), any(each.mtd for each in found)
        is_whole = kind.format in _ALWAYS_WHOLE or (has_mtd and kind.format not in _ROW_AFTER_ROW)
        if len(shared) > 1 or is_whole or (arguments.data_type or kind.data_type) in ("scalar", "list"):
            return _stacked(pattern, found, arguments, defaults)
        counts = [each.rows for each in stored if each.rows is not None]
        kind = kind._replace(rows=sum(counts) if len(counts) == len(found) else None)
        location = Location(pattern, base, found[0].mtd, matches=tuple(found))
        known = metadata.combined(kind, arguments, pattern) if has_mtd else kind.updated(arguments)
        return store.read_data(location, known.updated(defaults))


def _matches(folder: Path, names: list[str]) -> Iterator[Path]:
    """As in a folder of parts, a wildcard passes over hidden names and .mtd files."""
    name, *rest = names
    if not folder.is_dir():
        return
    entries = sorted(folder.iterdir(), key=lambda entry: by_numbers(entry.name))
    check_is_plain(folder, [entry.name for entry in entries])
    if name == "**" and rest:
        yield from _matches(folder, rest)
    for entry in entries:
        if (entry.name[0] in "_." and name[0] not in "_.") or entry.name.endswith(".mtd"):
            continue
        if name == "**" and entry.is_dir():
            yield from () if entry.is_symlink() else _matches(entry, names)
        elif fnmatchcase(entry.name, name):
            yield from _matches(entry, rest) if rest else [entry]


def _shared(location: Location, stored: Metadata, arguments: Metadata) -> Metadata:
    """What files must have in common to be the parts of one value."""
    if not (location.mtd or arguments.format):
        return store.format_of(location)
    return stored._replace(rows=None, nnz=None, format=stored.format or arguments.format)


def _stacked(pattern: Path, found: list[Location], arguments: Metadata, defaults: Metadata) -> Value:
    """Reads each file as a whole value."""
    from dmlrun_runtime.kernels.layout import append

    values = [store.read(each.path, arguments._replace(rows=None, nnz=None), defaults) for each in found]
    if len(values) == 1 and arguments.rows is None:
        return values[0]
    values = [each.to_local() if isinstance(each, Placed) else each for each in values]
    for each, value in zip(found, values, strict=True):
        if not kind_of(value) & (kinds.BLOCK | kinds.FRAME):
            raise FileError(f"cannot read {pattern}: {each.path} is neither a matrix nor a frame")
        if value.shape[1] != values[0].shape[1] or (kind_of(value) ^ kind_of(values[0])) & kinds.FRAME:
            raise FileError(f"cannot read {pattern}: {each.path} has other columns than {found[0].path}")
        if kind_of(value) == kinds.FRAME and value.given_names != values[0].given_names:
            raise FileError(f"cannot read {pattern}: {each.path} names its columns otherwise than {found[0].path}")
    arguments.check_shape(pattern, sum(value.shape[0] for value in values), None)
    return append.bind_lists([DMLList(values)], by_column=False)
