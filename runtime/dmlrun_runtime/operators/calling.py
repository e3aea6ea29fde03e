"""Finds an operator by its opcode, and runs an opcode's kernel on a caller's arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import ArgumentError, KindError, did_you_mean
from dmlrun_runtime.core.numeric_input import scalar_or_matrix
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import Composite, HeldMatrix, Matrix, Value, describe, kind_of
from dmlrun_runtime.instructions.model import Opcode

T = TypeVar("T")


def find(table: Mapping[str, T], opcode: str, what: str) -> T:
    """Opcodes match in any case."""
    for name, found in table.items():
        if name.lower() == opcode.lower():
            return found
    raise ArgumentError(f"there is no {what} {opcode!r}", did_you_mean(opcode, table))


def as_value(name: str, operand: Any) -> Value:
    if isinstance(operand, Composite):
        return operand
    if (value := scalar_or_matrix(name, operand)) is None:
        raise KindError(f"the input {name} is a {type(operand).__name__}", "pass a scalar, or a NumPy or SciPy array")
    return value


def as_matrix(name: str, operand: Any) -> Matrix:
    return to_matrix(as_value(name, operand))


def run(opcode: Opcode, *operands: Any) -> Any:
    """Calls the first kernel that takes the operands, in the order of its inputs. None leaves an optional one out."""
    values = {at: as_value(str(at + 1), operand) for at, operand in enumerate(operands) if operand is not None}
    for kernel in opcode.kernels:
        if len(operands) > len(kernel.inputs):
            continue
        wanted = [union(each.types) for each in kernel.inputs]
        if all(
            kind_of(values[at]) & wanted[at].accepts if at in values else not each.required
            for at, each in enumerate(kernel.inputs)
        ):
            arguments = {kernel.inputs[at].name: _converted(wanted[at].convert, value) for at, value in values.items()}
            with np.errstate(all="ignore"):
                result = kernel.load()(**kernel.constants, **arguments)
            return result.to_block() if isinstance(result, HeldMatrix) else result
    raise KindError(f"cannot apply {opcode.name} to {' and '.join(map(describe, values.values())) or 'nothing'}")


def _converted(convert: Any, value: Value) -> Value:
    return convert(value) if convert else value
