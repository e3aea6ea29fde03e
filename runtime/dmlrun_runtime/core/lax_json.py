"""JSON as SystemDS reads it in specs and .mtd files: with optional quotes, comments and final commas."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

_MAX_DEPTH = 50
# A string in either kind of quotes, a comment, a mark, a bare word (which may hold spaces), or something stray.
_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|//[^\n]*|/\*.*?\*/|(?P<mark>[{}\[\]:,])"""
    r"""|(?P<bare>[^\s{}\[\]:,"'](?:(?!\s/[/*])[^{}\[\]:,\n])*+)|(?P<stray>\S)""",
    re.S,
)


class RepeatedKey(json.JSONDecodeError):
    """An object has two values for a key, of which JSON would keep only the last."""

    def __init__(self, key: str, text: str) -> None:
        super().__init__(f"the key {key[:60]!r} is given twice", text, max(text.rfind(f"{json.dumps(key)} :"), 0))


def loads(text: str, keywords: Collection[str] = ()) -> Any:
    """Every scalar but `keywords` becomes a string, for the reader of each key to convert. It raises as `json` does."""
    strict = "".join(_strict(text, keywords))

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if entries.setdefault(key, value) != value:
                raise RepeatedKey(key, strict)
        return entries

    return json.loads(strict, strict=False, object_pairs_hook=unique)


def _strict(text: str, keywords: Collection[str]) -> Iterator[str]:
    """Rewrites lax JSON as strict JSON, with each token still on its line."""
    tokens = [match for match in _TOKEN.finditer(text) if match.lastgroup]
    depth = end = 0
    for match, following in zip(tokens, [*(each[0] for each in tokens[1:]), ""], strict=False):
        yield "\n" * text.count("\n", end, match.start()) or " "
        token, end = match[0].rstrip(), match.end()
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if depth > _MAX_DEPTH:
            raise json.JSONDecodeError(f"Nested more than {_MAX_DEPTH} deep", text, match.start())
        if match["bare"]:
            yield token if token in keywords else json.dumps(token)
        elif match["quoted"]:
            yield '"' + re.sub(r'\\.|"', _escape, token[1:-1], flags=re.S) + '"'
        elif token != "," or following not in ("}", "]"):
            yield token


def _escape(match: re.Match[str]) -> str:
    return {'"': '\\"', "\\'": "'"}.get(match[0], match[0])
