"""Reads a matrix or frame under a site's root. How to read it is for the owner's .mtd to say, never a coordinator."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from dmlrun_runtime.core.errors import ArgumentError, FileError, PrivacyError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.io.files import atomic, formats, hdf5, store
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parts import is_partition


def found(root: Path, name: str) -> Path:
    """Checks all that a reader would open. What is outside the root and what is not there get one answer."""
    path = root / name
    if "\0" not in name and len(name) < 4096 and _is_inside(root, path.parent) and _is_inside(root, path):
        location = atomic.locate(path)
        companions = filter(None, [location.mtd, atomic.dictionaries_of(location.data)])
        opened = chain.from_iterable(map(_within, [location.data, *filter(os.path.lexists, companions)]))
        if path.resolve() != root and all(_is_inside(root, each) for each in opened):
            return path
    hint = "a path starts at the root, and a link must stay under it"
    raise FileError(f"there is no file {name[:200]!r} under the site's root", hint)


def _within(path: Path) -> Iterator[Path]:
    """A file or folder, and only then its parts."""
    yield path
    for entry in path.iterdir() if path.is_dir() else ():
        yield from _within(entry) if is_partition(entry.name) else [entry]


def _is_inside(root: Path, path: Path) -> bool:
    """A pipe or a device is no file, and could block the reader for ever."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and (os.path.isfile(path) or os.path.isdir(path))


def read(path: Path, data_type: str, shares_rows: bool) -> Value:
    if data_type not in ("matrix", "frame"):
        raise ArgumentError("a site reads only matrices and frames")
    with store.read_by(partial(_read_alone, shares_rows)):
        return store.read(path, Metadata(data_type=data_type))


def _read_alone(shares_rows: bool, location: atomic.Location, known: Metadata) -> Value:
    """Of all the formats, only HDF5 has a reader that opens files which the data names."""
    if known.privacy == "private" or known.fine_grained_privacy:
        raise PrivacyError(f"the .mtd of {location.path.name} marks it as private")
    if known.privacy == "private-aggregate" and shares_rows:
        problem = f"the .mtd of {location.path.name} lets only aggregates leave, and this site shares rows"
        raise PrivacyError(problem, "its owner can start the site without --share-rows")
    if known.format == "federated":
        raise PrivacyError(f"{location.path.name} lists the files of other sites, and a site reaches no other")
    module = formats.module_for(location.path, known)
    return hdf5.read(location, known, other_files=False) if module is hdf5 else module.read(location, known)
