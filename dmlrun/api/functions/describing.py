"""The signature and the docstring of a DML function, read from its text."""

from __future__ import annotations

import keyword
import re
from bisect import bisect_left
from functools import lru_cache
from inspect import Parameter, Signature, formatannotation
from textwrap import dedent

from dmlrun.frontend.syntax.tokens import Token, Tokens
from dmlrun.ir import tree
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import Place, Source

_COMMENT = re.compile(r"/\*(.*?)\*/|((?:[ \t]*#[^\n]*(?:\n|\Z))+)", re.DOTALL)
_LICENCE = re.compile(r"(?s)\A.*Licensed (?:to|under) the Apache.*?under the License\.")
_OTHER_API = re.compile(r"(?m)^\.\. code-block:: python\n(?:[ \t].*\n|\n)*")  # examples for the systemds package
_RULE = re.compile(r"(?m)^[-=#* ]{4,}$\n?")


class Verbatim(str):
    """Text that a signature shows without quotes: a DML type, or a default that DML computes."""

    def __repr__(self) -> str:
        return str(self)


_WORDS = {kinds.MATRIX: "Matrix", kinds.FRAME: "Frame", kinds.LIST: "List", kinds.SCALAR: "Scalar"}
_TYPES: dict[kinds.Kinds, object] = {kinds.FLOAT: float, kinds.INT: int, kinds.BOOL: bool, kinds.STR: str}
_TYPES |= {kind: Verbatim(word) for kind, word in _WORDS.items()}


def python_name(name: str) -> str:
    return name.replace(".", "_") + "_" * keyword.iskeyword(name)


def signature_of(function: tree.Function) -> Signature:
    parameters: list[Parameter] = []
    by_name_only = False
    for each in function.parameters:
        # DML lets a required parameter follow a default. Python shows that only for keywords.
        by_name_only |= each.default is None and any(other.default is not Parameter.empty for other in parameters)
        kind = Parameter.KEYWORD_ONLY if by_name_only else Parameter.POSITIONAL_OR_KEYWORD
        name = python_name(each.name)
        while any(other.name == name for other in parameters):
            name += "_"
        parameters.append(Parameter(name, kind, default=_default(each), annotation=_TYPES[each.kinds]))
    results = [f"{python_name(each.name)}: {formatannotation(_TYPES[each.kinds])}" for each in function.results]
    gives = _TYPES[function.results[0].kinds] if len(results) == 1 else Verbatim(f"({', '.join(results)})")
    return Signature(parameters, return_annotation=gives if results else None)


def _default(parameter: tree.Parameter) -> object:
    if parameter.default is None:
        return Parameter.empty
    if isinstance(parameter.default, tree.Literal):
        return parameter.default.value
    _name, _equals, *rest = _tokens_from(parameter.place)
    depth = 0
    for end in rest:
        if not depth and end.kind in (",", ")"):
            break
        depth += (end.kind in ("(", "[")) - (end.kind in (")", "]"))
    return Verbatim(" ".join(parameter.place.source.text[rest[0].offset : end.offset].split()))


def docstring_of(function: tree.Function) -> str:
    """Returns the comment in /* */ that opens the body, as in the library's layers, or else the one above it."""
    text, tokens = function.place.source.text, _tokens(function.place.source)
    at = len(tokens) - len(header := _tokens_from(function.place))
    previous_end = text.find("\n", tokens[at - 1].offset + len(tokens[at - 1].text)) if at else 0
    above = text[previous_end : function.place.offset]
    brace = next(number for number, token in enumerate(header) if token.kind == "{")
    inside = text[header[brace].offset + 1 : header[brace + 1].offset].strip()
    return next(reversed(_comments(inside if inside.startswith("/*") else above)), "")


def heading_of(source: Source) -> str:
    """Returns the comments that open a file."""
    return "\n\n".join(_comments(source.text[: _tokens(source)[0].offset]))


def _comments(space: str) -> list[str]:
    """Returns the comments in `space`, the text between two tokens."""
    texts = []
    for block, lines in _COMMENT.findall(space):
        bare = re.sub(r"(?m)^[ \t]*\*+", "", block) if block else re.sub(r"(?m)^[ \t]*#+", "", lines)
        texts.append(_OTHER_API.sub("", dedent(_RULE.sub("", _LICENCE.sub("", bare)))).strip())
    return [*filter(None, texts)]


@lru_cache(maxsize=1)
def _tokens(source: Source) -> list[Token]:
    return Tokens(source).all


def _tokens_from(place: Place) -> list[Token]:
    tokens = _tokens(place.source)
    return tokens[bisect_left(tokens, place.offset, key=lambda token: token.offset) :]
