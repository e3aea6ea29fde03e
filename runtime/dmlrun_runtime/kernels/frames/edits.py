"""Edit distances between texts, in characters or in words, and the replacement of misspelt cells."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, describe
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.frames.columns import CodedColumn, Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.corpus import Corpus, Spans
from dmlrun_runtime.kernels.frames.frame import Frame

_CELLS_PER_CALL = 2**27  # of the tables of costs, after which Python sees Ctrl-C
_STEPS_PER_CELL = 6
_BYTES_PER_PAIR = 80


def word_edits(x: Frame) -> Frame:
    """Counts each row's word edits from its first text to its second, and the words of the first."""
    corpus, said, heard = _together(*_columns(x, 2))
    words, texts = corpus.split(r"\s+")
    said_words, heard_words = texts.take(said), texts.take(heard)
    edits = _distances(words.numbered(corpus.characters)[0], said_words, heard_words, swaps=False, bound=inf)
    return Frame(map(NumberColumn, (edits, (said_words.stops - said_words.starts).astype(np.float64))))


def edit_distances(left: Frame, right: Frame, bound: float) -> Dense:
    """Gives the edit distance of each text on the left to each on the right. To swap two neighbours is one edit.

    It is Inf if their lengths differ by `bound` or more, or if the left one without its last two characters is more
    than `bound` from every start of the right one.
    """
    memory.require(left.rows * right.rows * _BYTES_PER_PAIR, f"a {left.rows}x{right.rows} matrix of edit distances")
    corpus, firsts, seconds = _together(*_columns(left, 1), *_columns(right, 1))
    lengths = corpus.spans.stops - corpus.spans.starts
    rows, cols = np.nonzero(np.abs(lengths[firsts][:, None] - lengths[seconds]) < bound)
    pairs = corpus.spans.take(firsts[rows]), corpus.spans.take(seconds[cols])
    out = np.full((left.rows, right.rows), inf)
    out[rows, cols] = _distances(corpus.characters, *pairs, swaps=True, bound=bound)
    return out


def replace_words(x: Frame, words: Frame, targets: Dense) -> Frame:
    """A cell that is word i becomes word `targets[i]`, and any other stays."""
    known = _columns(words, 1)[0].texts()
    if targets.size != len(known) or not ((targets >= 1) & (targets <= len(known))).all():
        raise ArgumentError(f"each of {len(known)} words needs the position of the one that replaces it")
    replacements = dict(zip(known, map(known.__getitem__, (targets.ravel() - 1).astype(np.intp).tolist()), strict=True))

    def replaced(_: int, column: Column) -> Column:
        codes, found = column.words()
        return CodedColumn(codes, column_of([*map(replacements.get, found, found), None]))

    return Frame(x.per_column(replaced), rows=x.rows)


def _columns(x: Frame, count: int) -> list[Column]:
    if len(x.columns) != count:
        raise ShapeError(f"expected texts in {'one column' if count == 1 else 'two columns'}, found {describe(x)}")
    return x.columns


def _together(left: Column, right: Column) -> tuple[Corpus, Any, Any]:
    """The distinct texts of both, and which of them each row has. A missing text is empty."""
    (left_codes, left_texts), (right_codes, right_texts) = left.words(), right.words()
    corpus = Corpus(["", *left_texts, "", *right_texts])
    return corpus, left_codes + 1, right_codes + len(left_texts) + 2


def _distances(units: Any, left: Spans, right: Spans, swaps: bool, bound: float) -> Any:
    widths = right.stops - right.starts + 1
    costs, out, width = np.cumsum((left.stops - left.starts + 1) * widths), np.empty(len(widths)), widths.max(initial=0)
    start, done = 0, 0
    while start < len(out):
        stop = max(start + 1, int(costs.searchsorted(done + _CELLS_PER_CALL)))
        work = int(costs[stop - 1]) - done
        split, pairs = parallel.split(stop - start, work), (each[start:stop] for each in (*left, *right))
        lines = PerPart(split, 3 * int(width))
        _fill_distances.run(work * _STEPS_PER_CELL, split, units, *pairs, swaps, bound, lines, out[start:stop])
        start, done = stop, done + work
    return out


@parallel_loop
def _fill_distances(
    first: int, last: int, units: Array, starts: Array, stops: Array, other_starts: Array, other_stops: Array,
    swaps: int, bound: float, lines: Array, out: Array,
) -> None:  # fmt: skip
    """Wagner and Fischer's table, of which `lines` holds the last three rows."""
    for pair in range(first, last):
        a, b = starts[pair] - 1, other_starts[pair] - 1
        height, width = stops[pair] - starts[pair], other_stops[pair] - other_starts[pair]
        older, above, line, least = 0, width + 1, 2 * (width + 1), 0.0
        for col in range(width + 1):
            lines[line + col] = float(col)
        for row in range(1, height + 1):
            older, above, line = above, line, older
            cost = least = float(row)
            lines[line] = cost
            for col in range(1, width + 1):
                best = min(lines[above + col] + 1.0, lines[above + col - 1] + float(units[a + row] != units[b + col]))
                is_inside = swaps != 0 and row > 1 and col > 1
                if is_inside and units[a + row] == units[b + col - 1] and units[a + row - 1] == units[b + col]:
                    best = min(best, lines[older + col - 2] + 1.0)
                cost = min(best, cost + 1.0)
                lines[line + col] = cost
                least = min(least, cost)
            if least > bound and row <= height - 2:
                lines[line + width] = inf
                break
        out[pair] = lines[line + width]
