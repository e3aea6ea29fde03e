"""`tokenize`: splits a column of documents into tokens, and lists, counts or hashes them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.errors import ArgumentError, BoundsError
from dmlrun_runtime.frames import java, regex, specs
from dmlrun_runtime.frames.arrow import Array
from dmlrun_runtime.frames.columns import Column, NumberColumn, column_of
from dmlrun_runtime.frames.frame import Frame, require_cells
from dmlrun_runtime.values import describe

_FEATURES = 2**20


class _Tokens(NamedTuple):
    """An entry for each token, in the order of the rows."""

    rows: Array
    starts: Array
    codes: Array  # into `words`
    words: list[str]


class _Field(NamedTuple):
    """A column of the long format."""

    values: Array
    is_token: bool = False  # its values are codes of words
    padding: int = -1


def tokenize(target: Frame, spec: str, max_tokens: int) -> Frame:
    options = specs.parse(spec)
    positions = [specs.positive(each, "an entry of 'id_cols'") for each in options.items("id_cols")]
    *keys, documents = (_column(target, at) for at in (*positions, options.count("tokenize_col")))
    keys = [key.cast("STRING") for key in keys]
    out = options.choice("out", ("count", "position", "hash"))
    wide, padded = options.flag("format_wide"), options.flag("apply_padding")
    if max_tokens < 1 or (wide and out == "count"):
        raise ArgumentError("max_tokens must be positive" if max_tokens < 1 else "counts have no wide format")
    if wide or padded:
        require_cells(*((target.rows, max_tokens) if wide else (target.rows * max_tokens, len(keys) + 2)))
    tokens = _tokens(documents, options)
    rows, fields = _listed(tokens, out, options.section("out_params"))
    if wide and out == "hash":
        return Frame([*keys, *_hash_counts(rows, fields, target.rows, max_tokens)])
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    kept = ranks < max_tokens
    vocabulary = column_of([*tokens.words, "" if padded else None])

    def column(field: _Field) -> Column:
        cells = field.values[kept]
        if wide or padded:
            cells = np.full(target.rows * max_tokens, field.padding)
            cells[rows[kept] * max_tokens + ranks[kept]] = field.values[kept]
        return vocabulary.take(cells) if field.is_token else NumberColumn(cells.astype(np.int64))

    if wide:
        words = column(fields[1])
        return Frame([*keys, *(words.take(slice(at, None, max_tokens)) for at in range(max_tokens))])
    sources = np.repeat(np.arange(target.rows), max_tokens) if padded else rows[kept]
    return Frame([*(key.take(sources) for key in keys), *map(column, fields)])


def _hash_counts(rows: Array, fields: list[_Field], height: int, width: int) -> Iterator[Column]:
    """A column for each of the first hashes."""
    hashes, counts = (field.values for field in fields)
    table, shown = np.zeros((width, height), np.int64), hashes <= width
    table[hashes[shown] - 1, rows[shown]] = counts[shown]
    return map(NumberColumn, table)


def _column(frame: Frame, position: int) -> Column:
    if position > frame.shape[1]:
        raise BoundsError(f"the spec names column {position} of {describe(frame)}")
    return frame.columns[position - 1]


def _listed(tokens: _Tokens, out: str, options: specs.Section) -> tuple[Array, list[_Field]]:
    """The row of each line of the long format, and its two fields."""
    if out == "position":
        return tokens.rows, [_Field(tokens.starts + 1), _Field(tokens.codes, is_token=True)]
    hashes = java.hash_codes(tokens.words)
    size = options.count("num_features", _FEATURES) if out == "hash" else max(len(hashes), 1)
    features = (hashes % size)[tokens.codes] if out == "hash" else tokens.codes
    pairs, firsts, counts = np.unique(tokens.rows * size + features, return_index=True, return_counts=True)
    rows, features = np.divmod(pairs, size)
    if out == "hash":
        return rows, [_Field(features + 1, padding=0), _Field(counts, padding=0)]
    if options.flag("sort_alpha"):
        places = np.argsort(np.argsort(np.array(tokens.words, object)))[features]
    else:
        places = java.buckets(hashes[features], np.bincount(rows)[rows])
    order = np.lexsort((firsts, places, rows))
    return rows, [_Field(features[order], is_token=True), _Field(counts[order])]


def _tokens(documents: Column, spec: specs.Section) -> _Tokens:
    options = spec.section("algo_params")
    grams = spec.choice("algo", ("split", "ngram")) == "ngram"
    sizes = range(options.count("min_gram", 1), options.count("max_gram", 2) + 1)
    join = _letter_grams if options.choice("ngram_type", ("document", "token"), "document") == "token" else _word_grams
    pattern = options.text("regex", r"\s+")
    codes, texts = documents.words()
    found = []
    for text in texts:
        words = [(start, text[start:stop]) for start, stop in regex.spans(text, pattern) if start < stop]
        found.append([*join(words, sizes)] if grams else words)
    rows, entries = expanded(codes, [*map(len, found)])
    starts = np.array([start for each in found for start, _ in each], np.int64)
    word_codes, vocabulary = column_of([word for each in found for _, word in each]).distinct()
    return _Tokens(rows, starts[entries], word_codes[entries].astype(np.int64), vocabulary)


def expanded(codes: Array, counts: list[int]) -> tuple[Array, Array]:
    """From the number of tokens in each distinct document: every token's row, and its place among theirs."""
    sizes = np.array([*counts, 0], np.int64)
    per_row = sizes[codes]
    rows = np.repeat(np.arange(len(codes)), per_row)
    return rows, np.arange(len(rows)) + (np.cumsum(sizes)[codes] - np.cumsum(per_row))[rows]


def _letter_grams(words: list[tuple[int, str]], sizes: range) -> Iterator[tuple[int, str]]:
    for start, word in words:
        for size in range(sizes.start, min(sizes.stop, len(word) + 1)):
            yield from ((start + at, word[at : at + size]) for at in range(len(word) - size + 1))


def _word_grams(words: list[tuple[int, str]], sizes: range) -> Iterator[tuple[int, str]]:
    for size in range(sizes.start, min(sizes.stop, len(words) + 1)):
        for at in range(len(words) - size + 1):
            joined = "', '".join(word for _, word in words[at : at + size])
            yield words[at][0], joined if size == 1 else f"\"('{joined}')\""
