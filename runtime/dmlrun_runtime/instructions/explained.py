"""Reads the form that SystemDS's `-explain` prints: spaces between fields, and dots between an operand's parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from dmlrun_runtime.instructions.operands import PART_SEPARATOR, split_operand

_SIZE = re.compile(r"([^=]+)\.(true|false)")
_MOST_READINGS = 256


def readings(line: str) -> Iterator[list[str]]:
    """Every way to part the line into fields: the words before a string literal may be the start of it."""
    parts = line.lstrip().lstrip("-").split(" ")
    words = [_restored(word) for word in parts[2:]]
    literals = [at for at, word in enumerate(words) if word.endswith("·SCALAR·STRING·true")]
    for taken in islice(product(*(range(_plain_words_before(words, at) + 1) for at in literals)), _MOST_READINGS):
        fields = list(words)
        for at, count in reversed(list(zip(literals, taken, strict=True))):
            fields[at - count : at + 1] = [" ".join(fields[at - count : at + 1])]
        yield parts[:2] + fields


def _restored(word: str) -> str:
    if operand := split_operand(word, "."):
        return str(operand)
    size = _SIZE.fullmatch(word)
    return PART_SEPARATOR.join(size.groups()) if size else word


def _plain_words_before(words: list[str], at: int) -> int:
    start = at
    while start > 0 and PART_SEPARATOR not in words[start - 1]:
        start -= 1
    return at - start
