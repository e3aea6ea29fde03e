"""Matrices as a dataset of an HDF5 file."""

from __future__ import annotations

import posixpath
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import FileError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.io.files import npy, pipeline, streams
from dmlrun_runtime.io.files.atomic import Location, is_remote
from dmlrun_runtime.io.files.metadata import DEFAULT_DATASET, Metadata
from dmlrun_runtime.io.files.parts import FilePart, parts_of

_NAMES_SHOWN = 10
_MOST_LINKS = 16  # as many as HDF5 follows
_FAILURES = (OSError, KeyError, ValueError, TypeError, RuntimeError)


def _h5py() -> Any:
    try:
        import h5py
    except ImportError:
        raise UnavailableError("the format hdf5 needs h5py", install_hint("hdf5")) from None
    return h5py


def read(location: Location, metadata: Metadata, other_files: bool = True) -> Matrix:
    """Reads a dataset. `other_files` allows a link to another file, and cells in files that the dataset names."""
    other_files = other_files and not is_remote(location.path)  # which would be this machine's
    bands = [_read_part(part, metadata, other_files) for part in parts_of(location)]
    if len(widths := {band.shape[1] for band in bands}) > 1:
        raise FileError(f"the parts of {location.path} differ in their numbers of columns: {sorted(widths)}")
    metadata.check_shape(location.path, sum(band.shape[0] for band in bands), cols := widths.pop())
    return pipeline.stacked(bands, cols)


def _read_part(part: FilePart, metadata: Metadata, other_files: bool) -> Matrix:
    h5py = _h5py()
    try:
        with streams.as_local(part.data) as local, h5py.File(local, "r") as file:
            name = metadata.dataset or (names[0] if len(names := _datasets(file)) == 1 else DEFAULT_DATASET)
            dataset = file.get(name) if other_files or _own_name(file, name) else None
            if not isinstance(dataset, h5py.Dataset):
                names = _datasets(file)
                problem = f"has no dataset {name!r}" if metadata.dataset else f"has {len(names)} datasets"
                raise FileError(f"{part.path} {problem}", f"give dataset as one of {names[:_NAMES_SHOWN]}")
            if not other_files and (dataset.is_virtual or dataset.external):
                raise FileError(f"{part.path} may keep its cells in other files", "save it as a plain dataset")
            _check_sources(part, dataset)
            return npy.copied(part.path, dataset, Metadata())
    except _FAILURES as error:
        raise FileError(f"cannot read {part.path} as HDF5: {error}") from None


def _datasets(file: Any) -> list[str]:
    """Lists one name for each dataset. If the file has none of its own, it lists the links to other files."""
    h5py, names = _h5py(), list[str]()
    file.visititems(lambda name, item: names.append(name) if isinstance(item, h5py.Dataset) else None)
    return names or [name for name in file if isinstance(file.get(name, getlink=True), h5py.ExternalLink)]


def _own_name(file: Any, name: str) -> str | None:
    """The name with its soft links resolved. None if it leads to another file, which is not opened, or in a circle."""
    h5py, done, rest, links = _h5py(), "/", name.split("/"), 0
    while rest:
        here = posixpath.join(done, step) if (step := rest.pop(0)) not in ("", ".") else done
        link = file.get(here, getlink=True) if here != done else None
        if isinstance(link, h5py.ExternalLink) or links > _MOST_LINKS:
            return None
        if isinstance(link, h5py.SoftLink):
            here, rest, links = "/" if link.path.startswith("/") else done, link.path.split("/") + rest, links + 1
        done = here
    return done


def _check_sources(part: FilePart, dataset: Any) -> None:
    """Refuses a virtual dataset whose source is gone, as HDF5 would fill in its cells without a word."""
    for source in dataset.virtual_sources() if dataset.is_virtual else ():
        if "%" in source.file_name + source.dset_name:  # a pattern, for as many sources as there are
            continue
        own = Path(dataset.file.filename)
        given = own if source.file_name == "." else Path(source.file_name)
        places = [*filter(Path.is_file, (given, own.parent / given, own.parent / given.name))]
        if not places:
            raise FileError(f"{part.path} keeps cells in {source.file_name}, which is not there")
        if not any(_has(place, source.dset_name) for place in places):
            raise FileError(f"{part.path} keeps cells in {source.dset_name!r}, which {given.name} does not have")


def _has(path: Path, name: str) -> bool:
    with _h5py().File(path, "r") as file:
        return file.get(name) is not None


def holds_others(path: Path, metadata: Metadata) -> bool:
    """Whether the file at `path` has more in it than the dataset that is to be written."""
    name = metadata.dataset or DEFAULT_DATASET
    if not path.is_file():
        return False
    try:
        with ExitStack() as stack:
            if not (h5py := _h5py()).is_hdf5(local := stack.enter_context(streams.as_local(path))):
                return False
            file = stack.enter_context(h5py.File(local, "r"))
            own = _own_name(file, name)
            if own is None or isinstance(file.get(own), h5py.Group):
                problem = "is a group" if own else "leads to another file"
                raise FileError(f"cannot write {path}: {name!r} {problem}", "give another dataset")
            return bool([f"/{each}" for each in file] != [own] or file.attrs or file.userblock_size)
    except _FAILURES as error:
        raise FileError(f"cannot write {path} and keep its other datasets: {error}") from None


def write(x: Matrix, target: Path, metadata: Metadata) -> None:
    """Adds the dataset to `target`, or makes that. A Python file does the writing, so a full disk is an OSError."""
    if is_remote(target):
        with cast(Any, target).edited() as local:
            write(x, local, metadata)
        return
    name, is_new = metadata.dataset or DEFAULT_DATASET, not target.exists()
    with (
        target.open("w+b" if is_new else "r+b") as stream,
        _h5py().File(stream, "w" if is_new else "r+", libver="earliest") as file,
    ):
        try:
            if (own := _own_name(file, name)) != "/" and own in file:
                del file[own]
            dataset = file.create_dataset(own, x.shape, np.float64)
        except (ValueError, TypeError, KeyError):
            raise FileError(f"{name!r} cannot be the name of a dataset") from None
        for band in pipeline.row_ranges(*x.shape):
            dataset[band] = storage.dense(x[band])
