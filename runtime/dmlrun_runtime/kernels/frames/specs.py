"""Typed access to what the spec of a transform or of `tokenize` holds."""

from __future__ import annotations

import json
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from dmlrun_runtime.core import lax_json
from dmlrun_runtime.core.errors import ArgumentError, ParseError, did_you_mean
from dmlrun_runtime.core.text import parse_integer


class Section:
    """An object of a spec."""

    def __init__(self, entries: Any, where: str) -> None:
        if not isinstance(entries, dict):
            raise ArgumentError(f"{where} must be an object in braces, found {str(entries)[:60]}")
        self.entries: dict[str, Any] = entries
        self.where = where

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def allow(self, keys: Collection[str]) -> None:
        for key in self.entries:
            if key not in keys:
                hint = did_you_mean(key, keys) or f"it takes {', '.join(keys)}"
                raise ArgumentError(f"{self.where} has the unknown key {key[:60]!r}", hint)

    def _value(self, key: str, kind: type, wanted: str, default: object = None) -> Any:
        value = self.entries.get(key, default)
        if not isinstance(value, kind):
            found = "" if value is None else f", found {str(value)[:60]}"
            raise ArgumentError(f"{self.where} needs {wanted} for {key!r}{found}")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return str(self._value(key, str, "a value", default))

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        word = self.text(key, default).lower()
        if word not in choices:
            raise ArgumentError(f"{key!r} in {self.where} is one of {', '.join(choices)}, not {word[:60]!r}")
        return word

    def flag(self, key: str) -> bool:
        return self.choice(key, ("true", "false"), "false") == "true"

    def count(self, key: str, default: int | None = None) -> int:
        return positive(self.text(key, None if default is None else str(default)), f"{key!r} in {self.where}")

    def items(self, key: str) -> list[Any]:
        return list(self._value(key, list, "a list in brackets", []))

    def section(self, key: str) -> Section:
        return Section(self.entries.get(key, {}), f"{key!r} in {self.where}")


def positive(word: object, what: str) -> int:
    number = parse_integer(word.removesuffix(".0")) if isinstance(word, str) else None
    if number is None or not 0 < number < 2**31:
        raise ArgumentError(f"{what} must be a positive integer, found {str(word)[:60]}")
    return number


@lru_cache(maxsize=64)
def parse(text: str) -> Section:
    try:
        return Section(lax_json.loads(text), "the spec")
    except lax_json.RepeatedKey as error:
        raise ParseError(f"in the spec, {error.msg}", "give it once, with all its columns in one list") from None
    except json.JSONDecodeError as error:
        near = error.doc[error.pos : error.pos + 30]
        place = f"before {near}" if near else "at its end"
        raise ParseError(f"cannot read the spec {text[:200]!r}: {error.msg.lower()} {place}") from None
