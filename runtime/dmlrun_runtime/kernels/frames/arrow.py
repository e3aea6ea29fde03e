"""Loads PyArrow on first use, and moves arrays between it and NumPy through their buffers.

`pyarrow.array`, `pyarrow.scalar` and `to_numpy` all import pandas, which costs more than most scripts do. So does
passing a Python value to a compute function.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence, Sized
from importlib import import_module
from itertools import accumulate
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from dmlrun_runtime.core import rates

Arrow: TypeAlias = Any  # a pyarrow Array or ChunkedArray
Array: TypeAlias = np.ndarray[Any, Any]  # with one dimension

_MANY_WORDS = 256


class _LazyModule(ModuleType):
    """A module that is imported when one of its names is first used, so that small scripts never load PyArrow."""

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(import_module(self.__name__), name))
        return value


pa = _LazyModule("pyarrow")
pc = _LazyModule("pyarrow.compute")
pcsv = _LazyModule("pyarrow.csv")
pds = _LazyModule("pyarrow.dataset")
pq = _LazyModule("pyarrow.parquet")


def load_seconds() -> float:
    """What the next call of a compute function would spend on loading Arrow."""
    return 0.0 if "pyarrow" in sys.modules else rates.LOAD_ARROW


def _bits(buffer: Any, offset: int, count: int) -> Array:
    return np.unpackbits(np.frombuffer(buffer, np.uint8), count=offset + count, bitorder="little")[offset:].view(bool)


def _bitmap(flags: Array) -> Any:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _joined(parts: list[Array], dtype: Any) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, dtype), *parts])


def chunks(array: Arrow) -> list[Arrow]:
    return [chunk for chunk in getattr(array, "chunks", [array]) if len(chunk)]


def null_mask(array: Arrow) -> Array | None:
    """Marks the cells that are null, or gives None if none is."""
    return values_of(array.is_null(), np.bool_) if array.null_count else None


def values_of(array: Arrow, dtype: Any) -> Array:
    """The cells of an array of numbers or booleans of that type, perhaps read-only. Those under nulls are arbitrary."""
    if dtype == np.bool_:
        return _joined([_bits(chunk.buffers()[1], chunk.offset, len(chunk)) for chunk in chunks(array)], dtype)
    size = np.dtype(dtype).itemsize
    parts = [np.frombuffer(chunk.buffers()[1], dtype, len(chunk), chunk.offset * size) for chunk in chunks(array)]
    return _joined(parts, dtype)


def from_numbers(values: Array, missing: Array | None = None) -> Arrow:
    cells = _bitmap(values) if values.dtype == np.bool_ else pa.py_buffer(np.ascontiguousarray(values))
    valid = None if missing is None else _bitmap(~missing)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, cells])


def from_words(words: Sequence[str]) -> Arrow:
    return strings_from(*encoded(words))


def encoded(words: Sequence[str]) -> tuple[Array, Array]:
    """Gives the bytes and the offsets that `strings_from` takes. Half a surrogate pair becomes "?", as in Java."""
    if len(words) >= _MANY_WORDS:  # zero bytes between them show their ends, with no call for each word
        marked = "\0".join(words).encode(errors="replace")
        ends = np.flatnonzero(np.frombuffer(b"\0" + marked + b"\0", np.uint8) == 0)
        if len(ends) == len(words) + 1:
            return np.frombuffer(marked.translate(None, b"\0"), np.uint8), ends - np.arange(len(ends))
    text = "".join(words)
    parts: Sequence[Sized] = words if text.isascii() else [word.encode(errors="replace") for word in words]
    offsets = np.fromiter(accumulate(map(len, parts), initial=0), np.int64, len(parts) + 1)
    return np.frombuffer(text.encode(errors="replace"), np.uint8), offsets


def strings_from(data: Array | bytes, offsets: Array, missing: Array | None = None) -> Arrow:
    """Makes large strings from their bytes and from where each one begins, with the end of the last."""
    valid = None if missing is None else _bitmap(~missing)
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def bytes_of(strings: Arrow) -> tuple[Array, Array]:
    """Gives the bytes and the offsets of an array of large strings, as `strings_from` takes them."""
    _, offsets, data = strings.buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def glued(*parts: Arrow | str, between: str = "") -> Arrow:
    """Joins large strings row by row. A missing cell adds nothing."""
    operands = [from_words([part])[0] if isinstance(part, str) else part for part in (*parts, between)]
    return pc.binary_join_element_wise(*operands, null_handling="replace")


def decoded(array: Arrow) -> Arrow:
    """The cells themselves, from codes into a dictionary or from views of strings, as Polars has them."""
    if pa.types.is_dictionary(kind := array.type):
        plain = pa.large_string() if pa.types.is_string_view(kind.value_type) else kind.value_type
        return pa.chunked_array([chunk.dictionary.cast(plain).take(chunk.indices) for chunk in chunks(array)], plain)
    return array.cast(pa.large_string()) if pa.types.is_string_view(kind) else array


def row_labels(schema: Any) -> list[str]:
    """The columns in which pandas keeps an index that has no name, as it does once rows are filtered or shuffled."""
    if b"pandas" not in (schema.metadata or {}):
        return []
    return [name for name in schema.names if re.fullmatch(r"__index_level_\d+__|__null_dask_index__", name)]
