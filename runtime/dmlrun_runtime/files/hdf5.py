"""Matrices as a dataset of an HDF5 file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.errors import FileError, UnavailableError
from dmlrun_runtime.extras import install_hint
from dmlrun_runtime.files import npy, pipeline
from dmlrun_runtime.files.atomic import Location
from dmlrun_runtime.files.chunks import Part, parts_of
from dmlrun_runtime.files.metadata import Metadata
from dmlrun_runtime.values import Matrix

_DEFAULT_DATASET = "systemdsh5"
_NAMES_SHOWN = 10


def _h5py() -> Any:
    try:
        import h5py
    except ImportError:
        raise UnavailableError("the format hdf5 needs h5py", install_hint("hdf5")) from None
    return h5py


def read(location: Location, metadata: Metadata, other_files: bool = True) -> Matrix:
    """`other_files` allows a dataset whose cells are in files that it names. A link to a dataset is never followed."""
    parts = [_read_part(part, metadata, other_files) for part in parts_of(location)]
    return pipeline.stacked_parts(location, metadata, parts)


def _read_part(part: Part, metadata: Metadata, other_files: bool) -> Matrix:
    h5py = _h5py()
    try:
        with h5py.File(part.data, "r") as file:
            names: list[str] = []
            file.visititems(lambda name, item: names.append(name) if isinstance(item, h5py.Dataset) else None)
            name = metadata.dataset or (names[0] if len(names) == 1 else _DEFAULT_DATASET)
            if name.strip("/") not in names:
                problem = f"has no dataset {name!r}" if metadata.dataset else f"has {len(names)} datasets"
                raise FileError(f"{part.path} {problem}", f"give dataset as one of {names[:_NAMES_SHOWN]}")
            dataset = file[name]
            if not other_files and (dataset.is_virtual or dataset.external):
                raise FileError(f"{part.path} may keep its cells in other files", "save it as a plain dataset")
            return npy.copied(part.path, dataset, Metadata())
    except (OSError, KeyError, ValueError, TypeError, RuntimeError) as error:
        raise FileError(f"cannot read {part.path} as HDF5: {error}") from None


def write(x: Matrix, target: Path, metadata: Metadata) -> None:
    """Through a Python file, so that a full disk is an OSError like any other."""
    name = metadata.dataset or _DEFAULT_DATASET
    with target.open("w+b") as stream, _h5py().File(stream, "w", libver="earliest") as file:
        try:
            dataset = file.create_dataset(name, x.shape, np.float64)
        except ValueError:
            raise FileError(f"{name!r} cannot be the name of a dataset") from None
        for band in pipeline.row_ranges(*x.shape):
            dataset[band] = storage.dense(x[band])
