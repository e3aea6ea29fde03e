# Generated from spec/ by `make generate`. Do not edit.
"""The operator factories: from an opcode to an object that can be called on arrays."""

from dmlrun_generated import aggregates, cells
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.operators.aggregates import AggregateOperator, Correction, PartialAggregate
from dmlrun_runtime.operators.calling import find
from dmlrun_runtime.operators.cells import CellOperator, ScalarOperator
from dmlrun_runtime.operators.frames import FrameOperator
from dmlrun_runtime.operators.others import CumulativeOperator, GroupedAggregate, MatrixProduct

UNARY = {
    "log": CellOperator(cells.LOG, OPCODES["log"]),
    "log_nz": CellOperator(cells.LOG_NONZERO, OPCODES["log_nz"]),
    "!": CellOperator(cells.NEGATION, OPCODES["!"]),
    "abs": CellOperator(cells.ABS, OPCODES["abs"]),
    "sign": CellOperator(cells.SIGN, OPCODES["sign"]),
    "round": CellOperator(cells.ROUND, OPCODES["round"]),
    "floor": CellOperator(cells.FLOOR, OPCODES["floor"]),
    "ceil": CellOperator(cells.CEIL, OPCODES["ceil"]),
    "sqrt": CellOperator(cells.SQRT, OPCODES["sqrt"]),
    "^0.5": CellOperator(cells.HALF_POWER, OPCODES["^0.5"]),
    "exp": CellOperator(cells.EXP, OPCODES["exp"]),
    "sin": CellOperator(cells.SIN, OPCODES["sin"]),
    "cos": CellOperator(cells.COS, OPCODES["cos"]),
    "tan": CellOperator(cells.TAN, OPCODES["tan"]),
    "asin": CellOperator(cells.ASIN, OPCODES["asin"]),
    "acos": CellOperator(cells.ACOS, OPCODES["acos"]),
    "atan": CellOperator(cells.ATAN, OPCODES["atan"]),
    "sinh": CellOperator(cells.SINH, OPCODES["sinh"]),
    "cosh": CellOperator(cells.COSH, OPCODES["cosh"]),
    "tanh": CellOperator(cells.TANH, OPCODES["tanh"]),
    "sigmoid": CellOperator(cells.SIGMOID, OPCODES["sigmoid"]),
    "sprop": CellOperator(cells.SPROP, OPCODES["sprop"]),
    "plogp": CellOperator(cells.PLOGP, OPCODES["plogp"]),
    "isna": CellOperator(cells.ISNA, OPCODES["isna"]),
    "isnan": CellOperator(cells.ISNAN, OPCODES["isnan"]),
    "isinf": CellOperator(cells.ISINF, OPCODES["isinf"]),
}

CELL_BINARY = {
    "+": CellOperator(cells.PLUS, OPCODES["+"]),
    "-": CellOperator(cells.MINUS, OPCODES["-"]),
    "*": CellOperator(cells.TIMES, OPCODES["*"]),
    "/": CellOperator(cells.DIVIDE, OPCODES["/"]),
    "%%": CellOperator(cells.MODULUS, OPCODES["%%"]),
    "%/%": CellOperator(cells.INTEGER_DIVIDE, OPCODES["%/%"]),
    "^": CellOperator(cells.POWER, OPCODES["^"]),
    "^2": CellOperator(cells.SQUARE, OPCODES["^2"]),
    "*2": CellOperator(cells.TWICE, OPCODES["*2"]),
    "1-*": CellOperator(cells.ONE_MINUS_TIMES, OPCODES["1-*"]),
    "-nz": CellOperator(cells.MINUS_NONZERO, OPCODES["-nz"]),
    "min": CellOperator(cells.MINIMUM, OPCODES["min"]),
    "max": CellOperator(cells.MAXIMUM, OPCODES["max"]),
    "==": CellOperator(cells.EQUAL, OPCODES["=="]),
    "!=": CellOperator(cells.NOT_EQUAL, OPCODES["!="]),
    "<": CellOperator(cells.LESS, OPCODES["<"]),
    "<=": CellOperator(cells.LESS_OR_EQUAL, OPCODES["<="]),
    ">": CellOperator(cells.GREATER, OPCODES[">"]),
    ">=": CellOperator(cells.GREATER_OR_EQUAL, OPCODES[">="]),
    "&&": CellOperator(cells.BOTH, OPCODES["&&"]),
    "||": CellOperator(cells.EITHER, OPCODES["||"]),
    "xor": CellOperator(cells.ONE_OF, OPCODES["xor"]),
    "bitwAnd": CellOperator(cells.BIT_AND, OPCODES["bitwAnd"]),
    "bitwOr": CellOperator(cells.BIT_OR, OPCODES["bitwOr"]),
    "bitwXor": CellOperator(cells.BIT_XOR, OPCODES["bitwXor"]),
    "bitwShiftL": CellOperator(cells.SHIFT_LEFT, OPCODES["bitwShiftL"]),
    "bitwShiftR": CellOperator(cells.SHIFT_RIGHT, OPCODES["bitwShiftR"]),
    "log": CellOperator(cells.LOG_BASE, OPCODES["log"]),
    "log_nz": CellOperator(cells.LOG_BASE_NONZERO, OPCODES["log_nz"]),
}

