"""Which type of column holds each of Arrow's types."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, KindError
from dmlrun_runtime.kernels.frames import arrow, columns, dictionary
from dmlrun_runtime.kernels.frames.arrow import Arrow, pa
from dmlrun_runtime.kernels.frames.cells import DTYPES
from dmlrun_runtime.kernels.frames.columns import CodedColumn, Column, arrow_column, blank_column, number_column
from dmlrun_runtime.kernels.frames.stacking import rejoined


def from_arrow(array: Arrow) -> Column:
    """Makes the column with the cells of an Arrow array. Decimals become doubles.

    Dates, times and UUIDs become text, and so do integers too large for INT64, such as hashes, to keep their digits.
    """
    kind, types = array.type, pa.types
    if types.is_dictionary(kind):
        if (coded := _coded(array)) is not None:
            return coded
        return from_arrow(arrow.decoded(array))
    if kind == pa.uuid():
        return arrow_column(_uuid_texts(array))
    if types.is_decimal(kind):  # by way of its digits, as Arrow's own cast may miss the nearest double
        return from_arrow(array.cast(pa.string()).cast(pa.float64()))
    if types.is_string(kind) or types.is_large_string(kind):
        return arrow_column(array)
    if types.is_null(kind):
        return blank_column(len(array))
    if types.is_boolean(kind):
        target = "BOOLEAN"
    elif types.is_integer(kind):
        target = "INT32" if kind.bit_width + types.is_unsigned_integer(kind) <= 32 else "INT64"
    elif types.is_floating(kind):
        target = "FP32" if kind.bit_width <= 32 else "FP64"
    else:
        target = "STRING"
    wanted = pa.from_numpy_dtype(DTYPES[target]) if target in DTYPES else pa.large_string()
    try:
        array = array if kind == wanted else array.cast(wanted)
    except pa.ArrowNotImplementedError:
        raise KindError(f"a frame cannot hold cells of the type {kind}") from None
    except pa.ArrowInvalid as error:
        if types.is_uint64(kind):
            return arrow_column(array.cast(pa.large_string()))
        raise ArgumentError(f"cells of the type {kind} do not fit into a column of {target}: {error}") from None
    return arrow_column(array) if target == "STRING" else number_column(array, target)


def _coded(array: Arrow) -> Column | None:
    """Keeps long text coded, as pandas, Polars and Parquet hold it, if its chunks share their entries or are long."""
    parts, kind = arrow.chunks(array), array.type.value_type
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)
    if not is_text or len(array) < columns.ARROW_FROM:
        return None
    if any(not part.dictionary.equals(parts[0].dictionary) for part in parts[1:]):
        return rejoined([*map(from_arrow, parts)]) if len(array) >= columns.ARROW_FROM * len(parts) else None
    codes = dictionary.codes_in(pa.chunked_array([part.indices.cast(pa.int32()) for part in parts]))
    entries = arrow_column(parts[0].dictionary.cast(pa.large_string()))
    return CodedColumn.of(codes, columns.joined_texts([entries, blank_column(1)]))


def _uuid_texts(array: Arrow) -> Arrow:
    def texts(chunk: Arrow) -> Arrow:
        digits = np.frombuffer(chunk.buffers()[1][16 * chunk.offset :][: 16 * len(chunk)].hex().lower(), np.uint8)
        data = np.insert(digits.reshape(-1, 32), [8, 12, 16, 20], ord("-"), axis=1)
        return arrow.strings_from(data.ravel(), np.arange(len(chunk) + 1, dtype=np.int64) * 36, arrow.null_mask(chunk))

    return pa.chunked_array([texts(chunk.storage) for chunk in arrow.chunks(array)], pa.large_string())
