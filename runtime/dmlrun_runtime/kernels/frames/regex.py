"""Java's regular expressions, translated for Python's `re`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

from dmlrun_runtime.core.errors import ArgumentError

_PUNCTUATION = r"!-/:-@\[-`{-~"
_POSIX = {
    "Lower": "a-z", "Upper": "A-Z", "ASCII": r"\x00-\x7f", "Alpha": "a-zA-Z", "Digit": "0-9", "Alnum": "a-zA-Z0-9",
    "Punct": _PUNCTUATION, "Graph": "!-~", "Print": " -~", "Blank": r" \t", "Cntrl": r"\x00-\x1f\x7f",
    "XDigit": "0-9a-fA-F", "Space": r" \t-\r",
}  # fmt: skip
_CLASS_ESCAPES = {r"\h": r" \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000", r"\v": r"\n-\r\x85\u2028\u2029"}
_OUTSIDE_CLASSES = {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", r"\R": r"(?:\r\n|[\n-\r\x85\u2028\u2029])"}
_OUTSIDE_CLASSES |= {r"\b": r"(?u:\b)", r"\B": r"(?u:\B)"}  # in Java 17 these know every letter, though \w does not
_SETS = (r"\d", r"\D", r"\s", r"\S", r"\w", r"\W", *_CLASS_ESCAPES)
_PIECE = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|\Z)|\\(?P<sign>[pP])(?:\{(?P<long>\w+)\}|(?P<short>\w))|\\k<(?P<again>\w+)>"
    r"|(?P<named>\(\?<(?=[A-Za-z]))|\\.|&&|.",
    re.S,
)
_IN_REPLACEMENT = re.compile(r"\\(.)|\$([0-9]+)|\$\{(\w+)\}|([^\\$]+)|(.)", re.S)


@cache
def _property(name: str, negated: bool) -> str:
    """The ranges of a class such as `\\p{Alnum}` or `\\p{Lu}`, to go between brackets."""
    category = {"Alphabetic": "L", "Letter": "L"}.get(name.removeprefix("Is"), name.removeprefix("Is"))
    if name in _POSIX and not negated:
        return _POSIX[name]
    if name in _POSIX:
        members = [bool(re.match(f"[{_POSIX[name]}]", chr(code))) for code in range(128)] + [False] * (2**16 - 128)
    else:
        members = [unicodedata.category(chr(code)).startswith(category) for code in range(2**16)]
    if not category or not any(members):
        raise ArgumentError(f"the character class \\p{{{name}}} is not supported in a regular expression")
    runs = (list(codes) for member, codes in groupby(range(2**16), members.__getitem__) if member != negated)
    return "".join(f"\\u{run[0]:04x}-\\u{run[-1]:04x}" for run in runs)


def _translated(pattern: str) -> str:
    pieces: list[str] = []
    inside = after_set = False
    for match in _PIECE.finditer(pattern):
        piece = match[0]
        if match["quoted"] is not None:
            piece = re.escape(match["quoted"])
        elif match["sign"] or piece in _CLASS_ESCAPES:
            ranges = _CLASS_ESCAPES.get(piece) or _property(match["long"] or match["short"], match["sign"] == "P")
            piece = ranges if inside else f"[{ranges}]"
        elif inside and piece in ("[", "&&"):
            raise ArgumentError(f"nested character classes are not supported in the regular expression {pattern!r}")
        elif inside and piece == "-" and after_set:
            piece = r"\-"  # as in [\w-.], where it makes no range
        elif inside and piece in "-&|~" and pieces[-1].endswith(piece):
            piece = "\\" + piece  # Python keeps these pairs for set operations
        elif inside:
            inside = piece != "]" or pieces[-1] == "[" or pieces[-2:] == ["[", "^"]
        elif match["again"] or match["named"]:
            piece = f"(?P={match['again']})" if match["again"] else "(?P<"
        else:
            inside = piece == "["
            piece = _OUTSIDE_CLASSES.get(piece, piece)
        pieces.append(piece)
        after_set = bool(match["sign"]) or match[0] in _SETS
    return "".join(pieces)


@lru_cache(maxsize=256)
def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(_translated(pattern), re.ASCII)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise ArgumentError(f"cannot read the regular expression {pattern[:200]!r}: {error}") from None


def spans(text: str, pattern: str, limit: int = 0) -> list[tuple[int, int]]:
    """Finds where the parts of `String.split` lie. With no limit, empty parts at the end are left out."""
    parts: list[tuple[int, int]] = []
    start = 0
    for match in compiled(pattern).finditer(text):
        if len(parts) == limit - 1:
            break
        if match.end():
            parts.append((start, match.start()))
            start = match.end()
    parts.append((start, len(text)))
    while text and not limit and parts and parts[-1][0] == parts[-1][1]:
        parts.pop()
    return parts


def split(text: str, pattern: str, limit: int = 0) -> list[str]:
    return [text[start:stop] for start, stop in spans(text, pattern, limit)]


@lru_cache(maxsize=256)
def _replacer(replacement: str) -> Callable[[re.Match[str]], str] | str:
    if "$" not in replacement and "\\" not in replacement:
        return replacement
    pieces = _IN_REPLACEMENT.findall(replacement)

    def expanded(match: re.Match[str]) -> str:
        if any(stray for *_, stray in pieces):
            raise ArgumentError(f"the replacement {replacement[:60]!r} has a $ or \\ that refers to nothing")
        return "".join(
            _numbered_group(match, digits) if digits else escaped or plain or match[name] or ""
            for escaped, digits, name, plain, _ in pieces
        )

    return expanded


def _numbered_group(match: re.Match[str], digits: str) -> str:
    """Expands `$digits`: as many digits as still number a group do so, and the others are text."""
    used = 1
    while used < len(digits) and int(digits[: used + 1]) <= match.re.groups:
        used += 1
    return (match[int(digits[:used])] or "") + digits[used:]


def replace(text: str, pattern: str, replacement: str, count: int = 0) -> str:
    return compiled(pattern).sub(_replacer(replacement), text, count)
