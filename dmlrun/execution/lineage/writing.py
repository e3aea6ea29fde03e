"""Writes a trace as instructions, one a line, in which each variable is set once."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Collection, Iterator
from hashlib import blake2b
from itertools import count

import numpy as np

from dmlrun.execution.lineage.traces import Given, Result, StepRun, Trace
from dmlrun.ir.dataflow import outputs_of
from dmlrun.ir.renaming import renamed
from dmlrun_generated.factory import cp_instruction
from dmlrun_runtime.core import kinds, passwords, storage
from dmlrun_runtime.core.convert import to_dense, to_matrix
from dmlrun_runtime.core.errors import KindError
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import DMLList, Scalar, Value, describe, is_sparse, kind_of
from dmlrun_runtime.instructions.operands import Operand, Parameter, literal_operand, placeholder, variable_operand

RESULT = "result"
WITHHELD = "withheld"


def fingerprint(value: Value) -> str:
    """Tells one input from another. That of a matrix covers its cells, however they are stored."""
    if not kind_of(value) & kinds.MATRIX:
        return describe(value)
    block = to_matrix(value)
    if is_sparse(block):
        kept = block.data != 0
        positions = storage.stored_rows(block).astype(np.int64) * block.shape[1] + block.indices
        positions, cells = positions[kept], block.data[kept]
    else:
        positions, cells = np.flatnonzero(block), block[block != 0]
    digest = blake2b(positions.astype("<i8").data, digest_size=8)
    digest.update(cells.data)
    return f"{describe(value)} with the digest {digest.hexdigest()}"


class TraceWriter:
    """A password becomes an input of the trace, and is added to `inputs`."""

    def __init__(self, known_passwords: Collection[str], inputs: dict[str, Value]) -> None:
        self._passwords = known_passwords
        self._inputs = inputs
        self._fresh = (name for number in count(1) if (name := f"_L{number}") not in inputs)
        self._names: dict[StepRun | Given, list[str]] = {}
        self._declared: dict[str, str] = {}
        self._lines: list[object] = []

    def text(self, trace: Trace, dialect: str, scripted: bool) -> str:
        for node in _in_order(trace):
            self._names[node] = self._run(node) if isinstance(node, StepRun) else [self._given(node)]
        self._lines.append(cp_instruction("cpvar", x=self._variable(trace), out=RESULT))
        header = f"# lineage of {'a script' if scripted else 'instructions'}, dialect {dialect}"
        inputs = (f"# input {name}: {what}" for name, what in self._declared.items())
        # It ends in a comment, since scripts written for SystemDS add a word to a trace before they put it in a list.
        return "\n".join([header, *inputs, *map(str, self._lines), "# end"])

    def _run(self, run: StepRun) -> list[str]:
        operands = dict(zip(run.step.kinds, run.operands, strict=True))

        def operand_for(operand: Operand) -> Operand:
            trace = operand.value() if operand.is_literal else operands[operand.name]
            assert trace is not None
            if isinstance(trace, Result | Given) or self._is_secret(trace):
                return operand._replace(name=self._variable(trace), literal=None)
            return literal_operand(trace)

        def text_for(text: str) -> str:
            return placeholder(self._variable(text)) if self._is_secret(text) else text

        names = [next(self._fresh) for _ in outputs_of(run.step.instruction)]
        instruction = renamed(run.step, lambda name: self._variable(operands[name]), operand_for, text_for, names)
        for seed in run.seeds:
            self._add("plan_seed", kinds.INT, x=literal_operand(seed))
        self._lines.append(instruction)
        return names

    def _given(self, given: Given) -> str:
        value = given.value
        if given.name:
            self._declared[given.name] = fingerprint(value)
            return given.name
        if isinstance(value, DMLList):
            items = [self._variable(item) for item in given.items]
            if value.names is None:
                return self._add("list", kinds.LIST, inputs=tuple(variable_operand(each, kinds.ANY) for each in items))
            return self._add(
                "nvlist", kinds.LIST, parameters=tuple(map(Parameter, value.names, map(placeholder, items)))
            )
        if not kind_of(value) & kinds.MATRIX:
            raise KindError(f"the value depends on {describe(value)} that a function made where no trace is kept")
        cells = b64encode(to_dense(value).astype("<f8").tobytes()).decode()
        rows, cols, text = map(literal_operand, (*value.shape, cells))
        return self._add("embedded_matrix", kinds.BLOCK, first=rows, second=cols, third=text)

    def _variable(self, trace: Trace) -> str:
        if isinstance(trace, Result):
            return self._names[trace.run][trace.position]
        if isinstance(trace, Given):
            return self._names[trace][0]
        if self._is_secret(trace):
            return self._withheld(trace)
        return self._add("assignvar", kind_of(trace), x=literal_operand(trace))

    def _is_secret(self, value: Scalar) -> bool:
        return scalar_text(value) in self._passwords or (isinstance(value, str) and bool(passwords.in_url(value)))

    def _withheld(self, value: Scalar) -> str:
        stem = "password" if scalar_text(value) in self._passwords else "url"
        for number in count(1):
            name = f"{stem}{number}".removesuffix("1" * (number == 1))
            held = self._inputs.setdefault(name, value)
            if type(held) is type(value) and held == value:
                break
        self._declared[name] = WITHHELD
        return name

    def _add(self, opcode: str, kind: kinds.Kinds, **fields: object) -> str:
        name = next(self._fresh)
        self._lines.append(cp_instruction(opcode, out=variable_operand(name, kind), **fields))
        return name


def _in_order(root: Trace) -> Iterator[StepRun | Given]:
    """Operands first. It does not recurse, as a loop makes a trace as deep as it is long."""
    seen: set[StepRun | Given] = set()
    stack: list[tuple[Trace, bool]] = [(root, False)]
    while stack:
        trace, is_ready = stack.pop()
        node = trace.run if isinstance(trace, Result) else trace
        if not isinstance(node, StepRun | Given):
            continue
        if is_ready:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((trace, True))
            stack += ((each, False) for each in reversed(node.operands if isinstance(node, StepRun) else node.items))
