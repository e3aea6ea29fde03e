"""The generated tables as a back end sees them: each kernel's twin, and its expansion into simpler opcodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from inspect import signature
from pkgutil import resolve_name
from typing import Any, NamedTuple

from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.twins import EXPANSIONS, TWINS, Split
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.cells.cellwise import stretches
from dmlrun_runtime.state.placement import Call, local, placed_in


@cache
def load_twin(twin: str | Split) -> Callable[..., Any]:
    if isinstance(twin, str):
        return resolve_name(twin)  # type: ignore[no-any-return]
    rule, method, names, options = resolve_name(twin[0]), resolve_name(twin[1]), twin[2], dict(twin[3])
    return lambda call: rule(call, method, names, **options)


def _name(kernel: Callable[..., Any]) -> str:
    return f"{kernel.__module__}.{kernel.__name__}"


class SpecCatalogue(NamedTuple):
    home: str

    def redirect(self, call: Call, kernel: Callable[..., Any], /, **arguments: Value) -> Call:
        (bound := _signature(kernel).bind(**arguments)).apply_defaults()
        return call._replace(kernel=kernel, twin=load_twin(TWINS[_name(kernel)][self.home]), arguments=bound.arguments)

    def operands(self, call: Call) -> list[str]:
        return [*dict.fromkeys(_names(_expansion(call).get("result")))]

    def expand(self, call: Call, /, **given: Value) -> Value:
        terms, values = _expansion(call), {**call.arguments, **given}
        if "result" not in terms:
            return NotImplemented

        def evaluate(term: Any) -> Value:
            match term:
                case str(name):
                    return values[name] if name in values else values.setdefault(name, evaluate(terms[name]))
                case ("^", ("-", left, right), 2.0):  # the script may have had either side first
                    difference = self._apply(call, "-", *_vector_last(evaluate(left), evaluate(right), on_ties=False))
                    return self._apply(call, "*", difference, difference)
                case ("*", left, right):
                    return self._apply(call, "*", *_vector_last(evaluate(left), evaluate(right), on_ties=True))
                case (head, x) if head in values:  # a field that holds an operator; `^2` and `*2` also take their 2
                    return self._apply(call, values[head].opcode, *(evaluate(x), 2.0)[: values[head].arity])
                case (opcode, *operands):
                    return self._apply(call, opcode, *map(evaluate, operands))
            return term

        return evaluate("result")

    def _apply(self, call: Call, opcode: str, *operands: Value) -> Value:
        """Runs the opcode's kernel that has a `split`. A step that no placed operand reaches stays here."""
        kernel = next(k for k in OPCODES[opcode].kernels if type(TWINS.get(k.name, {}).get(self.home)) is tuple)
        fields = dict(zip((each.name for each in kernel.inputs), operands, strict=False))
        context = {"scripted": True} if "scripted" in kernel.context else {}
        step = self.redirect(call, kernel.load(), **kernel.constants, **fields, **context)
        is_offered = any(placed_in(operands)) or not any(placed_in(dict(call.arguments)))
        result = step.run_twin() if is_offered else NotImplemented
        return step.kernel(**local(step.arguments)) if result is NotImplemented else result


_signature = cache(signature)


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
