"""Values that exceed the budget, from Python and to it. They are never in memory whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.files.in_place import in_file
from dmlrun_runtime.banded.graph import BandNode, BlockedFrame, BlockedMatrix
from dmlrun_runtime.banded.moving import addressed, assembled, by_rows
from dmlrun_runtime.banded.operators import layout_for, node_of, real_size, require_room
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import FileError, KindError
from dmlrun_runtime.core.numeric_input import DOUBLE, require_real
from dmlrun_runtime.core.values import Dense, Sparse, Value
from dmlrun_runtime.disk.scratch import ScratchFile

_SAMPLED_ROWS = 1000


def from_memmap(name: str, array: Any) -> Value:
    """Reads it in place, and converts one band at a time."""
    require_real(name, array)
    stored = np.asarray(array).reshape(len(array), -1)
    rows, cols = stored.shape
    memory.require_shape(rows, cols)
    memory.require(8.0 * cols, f"a row of the input {name}")
    x = in_file(lambda span: np.array(stored[span], np.float64, order="C"), rows, cols, 8.0 * cols)
    if stored.dtype is DOUBLE and stored.flags.aligned:
        x.node.local = stored  # for an operator that is not streamed
    return x


def from_dataset(name: str, dataset: Any) -> Value:
    """An Arrow dataset becomes a frame. One that exceeds the budget is scanned once, into a scratch file."""
    from dmlrun_runtime.kernels.frames.arrow import pa, pds
    from dmlrun_runtime.kernels.frames.frame import Frame

    def pieces() -> Iterator[tuple[int, Any]]:
        top = 0
        for batch in dataset.to_batches(batch_size=layout.height, **sparing):
            if not batch.num_rows:
                continue
            if (band := Frame.from_arrow(batch)).schema != header.schema:
                raise KindError(f"a column of the input {name} has integers too large for INT64", "cast it to text")
            yield from addressed(layout, np.arange(top, top := top + batch.num_rows), band)
        if top != rows:
            raise FileError(f"the input {name} changed while it was read")

    # Left to itself, Arrow reads several whole files ahead.
    sparing: dict[str, Any] = {"batch_readahead": 0, "fragment_readahead": 0, "use_threads": False}
    if isinstance(getattr(dataset, "format", None), pds.ParquetFileFormat):
        sparing["fragment_scan_options"] = pds.ParquetFragmentScanOptions(pre_buffer=False, use_buffered_stream=True)
    try:
        rows, sample = dataset.count_rows(), Frame.from_arrow(dataset.head(_SAMPLED_ROWS, **sparing))
        row_bytes = bands.size_of(sample) / max(sample.rows, 1)
        if memory.fits(rows * row_bytes):
            return Frame.from_arrow(dataset.to_table())
        header, layout = bands.taken(sample, np.arange(0)), layout_for(rows, row_bytes)
        node = BandNode(partial(assembled, header), [], layout, row_bytes)
        node.is_in_file, node.file_bytes = True, node.size
        current_runner().load(node, pieces())
    except (pa.ArrowException, OSError) as error:
        raise FileError(f"cannot read the input {name}: {error}") from None
    return BlockedFrame(node, header)


def to_dense(x: BlockedMatrix) -> Dense:
    require_room(8.0 * x.size)
    cells = _MappedArray(np.float64)
    for band in current_runner().streamed(node_of(lambda span, band: storage.dense(band), [x], 0)):
        cells.extend(band)
    stored: Dense = cells.whole().reshape(-1, x.width)
    return stored.T if x.flipped else stored


def to_sparse(x: BlockedMatrix) -> Sparse:
    require_room(real_size(x))
    index_type = np.int32 if x.size < 2**31 else np.int64
    data, indices, ends, count = _MappedArray(np.float64), _MappedArray(index_type), _MappedArray(index_type), 0
    ends.extend([0])
    for band in current_runner().streamed(node_of(lambda span, band: storage.sparse(band), [by_rows(x)], 0)):
        data.extend(band.data[: band.nnz])
        indices.extend(band.indices[: band.nnz])
        ends.extend(band.indptr[1:].astype(np.int64) + count)
        count += band.nnz
    return storage.from_arrays(data.whole(), indices.whole(), ends.whole(), x.shape)


def to_dataframe(x: BlockedFrame) -> Any:
    """Its columns are Arrow's, with a chunk for each band, as only those can stay in a file."""
    import pandas as pd

    from dmlrun_runtime.kernels.frames.arrow import pa

    require_room(x.node.size)
    file = ScratchFile()
    extents = current_runner().run(node_of(lambda span, band: file.put(band.to_arrow()), [x], 0))
    table = pa.concat_tables(map(file.get, extents))
    result = pd.DataFrame(dict(enumerate(map(pd.arrays.ArrowExtensionArray, table.columns))), copy=False)
    result.columns = list(x.names)
    return result


class _MappedArray:
    """Grows in a scratch file, which goes with the read-only array that it gives."""

    def __init__(self, dtype: Any) -> None:
        self._file, self._dtype, self._size = ScratchFile(), dtype, 0

    def extend(self, values: Any) -> None:
        self._size = self._file.append([np.asarray(values, self._dtype).ravel().view(np.uint8)])[1]

    def whole(self) -> Any:
        return np.frombuffer(self._file.view((0, self._size)), self._dtype)
