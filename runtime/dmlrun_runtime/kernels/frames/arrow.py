"""Arrays between NumPy and Arrow, through their buffers.

`pyarrow.array`, `pyarrow.scalar` and `to_numpy` all import pandas, which costs more than most scripts do. So does
passing a Python value to a compute function.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

Arrow: TypeAlias = Any  # a pyarrow Array or ChunkedArray
Array: TypeAlias = np.ndarray[Any, Any]  # with one dimension


def _bits(buffer: Any, offset: int, count: int) -> Array:
    return np.unpackbits(np.frombuffer(buffer, np.uint8), count=offset + count, bitorder="little")[offset:].view(bool)


def _bitmap(flags: Array) -> Any:
    import pyarrow as pa

    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _joined(parts: list[Array], dtype: Any) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, dtype), *parts])


def chunks(array: Arrow) -> list[Arrow]:
    return [chunk for chunk in getattr(array, "chunks", [array]) if len(chunk)]


def null_mask(array: Arrow) -> Array | None:
    """True where a cell is null, or None if none is."""
    return values_of(array.is_null(), np.bool_) if array.null_count else None


def values_of(array: Arrow, dtype: Any) -> Array:
    """The cells of an array of numbers or booleans of that type, perhaps read-only. Those under nulls are arbitrary."""
    if dtype == np.bool_:
        return _joined([_bits(chunk.buffers()[1], chunk.offset, len(chunk)) for chunk in chunks(array)], dtype)
    size = np.dtype(dtype).itemsize
    parts = [np.frombuffer(chunk.buffers()[1], dtype, len(chunk), chunk.offset * size) for chunk in chunks(array)]
    return _joined(parts, dtype)


def from_numbers(values: Array, missing: Array | None = None) -> Arrow:
    import pyarrow as pa

    cells = _bitmap(values) if values.dtype == np.bool_ else pa.py_buffer(np.ascontiguousarray(values))
    valid = None if missing is None else _bitmap(~missing)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, cells])


def from_words(words: Sequence[str]) -> Arrow:
    import pyarrow as pa

    encoded = [word.encode(errors="replace") for word in words]  # half a surrogate pair becomes "?", as in Java
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return pa.Array.from_buffers(
        pa.large_string(), len(words), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    )


def decoded(array: Arrow) -> Arrow:
    """The cells themselves, from codes into a dictionary or from views of strings, as Polars has them."""
    import pyarrow as pa

    if pa.types.is_dictionary(kind := array.type):
        plain = pa.large_string() if pa.types.is_string_view(kind.value_type) else kind.value_type
        return pa.chunked_array([chunk.dictionary.cast(plain).take(chunk.indices) for chunk in chunks(array)], plain)
    return array.cast(pa.large_string()) if pa.types.is_string_view(kind) else array


def uuid_texts(array: Arrow) -> Arrow:
    import pyarrow as pa

    def texts(chunk: Arrow) -> Arrow:
        digits = np.frombuffer(chunk.buffers()[1][16 * chunk.offset :][: 16 * len(chunk)].hex().lower(), np.uint8)
        data = np.insert(digits.reshape(-1, 32), [8, 12, 16, 20], ord("-"), axis=1)
        ends, valid = np.arange(len(chunk) + 1, dtype=np.int64) * 36, _bitmap(values_of(chunk.is_valid(), np.bool_))
        return pa.Array.from_buffers(
            pa.large_string(), len(chunk), [valid, pa.py_buffer(ends), pa.py_buffer(data.ravel())]
        )

    return pa.chunked_array([texts(chunk.storage) for chunk in chunks(array)], pa.large_string())


def row_labels(schema: Any) -> list[str]:
    """The columns in which pandas keeps an index that has no name, as it does once rows are filtered or shuffled."""
    if b"pandas" not in (schema.metadata or {}):
        return []
    return [name for name in schema.names if re.fullmatch(r"__index_level_\d+__|__null_dask_index__", name)]
