"""Operators on a frame and a row, which has an entry for each of its columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from dmlrun.operators.calling import run
from dmlrun_runtime.kernels.frames.frame_input import frame_of


@dataclass(frozen=True, repr=False)
class FrameOperator:
    opcode: str

    def __repr__(self) -> str:
        return f"FrameOperator({self.opcode!r})"

    def __call__(self, frame: Any, row: Any) -> Any:
        """Takes tables of pandas or Arrow, and gives a DataFrame."""
        from dmlrun_runtime.kernels.frames.dataframes import to_pandas

        operands = (each if (table := frame_of(each)) is None else table for each in (frame, row))
        return to_pandas(run(self.opcode, *operands))
