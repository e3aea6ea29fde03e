"""The common methods of lambdas on many ASCII cells at once, for which Java's units are Arrow's bytes.

Text is `Strings` with none missing, a number or a boolean is a NumPy array, and a constant is Python's own value.
Where Java would throw, or might differ, a function raises `NotColumnar`, and each distinct cell is evaluated alone.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.kernels.frames import arrow, corpus, decimals, regex, strings
from dmlrun_runtime.kernels.frames.arrow import Array, pc
from dmlrun_runtime.kernels.frames.columns import NumberColumn
from dmlrun_runtime.kernels.frames.strings import Strings

BLANKS = "".join(map(chr, range(33)))  # what `String.trim` removes

_WHITESPACE = " \t\n\v\f\r\x1c\x1d\x1e\x1f"


class NotColumnar(Exception):
    pass


class _Parts(NamedTuple):
    """The result of `split`, with the empty parts at the end, which Java leaves out."""

    lists: Any


def require(condition: object) -> None:
    if not condition:
        raise NotColumnar


def is_column(value: object) -> bool:
    return isinstance(value, Strings | np.ndarray | _Parts)


def _in_arrow(name: str, text: Any, *constants: Any) -> Any:
    require(is_column(text) and not any(map(is_column, constants)) and not arrow.load_seconds())
    return getattr(pc, name)(text.to_arrow(), *constants)


def _text(name: str, text: Any, *constants: Any) -> Strings:
    return Strings.from_arrow(_in_arrow(name, text, *constants))


def _test(name: str, text: Any, part: Any) -> Array:
    return arrow.values_of(_in_arrow(name, text, part), np.bool_)


def _recased(first: str, text: Strings) -> Strings:
    """Changes the case of the 26 letters from `first`."""
    text = text.compact()
    assert text.offsets is not None
    flips = (text.data - np.uint8(ord(first)) < 26).view(np.uint8) * np.uint8(ord("a") - ord("A"))
    return Strings.from_offsets(text.data ^ flips, text.offsets)


def _repeated(value: Any, count: int) -> Strings:
    return value if isinstance(value, Strings) else Strings.from_words([value])[np.zeros(count, np.intp)]


def _pair(left: Any, right: Any) -> list[Strings]:
    count = len(left if is_column(left) else right)
    return [_repeated(left, count), _repeated(right, count)]


def concatenated(left: Any, right: Any) -> Strings:
    return strings.glued([left], [right]) if isinstance(right, str) else strings.glued(_pair(left, right), ["", ""])


def _equals(left: Any, right: Any) -> Array:
    if is_column(left) and is_column(right):
        return arrow.values_of(pc.equal(left.to_arrow(), right.to_arrow()), np.bool_)
    return left.equals(right) if is_column(left) else right.equals(left)  # type: ignore[no-any-return]


def _substring(text: Any, start: Any, stop: Any = None) -> Strings:
    require(is_column(text))
    lengths = text.lengths()
    stop = lengths if stop is None else stop
    require(np.all((start >= 0) & (start <= stop) & (stop <= lengths)))
    return Strings(text.data, text.starts + start, text.starts + stop)


def _char_at(text: Any, at: Any) -> Array:
    starts = _substring(text, at, at + 1).starts
    return text.data[starts].astype(np.int64)  # type: ignore[no-any-return]


def _index_of(text: Any, part: Any) -> Array:
    part = chr(part) if isinstance(part, int) and 0 < part < 128 else part
    require(isinstance(part, str) and part)
    return arrow.values_of(_in_arrow("find_substring", text, part), np.int64)


def _require_room(text: Any, new: str) -> None:
    require(is_column(text) and memory.fits(len(text.data) * len(new)))


def _replace(text: Any, old: Any, new: Any) -> Strings:
    require(isinstance(old, str) and old and isinstance(new, str))
    _require_room(text, new)
    return _text("replace_substring", text, old, new)


def _character_set(pattern: Any) -> str:
    """Spells a pattern for one character, or for a run of them, by the characters that it matches, as RE2 reads it."""
    members = corpus.ascii_members(pattern) if isinstance(pattern, str) else ""
    require(members)
    is_run = bool(regex.compiled(pattern).fullmatch(members[0] * 2))
    return "[" + "".join(rf"\x{ord(member):02x}" for member in members) + "]" + "+" * is_run


def _replace_all(text: Any, pattern: Any, new: Any) -> Strings:
    require(isinstance(new, str) and not {"$", "\\"} & set(new))
    _require_room(text, new)
    return _text("replace_substring_regex", text, _character_set(pattern), new)


def _matches(text: Any, pattern: Any) -> Array:
    return _test("match_substring_regex", text, rf"\A{_character_set(pattern)}\z")


def _split(text: Any, pattern: Any) -> _Parts:
    characters = _character_set(pattern)
    if len(characters) == len(r"[\x00]"):
        return _Parts(_in_arrow("split_pattern", text, corpus.ascii_members(pattern)))
    return _Parts(_in_arrow("split_pattern_regex", text, characters))


def item(parts: Any, at: Any) -> Strings:
    """An empty part may be one that Java has left out."""
    require(isinstance(parts, _Parts))
    offsets = arrow.values_of(parts.lists.offsets, np.int32)
    require(np.all((at >= 0) & (at < np.diff(offsets))))
    picked = Strings.from_arrow(parts.lists.values)[offsets[:-1] + at]
    require(picked.lengths().all())
    return picked


def _parse_double(text: Strings) -> Array:
    require(strings.is_native(len(text)))
    values = decimals.parse(text, np.empty(len(text)))
    require(not np.isnan(values).any())
    return values


def _parse_int(text: Strings) -> Array:
    values, used = _parse_double(text), text.packed().used_bytes()
    require((((used >= ord("0")) & (used <= ord("9"))) | (used == ord("-"))).all() and (np.abs(values) < 2**31).all())
    return values.astype(np.int64)


def written(java_type: str, value: Any) -> Strings:
    """`String.valueOf`."""
    if isinstance(value, Strings):
        return value
    if java_type == "char":
        require(value.max() < 128)
        return Strings.from_offsets(value.astype(np.uint8), np.arange(len(value) + 1))
    require(java_type in ("int", "double", "boolean"))
    return strings.concatenated(NumberColumn(value).pieces())


def chosen(test: Any, yes: Any, no: Any) -> Any:
    if not is_column(test):
        return yes if test else no
    if not isinstance(yes, Strings | str):
        require(not isinstance(yes, _Parts))
        return np.where(test, yes, no)
    both = strings.concatenated([_repeated(yes, len(test)), _repeated(no, len(test))])
    return both[np.arange(len(test)) + len(test) * ~test]


# By the signatures of the methods for one cell.
SIGNATURES: dict[str, Callable[..., Any]] = {
    "String .length int": Strings.lengths,
    "String .isEmpty boolean": lambda text: text.lengths() == 0,
    "String .toString String": lambda text: text,
    "String .toLowerCase String": partial(_recased, "A"),
    "String .toUpperCase String": partial(_recased, "a"),
    "String .trim String": lambda text: _text("ascii_trim", text, BLANKS),
    "String .strip String": lambda text: _text("ascii_trim", text, _WHITESPACE),
    "String .stripLeading String": lambda text: _text("ascii_ltrim", text, _WHITESPACE),
    "String .stripTrailing String": lambda text: _text("ascii_rtrim", text, _WHITESPACE),
    "String .charAt int char": _char_at,
    "String .substring int String": _substring,
    "String .substring int int String": _substring,
    "String .concat String String": concatenated,
    "String .equals String boolean": _equals,
    "String .contains String boolean": partial(_test, "match_substring"),
    "String .startsWith String boolean": partial(_test, "starts_with"),
    "String .endsWith String boolean": partial(_test, "ends_with"),
    "String .indexOf String int": _index_of,
    "String .indexOf int int": _index_of,
    "String .replace String String String": _replace,
    "String .replaceAll String String String": _replace_all,
    "String .matches String boolean": _matches,
    "String .split String String[]": _split,
    "String valueOf text String": lambda text: text,
    "Integer parseInt String int": _parse_int,
    "Integer valueOf String int": _parse_int,
    "Double parseDouble String double": _parse_double,
    "Double valueOf String double": _parse_double,
    "Math min int int int": np.minimum,
    "Math max int int int": np.maximum,
}
