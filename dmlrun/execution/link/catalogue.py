"""The generated tables as a back end sees them: each kernel's twin, its expansion and its instruction."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache, wraps
from inspect import signature
from pkgutil import resolve_name
from typing import Any, NamedTuple

from dmlrun.ir.encoding import InstructionEncoder
from dmlrun.ir.graph import Const, Node, Read
from dmlrun_generated import operators
from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.twins import EXPANSIONS, TWINS, Split
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.aggregate_op import AggregateOp, Reducer
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.instructions.model import Opcode
from dmlrun_runtime.instructions.operands import Operand
from dmlrun_runtime.kernels.cells.cellwise import stretches
from dmlrun_runtime.state.placement import DISK, SPARK, Call, local, placed_in


@cache
def load_twin(twin: str | Split) -> Callable[..., Any]:
    if isinstance(twin, str):
        return resolve_name(twin)  # type: ignore[no-any-return]
    rule, method, names, options = resolve_name(twin[0]), resolve_name(twin[1]), twin[2], dict(twin[3])
    return wraps(method)(lambda call: rule(call, method, names, **options))


def section(home: str) -> str:
    """The name under which the spec lists a back end's twins. Those on bands serve both Spark and the disk."""
    return SPARK if home == DISK else home


def _name(kernel: Callable[..., Any]) -> str:
    return f"{kernel.__module__}.{kernel.__name__}"


class SpecCatalogue(NamedTuple):
    home: str

    def redirect(self, call: Call, kernel: Callable[..., Any], /, **arguments: Value) -> Call:
        (bound := _signature(kernel).bind(**arguments)).apply_defaults()
        return call._replace(
            kernel=kernel, twin=load_twin(TWINS[_name(kernel)][section(self.home)]), arguments=bound.arguments
        )

    def operands(self, call: Call) -> list[str]:
        return [*dict.fromkeys(_names(_expansion(call).get("result")))]

    def aggregate(self, reducer: Reducer, direction: str) -> AggregateOp:
        plain = (op for op in operators.aggregate_unary.values() if not op.fold.formulas)
        return next(op for op in plain if (op.fold.reducer, op.direction) == (reducer, direction))

    def instruction(
        self, kernel: Callable[..., Any], arguments: Mapping[str, Any], result: str, store: Callable[[Value], str]
    ) -> str:
        def node(value: Any) -> Node:
            if isinstance(value, CellOp | AggregateOp):
                return Const(value.opcode)
            if isinstance(value, Operand):
                return Read(value.name, kinds.ANY)
            return Const(value) if kind_of(value) & kinds.SCALAR else Read(store(value), kinds.ANY)

        def variable(node: Any) -> str:
            return node.name if isinstance(node, Read) else store(node.value)

        operator = arguments.get("op")
        op, defaults = _form(kernel, getattr(operator, "opcode", operator))
        given = {name: arguments.get(name, default) for name, default in defaults.items()}
        nodes = {name.rstrip("_"): node(value) for name, value in given.items() if value is not None}
        return str(InstructionEncoder(op, variable).instruction(nodes, [Operand(result, "UNKNOWN", "UNKNOWN")]))

    def expand(self, call: Call, /, **given: Value) -> Value:
        terms, values = _expansion(call), {**call.arguments, **given}
        if "result" not in terms:
            return NotImplemented

        def evaluate(term: Any) -> Value:
            match term:
                case str(name):
                    return values[name] if name in values else values.setdefault(name, evaluate(terms[name]))
                case ("^", ("-", left, right), 2.0):  # the script may have had either side first
                    difference = self.apply(call, "-", *_vector_last(evaluate(left), evaluate(right), on_ties=False))
                    return self.apply(call, "*", difference, difference)
                case ("*", left, right):
                    return self.apply(call, "*", *_vector_last(evaluate(left), evaluate(right), on_ties=True))
                case (head, x) if head in values:  # a field that holds an operator; `^2` and `*2` also take their 2
                    return self.apply(call, values[head].opcode, *(evaluate(x), 2.0)[: values[head].arity])
                case (opcode, *operands):
                    return self.apply(call, opcode, *map(evaluate, operands))
            return term

        return evaluate("result")

    def apply(self, call: Call, opcode: str, *operands: Value) -> Value:
        kernel = next(
            k for k in OPCODES[opcode].kernels if type(TWINS.get(k.name, {}).get(section(self.home))) is tuple
        )
        fields = dict(zip((each.name for each in kernel.inputs), operands, strict=False))
        context = {"scripted": True} if "scripted" in kernel.context else {}
        step = self.redirect(call, kernel.load(), **kernel.constants, **fields, **context)
        is_offered = any(placed_in(operands)) or not any(placed_in(dict(call.arguments)))
        result = step.run_twin() if is_offered else NotImplemented
        return step.kernel(**local(step.arguments)) if result is NotImplemented else result


_signature = cache(signature)


@cache
def _form(function: Callable[..., Any], operator: str | None) -> tuple[Opcode, dict[str, Any]]:
    """The CP opcode of a kernel, and all that its instruction can say, each with its default or None."""
    from dmlrun_generated.parser import ROWS  # a script never needs the parser otherwise

    ops = [OPCODES[operator]] if operator else [row.op for row in ROWS["CP"].values() if row.syntax_34]
    op, kernel = next((op, kernel) for op in ops for kernel in op.kernels if kernel.name == _name(function))
    # Optional fields go by position, so one after the count of threads needs that count.
    fields = {field.name: 1 if field.name == "threads" else field.default for field in op.layout.fields}
    parameters = _signature(function).parameters
    return op, fields | {each.name: None if each.required else parameters[each.name].default for each in kernel.inputs}


def _expansion(call: Call) -> dict[str, Any]:
    """The named terms of a call's expansion. Its own is `result`, which is missing for an unknown kind."""
    terms = EXPANSIONS[_name(call.kernel)]
    kind = call.arguments.get("kind", "")
    return terms | {"result": terms[kind]} if kind in terms and not kind.islower() else terms


def _names(term: Any) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    elif isinstance(term, tuple):
        for operand in term[1:]:
            yield from _names(operand)


def _vector_last(left: Value, right: Value, on_ties: bool) -> tuple[Value, Value]:
    """Only the right side of a cell operator is broadcast. Of equal sizes, the one that comes first does not move."""
    if isinstance(left, float) or isinstance(right, float) or not stretches(left.shape, right.shape):
        return left, right
    return (right, left) if on_ties or left.shape != right.shape else (left, right)
