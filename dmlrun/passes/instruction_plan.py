"""Makes a plan of a list of instructions. Their operands' types can be false, so kinds are worked out afresh."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from dmlrun.ir import selection
from dmlrun.ir.dataflow import InputSource, Variable, inputs_of, kinds_of, outputs_of, variables_in
from dmlrun.ir.plan import Function, Slot, Step
from dmlrun.passes.variable_files import with_files_resolved
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, ParseError, Place, UndefinedError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.instructions.model import Instruction

_FIRST_TEMPORARY = 10**12  # beyond those that SystemDS numbers


def plan_instructions(placed: Iterable[tuple[Instruction, Place]], inputs: Mapping[str, Kinds]) -> Function:
    """Returns a function from the inputs to all the variables that are left."""
    known = dict(inputs)
    declarations: dict[str, Step] = {}  # a file is read when its variable is first used, as it may be an output's
    steps: list[Step] = []
    numbers = count(_FIRST_TEMPORARY)

    def add(step: Step) -> None:
        sources = inputs_of(step.instruction, known)
        reads = [] if step.op.link == "remove" else list(variables_in(sources))
        for name in reads:
            if name in declarations:
                add(declarations.pop(name))
            if name not in known and step.op.link != "exists":
                raise UndefinedError(f"the variable {name} is not defined", did_you_mean(name, known))
        if step.op.link == "fused":
            step = _fused(step, known, numbers)
        step = step._replace(kinds={name: known[name] for name in reads if name in known})
        steps.append(step)
        for name in _removed(step.op.link, sources):
            known.pop(name, None)
            declarations.pop(name, None)
        for name, result in zip(step.outputs, _result_kinds(step, sources), strict=False):
            known[name] = result
            declarations.pop(name, None)

    for instruction, place in with_files_resolved(placed, inputs):
        try:
            if instruction.op.link != "declare":
                add(Step(instruction, place, {}))
            elif not instruction.fields.temporary:
                name = outputs_of(instruction)[0].name
                declarations[name], known[name] = Step(instruction, place, {}), kinds.ANY
        except DMLError as error:
            error.place = error.place or place
            raise
    for name in list(declarations):
        add(declarations.pop(name))
    parameters = tuple(Slot(name, kind) for name, kind in inputs.items())
    results = tuple(Slot(name, kinds.ANY, found=kind, optional=True) for name, kind in known.items())
    return Function("", "", parameters, results, _with_last_uses(steps, set(known)))


def _fused(step: Step, known: Mapping[str, Kinds], numbers: Iterator[int]) -> Step:
    from dmlrun.ir import notation
    from dmlrun.ir.graph import SourcePosition
    from dmlrun.passes.scheduling import BlockSchedule

    fields, position = step.instruction.fields, SourcePosition(step.place)
    inputs = [(operand.name, known.get(operand.name, 0)) for operand in fields.inputs]
    block, group = notation.read(fields.generator, fields.code, inputs, position)
    results = step.outputs
    if len(set(results)) != len(group.outputs) or len(group.inputs) != len(inputs) or not all(dict(inputs).values()):
        raise ParseError("spoof needs distinct variables for its inputs, and one for each result of its code")
    block.outs, block.assigns = [], {name: (node, position) for name, node in zip(results, group.outputs, strict=True)}
    parts = BlockSchedule(block, lambda name: True, numbers, group.parts).steps
    return step._replace(parts=tuple(parts), group=group)


def _removed(link: str, sources: Mapping[str, InputSource]) -> list[str]:
    if link == "remove":
        return list(variables_in(sources))
    moved = sources.get("x")
    return [moved.name] if link == "move" and isinstance(moved, Variable) else []


def _result_kinds(step: Step, sources: Mapping[str, InputSource]) -> list[Kinds]:
    outputs, link, known = outputs_of(step.instruction), step.op.link, step.kinds
    if step.group:
        return [node.kinds for node in step.group.outputs]
    if link in ("copy", "move"):
        return list(kinds_of(sources["x"], known))
    if link == "exists":
        return [kinds.BOOL]
    if link not in ("kernel", "declare") or not outputs:
        return [kinds.ANY] * len(outputs)
    results = selection.result_kinds(step.op, selection.given_by(sources, known), outputs[0].value_type)
    if len(results) == 1 and outputs[0].data_type == "MATRIX" and results[0] & kinds.NUMBER:
        return [results[0] & ~kinds.NUMBER | kinds.BLOCK]  # the linker makes it 1x1
    return list(results)


def _with_last_uses(steps: list[Step], live: set[str]) -> tuple[Step, ...]:
    marked = []
    for step in reversed(steps):
        live -= set(step.outputs)
        marked.append(step._replace(last_use=frozenset(step.kinds.keys() - live)))
        live |= step.kinds.keys()
    return tuple(reversed(marked))
