"""Cell-wise operators."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from dmlrun.operators.calling import run
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError


@dataclass(frozen=True)
class CellOperator:
    cell: CellOp

    @property
    def opcode(self) -> str:
        return self.cell.opcode

    @property
    def sparse_safe(self) -> bool:
        """Whether zeros give zero, so that sparse operands give a sparse result."""
        return bool(self.cell.scalar(*[0.0] * self.cell.arity) == 0)

    def __call__(self, *operands: Any) -> Any:
        if len(operands) != self.cell.arity:
            raise ArgumentError(f"this {self.opcode} takes {self.cell.arity} operands, found {len(operands)}")
        return run(self.opcode, *operands)


@dataclass(frozen=True)
class ScalarOperator:
    """A binary operator with a constant on one side."""

    binary: CellOperator
    constant: float
    on_left: bool

    @property
    def opcode(self) -> str:
        return self.binary.opcode

    @property
    def sparse_safe(self) -> bool:
        return bool(self(0.0) == 0)

    def with_constant(self, constant: float) -> ScalarOperator:
        return replace(self, constant=constant)

    def __call__(self, x: Any) -> Any:
        return self.binary(self.constant, x) if self.on_left else self.binary(x, self.constant)