TERNARY = {
    "+*": CellOperator(cells.PLUS_TIMES, OPCODES["+*"]),
    "-*": CellOperator(cells.MINUS_TIMES, OPCODES["-*"]),
    "ifelse": CellOperator(cells.IFELSE, OPCODES["ifelse"]),
}

BINARY: dict[str, CellOperator | FrameOperator] = {
    **CELL_BINARY,
    "dropInvalidType": FrameOperator(OPCODES["dropInvalidType"]),
    "dropInvalidLength": FrameOperator(OPCODES["dropInvalidLength"]),
    "valueSwap": FrameOperator(OPCODES["valueSwap"]),
    "freplicate": FrameOperator(OPCODES["freplicate"]),
}

MAP_BINARY = BINARY | {
    "map+": BINARY["+"],
    "map-": BINARY["-"],
    "map*": BINARY["*"],
    "map/": BINARY["/"],
    "map%%": BINARY["%%"],
    "map%/%": BINARY["%/%"],
    "map^": BINARY["^"],
    "map1-*": BINARY["1-*"],
    "mapmin": BINARY["min"],
    "mapmax": BINARY["max"],
    "map==": BINARY["=="],
    "map!=": BINARY["!="],
    "map<": BINARY["<"],
    "map<=": BINARY["<="],
    "map>": BINARY[">"],
    "map>=": BINARY[">="],
    "map&&": BINARY["&&"],
    "map||": BINARY["||"],
    "mapxor": BINARY["xor"],
    "mapbitwAnd": BINARY["bitwAnd"],
    "mapbitwOr": BINARY["bitwOr"],
    "mapbitwXor": BINARY["bitwXor"],
    "mapbitwShiftL": BINARY["bitwShiftL"],
    "mapbitwShiftR": BINARY["bitwShiftR"],
    "mapdropInvalidLength": BINARY["dropInvalidLength"],
}

SCALAR_FIRST = {
    "s-r": CELL_BINARY["-"],
    "so": CELL_BINARY["/"],
}

AGGREGATE_UNARY = {opcode: AggregateOperator(op, OPCODES[opcode]) for opcode, op in aggregates.AGGREGATE.items()}
AGGREGATE_TERNARY = {opcode: AggregateOperator(op, OPCODES[opcode]) for opcode, op in aggregates.TERNARY.items()}

