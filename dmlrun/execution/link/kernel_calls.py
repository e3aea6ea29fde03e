"""Writes the Python for a step that calls a kernel: which kernel, with which conversions, or inline arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dmlrun.execution.link import support
from dmlrun.execution.link.code import Code
from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.link.inlining import can_inline, with_views
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.link.profile import Counter
from dmlrun.execution.link.switching import conversion_entry, kernel_entry
from dmlrun.ir import selection
from dmlrun.ir.dataflow import (
    Constant,
    InputSource,
    Single,
    Variable,
    input_key,
    kinds_of,
    outputs_of,
    singles,
    untyped_value,
)
from dmlrun.ir.plan import Item, Step
from dmlrun_generated import operators
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.signatures import parameter_names, union
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.core.views import Test, views_of
from dmlrun_runtime.instructions.model import Kernel, KernelInput
from dmlrun_runtime.kernels.cells.scalars import integer_result

_EXACT = 2**53  # integers up to here survive the rounding to a double
OPERATORS: dict[str, Mapping[str, object]] = {
    "cell_op": operators.binary | operators.unary,
    "binary_op": operators.binary,
    "aggregate_op": operators.aggregate_unary,
}


class KernelCall:
    """Writes the call of a step's kernel. `before` is the item that runs just before the step, if there is one."""

    def __init__(
        self, linker: LinkContext, code: Code, flags: Flags, step: Step, before: Item | None, counter: Counter | None
    ) -> None:
        self._linker = linker
        self._code = code
        self._flags = flags
        self._step = step
        self._before = before
        self._counter = counter
        self._sources = step.sources
        self._outputs = outputs_of(step.instruction)
        self._given = selection.given_by(self._sources, step.kinds)
        self._value_type = self._outputs[0].value_type if self._outputs else "UNKNOWN"

    def write(self) -> None:
        code = self._code
        *others, last = selection.candidates(self._step.op, self._given)
        targets = [code.local(output.name) for output in self._outputs]
        if not others and (op := selection.scalar_cell_op(last)) and self._write_inline(op, last, targets[0]):
            return
        expression = self._call(last)
        for kernel in reversed(others):
            expression = f"{self._call(kernel)} if {self._accepts(kernel)} else {expression}"
        if not targets:
            code.line(expression)
        elif len(last.results) > 1:
            code.line(f"{', '.join(targets)}, {'*_' if len(targets) < len(last.results) else ''} = {expression}")
        else:
            code.line(f"{targets[0]} = {expression}")

    def _accepts(self, kernel: Kernel) -> str:
        tests = []
        for each in kernel.inputs:
            accepted = union(each.types).accepts
            for single in singles(self._sources.get(input_key(each.name), [])):
                if isinstance(single, Variable) and not kinds.within(self._kinds(single), accepted):
                    tests.append(f"{self._code.call(kind_of, self._code.local(single.name))} & {accepted}")
        return " and ".join(tests) or "True"

    def _kinds(self, single: Single) -> kinds.Kinds:
        return kinds_of(single, self._step.kinds)[0]

    def _call(self, kernel: Kernel) -> str:
        code, function = self._code, kernel.load()
        values = {name: code.constant(value) for name, value in kernel.constants.items()}
        values |= {name: self._context(name, kernel) for name in kernel.context}
        for each in kernel.inputs:
            if (source := self._sources.get(input_key(each.name))) is not None:
                values[each.name] = self._argument(source, each)
        entry = kernel_entry(code.namespace, self._step, kernel, self._counter)
        arguments = _in_order(function, values, code)
        call = f"{entry}({', '.join(arguments.values())})"
        wants_matrix = not self._linker.scripted and [output.data_type for output in self._outputs] == ["MATRIX"]
        wraps = wants_matrix and kernel.results and kernel.results[0] & kinds.NUMBER
        views = () if self._step.instruction.exec_type.is_in_bands else views_of(function)
        if views and can_inline(arguments):
            if kinds.within(kernel.results[0], kinds.SCALAR):
                dense = code.constant(np.ndarray)
            else:  # a back end may want the view of a matrix for itself, but has nothing to gain from a number
                dense = code.namespace.switched(np.ndarray, lambda: None, key=np.ndarray)
            call = with_views(code, views, arguments, call, dense, self._proven(kernel))
        return code.call(support.number_as_matrix, call) if wraps else call

    def _proven(self, kernel: Kernel) -> set[Test]:
        """Returns the tests that the step before makes true: the columns of `X[1:9,]` end at its result, `ncol(X)`."""
        before, sources = self._before, self._sources
        if not isinstance(before, Step) or before.op.link != "kernel" or before.sources.get("x") != sources["x"]:
            return set()
        results = [*map(Variable, before.outputs)]
        names = [each.name for each in kernel.inputs if sources.get(input_key(each.name)) in results]
        views = views_of(before.candidates()[0].load())
        return {(name, "==", view.gives) for name in names for view in views if not view.when}

    def _context(self, name: str, kernel: Kernel) -> str:
        code = self._code
        first = self._sources.get(input_key(kernel.inputs[0].name)) if kernel.inputs else None
        variable = first.name if isinstance(first, Variable) else None
        if name == "owned":
            is_given_up = variable is not None and variable in self._step.last_use
            return self._flags.sole(str(variable), self._step) if is_given_up else "False"
        facts = {
            "dialect": self._linker.dialect,
            "scripted": self._linker.scripted,
            "detach": variable in self._flags.ownership.updated,
            "data_type": self._outputs[0].data_type if self._outputs else "UNKNOWN",
            "value_type": self._value_type,
        }
        return code.constant(facts[name])

    def _argument(self, source: InputSource, parameter: KernelInput) -> str:
        if isinstance(source, dict):
            pairs = (f"{self._code.constant(key)}: {self._single(each, parameter)}" for key, each in source.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(source, list):
            return f"({''.join(self._single(each, parameter) + ', ' for each in source)})"
        field = next((each for each in self._step.op.layout.fields if each.name == parameter.name), None)
        if not field or (table := OPERATORS.get(field.kind)) is None:
            return self._single(source, parameter)
        if isinstance(source, Constant):
            return self._code.constant(support.find_operator(source.value, table))
        return self._code.call(support.find_operator, expression_of(self._code, source), self._code.constant(table))

    def _single(self, source: Single, parameter: KernelInput) -> str:
        wanted = union(parameter.types)
        if isinstance(source, Constant):
            value = source.value if source.typed else untyped_value(str(source.value), parameter.types)
            source = Constant(value)
            if wanted.convert and wanted.gives & kinds.SCALAR:
                try:
                    return self._code.constant(wanted.convert(value))
                except DMLError:
                    pass  # it is raised again if the step runs
        text, have = expression_of(self._code, source), self._kinds(source)
        if kinds.within(have, wanted.gives) and not wanted.always:
            return text
        if wanted.gives & kinds.SCALAR == kinds.FLOAT and kinds.within(have, kinds.NUMBER):
            return f"float({text})"
        return f"{conversion_entry(self._code.namespace, wanted)}({text})"

    def _write_inline(self, op: CellOp, kernel: Kernel, target: str) -> bool:
        """Writes scalar arithmetic of known types without the kernel."""
        code = self._code
        operands = [single for each in kernel.inputs for single in singles(self._sources[input_key(each.name)])]
        have = [self._kinds(operand) for operand in operands]
        texts = [expression_of(code, operand) for operand in operands]
        (result,) = selection.result_kinds(self._step.op, self._given, self._value_type)
        if len(operands) != op.arity or not all(kinds.within(each, kinds.SCALAR) for each in have):
            return False
        if op.on_text and kinds.STR in have:
            pairs = zip(texts, have, strict=True)
            texts = [text if kind == kinds.STR else code.call(scalar_text, text) for text, kind in pairs]
        elif op.scalar_rule == "choice" and have[1] == have[2] == result and not have[0] & kinds.STR:
            pass
        elif any(each & kinds.STR for each in have) or result not in (kinds.FLOAT, kinds.INT, kinds.BOOL):
            return False
        elif result == kinds.FLOAT:
            texts = [self._single(operand, KernelInput("", ("float",))) for operand in operands]
        expression = op.inline.format(*texts) if op.inline else code.call(op.scalar, *texts)
        if result == kinds.INT and not (op.closed_on_integers and set(have) == {kinds.INT}):
            code.line(f"{target} = {code.call(integer_result, expression)}")
        elif result == kinds.FLOAT and op.is_test:
            code.line(f"{target} = float({expression})")
        else:
            code.line(f"{target} = {expression}")
            if result == kinds.INT:
                code.line(f"if not {-_EXACT} <= {target} <= {_EXACT}: {target} = {code.call(integer_result, target)}")
        return True


def expression_of(code: Code, source: Single) -> str:
    """Returns the Python expression for the value of one input."""
    if isinstance(source, Variable):
        return code.local(source.name)
    if isinstance(source, Constant):
        return code.constant(source.value)
    pieces = (code.local(piece) if at % 2 else code.constant(piece) for at, piece in enumerate(source.pieces))
    return code.call(support.joined, *pieces)


def _in_order(function: Callable[..., Any], values: Mapping[str, str], code: Code) -> dict[str, str]:
    """Orders all the arguments by position, as Python passes those faster than named ones."""
    names = parameter_names(function)
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    return {name: values[name] if name in values else code.constant(defaults[name]) for name in names}
