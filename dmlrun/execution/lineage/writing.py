"""Writes a trace as instructions, one a line, in which each variable is set once."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Collection, Iterator
from hashlib import blake2b
from itertools import count
from typing import Any

import numpy as np

from dmlrun.execution.lineage.traces import GivenValue, StepResult, StepRun, Trace
from dmlrun.ir.dataflow import OUTPUT_FIELDS, Variable, input_key, with_fields
from dmlrun_generated.factory import cp_instruction
from dmlrun_runtime.core import kinds, passwords, storage
from dmlrun_runtime.core.convert import to_dense, to_matrix
from dmlrun_runtime.core.errors import KindError
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import DMLList, Scalar, Value, describe, is_sparse, kind_of
from dmlrun_runtime.instructions.model import Field, Instruction
from dmlrun_runtime.instructions.operands import (
    PART_SEPARATOR,
    PLACEHOLDER,
    KeyValue,
    Operand,
    literal_operand,
    placeholder,
    variable_operand,
)

RESULT = "result"
WITHHELD = "withheld"


def fingerprint(value: Value) -> str:
    """Returns text that tells one input from another. That of a matrix covers its cells, however they are stored."""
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
    """Writes one trace. A password becomes an input of the trace, and is added to `inputs`."""

    def __init__(self, known_passwords: Collection[str], inputs: dict[str, Value]) -> None:
        self._passwords = known_passwords
        self._inputs = inputs
        self._fresh = (name for number in count(1) if (name := f"_L{number}") not in inputs)
        self._names: dict[StepRun | GivenValue, list[str]] = {}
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
        names = [next(self._fresh) for _ in run.step.outputs]
        instruction = self._renamed(run, iter(names))
        for seed in run.seeds:
            self._add("plan_seed", kinds.INT, x=literal_operand(seed))
        self._lines.append(instruction)
        return names

    def _renamed(self, run: StepRun, outputs: Iterator[str]) -> Instruction:
        """Returns the run's instruction with the trace's variables in place of the script's."""
        traces, sources = dict(zip(run.step.kinds, run.operands, strict=True)), run.step.sources

        def filled(text: str) -> str:
            return PLACEHOLDER.sub(lambda found: placeholder(self._variable(traces[found[1]])), text)

        def change(field: Field, value: Any) -> Any:
            if field.kind in OUTPUT_FIELDS:
                return value._replace(name=next(outputs)) if isinstance(value, Operand) else next(outputs)
            if field.kind == "operand":
                if value.literal == "true" and PLACEHOLDER.search(value.name):
                    return value._replace(name=filled(value.name))
                trace = value.value() if value.is_literal else traces[value.name]
                if isinstance(trace, StepResult | GivenValue) or self._is_secret(trace):
                    return value._replace(name=self._variable(trace), literal=None)
                return literal_operand(trace)
            if field.kind == "variable":
                return self._variable(traces[value.partition(PART_SEPARATOR)[0]])
            if field.kind == "size":
                name = filled(value.name) if value.is_literal else self._variable(traces[value.name])
                return value._replace(name=name)
            if field.kind == "parameter":
                together = sources.get(field.name)
                source = together[value.key] if isinstance(together, dict) else sources.get(input_key(value.key))
                if source is None:
                    return value
                if source == Variable(value.text):
                    return value._replace(text=self._variable(traces[value.text]))
                text = filled(value.text)
                return value._replace(text=placeholder(self._variable(text)) if self._is_secret(text) else text)
            return filled(value) if isinstance(value, str) else value

        return with_fields(run.step.instruction, change)

    def _given(self, given: GivenValue) -> str:
        value = given.value
        if given.name:
            self._declared[given.name] = fingerprint(value)
            return given.name
        if isinstance(value, DMLList):
            items = [self._variable(item) for item in given.items]
            if value.names is None:
                return self._add("list", kinds.LIST, inputs=tuple(variable_operand(each, kinds.ANY) for each in items))
            return self._add(
                "nvlist", kinds.LIST, parameters=tuple(map(KeyValue, value.names, map(placeholder, items)))
            )
        if not kind_of(value) & kinds.MATRIX:
            raise KindError(f"the value depends on {describe(value)} that a function made where no trace is kept")
        cells = b64encode(to_dense(value).astype("<f8").tobytes()).decode()
        rows, cols, text = map(literal_operand, (*value.shape, cells))
        return self._add("embedded_matrix", kinds.BLOCK, first=rows, second=cols, third=text)

    def _variable(self, trace: Trace) -> str:
        if isinstance(trace, StepResult):
            return self._names[trace.run][trace.position]
        if isinstance(trace, GivenValue):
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


def _in_order(root: Trace) -> Iterator[StepRun | GivenValue]:
    """Yields the nodes of a trace, operands first. It does not recurse, as a loop makes a trace very deep."""
    seen: set[StepRun | GivenValue] = set()
    stack: list[tuple[Trace, bool]] = [(root, False)]
    while stack:
        trace, is_ready = stack.pop()
        node = trace.run if isinstance(trace, StepResult) else trace
        if not isinstance(node, StepRun | GivenValue):
            continue
        if is_ready:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((trace, True))
            stack += ((each, False) for each in reversed(node.operands if isinstance(node, StepRun) else node.items))
