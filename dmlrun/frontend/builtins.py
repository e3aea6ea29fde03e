"""Expands a call of a builtin or an operator into opcodes, by the spec's entry for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from dmlrun.frontend.binding import GivenArgument, bind
from dmlrun.frontend.syntax.expressions import parse_pattern
from dmlrun.ir import tree
from dmlrun.ir.graph import Apply, Argument, Block, Const, Node, SourcePosition
from dmlrun_generated.builtins import BUILTINS
from dmlrun_generated.opcodes import OPCODES, TAGGED
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.builtin import Builtin, BuiltinParameter
from dmlrun_runtime.core.errors import ArgumentError, KindError
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.instructions.model import Opcode


class Rest(NamedTuple):
    """The remaining arguments, which take its place where a pattern passes it on."""

    given: list[GivenArgument[Node]]


Bindings: TypeAlias = Mapping[str, Node | Rest | None]

# `out=` in a pattern says what the result is, where an opcode's kernels allow several kinds.
_DECLARABLE = {"MATRIX": kinds.BLOCK, "FRAME": kinds.FRAME, "LIST": kinds.LIST, "SCALAR": kinds.SCALAR}


class Expander:
    """Adds the nodes of builtins, patterns and opcodes to a block, all at one position of the script."""

    def __init__(self, block: Block, position: SourcePosition) -> None:
        self._block = block
        self._position = position

    def call(self, name: str, given: Sequence[GivenArgument[Node]]) -> Node:
        refusals = []
        for entry in BUILTINS[name]:
            try:
                bindings = self._bind(name, entry, given)
            except (ArgumentError, KindError) as refusal:
                refusals.append(refusal)
            else:
                return self.expand(entry.into, bindings)
        if any(_names_are_labels(entry, given) for entry in BUILTINS[name]):
            return self.call(name, [argument._replace(name=None) for argument in given])
        if len({str(refusal.place) + refusal.message for refusal in refusals}) > 1:
            telling = max(reversed(refusals), key=lambda refusal: (isinstance(refusal, KindError), bool(refusal.place)))
            telling.hint = telling.hint if "did you" in telling.hint else f"its forms are {', '.join(forms_of(name))}"
            raise telling
        raise refusals[0]

    def positional(self, name: str, *operands: Node) -> Node:
        return self.call(name, [GivenArgument(None, operand) for operand in operands])

    def expand(self, pattern: str, bindings: Bindings) -> Node:
        return self.node(parse_pattern(pattern), bindings)

    def _bind(self, name: str, entry: Builtin, given: Sequence[GivenArgument[Node]]) -> Bindings:
        plain = [parameter for parameter in entry.parameters if not parameter.mark.endswith("...")]
        names = [parameter.name for parameter in plain]
        bindings: dict[str, Node | Rest | None] = {}
        for parameter in entry.parameters[len(plain) :]:
            if parameter.mark == "...":
                free = len(set(names) - {argument.name for argument in given})
                rest = [argument for argument in given if argument.name is None][free:]
            else:
                rest = [argument for argument in given if argument.name is not None and argument.name not in names]
            bindings[parameter.name] = Rest(rest)
            taken = set(map(id, rest))
            given = [argument for argument in given if id(argument) not in taken]
        required = [parameter.name for parameter in plain if not parameter.mark and parameter.default is None]
        bindings |= bind(name, names, required, given)
        for parameter in plain:
            if parameter.name not in bindings:
                default = parameter.default
                bindings[parameter.name] = self.node(parse_pattern(default), bindings) if default else None
            _check_guard(name, parameter, bindings[parameter.name])
        return bindings

    def node(self, pattern: tree.Expression, bindings: Bindings) -> Node:
        match pattern:
            case tree.Literal():
                return self._block.const(pattern.value)
            case tree.Name() if isinstance(bound := bindings[pattern.name], Node):
                return bound
            case tree.Index(target=tree.Name(name=name), rows=tree.Span(tree.Literal(value=int(position)), None)):
                return self._item(name, position, bindings)
            case tree.Operation():
                return self.positional(pattern.symbol, *(self.node(each, bindings) for each in pattern.operands))
            case tree.Call():
                given = self._arguments(pattern, bindings)
                if pattern.namespace == tree.OPCODES:
                    return self.opcode(OPCODES[pattern.name], given)
                return self.call(pattern.name, given)
        raise AssertionError(f"the spec's pattern at {pattern.place} cannot be expanded")

    def _item(self, name: str, position: int, bindings: Bindings) -> Node:
        """Takes a scalar from a list, which is never built if this block spells it out."""
        items = bindings[name]
        if isinstance(items, Apply) and items.op.name in TAGGED["lists_operands"]:
            if position <= len(known := [*items.operands()]):
                return known[position - 1]
        elif isinstance(items, Node) and (items.kinds & kinds.LIST or not items.kinds):
            return self.expand(f"as.scalar(`rightIndex`(items, {position}, {position}, 1, 1))", {"items": items})
        raise ArgumentError(f"{name} must be a list such as [a, b, ...], with at least {position} items")

    def _arguments(self, call: tree.Call, bindings: Bindings) -> list[GivenArgument[Node]]:
        given: list[GivenArgument[Node]] = []
        for argument in call.arguments:
            bound = bindings[argument.value.name] if isinstance(argument.value, tree.Name) else argument
            if isinstance(bound, Rest):
                given += bound.given
            elif bound is not None:
                given.append(GivenArgument(argument.name, self.node(argument.value, bindings)))
        return given

    def opcode(self, op: Opcode, given: list[GivenArgument[Node]]) -> Node:
        """Applies an opcode. Positional arguments go to the first kernel's inputs in order."""
        inputs = op.kernels[0].inputs if op.kernels else op.layout.fields
        run = next((each.name for each in inputs if each.many), None)
        positional = [argument.value for argument in given if argument.name is None]
        named = {argument.name: argument.value for argument in given if argument.name is not None}
        if len(named) + len(positional) < len(given):
            raise ArgumentError("two arguments have one name")
        if run and op.layout.hints:  # key=value fields, all for one parameter
            return self._block.apply(op, {run: named}, self._position)
        declared = named.pop("out", None)
        singles = [each.name for each in inputs if not each.many and each.name not in named]
        arguments: dict[str, Argument] = {**dict(zip(singles, positional, strict=False)), **named}
        if run:
            arguments[run] = positional[len(singles) :]
        results = _DECLARABLE.get(scalar_text(declared.value).upper()) if isinstance(declared, Const) else None
        return self._block.apply(op, arguments, self._position, (results,) if results else None)


