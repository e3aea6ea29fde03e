"""The kinds of value, as bits: a set of them is what the compiler knows about a variable."""

from typing import Final, TypeAlias

Kinds: TypeAlias = int

FLOAT: Final = 1
INT: Final = 2
BOOL: Final = 4
STR: Final = 8
BLOCK: Final = 16  # a dense or sparse matrix that kernels can work on as it is
FRAME: Final = 32
LIST: Final = 64
COMPRESSED: Final = 128
PARTITIONED: Final = 256

NUMBER: Final = FLOAT | INT | BOOL
SCALAR: Final = NUMBER | STR
HELD: Final = COMPRESSED | PARTITIONED  # matrices in another form, which `to_block` turns into a block
MATRIX: Final = BLOCK | HELD
ANY: Final = SCALAR | MATRIX | FRAME | LIST

VALUE_TYPES: Final = {FLOAT: "FP64", INT: "INT64", BOOL: "BOOLEAN", STR: "STRING"}
DATA_TYPES: Final = {SCALAR: "SCALAR", MATRIX: "MATRIX", FRAME: "FRAME", LIST: "LIST"}

_WORDS: Final = {
    SCALAR: "a scalar",
    FLOAT: "a double",
    INT: "an integer",
    BOOL: "a boolean",
    STR: "a string",
    BLOCK: "a matrix",
    FRAME: "a frame",
    LIST: "a list",
}


def within(kinds: Kinds, allowed: Kinds) -> bool:
    """Whether a value of `kinds` is sure to be one of `allowed`."""
    return kinds != 0 and kinds & ~allowed == 0


def in_words(kinds: Kinds) -> str:
    kinds |= BLOCK if kinds & HELD else 0
    words = []
    for group, word in _WORDS.items():
        if kinds & group == group:
            words.append(word)
            kinds &= ~group
    return " or ".join(words)
