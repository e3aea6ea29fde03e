"""`autoDiff`: back-propagation over a trace, by the rules under `gradients` in the spec."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from dmlrun.execution.lineage.replaying import Replay
from dmlrun.execution.link.failures import placed_errors
from dmlrun.execution.link.linker import Linker
from dmlrun.frontend.modules import Modules
from dmlrun.ir.dataflow import Constant, Variable, input_key
from dmlrun.ir.plan import Step
from dmlrun.passes.compilation import Compilation
from dmlrun_generated.gradients import GRADIENTS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import ArgumentError, ShapeError, Source
from dmlrun_runtime.core.values import DMLList, Matrix, Value, describe, kind_of, size_text
from dmlrun_runtime.state.session import Session

# A gradient, summed over the cells that its operand was broadcast to, and added to what other uses have sent.
_ACCUMULATE = """
if (nrow(x) != nrow(d)) d = colSums(d)
if (ncol(x) != ncol(d)) d = rowSums(d)
g = d + before
"""


def gradients(trace: str, upstream: Matrix, inputs: Mapping[str, Value]) -> DMLList:
    """Returns the layers' gradients in the order that they ran. `upstream` is the gradient of the traced value."""
    replay = Replay(trace, inputs)
    *steps, last = replay.steps
    values = replay.run(replay.function)
    (root,) = last.kinds
    if not kind_of(values[root]) & (kinds.MATRIX | kinds.FLOAT) or to_matrix(values[root]).shape != upstream.shape:
        traced = describe(values[root])
        raise ShapeError(f"autoDiff was given a {size_text(upstream)} output, and the trace of {traced}")
    trained = _from_products(steps) | {root}
    flowing = {root: upstream}
    found: list[tuple[str, Matrix]] = []
    for step in reversed(steps):
        out = next((name for name in step.outputs if name in flowing), None)
        if out is None:
            continue
        if (rule := GRADIENTS.get(step.op.name)) is None:
            hint = f"it knows {' '.join(GRADIENTS)}; a trace from another script may need -no-optimise there"
            raise ArgumentError(f"autoDiff cannot differentiate {step.op.name}", hint)
        variables, operands = _operands(step, values)
        operands |= {"d": flowing.pop(out), "out": values[out]}
        sent = {}
        for field, name in variables.items():
            if name in trained:
                if field not in rule.fields:
                    raise ArgumentError(f"autoDiff cannot differentiate {step.op.name} by its {field}")
                sent[field] = _evaluate(rule.fields[field], operands)
                terms = {"x": to_matrix(values[name]), "d": sent[field], "before": flowing.get(name, 0.0)}
                flowing[name] = _evaluate(_ACCUMULATE, terms)
        if kind_of(values[out]) & kinds.MATRIX:
            for name, script in reversed(rule.gives.items()):
                gradient = sent[script] if script in sent else _evaluate(rule.fields.get(script, script), operands)
                found.append((name, gradient))
    return DMLList((value for _, value in reversed(found)), (name for name, _ in reversed(found)))


def _from_products(steps: list[Step]) -> set[str]:
    """Returns the variables that depend on a layer's weights. Whatever comes before the first product is data."""
    names: set[str] = set()
    for step in steps:
        rule = GRADIENTS.get(step.op.name)
        if (rule and rule.has_weights) or not names.isdisjoint(step.kinds):
            names.update(step.outputs)
    return names


def _operands(step: Step, values: Mapping[str, Value]) -> tuple[dict[str, str], dict[str, Value]]:
    """Returns the variables that a step reads, and all its values, by field. A flag that is left out is FALSE."""
    sources, variables = step.sources, {}
    operands: dict[str, Value] = {}
    for field in step.op.layout.fields:
        source = sources.get(input_key(field.name))
        if isinstance(source, Variable):
            variables[field.name], operands[field.name] = source.name, values[source.name]
        else:
            operands[field.name] = source.value if isinstance(source, Constant) else False
    return variables, operands


@cache
def _linked(script: str, inputs: tuple[tuple[str, kinds.Kinds], ...]) -> Callable[..., tuple[Matrix]]:
    compilation = Compilation(Modules(Source("<gradient>", script)), dict(inputs), ["g"], {})
    return Linker("3.4", scripted=True, find=compilation.function).link(compilation.main)


def _evaluate(script: str, operands: Mapping[str, Value]) -> Matrix:
    values = [to_matrix(each) if kind_of(each) & kinds.HELD else each for each in operands.values()]
    with Session().active(), placed_errors():
        return _linked(script, tuple(zip(operands, map(kind_of, values), strict=True)))(*values)[0]
