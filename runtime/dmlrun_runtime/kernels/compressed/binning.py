"""`compress(X, bins)`: lossy compression into bins of equal width."""

from __future__ import annotations

import json

from dmlrun_runtime.core.convert import to_dense, to_int
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Value, describe
from dmlrun_runtime.kernels.compressed.coding import compress
from dmlrun_runtime.kernels.compressed.matrix import CompressedMatrix
from dmlrun_runtime.kernels.frames.columns import NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.transform.encode import encode


def compress_bins(x: Value, bins: Value, dialect: str) -> tuple[CompressedMatrix, Frame]:
    """The number of each cell's bin, and the metadata as transformencode gives it. `bins` has each column's count."""
    frame = x if isinstance(x, Frame) else Frame(map(NumberColumn, to_dense(x).T))
    binned, meta = encode(frame, spec_for(x, frame.shape[1], bins), dialect)
    return compress(binned), meta


def spec_for(x: Value, cols: int, bins: Value) -> str:
    counts = [to_int(count) for count in to_dense(bins).ravel().tolist()]
    if len(counts) > cols:
        raise ShapeError(f"compress was given {len(counts)} numbers of bins for {describe(x)}")
    columns = [{"id": at, "method": "equi-width", "numbins": count} for at, count in enumerate(counts, 1)]
    return json.dumps({"ids": True, "bin": columns})