def _names_are_labels(entry: Builtin, given: Sequence[GivenArgument[Node]]) -> bool:
    """SystemDS reads the arguments of most builtins by position, whatever they are called: `solve(lhs=A, rhs=b)`.

    That is safe where none is left out or out of place. Builtins with a `target` go by name, and a dotted name,
    such as `na.rm`, is an option of R's.
    """
    names = [parameter.name for parameter in entry.parameters]
    labels = [(at, argument.name) for at, argument in enumerate(given) if argument.name]
    open_ended = any(parameter.mark == "..." for parameter in entry.parameters[1:])
    return (
        (len(given) == len(names) or open_ended)
        and names[:1] != ["target"]
        and any(label not in names for _, label in labels)
        and all(names.index(label) == at if label in names else "." not in label for at, label in labels)
    )


def _check_guard(function: str, parameter: BuiltinParameter, value: Node | Rest | None) -> None:
    if parameter.literal is not None and not (isinstance(value, Const) and value.value == parameter.literal):
        raise KindError(f"{function}() takes only certain strings, known before it runs, for {parameter.name}")
    if isinstance(value, Node) and value.kinds & ~parameter.kinds:
        found = kinds.in_words(value.kinds)
        raise KindError(f"{function}() needs {kinds.in_words(parameter.kinds)} for {parameter.name}, found {found}")


def forms_of(name: str) -> list[str]:
    """Returns the ways to call a builtin, for help and hints."""
    return [*dict.fromkeys(f"{name}({', '.join(map(_usage, entry.parameters))})" for entry in BUILTINS[name])]


def _usage(parameter: BuiltinParameter) -> str:
    return parameter.name + (parameter.mark if parameter.literal is None else f'="{parameter.literal}"')
