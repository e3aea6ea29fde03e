"""The ways to turn one column into numbers. Each is fitted to a column, or loaded from its column of metadata."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import ArgumentError, BoundsError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, describe
from dmlrun_runtime.kernels.frames import cells, java, specs, strings
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.tokens import expanded
from dmlrun_runtime.kernels.frames.transform.vocabulary import SEPARATOR, Vocabulary

_LETTERS = re.compile(r"[^\W\d_]+")
_HEXADECIMAL = re.compile(r"[0-9a-fA-F]{0,16}")
_SCANNED_BINS = 10  # SystemDS scans this many bins, and searches more by halving


class Encoder:
    size = 0  # the number of codes
    first_code = 1
    counts_distinct = False  # whether the metadata records `size`

    @property
    def width(self) -> int:
        return 1

    def fit(self, column: Column) -> Any:
        """Learns from a column, and gives what `apply` would."""
        return self.apply(column)

    def load(self, entries: Column) -> None:
        """Takes up what `entries` gave, which may have missing cells below it."""

    def entries(self) -> Column:
        return column_of([])

    def apply(self, column: Column) -> Any:
        """A number for each row, with NaN where there is none, or else a matrix."""
        raise NotImplementedError

    def decode(self, values: Array) -> Column:
        return NumberColumn(values)


class PassThrough(Encoder):
    def apply(self, column: Column) -> Any:
        try:
            return column.numbers()
        except ArgumentError as error:
            raise ArgumentError(error.message, "name the column under recode, dummycode or hash") from None


class Recode(Encoder):
    """Numbers the values in the order of their first rows."""

    counts_distinct = True

    def __init__(self) -> None:
        self.vocabulary = Vocabulary.empty()

    def _adopt(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.size = vocabulary, vocabulary.size

    @property
    def codes(self) -> dict[str, int]:
        return dict(zip(self.vocabulary.words.cells(), self.vocabulary.codes.tolist(), strict=True))

    def learn(self, words: list[str]) -> None:
        self._adopt(self.vocabulary.extended(column_of(words)))

    def fit(self, column: Column) -> Any:
        rows, words = column.coded()
        self._adopt(Vocabulary.empty().extended(words))
        codes = np.full(len(words) + 1, np.nan)
        codes[:-1][~words.gaps()] = self.vocabulary.codes
        return codes.take(rows)

    def load(self, entries: Column) -> None:
        self._adopt(Vocabulary.from_entries(entries))

    def entries(self) -> Column:
        return self.vocabulary.entries()

    def apply(self, column: Column) -> Any:
        return self.vocabulary.codes_of(column)

    def decode(self, values: Array) -> Column:
        return self.vocabulary.words_of(values)


class WordEmbedding(Recode):
    """The row of a matrix that a word's code picks, or zeros."""

    vectors: Dense | None = None

    @property
    def width(self) -> int:
        return 1 if self.vectors is None else self.vectors.shape[1]

    def fit(self, column: Column) -> Any:
        raise ArgumentError("word_embedding is for transformapply", "recode the words first, to get the metadata")

    def apply(self, column: Column) -> Any:
        if self.vectors is None:
            raise ArgumentError("word_embedding needs the argument embedding")
        if self.size > len(self.vectors):
            raise BoundsError(f"there are {self.size} words, and the embedding is {describe(self.vectors)}")
        memory.require_dense(len(column), self.width)
        codes = super().apply(column)
        known = codes == codes
        result = np.zeros((len(codes), self.width))
        result[known] = self.vectors[codes[known].astype(np.intp) - 1]
        return result


class BagOfWords(Recode):
    """Counts each run of letters, in lower case."""

    counts_distinct = False

    @property
    def width(self) -> int:
        return self.size

    def fit(self, column: Column) -> Any:
        return self._counts(column, learning=True)

    def apply(self, column: Column) -> Any:
        return self._counts(column, learning=False)

    def _counts(self, column: Column, learning: bool) -> Any:
        documents, texts = column.words()
        found = [_LETTERS.findall(text.lower()) for text in texts]
        tokens, words = column_of([word for each in found for word in each]).distinct()
        if learning:
            self.learn(words)
        rows, places = expanded(documents, [*map(len, found)])
        codes = self.vocabulary.codes_of(column_of(words))[tokens][places]
        rows, cols = rows[codes == codes], codes[codes == codes].astype(np.int64) - 1
        shape = len(column), self.size
        if storage.prefers_sparse(*shape, len(rows)):
            return storage.sparse((np.ones(len(rows)), (rows, cols)), shape)
        return np.bincount(rows * self.size + cols, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float64)


class Hash(Encoder):
    def __init__(self, size: int, dialect: str) -> None:
        self.size = size
        self.first_code = 0 if dialect == "2.0" else 1

    def load(self, entries: Column) -> None:
        if texts := _filled(entries):
            self.size = specs.positive(texts[0].removeprefix("¿"), "the K of a hashed column in the metadata")

    def entries(self) -> Column:
        return column_of([str(self.size)])

    def apply(self, column: Column) -> Any:
        if isinstance(column, NumberColumn) and self.first_code:
            return np.where(column.missing(), np.nan, self._codes(_number_hashes(column.values)))
        if isinstance(column, ArrowColumn) and strings.is_native(len(column)):
            hashes = np.concatenate([*map(java.string_hashes, column.pieces())])
            return np.where(column.missing(), np.nan, self._codes(hashes))
        rows, words = column.words()
        is_hexadecimal = cells.family(column.type) == "HASH" and self.first_code
        hashes = _number_hashes(_spelt_numbers(words, column.type)) if is_hexadecimal else java.hash_codes(words)
        return np.append(self._codes(hashes), np.nan)[rows]

    def _codes(self, hashes: Array) -> Array:
        codes = np.fmod(hashes, float(self.size))
        return np.abs(codes) + 1 if self.first_code else np.where(codes < 0, np.nan, np.abs(codes))


