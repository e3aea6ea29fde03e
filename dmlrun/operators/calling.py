"""Runs an opcode's kernel on a caller's arrays."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from dmlrun.ir.dataflow import input_key
from dmlrun.ir.selection import candidates
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import KindError
from dmlrun_runtime.core.numeric_input import scalar_or_matrix
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.storage import built
from dmlrun_runtime.core.values import Composite, HeldMatrix, Matrix, Value, describe, kind_of
from dmlrun_runtime.instructions.model import Kernel


def as_value(name: str, operand: Any) -> Value:
    if isinstance(operand, Composite):
        return operand
    if (value := scalar_or_matrix(name, operand)) is None:
        raise KindError(f"the input {name} is a {type(operand).__name__}", "pass a scalar, or a NumPy or SciPy array")
    return value


def as_matrix(name: str, operand: Any) -> Matrix:
    return to_matrix(as_value(name, operand))


def run(opcode: str, *operands: Any) -> Any:
    """Calls the kernel that an instruction would. The operands are in the order of its inputs, with None for a gap."""
    op = OPCODES[opcode]
    values = {at: as_value(str(at + 1), operand) for at, operand in enumerate(operands) if operand is not None}
    fitting = (each for each in reversed(op.kernels) if _takes_positions(each, values, len(operands)))
    if general := next(fitting, None):
        given = {general.inputs[at].name: value for at, value in values.items()}
        kernel = candidates(op, tuple((input_key(name), (kind_of(x),)) for name, x in given.items()))[0]
        types = {each.name: union(each.types) for each in kernel.inputs}
        if all(name in types and kind_of(x) & types[name].accepts for name, x in given.items()):
            arguments = {name: convert(x) if (convert := types[name].convert) else x for name, x in given.items()}
            with np.errstate(all="ignore"):
                result = kernel.load()(**kernel.constants, **arguments)
            return result.to_block() if isinstance(result, HeldMatrix) else built(result)
    raise KindError(f"cannot apply {opcode} to {' and '.join(map(describe, values.values())) or 'nothing'}")


def _takes_positions(kernel: Kernel, positions: Collection[int], count: int) -> bool:
    return count <= len(kernel.inputs) and all(
        at in positions for at, each in enumerate(kernel.inputs) if each.required
    )
