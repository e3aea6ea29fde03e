"""Writes the Python for one step of a plan, in the way that its opcode's `link` names."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from time import perf_counter

from dmlrun.execution.link import support
from dmlrun.execution.link.code import Code, Origin
from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.link.fused import LEAST_CELLS, FusedOperator
from dmlrun.execution.link.kernel_calls import KernelCall, Setting, expression_of
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.link.profile import Counter
from dmlrun.ir import plan
from dmlrun.ir.dataflow import (
    Single,
    Variable,
    input_key,
    inputs_of,
    kinds_of,
    operand_source,
    outputs_of,
    singles,
    variables_in,
)
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError


class StepWriter:
    def __init__(self, linker: LinkContext, code: Code, body: plan.Body, flags: Flags) -> None:
        """`body` is that of the whole function."""
        self._linker = linker
        self._code = code
        self._setting = Setting(linker.dialect, linker.scripted, _updated_in_place(body), flags)
        self._counter: Counter | None = None  # of the present step
        self._links: dict[str, Callable[[plan.Step], None]] = {
            "kernel": self._kernel,
            "declare": self._kernel,
            "copy": self._copy,
            "move": self._move,
            "remove": self._remove,
            "call": self._call,
            "exists": self._exists,
            "fused": self._parts if linker.tracing else self._fused,
        }

    def write(self, step: plan.Step) -> None:
        code, profile = self._code, self._linker.profile
        code.origin = Origin(step.place, step.calls)
        timed = step.instruction.op.link not in ("remove", "call", "fused")
        counter = self._counter = profile.counter(step) if profile and timed else None
        if counter:
            code.line(f"started = {code.call(perf_counter)}")
        try:
            self._links[step.instruction.op.link](step)
        except DMLError as error:
            code.line(code.call(support.fail, code.constant(error)))
        if counter:
            code.line(code.call(counter.add, "started"))
        self._setting.flags.follow(step)

    def _kernel(self, step: plan.Step) -> None:
        call = KernelCall(self._code, step, self._setting, self._counter)
        if self._linker.tracing:
            from dmlrun.execution.link.tracing import write_traced

            write_traced(self._code, step, call.write)
        else:
            call.write()

    def _fused(self, step: plan.Step) -> None:
        """Small inputs, and those that the fused form declines, take the unfused parts."""
        code, group, profile = self._code, step.group, self._linker.profile
        assert group is not None
        inputs = [code.local(operand.name) for operand in step.instruction.fields.inputs]
        outputs = "".join(f"{code.local(output.name)}, " for output in outputs_of(step.instruction))
        if group.run:
            run = group.run if profile is None else profile.counter(step, group.home).timed(group.run)
            code.line(f"fused = {code.call(run, *inputs)}")
        else:
            sizes = (
                f"{name}.size" if node.kinds == kinds.BLOCK else code.call(support.stored_cells, name)
                for name, node in zip(inputs, group.inputs, strict=True)
                if node.kinds & ~kinds.SCALAR
            )
            operator = FusedOperator(group, self._linker.link_now, partial(profile.counter, step) if profile else None)
            small = code.namespace.switched(None, lambda: operator.small)
            is_large, otherwise = f"{' + '.join(sizes) or 0} >= {LEAST_CELLS}", f"{small}({', '.join(inputs)})"
            code.line(f"fused = {code.call(operator, *inputs)} if {is_large} else {small} and {otherwise}")
        with code.block("if fused"):
            code.line(f"{outputs} = fused")
            code.line("fused = None")
        with code.block("else"):
            self._parts(step)

    def _parts(self, step: plan.Step) -> None:
        for part in step.parts:
            self.write(part)

    def _copy(self, step: plan.Step) -> None:
        (output,) = outputs_of(step.instruction)
        self._code.line(f"{self._code.local(output.name)} = {expression_of(self._code, _sole_input(step))}")

    def _move(self, step: plan.Step) -> None:
        outputs = [output.name for output in outputs_of(step.instruction)]
        if outputs:
            self._copy(step)
        else:  # to a file
            self._kernel(step)
        (moved,) = variables_in({"x": _sole_input(step)})
        if moved not in outputs:
            self._code.line(f"{self._code.local(moved)} = None")

    def _remove(self, step: plan.Step) -> None:
        # Not `del`, which fails on a variable that a branch has left unset.
        names = variables_in(inputs_of(step.instruction, step.kinds))
        self._code.line("".join(f"{self._code.local(name)} = " for name in names) + "None")

    def _exists(self, step: plan.Step) -> None:
        code, source = self._code, _sole_input(step)
        (output,) = outputs_of(step.instruction)
        unset = isinstance(source, Variable) and source.name not in step.kinds
        value = "None" if unset else expression_of(code, source)
        found = code.call(support.is_set, value, code.constant(code.listing.variables), "locals()")
        code.line(f"{code.local(output.name)} = {found}")

    def _call(self, step: plan.Step) -> None:
        code, fields = self._code, step.instruction.fields
        callee = self._linker.find(fields.namespace, fields.function)
        given = {argument.parameter: operand_source(argument.operand) for argument in fields.arguments}
        order = [parameter.name for parameter in callee.parameters]
        flags, arguments, owned = self._setting.flags, [], []
        effect = flags.ownership.effect(step)
        for parameter in callee.parameters if effect else ():
            name = getattr(given.get(parameter.name), "name", "")
            owned.append(flags.sole(name, step) if effect and name in effect.given_up else "False")
        for parameter in callee.parameters:
            if (source := given.get(parameter.name)) is None:
                arguments.append("None")
                continue
            text, (have,) = expression_of(code, source), kinds_of(source, step.kinds)
            if isinstance(source, Variable) and source.name in step.last_use and have & ~kinds.SCALAR:
                later = order[order.index(parameter.name) + 1 :]
                if not any(given.get(name) == source for name in later):
                    text = f"({text}, {text} := None)[0]"  # so that the callee can free it
            what = f"the argument {parameter.name} of {callee.name}()"
            arguments.append(declared_as(code, text, have, parameter.declared, what))
        outputs = [output.name for output in outputs_of(step.instruction)]
        unwanted = ["_"] * (len(callee.results) - len(outputs))
        targets = [*map(code.local, outputs), *unwanted]
        if effect:
            targets += [*(flags.of(name) if name in flags.ownership.flagged else "_" for name in outputs), *unwanted]
        call = f"{self._linker.name_of(callee, bool(effect))}({', '.join(arguments + owned)})"
        code.line(f"{', '.join(targets)}, = {call}" if outputs else call)
        if outputs and unwanted:
            code.line("_ = None")


def declared_as(code: Code, expression: str, have: kinds.Kinds, declared: kinds.Kinds, what: str) -> str:
    """An argument or a result, cast or checked if it may not be of its declared kinds."""
    if kinds.within(have, declared):
        return expression
    return code.call(support.as_declared, expression, str(declared), code.constant(what))


def _sole_input(step: plan.Step) -> Single:
    (source,) = singles(inputs_of(step.instruction, step.kinds)["x"])
    return source


def _updated_in_place(body: plan.Body) -> set[str]:
    """The variables that a kernel may write to, with those that its results go to."""
    updated = set()
    for step in plan.steps(body):
        kernel = next((each for each in step.instruction.op.kernels if "owned" in each.context), None)
        if kernel:
            target = inputs_of(step.instruction, step.kinds)[input_key(kernel.inputs[0].name)]
            updated |= {*variables_in({"": target}), *(output.name for output in outputs_of(step.instruction))}
    return updated