def _filled(entries: Column) -> list[Any]:
    return entries.take(np.flatnonzero(~entries.gaps())).texts()


def _spelt_numbers(words: list[str], cell_type: str) -> Array:
    """The signed numbers that SystemDS holds for cells of HASH32 or HASH64."""
    if wrong := [word for word in words if not _HEXADECIMAL.fullmatch(word)]:
        raise ArgumentError(f"the cell {wrong[0][:60]!r} does not fit into a column of {cell_type}")
    numbers = np.array([int(word or "0", 16) for word in words], np.uint64)
    return numbers.astype(np.int32 if cell_type == "HASH32" else np.int64).astype(np.int64)


def _number_hashes(values: Array) -> Array:
    """Java's `hashCode`: the bits of a number, with the halves of a wide one folded together."""
    if values.dtype == np.bool_:
        return values.astype(np.int32)
    if values.dtype.kind == "f":
        values = np.where(values != values, values.dtype.type(np.nan), values)
    bits = values.view(f"i{values.itemsize}")
    return bits if values.itemsize == 4 else (bits ^ (bits >> 32)).astype(np.int32)


class Bin(Encoder):
    counts_distinct = True

    def __init__(self, size: int, by_width: bool, dialect: str) -> None:
        self.size = size
        self.by_width = by_width
        self._dialect = dialect
        self._lows = self._highs = np.empty(0)

    def fit(self, column: Column) -> Any:
        memory.require(self.size * 128, f"metadata for {self.size} bins")
        values = column.numbers()
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        if low > high:  # every cell is missing
            edges = np.full(self.size + 1, np.nan)
        elif self.by_width:
            self.size = 1 if low == high else self.size
            edges = low + np.arange(self.size + 1) * (high - low) / self.size
        else:
            present = values[values == values]
            edges = np.sort(present)[self.edge_positions(len(present))]
        self.set_edges(edges)
        return self._codes(values)

    def set_edges(self, edges: Array) -> None:
        edges = edges + 0.0  # no -0.0, as a sort leaves it to chance which zero comes first
        self._lows, self._highs = edges[:-1], edges[1:]

    def edge_positions(self, count: int) -> Array:
        """Gives the positions of the edges of bins of equal height, among so many sorted values."""
        return np.maximum(-(-count * np.arange(self.size + 1) // self.size) - 1, 0)

    def load(self, entries: Column) -> None:
        bounds = [entry.split(SEPARATOR) for entry in _filled(entries)]
        if not bounds or any(len(pair) != 2 for pair in bounds):
            raise ArgumentError(f"the metadata holds no bins, which are written as from{SEPARATOR}to")
        self._lows, self._highs = np.array([[*map(cells.number_in, pair)] for pair in bounds]).T
        self.size = len(bounds)

    def entries(self) -> Column:
        bounds = zip(self._lows.tolist(), self._highs.tolist(), strict=True)
        return column_of([SEPARATOR.join(map(double_text, pair)) for pair in bounds])

    def apply(self, column: Column) -> Any:
        return self._codes(column.numbers())

    def _codes(self, values: Array) -> Array:
        low, high = self._lows[0], self._highs[-1]
        if self.by_width and self._dialect != "2.0" and 0 < high - low < np.inf:
            codes = values - low
            codes /= high - low
            codes *= self.size
            return np.clip(np.ceil(codes, out=codes), 1, self.size, out=codes)  # type: ignore[no-any-return]
        places = np.minimum(np.searchsorted(self._highs, values), self.size - 1)
        if self.size > _SCANNED_BINS and len(set(highs := self._highs.tolist())) < self.size:
            found = np.array([_found_by_halving(highs, edge) for edge in highs])
            places = np.where(self._highs[places] == values, found[places], places)
        return np.where(values == values, places + 1.0, np.nan)

    def decode(self, values: Array) -> Column:
        if self._dialect == "2.0":
            return NumberColumn(values)
        nearest = np.floor(values + 0.5)
        if (outside := (nearest < 0) | (nearest > self.size)).any():
            raise BoundsError(f"there is no bin {double_text(float(values[outside][0]))} among {self.size}")
        places = np.maximum(np.nan_to_num(nearest) - 1, 0).astype(np.intp)
        lows, widths = self._lows[places], (self._highs - self._lows)[places]
        middles = lows + widths / 2 + (values - nearest) * widths
        return NumberColumn(np.where(nearest == 0, lows, middles)).cast("STRING")


def _found_by_halving(edges: list[float], edge: float) -> int:
    """Finds which of several equal edges a binary search meets first."""
    low, high = 0, len(edges) - 1
    while low < high and edges[middle := (low + high) // 2] != edge:
        low, high = (middle + 1, high) if edges[middle] < edge else (low, middle - 1)
    return (low + high) // 2
