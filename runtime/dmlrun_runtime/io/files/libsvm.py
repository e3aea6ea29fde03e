"""Matrices in the LIBSVM format: a label, which is the last column, then `index:value` for each other non-zero."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, FileError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.io.files import entries, numbers, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunks_of
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames import notation

_VALUE, _INDEX, _LAST = range(3)  # the styles in which numbers are written; a label is a value


class _Rows(NamedTuple):
    labels: Dense
    rows: Any  # of each feature, from 0 in the chunk
    indexes: Dense  # from 1
    values: Dense


def read(location: Location, metadata: Metadata) -> Matrix:
    parser, features = LibsvmParser(metadata), metadata.cols
    if features is None:
        features = max(pipeline.in_order(parser.last_feature, chunks_of(location)), default=0)
    memory.require_shape(0, cols := features + 1)
    bands = pipeline.gathered(pipeline.in_order(lambda chunk: parser.band(chunk, cols), chunks_of(location)))
    found = sum(each.shape[0] for each in bands)
    if found == 0 and metadata.rows != 0:
        raise FileError(f"{location.path} is empty")
    metadata.check_shape(location.path, found, None)
    return pipeline.stacked(bands, cols)


class LibsvmParser:
    """SystemDS's .mtd does not record the separator, so a comma and blanks all serve unless one is given."""

    def __init__(self, metadata: Metadata) -> None:
        self._sep = metadata.sep or ","
        self._index_sep = metadata.indSep or ":"
        # Files for ranking number the query after the label. It is no feature.
        self._query = re.compile(rf"(?:[ \t]|{re.escape(self._sep)})++qid{re.escape(self._index_sep)}-?[0-9]++")
        self._features = memory.MAX_DIMENSION - 1 if metadata.cols is None else metadata.cols

    def last_feature(self, chunk: Chunk) -> int:
        return int(self._rows(chunk).indexes.max(initial=0))

    def band(self, chunk: Chunk, cols: int) -> Matrix:
        labels, rows, indexes, values = self._rows(chunk)
        labelled = np.flatnonzero(labels)
        places = np.searchsorted(rows, labelled, side="right")
        cells = entries.Entries(
            np.insert(rows, places, labelled),
            np.insert(indexes.astype(np.int32) - 1, places, cols - 1),
            np.insert(values, places, labels[labelled]),
        )
        return entries.assembled([cells], (len(labels), cols))[0]

    def _rows(self, chunk: Chunk) -> _Rows:
        if "qid" in chunk.text:
            chunk = chunk._replace(text=self._query.sub("", chunk.text))
        return (numbers.worth_bulk(chunk) and self._in_bulk(chunk.text)) or self._by_line(chunk)

    def _in_bulk(self, text: str) -> _Rows | None:
        if len((self._sep + self._index_sep).encode()) > 2:
            return None
        fields = numbers.split_fields(text.replace(" \n", "\n"), f"{self._sep}{self._index_sep} ")
        is_index = fields.endings == ord(self._index_sep)
        is_label, is_value = np.roll(fields.endings == numbers.LINE_END, 1), np.roll(is_index, 1)
        if not np.array_equal(is_index, ~(is_label | is_value)) or (values := fields.numbers()) is None:
            return None
        indexes = values[is_index]
        if not ((indexes >= 1) & (indexes <= self._features) & (indexes == np.floor(indexes))).all():
            return None
        return _Rows(values[is_label], np.cumsum(is_label)[is_index] - 1, indexes, values[is_value])

    def _by_line(self, chunk: Chunk) -> _Rows:
        labels: list[float] = []
        rows, indexes, values = [], [], []
        for line, text in chunk.lines():
            if not (words := text.partition("#")[0].replace(self._sep, " ").split()):
                continue
            if (label := numbers.number(words[0])) is None:
                raise chunk.error(line, f"the label {words[0][:60]!r} is not a number", "give sep if it is unusual")
            for word in words[1:]:
                index, _, cell = word.partition(self._index_sep)
                position, value = numbers.number(index), numbers.number(cell)
                if position is None or value is None or not position.is_integer():
                    raise chunk.error(line, f"expected index{self._index_sep}value, found {word[:60]!r}")
                if not 1 <= position <= self._features:
                    hint = "features count from 1: save with zero_based=False" if position == 0 else ""
                    raise chunk.error(line, f"feature {index} is not among the {self._features} declared", hint)
                rows.append(len(labels))
                indexes.append(position)
                values.append(value)
            labels.append(label)
        return _Rows(np.array(labels), np.array(rows, np.int64), np.array(indexes), np.array(values))


def lines(x: Matrix, metadata: Metadata) -> Iterator[bytes | memoryview]:
    if x.shape[1] == 0:
        raise ArgumentError("the format libsvm needs a last column, for the labels")
    sep = metadata.sep or ","
    value, index = notation.Style(notation.DOUBLE, sep), notation.Style(notation.INTEGER, metadata.indSep or ":")
    styles = [value, index, value._replace(ending="\n")]

    def band_text(band: slice) -> bytes | memoryview:
        rows, cols, values = entries.of_band(x[band])
        is_feature = cols != x.shape[1] - 1
        labels = np.zeros(band.stop - band.start)
        labels[rows[~is_feature]] = values[~is_feature]
        pairs = np.column_stack([cols[is_feature] + 1.0, values[is_feature]]).ravel()
        starts = 2 * np.searchsorted(rows[is_feature], np.arange(len(labels)))
        chosen = np.insert(np.tile(np.array([_INDEX, _VALUE], np.uint8), len(pairs) // 2), starts, _VALUE)
        chosen[starts + np.arange(len(labels)) - 1] = _LAST
        return notation.text_of(np.insert(pairs, starts, labels), chosen, styles)

    return pipeline.in_order(band_text, pipeline.stored_ranges(x))
