"""Writes the Python for one step of a plan, in the way that its opcode's `link` names."""

from __future__ import annotations

from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from dmlrun.execution.link import support
from dmlrun.execution.link.code import Code, Origin
from dmlrun.execution.link.concatenation import concatenates, write_chain
from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.link.fused import LEAST_CELLS, LEAST_SIDES, FusedOperator
from dmlrun.execution.link.kernel_calls import KernelCall, expression_of
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.link.reusing import unless_reused
from dmlrun.ir import plan, selection
from dmlrun.ir.dataflow import Single, Variable, kinds_of, operand_source, singles, variables_in
from dmlrun.passes.repetition import Repetition
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError

if TYPE_CHECKING:
    from dmlrun.execution.link.write_back import WriteBack

_TRACED_AS_VALUES = kinds.INT | kinds.BOOL | kinds.STR


class StepWriter:
    """Writes the steps of one function into its `code`."""

    def __init__(self, linker: LinkContext, code: Code, flags: Flags, repetition: Repetition | None) -> None:
        self._repetition = repetition
        self._linker = linker
        self._code = code
        self._flags = flags
        self._write_back: WriteBack | None = None  # the latest

    def write(self, step: plan.Step, before: plan.Item | None, later: plan.Body = ()) -> None:
        """`before` and `later` are the items that run just before and after it."""
        code, linker = self._code, self._linker
        code.origin = Origin(step.place, step.calls)
        lasting = self._repetition.lasting_operands(step) if self._repetition else None
        if lasting is None or linker.reuse is None:
            self._run(step, before, later)
        else:
            counter = linker.profile.counter(step, "reused") if linker.profile else None
            with unless_reused(code, step, lasting, linker.reuse, counter):
                self._run(step, before)
        self._flags.follow(step)

    def _run(self, step: plan.Step, before: plan.Item | None, later: plan.Body = ()) -> None:
        code, linker = self._code, self._linker
        timed = step.op.link not in ("remove", "call", "fused")
        counter = linker.profile.counter(step) if linker.profile and timed else None
        if counter:
            code.line(f"started = {code.call(perf_counter)}")
        try:
            match step.op.link:
                case "copy" | "move" if step.outputs:
                    code.line(f"{code.local(step.outputs[0])} = {expression_of(code, _sole_input(step))}")
                case "remove":  # not `del`, which fails on a variable that a branch has left unset
                    code.line("".join(f"{code.local(name)} = " for name in variables_in(step.sources)) + "None")
                case "call":
                    self._call(step)
                case "exists":
                    self._exists(step)
                case "fused" if linker.tracing:
                    self._parts(step)
                case "fused":
                    self._fused(step, later)
                case _ if concatenates(step):
                    write_chain(code, [step])
                case _ if self._write_back and step is self._write_back.update:
                    done = self._write_back.result
                    with code.block(f"if {done} is None"):
                        self._kernel(step, KernelCall(linker, code, self._flags, step, before, counter))
                    code.line(f"else: {code.local(step.outputs[0])}, {done} = {done}, None")
                case _:  # a move with no output is one of these: it goes to a file
                    self._kernel(step, KernelCall(linker, code, self._flags, step, before, counter))
            if step.op.link == "move":
                (moved,) = variables_in({"x": _sole_input(step)})
                if moved not in step.outputs:
                    code.line(f"{code.local(moved)} = None")
        except DMLError as error:
            code.line(code.call(support.fail, code.constant(error)))
        if counter:
            code.line(code.call(counter.add, "started"))

    def _kernel(self, step: plan.Step, call: KernelCall) -> None:
        """Writes a kernel's call. Lineage looks up the operands' traces first, as the kernel may write to one."""
        code, tracing = self._code, self._linker.tracing
        results = selection.result_kinds(step.op, selection.given_by(step.sources, step.kinds)) if tracing else ()
        if all(kinds.within(each, _TRACED_AS_VALUES) for each in results):
            call.write()
            return
        from dmlrun.execution.lineage.tracer import start_step

        targets = [*map(code.local, step.outputs[: len(results)])]
        code.line(f"made = {code.call(start_step, code.constant(step), *map(code.local, step.kinds))}")
        call.write()
        if targets:
            code.line(f"{', '.join(targets)}, = made({', '.join(targets)})")

    def _fused(self, step: plan.Step, later: plan.Body) -> None:
        """Writes a fused step. Small inputs, and those that the fused form declines, take the unfused parts."""
        code, group, profile = self._code, step.group, self._linker.profile
        assert group is not None
        inputs = [code.local(operand.name) for operand in step.instruction.fields.inputs]
        outputs = "".join(f"{code.local(name)}, " for name in step.outputs)
        write_back = None
        if group.run:
            run = group.run if profile is None else profile.counter(step, group.home).timed(group.run)
            code.line(f"fused = {code.call(run, *inputs)}")
        else:
            from dmlrun.execution.link.write_back import run_into, write_back_of  # it loads kernels

            sizes = (
                f"{name}.size" if node.kinds == kinds.BLOCK else code.call(support.stored_cells, name)
                for name, node in zip(inputs, group.inputs, strict=True)
                if node.kinds & ~kinds.SCALAR
            )
            operator = FusedOperator(group, self._linker.link_now, partial(profile.counter, step) if profile else None)
            small = code.namespace.switched(None, lambda: operator.small)
            least = LEAST_SIDES if any(part.op.cpu_fusion == "outer" for part in group.parts) else LEAST_CELLS
            is_large, otherwise = f"{' + '.join(sizes) or 0} >= {least}", f"{small}({', '.join(inputs)})"
            call = code.call(operator, *inputs)
            if write_back := write_back_of(code, self._flags, step, later):
                self._write_back = write_back
                call = code.call(run_into, code.constant(operator), *write_back.arguments, *inputs)
            code.line(f"fused = {call} if {is_large} else {small} and {otherwise}")
        with code.block("if fused"):
            if write_back:
                with code.block(f"if len(fused) > {len(step.outputs)}"):
                    code.line(f"{write_back.result} = fused.pop()")
            code.line(f"{outputs} = fused")
            code.line("fused = None")
        with code.block("else"):
            self._parts(step)

    def _parts(self, step: plan.Step) -> None:
        for before, part in zip((None, *step.parts), step.parts, strict=False):
            self.write(part, before)

    def _exists(self, step: plan.Step) -> None:
        code, source = self._code, _sole_input(step)
        unset = isinstance(source, Variable) and source.name not in step.kinds
        value = "None" if unset else expression_of(code, source)
        found = code.call(support.is_set, value, code.constant(code.listing.variables), "locals()")
        code.line(f"{code.local(step.outputs[0])} = {found}")

    def _call(self, step: plan.Step) -> None:
        code, fields = self._code, step.instruction.fields
        callee = self._linker.find(fields.namespace, fields.function)
        given = {argument.parameter: operand_source(argument.operand) for argument in fields.arguments}
        flags, arguments, owned = self._flags, [], []
        effect = flags.ownership.effect(step)
        for at, parameter in enumerate(callee.parameters):
            if effect:
                name = getattr(given.get(parameter.name), "name", "")
                owned.append(flags.sole(name, step) if name in effect.given_up else "False")
            if (source := given.get(parameter.name)) is None:
                arguments.append("None")
                continue
            text, (have,) = expression_of(code, source), kinds_of(source, step.kinds)
            is_spent = isinstance(source, Variable) and source.name in step.last_use and have & ~kinds.NUMBER
            if is_spent and not any(given.get(later.name) == source for later in callee.parameters[at + 1 :]):
                text = f"({text}, {text} := None)[0]"  # so that the callee can free it, or extend a string
            what = f"the argument {parameter.name} of {callee.name}()"
            arguments.append(declared_as(code, text, have, parameter.declared, what))
        outputs = step.outputs
        unwanted = ["_"] * (len(callee.results) - len(outputs))
        targets = [*map(code.local, outputs), *unwanted]
        if effect:
            targets += [*(flags.of(name) if name in flags.ownership.flagged else "_" for name in outputs), *unwanted]
        call = f"{self._linker.name_of(callee, bool(effect))}({', '.join(arguments + owned)})"
        code.line(f"{', '.join(targets)}, = {call}" if outputs else call)
        if outputs and unwanted:
            code.line("_ = None")


def declared_as(code: Code, expression: str, have: kinds.Kinds, declared: kinds.Kinds, what: str) -> str:
    """Returns the source of an argument or a result, cast or checked if it may not be of its declared kinds."""
    if kinds.within(have, declared):
        return expression
    return code.call(support.as_declared, expression, str(declared), code.constant(what))


def _sole_input(step: plan.Step) -> Single:
    (source,) = singles(step.sources["x"])
    return source