CUMULATIVE = {
    "ucumk+": CumulativeOperator(aggregates.CUMULATIVE["ucumk+"], AGGREGATE_UNARY["uack+"]),
    "ucum*": CumulativeOperator(aggregates.CUMULATIVE["ucum*"], AGGREGATE_UNARY["uac*"]),
    "ucumk+*": CumulativeOperator(aggregates.CUMULATIVE["ucumk+*"], None),
    "ucummin": CumulativeOperator(aggregates.CUMULATIVE["ucummin"], AGGREGATE_UNARY["uacmin"]),
    "ucummax": CumulativeOperator(aggregates.CUMULATIVE["ucummax"], AGGREGATE_UNARY["uacmax"]),
    "urowcumk+": CumulativeOperator(aggregates.CUMULATIVE["urowcumk+"], AGGREGATE_UNARY["uark+"]),
    "ucumack+": CumulativeOperator(aggregates.CUMULATIVE["ucumk+"], AGGREGATE_UNARY["uack+"]),
    "ucumac*": CumulativeOperator(aggregates.CUMULATIVE["ucum*"], AGGREGATE_UNARY["uac*"]),
    "ucumac+*": CumulativeOperator(aggregates.CUMULATIVE["ucumk+*"], None),
    "ucumacmin": CumulativeOperator(aggregates.CUMULATIVE["ucummin"], AGGREGATE_UNARY["uacmin"]),
    "ucumacmax": CumulativeOperator(aggregates.CUMULATIVE["ucummax"], AGGREGATE_UNARY["uacmax"]),
    "bcumoffk+": CumulativeOperator(aggregates.CUMULATIVE["ucumk+"], AGGREGATE_UNARY["uack+"]),
    "bcumoff*": CumulativeOperator(aggregates.CUMULATIVE["ucum*"], AGGREGATE_UNARY["uac*"]),
    "bcumoff+*": CumulativeOperator(aggregates.CUMULATIVE["ucumk+*"], None),
    "bcumoffmin": CumulativeOperator(aggregates.CUMULATIVE["ucummin"], AGGREGATE_UNARY["uacmin"]),
    "bcumoffmax": CumulativeOperator(aggregates.CUMULATIVE["ucummax"], AGGREGATE_UNARY["uacmax"]),
    "browcumoffk+": CumulativeOperator(aggregates.CUMULATIVE["urowcumk+"], AGGREGATE_UNARY["uark+"]),
}

DISTRIBUTED_QUATERNARY = frozenset(
    [
        "mapwsloss",
        "mapwdivmm",
        "mapwcemm",
        "redwsloss",
        "redwdivmm",
        "redwcemm",
        "mapwsigmoid",
        "redwsigmoid",
        "mapwumm",
        "redwumm",
    ]
)


def unary(opcode: str) -> CellOperator:
    """A function of each cell, such as `exp` or `!`."""
    return find(UNARY, opcode, "unary operator")


def binary(opcode: str) -> CellOperator | FrameOperator:
    """A function of two cells, such as `+`, whose right side broadcasts, or of a frame and a row."""
    return find(BINARY, opcode, "binary operator")


def map_binary(opcode: str) -> CellOperator | FrameOperator:
    """As `binary`, but the opcode may have Spark's prefix: `map+`."""
    return find(MAP_BINARY, opcode, "map binary operator")


def ternary(opcode: str) -> CellOperator:
    """`+*`, `-*` or `ifelse`."""
    return find(TERNARY, opcode, "ternary operator")


def aggregate_unary(opcode: str) -> AggregateOperator:
    """An aggregate of all cells, each row or each column, such as `uark+`."""
    return find(AGGREGATE_UNARY, opcode, "aggregate unary operator")


def aggregate_ternary(opcode: str) -> AggregateOperator:
    """The sum of the cell-wise product of three operands."""
    return find(AGGREGATE_TERNARY, opcode, "aggregate ternary operator")


def cumulative(opcode: str) -> CumulativeOperator:
    """A running aggregate, by its own opcode or one of Spark's steps for it."""
    return find(CUMULATIVE, opcode, "cumulative operator")


def scalar(opcode: str, constant: float = 0.0, on_left: bool = False) -> ScalarOperator:
    """A binary operator with one side fixed. For s-r and so, that is always the left."""
    operator = find(CELL_BINARY | SCALAR_FIRST, opcode, "scalar operator")
    return ScalarOperator(operator, constant, on_left or opcode.lower() in SCALAR_FIRST)


def partial_aggregate(opcode: str, correction: Correction | str | None = None) -> PartialAggregate:
    """Merges partial results, such as `ak+` does. By default their corrections are in the last columns."""
    return PartialAggregate.of(find(aggregates.PARTIAL, opcode, "partial aggregate"), correction)


def matrix_product() -> MatrixProduct:
    return MatrixProduct(OPCODES["ba+*"])


def grouped_aggregate(function: str, order: int | None = None) -> GroupedAggregate:
    """The function is count, sum, mean, variance, min, max, or centralmoment with an order."""
    return GroupedAggregate(function, order, OPCODES["groupedagg"])
