"""`tokenize`: splits a column of documents into tokens, and lists, counts or hashes them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, BoundsError
from dmlrun_runtime.core.values import describe
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.kernels.frames import java, specs
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import CodedColumn, Column, NumberColumn, arrays_of, column_of
from dmlrun_runtime.kernels.frames.corpus import Corpus, Spans, ranges
from dmlrun_runtime.kernels.frames.frame import Frame, require_cells
from dmlrun_runtime.numerics import ordering

_FEATURES = 2**20
_BETWEEN_WORDS = "', '"  # of an n-gram


class _Tokens(NamedTuple):
    """`starts` and `codes` have an entry for each token, one document after another."""

    counts: Array  # for each document
    starts: Array  # in the corpus
    codes: Array  # into `words`
    words: list[str]


class _LongColumn(NamedTuple):
    """A column of the long format."""

    values: Array
    is_token: bool = False  # its values are codes of words
    padding: int = -1


def tokenize(target: Frame, spec: str, max_tokens: int) -> Frame:
    options = specs.parse(spec)
    positions = [specs.positive(each, "an entry of 'id_cols'") for each in options.items("id_cols")]
    *keys, documents = (_column(target, at) for at in (*positions, options.count("tokenize_col")))
    keys = [key.copy() if arrays_of(key) else key for key in keys]  # the result outlives updates to them
    out = options.choice("out", ("count", "position", "hash"))
    wide, padded = options.flag("format_wide"), options.flag("apply_padding")
    if max_tokens < 1 or (wide and out == "count"):
        raise ArgumentError("max_tokens must be positive" if max_tokens < 1 else "counts have no wide format")
    if wide or padded:
        require_cells(*((target.rows, max_tokens) if wide else (target.rows * max_tokens, len(keys) + 2)))
    document_codes, texts = documents.words()
    corpus = Corpus(texts)
    tokens = _tokens(corpus, options)
    counts, fields = _listed(tokens, corpus, out, options.section("out_params"))
    rows, lines = expanded(document_codes, counts, None if wide and out == "hash" else max_tokens)
    if wide and out == "hash":
        hashes, times = (field.values[lines] for field in fields)
        return Frame(
            [*(key.cast("STRING") for key in keys), *_hash_counts(rows, hashes, times, target.rows, max_tokens)]
        )
    vocabulary = column_of([*tokens.words, "" if padded else None])

    def column(field: _LongColumn) -> Column:
        cells = field.values[lines]
        if wide or padded:
            cells, listed = np.full(target.rows * max_tokens, field.padding), cells
            cells[ranges(np.arange(target.rows) * max_tokens, np.bincount(rows, minlength=target.rows))] = listed
        return CodedColumn(cells, vocabulary) if field.is_token else NumberColumn(cells.astype(np.int64, copy=False))

    if wide:
        words = column(fields[1])
        places = (words.take(slice(at, None, max_tokens)) for at in range(max_tokens))
        return Frame([*(key.cast("STRING") for key in keys), *places])
    sources = np.repeat(np.arange(target.rows), max_tokens) if padded else rows
    return Frame([*(CodedColumn(sources, key) for key in keys), *map(column, fields)])


def _hash_counts(rows: Array, hashes: Array, counts: Array, height: int, width: int) -> Iterator[Column]:
    """A column for each of the first hashes."""
    table, shown = np.zeros((width, height), np.int64), hashes <= width
    table[hashes[shown] - 1, rows[shown]] = counts[shown]
    return map(NumberColumn, table)


def _column(frame: Frame, position: int) -> Column:
    if position > frame.shape[1]:
        raise BoundsError(f"the spec names column {position} of {describe(frame)}")
    return frame.columns[position - 1]


def _listed(tokens: _Tokens, corpus: Corpus, out: str, options: specs.Section) -> tuple[Array, list[_LongColumn]]:
    """Counts each document's lines in the long format, and gives their two columns."""
    if out == "position":
        positions = tokens.starts - np.repeat(corpus.spans.starts - 1, tokens.counts)
        return tokens.counts, [_LongColumn(positions), _LongColumn(tokens.codes, is_token=True)]
    if out == "hash":
        size = options.count("num_features", _FEATURES)
        hashes, ranks = np.unique(java.hash_codes(tokens.words).astype(np.int64) % size, return_inverse=True)
        lines, features, times = _counted(ranks.astype(np.int32)[tokens.codes], len(hashes), tokens.counts)
        order = _within_documents(features, lines)
        return lines, [_LongColumn(hashes[features[order]] + 1, padding=0), _LongColumn(times[order], padding=0)]
    lines, features, times = _counted(tokens.codes, len(tokens.words), tokens.counts)
    if options.flag("sort_alpha"):
        places = np.argsort(sorted(range(len(tokens.words)), key=tokens.words.__getitem__))[features]
    else:
        places = java.spread(java.hash_codes(tokens.words)).astype(np.int64)[features]
        places &= np.repeat(java.bucket_counts(lines) - 1, lines)
    order = _within_documents(places, lines)
    return lines, [_LongColumn(features[order], is_token=True), _LongColumn(times[order])]


