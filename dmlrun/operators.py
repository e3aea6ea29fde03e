"""Operators by opcode, which can be called on NumPy and SciPy arrays, and helpers for the text of instructions."""

from __future__ import annotations

from dmlrun_generated import operators as tables
from dmlrun_generated.operators import (
    aggregate_ternary,
    aggregate_unary,
    binary,
    cumulative,
    grouped_aggregate,
    map_binary,
    matrix_product,
    partial_aggregate,
    scalar,
    ternary,
    unary,
)
from dmlrun_generated.parser import READER
from dmlrun_runtime.instructions.editing import (
    check_field_count,
    exec_type_of,
    join_operand_parts,
    join_operands,
    opcode_of,
    remove_operand,
    rename_operand,
    replace_operand,
    split_instruction,
    strip_placement,
    strip_thread_count,
)
from dmlrun_runtime.instructions.operands import Operand, literal_operand
from dmlrun_runtime.operators.aggregates import AggregateOperator, Correction, Direction, PartialAggregate
from dmlrun_runtime.operators.cells import CellOperator, ScalarOperator
from dmlrun_runtime.operators.frames import FrameOperator
from dmlrun_runtime.operators.others import CumulativeOperator, GroupedAggregate, MatrixProduct

__all__ = [
    "AggregateOperator", "CellOperator", "Correction", "CumulativeOperator", "Direction", "FrameOperator",
    "GroupedAggregate", "MatrixProduct", "Operand", "PartialAggregate", "ScalarOperator",
    "aggregate_ternary", "aggregate_unary", "binary", "check_field_count", "cumulative", "exec_type_of", "for_operands",
    "grouped_aggregate", "instruction_type", "is_cell_operator", "is_distributed_quaternary", "join_operand_parts",
    "join_operands", "literal_operand", "map_binary", "matrix_product", "opcode_of", "partial_aggregate",
    "remove_operand", "rename_operand", "replace_operand", "scalar", "split_instruction", "strip_placement",
    "strip_thread_count", "ternary", "unary",
]  # fmt: skip


def for_operands(opcode: str, left: Operand, right: Operand) -> CellOperator | FrameOperator | ScalarOperator:
    """The operator of a binary instruction. With one scalar it is a scalar operator, whose constant a literal gives."""
    scalars = [operand for operand in (left, right) if operand.data_type == "SCALAR"]
    operator = map_binary(opcode)
    if len(scalars) != 1 or isinstance(operator, FrameOperator):
        return operator
    constant = scalars[0].value() if scalars[0].is_literal else None
    return ScalarOperator(operator, constant if isinstance(constant, int | float) else 0.0, scalars[0] is left)


def instruction_type(exec_type: str, opcode: str, dialect: str = "3.4") -> str:
    """SystemDS's name for the type of an opcode's instructions on a back end."""
    return READER.type_of(exec_type, opcode, dialect)


def is_cell_operator(opcode: str) -> bool:
    binary = (name for name, operator in tables.MAP_BINARY.items() if isinstance(operator, CellOperator))
    return opcode.lower() in map(str.lower, [*tables.UNARY, *binary, *tables.TERNARY])


def is_distributed_quaternary(opcode: str) -> bool:
    return opcode.lower() in tables.DISTRIBUTED_QUATERNARY
