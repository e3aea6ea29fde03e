"""What Java does with strings, where SystemDS's answers show it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.strings import WORK_PER_STRING, Strings


def _utf16(text: str) -> Array:
    return np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(_utf16(text))


def to_units(text: str) -> str:
    """Replaces each character above U+FFFF by its two surrogates, so that positions count as in Java."""
    return text if text.isascii() or max(text) <= "\uffff" else "".join(map(chr, _utf16(text).tolist()))


def from_units(text: str) -> str:
    return text if text.isascii() else _utf16(text).tobytes().decode("utf-16-le", "replace")


def hash_codes(words: Sequence[str]) -> Array:
    """`String.hashCode` of each word: its UTF-16 units as digits in base 31, modulo 2^32."""
    units = _utf16(text := "".join(words))
    lengths = np.fromiter(map(len if len(units) == len(text) else utf16_length, words), np.int64, len(words))
    ends = np.cumsum(lengths)
    powers = np.cumprod(np.r_[1, np.full(lengths.max(initial=0), 31)], dtype=np.uint32)
    terms = units * powers[np.repeat(ends - 1, lengths) - np.arange(len(units))]
    sums = np.concatenate([np.zeros(1, np.uint32), np.cumsum(terms, dtype=np.uint32)])
    return (sums[ends] - sums[ends - lengths]).view(np.int32)  # type: ignore[no-any-return]


def bucket_counts(keys: Array | int) -> Array:
    """Counts the buckets of a `HashMap` that holds so many keys. It lists its keys bucket by bucket."""
    return 1 << np.maximum(4, np.ceil(np.log2(np.maximum(keys, 1) / 0.75))).astype(np.int64)


def spread(codes: Array) -> Array:
    """Gives, for each hash code, the number whose low bits are its bucket."""
    unsigned = codes.view(np.uint32)
    return unsigned ^ (unsigned >> 16)


def bucket_order(codes: Array) -> Array:
    """The positions of distinct keys with these hash codes, in the order that a `HashMap` lists them."""
    buckets = spread(codes) & (bucket_counts(len(codes)) - 1)
    return np.sort(buckets.astype(np.int64) << 32 | np.arange(len(codes))) & (2**32 - 1)  # type: ignore[no-any-return]


def hash_order(words: Sequence[str]) -> list[int]:
    return bucket_order(hash_codes(words)).tolist()  # type: ignore[no-any-return]


def string_hashes(strings: Strings) -> Array:
    """Gives what `hash_codes` does, in native code."""
    codes = np.empty(len(strings), np.int32)
    _hash(
        parallel.split(len(strings), len(strings) * WORK_PER_STRING), strings.data, strings.starts, strings.stops, codes
    )
    return codes


@parallel_loop
def _hash(first: int, last: int, data: Array, starts: Array, stops: Array, codes: Array) -> None:
    for row in range(first, last):
        code, at, stop = 0, starts[row], stops[row]
        while at < stop:
            point = data[at]
            at += 1
            if point >= 0x80:
                point &= 0x1F if point < 0xF0 else 0x07
                while at < stop and data[at] >> 6 == 2:
                    point, at = point << 6 | data[at] & 0x3F, at + 1
                if point > 0xFFFF:
                    code, point = code * 31 + 0xD7C0 + (point >> 10), 0xDC00 | point & 0x3FF
            code = code * 31 + point
        codes[row] = code