def _within_documents(places: Array, counts: Array) -> Array:
    """The stable order of each document's lines by their places."""
    keys = np.repeat(np.arange(len(counts)) * (int(places.max(initial=0)) + 1), counts)
    keys += places
    return ordering.stable_order(keys)  # type: ignore[no-any-return]


def _counted(codes: Array, kinds: int, counts: Array) -> tuple[Array, Array, Array]:
    """Gives each document's number of distinct codes, those codes in order of appearance, and their counts."""
    lines, features, times = np.empty(len(counts), np.int64), np.empty_like(codes), np.empty(len(codes), np.int64)
    total = _count.run(6 * len(codes), codes, counts, len(counts), np.full(kinds, -1), lines, features, times)
    return lines, features[:total], times[:total]


@native
def _count(
    codes: Array, counts: Array, documents: int, latest: Array, lines: Array, features: Array, times: Array
) -> int:
    """Counts the codes of each document. `latest` has the last line that was made for each code."""
    total, start = 0, 0
    for document in range(documents):
        top = total
        for at in range(start, start + counts[document]):
            code = codes[at]
            if latest[code] < top:
                latest[code], features[total], times[total] = total, code, 0
                total += 1
            times[latest[code]] += 1
        lines[document] = total - top
        start += counts[document]
    return total


def _tokens(corpus: Corpus, spec: specs.Section) -> _Tokens:
    options = spec.section("algo_params")
    grams = spec.choice("algo", ("split", "ngram")) == "ngram"
    sizes = range(options.count("min_gram", 1), options.count("max_gram", 2) + 1)
    of_letters = options.choice("ngram_type", ("document", "token"), "document") == "token"
    spans, documents = corpus.split(options.text("regex", r"\s+"))
    if grams and of_letters:
        spans, counts = spans.grams(sizes)
        before = np.concatenate([[0], np.cumsum(counts)])
        documents = Spans(before[documents.starts], before[documents.stops])
    codes, firsts = spans.numbered(corpus.characters)
    tokens = _Tokens(documents.stops - documents.starts, spans.starts, codes, firsts.cut(corpus.text))
    return _word_grams(tokens, documents, sizes) if grams and not of_letters else tokens


def _word_grams(words: _Tokens, documents: Spans, sizes: range) -> _Tokens:
    grams, counts = documents.grams(sizes)
    codes, firsts = grams.numbered(words.codes)
    joined = _BETWEEN_WORDS.join(np.array(words.words, object)[words.codes].tolist())
    lengths = np.fromiter(map(len, words.words), np.int64, len(words.words)) + len(_BETWEEN_WORDS)
    offsets = np.concatenate([[0], np.cumsum(lengths[words.codes])])
    texts = np.array(Spans(offsets[firsts.starts], offsets[firsts.stops] - len(_BETWEEN_WORDS)).cut(joined), object)
    several = firsts.stops - firsts.starts > 1
    texts[several] = "\"('" + texts[several] + "')\""
    merged, vocabulary = column_of(texts.tolist()).distinct()  # words with quotes in them may spell one n-gram twice
    return _Tokens(counts, words.starts[grams.starts], merged[codes], vocabulary)


def expanded(codes: Array, counts: Sequence[int] | Array, most: int | None = None) -> tuple[Array, Array]:
    """Gives every token's row and its place among the distinct documents' tokens, which `counts` counts."""
    sizes = np.append(np.asarray(counts, np.int64), 0)
    per_row = sizes[codes] if most is None else np.minimum(sizes[codes], most)
    return np.repeat(np.arange(len(codes)), per_row), ranges((np.cumsum(sizes) - sizes)[codes], per_row)
