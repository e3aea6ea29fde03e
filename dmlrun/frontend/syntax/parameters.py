"""Parses the parameters or results in a function's header, with their types and defaults."""

from __future__ import annotations

from collections.abc import Iterable

from dmlrun.frontend.syntax.expressions import ExpressionParser
from dmlrun.frontend.syntax.tokens import Tokens
from dmlrun.ir import tree
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ParseError, did_you_mean
from dmlrun_runtime.core.values import kind_of

_VALUE_TYPES = {
    "double": kinds.FLOAT,
    "int": kinds.INT,
    "integer": kinds.INT,
    "boolean": kinds.BOOL,
    "string": kinds.STR,
    "unknown": kinds.SCALAR,
}
_DATA_TYPES = {"matrix": kinds.MATRIX, "frame": kinds.FRAME, "list": kinds.LIST, "scalar": kinds.SCALAR}


def parse_parameters(parser: ExpressionParser) -> tuple[tree.Parameter, ...]:
    tokens = parser.tokens
    opener = tokens.expect("(")
    parameters: dict[str, tree.Parameter] = {}
    while tokens.next.kind not in (")", "end"):
        declared = _type(tokens)
        name = tokens.expect("name", "the parameter's name")
        if name.text in parameters:
            raise ParseError(f"{name.text} is declared twice", place=tokens.place(name))
        default = parser.expression() if tokens.skip("=") else None
        if declared == kinds.BOOL and isinstance(default, tree.Literal) and default.value not in (0, 1):
            declared = kind_of(default.value)  # SystemDS's library counts folds in a `Boolean cvk = 3`
        parameters[name.text] = tree.Parameter(tokens.place(name), name.text, declared, default)
        if not tokens.skip(","):
            break
    tokens.close(")", opener)
    _check_defaults(parameters.values())
    return tuple(parameters.values())


def _check_defaults(parameters: Iterable[tree.Parameter]) -> None:
    """Defaults are worked out from left to right."""
    pending = {each.name: each.default for each in parameters if each.default}
    for name, default in [*pending.items()]:
        for node in tree.walk(default):
            if isinstance(node, tree.Name) and node.name in pending:
                problem = f"the default of {name} uses {node.name}, which may have no value yet"
                raise ParseError(problem, "a default can use the defaults before it", node.place)
        del pending[name]


def _type(tokens: Tokens) -> kinds.Kinds:
    hint = "a parameter needs a type before its name, such as Double x or Matrix[Double] X"
    outer = tokens.expect("name", "a type", hint)
    declared = (_VALUE_TYPES | _DATA_TYPES).get(outer.text.lower())
    if declared is None:
        near = did_you_mean(outer.text, _VALUE_TYPES | _DATA_TYPES) if tokens.next.kind in ("name", "[") else ""
        raise ParseError(f"{outer.text} is not a type", near or hint, tokens.place(outer))
    if tokens.next.kind == "[":
        opener = tokens.take()
        inner = tokens.expect("name", "the type of the cells, such as Double")
        if inner.text.lower() not in _VALUE_TYPES:
            near = did_you_mean(inner.text, _VALUE_TYPES)
            raise ParseError(f"{inner.text} is not a type of cell", near, tokens.place(inner))
        tokens.close("]", opener)
        return _VALUE_TYPES[inner.text.lower()] if declared == kinds.SCALAR else declared
    return declared
