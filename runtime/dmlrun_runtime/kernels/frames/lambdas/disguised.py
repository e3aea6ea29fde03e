"""Finds disguised missing values: the cells that depart from the pattern of most of their column."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from itertools import groupby

import numpy as np

from dmlrun_runtime.kernels.frames.columns import Column, column_of
from dmlrun_runtime.kernels.frames.frame import Frame

# A pattern has a letter and a length for each run of like characters. Each step forgets a distinction:
# the lengths, the case of letters, decimal points, spaces after words, and the signs of numbers.
_STEPS = (("[0-9]+", ""), ("[ul]+", "a"), ("d[dt]*", "d"), ("a[as]*", "a"), ("-d", "d"))


def _class_of(character: str) -> str:
    if character.isdecimal():
        return "d"
    if character.islower() or character.isupper():
        return "l" if character.islower() else "u"
    return "s" if unicodedata.category(character).startswith("Z") else {".": "t", "-": "-"}.get(character, "y")


def _pattern(word: str) -> str:
    return "".join(f"{kind}{len(list(run))}" for kind, run in groupby(word, _class_of))


def replace_strays(x: Frame, threshold: float, replacement: str) -> Frame:
    def cleaned(_: int, column: Column) -> Column:
        codes, words = column.words()
        patterns = [*map(_pattern, [*words, "NULL"])]
        counts = np.bincount(codes % len(patterns), minlength=len(patterns)).tolist()
        for old, new in (("", ""), *_STEPS):
            patterns = [re.sub(old, new, pattern) for pattern in patterns]
            totals: Counter[str] = Counter()
            for pattern, count in zip(patterns, counts, strict=True):
                totals[pattern] += count
            usual, count = totals.most_common(1)[0]
            if count and count / x.rows > threshold:
                strays = np.array([pattern != usual for pattern in patterns])[codes]
                return column.cast("STRING").replaced(strays, column_of([replacement]))
        return column

    return x.with_columns(x.per_column(cleaned))
