"""Matrices in NumPy's .npy format."""

from __future__ import annotations

from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.io.files import pipeline, streams
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.metadata import Metadata


def read(location: Location, metadata: Metadata) -> Matrix:
    with streams.as_local(location.data) as file:
        try:
            # Mapping checks the header's sizes against the file's, and refuses pickles.
            stored = np.lib.format.open_memmap(file, "r")
        except (ValueError, TypeError, OverflowError, SyntaxError, TokenError) as error:
            raise FileError(f"{location.path} is not a whole .npy file of numbers: {error}") from None
        return copied(location.path, stored, metadata)


def copied(path: Path, stored: Any, metadata: Metadata) -> Dense:
    """A matrix with the cells of an array that is on disk: a row for each index of its first dimension."""
    if stored.dtype.kind not in "biuf" or stored.shape is None:
        raise FileError(f"{path} holds {stored.dtype} in the shape {stored.shape}, and not a matrix of real numbers")
    rows, cols = prod(stored.shape[:1]), prod(stored.shape[1:])
    metadata.check_shape(path, rows, cols)
    memory.require_dense(rows, cols)
    result = np.empty((rows, cols))

    def copy(band: slice) -> None:
        result[band] = np.reshape(stored[band if stored.shape else ()], (-1, cols))

    if cols:
        list(pipeline.in_order(copy, pipeline.row_ranges(rows, cols, multiple=8)))
    return result


def write(x: Matrix, target: Path, metadata: Metadata) -> None:
    with target.open("wb") as file:
        header = {"descr": np.dtype(np.float64).str, "fortran_order": False, "shape": tuple(map(int, x.shape))}
        np.lib.format.write_array_header_1_0(file, header)
        for band in pipeline.row_ranges(*x.shape):
            file.write(storage.dense(x[band]).ravel().data)
