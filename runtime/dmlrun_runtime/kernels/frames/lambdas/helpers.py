"""SystemDS's own functions on text, which lambdas call through `UtilFunctions` and `PorterStemmer`."""

from __future__ import annotations

import re

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.kernels.frames import regex
from dmlrun_runtime.kernels.frames.lambdas import dates, types


def stem(word: str) -> str:
    from snowballstemmer.porter_stemmer import PorterStemmer

    stemmed = str(PorterStemmer().stemWord(word)) if len(word) > 2 else word
    # Porter's later rule, which SystemDS has: -bli becomes -ble after any syllable, and not only in -abli.
    return stem(stemmed[:-1] + "e") if re.search("[aeiouy][^aeiou].*bli$", stemmed) else stemmed


def split_recode_entry(entry: str) -> list[str]:
    word, mark, code = entry.rpartition("·")
    if not mark:
        raise ArgumentError("an entry of recode metadata is written as value·code")
    return [word, code]


def jaccard(left: str, right: str) -> float:
    """Gives the Jaccard similarity of two texts' sets of characters."""
    first, second = set(left) or {""}, set(right) or {""}
    return 1 / len(first | second) * len(first & second)


def word_error_rate(reference: str, heard: str) -> float:
    """The edit distance in words, over the length of the longer text."""
    first, second = regex.split(reference, " "), regex.split(heard, " ")
    costs = list(range(len(first) + 1))
    for word in second:
        above, costs = costs, [costs[0] + 1]
        for at, other in enumerate(first):
            costs.append(min(above[at] + (word != other), above[at + 1] + 1, costs[at] + 1))
    return costs[-1] / max(len(first), len(second), 1)


def words_of_row(row: list[str | None]) -> list[str]:
    return " ".join(filter(None, row)).lower().split() or [""]


SIGNATURES: types.Signatures = {
    "PorterStemmer stem String String": stem,
    "UtilFunctions splitRecodeEntry String String[]": split_recode_entry,
    "UtilFunctions getAsciiAtIdx String int int": lambda text, at: ord(text[at - 1]) if 0 < at <= len(text) else 0,
    "UtilFunctions jaccardSim String String double": jaccard,
    "UtilFunctions getWordErrorRate String String double": word_error_rate,
    "UtilFunctions cleanAndTokenizeRow String[] String[]": words_of_row,
    "UtilFunctions copyAsStringToArray String[] text String[]": lambda parts, text: [text] * len(parts),
    "UtilFunctions getSplittedStringAsArray String String[]": lambda text: regex.split(text, "' *, *'"),
    "UtilFunctions toMillis String long": dates.to_millis,
    "UtilFunctions toMillis String String long": dates.to_millis,
    "UtilFunctions dateFormat long String String": dates.from_millis,
    "UtilFunctions dateFormat String String String": lambda text, new: dates.from_millis(dates.to_millis(text), new),
    "UtilFunctions dateFormat String String String String": lambda text, old, new: dates.from_millis(
        dates.to_millis(text, old), new
    ),
    "UtilFunctions getTimestamp String[] String[]": dates.timestamps,
    "UtilFunctions getDominantDateFormat String[] String[]": dates.in_usual_format,
}
