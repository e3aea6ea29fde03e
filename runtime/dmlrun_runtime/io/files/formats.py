"""Which module reads and writes each kind of value in each format. It loads on first use."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from dmlrun_runtime.core import packing
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files.metadata import Metadata


class Format(NamedTuple):
    """A module has `read(location, metadata)`. It also has `lines(x, metadata)` if the format is text, and otherwise
    `write(x, target, metadata)`.
    """

    extensions: tuple[str, ...]
    matrix: str
    frame: str | None = None
    is_text: bool = True


FORMATS = {
    "text": Format((".ijv",), "ijv_matrix", "ijv_frame"),
    "csv": Format((".csv", ".tsv"), "csv_matrix", "csv_frame"),
    "mm": Format((".mtx", ".mm"), "matrix_market"),
    "libsvm": Format((".libsvm", ".svm"), "libsvm"),
    "binary": Format((".bin",), "binary_matrix", "binary_frame", is_text=False),
    "compressed": Format((), "compressed_matrix", is_text=False),
    "hdf5": Format((".h5", ".hdf5"), "hdf5", is_text=False),
    "parquet": Format((".parquet",), "parquet", "parquet", is_text=False),
    "npy": Format((".npy",), "npy", is_text=False),
    "federated": Format((), "federated", "federated", is_text=False),
}
MATRIX_MARKET_MARKS = ("%%matrixmarket", "%matrixmarket")  # the second is the Network Repository's


def implied_by(path: Path, to_write: bool = False) -> Metadata:
    """Infers the format from the extension. LIBSVM has spaces everywhere but in SystemDS, and is read with either."""
    extension = Path(path.name.lower().removesuffix(packing.suffix_of(path))).suffix
    name = next((name for name, each in FORMATS.items() if extension in each.extensions), "text")
    return Metadata(format=name, sep="\t" if extension == ".tsv" else " " if to_write and name == "libsvm" else None)


def module_for(path: Path, metadata: Metadata) -> ModuleType:
    chosen = FORMATS[metadata.format or "text"]
    if (name := chosen.frame if metadata.data_type == "frame" else chosen.matrix) is None:
        others = ", ".join(name for name, each in FORMATS.items() if each.frame and each.extensions)
        raise FileError(f"{path}: the format {metadata.format} cannot hold a frame", f"use one of {others}")
    return import_module(f"{__package__}.{name}")
