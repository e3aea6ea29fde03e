"""Operators by opcode, which can be called on NumPy and SciPy arrays, and helpers for the text of instructions."""

from __future__ import annotations

from dmlrun.operators.aggregates import AggregateOperator, Correction, Direction, PartialAggregate
from dmlrun.operators.cells import CellOperator, ScalarOperator
from dmlrun.operators.frames import FrameOperator
from dmlrun.operators.others import CumulativeOperator, GroupedAggregate, MatrixProduct
from dmlrun_generated import operators as factories
from dmlrun_generated.opcodes import TAGGED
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
from dmlrun_runtime.instructions.model import Factory
from dmlrun_runtime.instructions.operands import Operand, literal_operand

__all__ = [
    "AggregateOperator", "CellOperator", "Correction", "CumulativeOperator", "Direction", "FrameOperator",
    "GroupedAggregate", "MatrixProduct", "Operand", "PartialAggregate", "ScalarOperator",
    "aggregate_ternary", "aggregate_unary", "binary", "check_field_count", "cumulative", "exec_type_of", "for_operands",
    "grouped_aggregate", "instruction_type", "is_cell_operator", "is_distributed_quaternary", "join_operand_parts",
    "join_operands", "literal_operand", "map_binary", "matrix_product", "opcode_of", "partial_aggregate",
    "remove_operand", "rename_operand", "replace_operand", "scalar", "split_instruction", "strip_placement",
    "strip_thread_count", "ternary", "unary",
]  # fmt: skip

_CELLS = {opcode: CellOperator(op) for opcode, op in factories.binary.items()}
_BINARY = Factory[CellOperator | FrameOperator](
    factories.binary.what, _CELLS | {opcode: FrameOperator(opcode) for opcode in TAGGED["frame_operator"]}
)
_MAP = Factory("map binary operator", _BINARY | {name: _BINARY[base] for name, base in factories.PREFIXED.items()})
_SCALAR = Factory("scalar operator", _CELLS | {name: _CELLS[base] for name, base in factories.SCALAR_FIRST.items()})


def unary(opcode: str) -> CellOperator:
    """A function of each cell, such as `exp` or `!`."""
    return CellOperator(factories.unary(opcode))


def binary(opcode: str) -> CellOperator | FrameOperator:
    """A function of two cells, such as `+`, whose right side broadcasts, or of a frame and a row."""
    return _BINARY(opcode)


def map_binary(opcode: str) -> CellOperator | FrameOperator:
    """As `binary`, but the opcode may have Spark's prefix: `map+`."""
    return _MAP(opcode)


def scalar(opcode: str, constant: float = 0.0, on_left: bool = False) -> ScalarOperator:
    """A binary operator with one side fixed. For `s-r` and `so`, that is always the left."""
    return ScalarOperator(_SCALAR(opcode), constant, on_left or opcode.lower() in factories.SCALAR_FIRST)


def ternary(opcode: str) -> CellOperator:
    """`+*`, `-*` or `ifelse`."""
    return CellOperator(factories.ternary(opcode))


def aggregate_unary(opcode: str) -> AggregateOperator:
    """An aggregate of all cells, each row or each column, such as `uark+`."""
    return AggregateOperator(factories.aggregate_unary(opcode))


def aggregate_ternary(opcode: str) -> AggregateOperator:
    """The sum of the cell-wise product of three operands."""
    return AggregateOperator(factories.aggregate_ternary(opcode))


def partial_aggregate(opcode: str, correction: Correction | str | None = None) -> PartialAggregate:
    """Merges partial results, such as `ak+` does. By default their corrections are in the last columns."""
    return PartialAggregate.of(factories.partial_aggregate(opcode), correction)


def cumulative(opcode: str) -> CumulativeOperator:
    """A running aggregate, by its own opcode or one of Spark's steps for it."""
    running, totals = factories.CUMULATIVE_PARTS[factories.cumulative(opcode).opcode]
    return CumulativeOperator(factories.cumulative(running), aggregate_unary(totals) if totals else None)


def matrix_product() -> MatrixProduct:
    return MatrixProduct()


def grouped_aggregate(function: str, order: int | None = None) -> GroupedAggregate:
    """The function is count, sum, mean, variance, min, max, or centralmoment with an order."""
    return GroupedAggregate(function, order)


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
    binary = (name for name, operator in _MAP.items() if isinstance(operator, CellOperator))
    return opcode.lower() in map(str.lower, [*factories.unary, *binary, *factories.ternary])


def is_distributed_quaternary(opcode: str) -> bool:
    return opcode.lower() in factories.DISTRIBUTED_QUATERNARY
