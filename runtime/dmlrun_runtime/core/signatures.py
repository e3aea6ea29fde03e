"""The annotations that a kernel may use. Each says which values reach the kernel, and converted how.

The generator reads kernels' signatures with this table, and the linker binds their arguments with it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from dmlrun_runtime.core import convert, kinds
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Value, kind_of


class ParameterType(NamedTuple):
    accepts: Kinds  # these select the kernel, where an opcode has several
    gives: Kinds  # as a result; as an argument, these need no conversion
    convert: Callable[[Value], Value] | None = None  # also tried on what it does not accept, and raises then
    always: bool = False  # converts whatever the kind


TYPES = {
    "float": ParameterType(kinds.SCALAR, kinds.FLOAT, convert.to_float),
    "int": ParameterType(kinds.SCALAR, kinds.INT, convert.to_int),
    "bool": ParameterType(kinds.SCALAR, kinds.BOOL, convert.to_bool),
    "str": ParameterType(kinds.SCALAR, kinds.STR, convert.to_str),
    "Scalar": ParameterType(kinds.SCALAR, kinds.SCALAR, convert.to_scalar),
    "Matrix": ParameterType(kinds.MATRIX, kinds.BLOCK, convert.to_matrix),
    "Dense": ParameterType(kinds.MATRIX, kinds.BLOCK, convert.to_dense, always=True),
    "Frame": ParameterType(kinds.FRAME, kinds.FRAME),
    "DMLList": ParameterType(kinds.LIST, kinds.LIST),
    "CompressedMatrix": ParameterType(kinds.COMPRESSED, kinds.COMPRESSED),
    "PartitionedMatrix": ParameterType(kinds.PARTITIONED, kinds.PARTITIONED),
    "Value": ParameterType(kinds.ANY, kinds.ANY),
    # From a field that names an opcode. The linker looks the operator up.
    "CellOp": ParameterType(kinds.STR, kinds.STR),
    "AggregateOp": ParameterType(kinds.STR, kinds.STR),
}

# Parameters that no field gives. The linker fills them in.
CONTEXT = {
    "dialect": "'2.0' or '3.4'",
    "scripted": "the instruction was compiled from DML, whose rules are stricter in places",
    "owned": "the first input is being given up and no variable shares it, so the kernel may write to it if private",
    "detach": "the first input's variable is updated in place nearby, so a view of it would force a copy of it all",
    "data_type": "the data type that the output operand declares",
    "value_type": "the value type that the output operand declares",
}


def parameter_names(function: Callable[..., object]) -> tuple[str, ...]:
    """Returns the parameters' names far quicker than `inspect.signature`, which would slow every back end's call."""
    code = function.__code__
    return code.co_varnames[: code.co_argcount]


@cache
def union(names: tuple[str, ...]) -> ParameterType:
    """The type of a parameter annotated `A | B`. Its `convert` raises on what the parameter cannot take."""
    members = [TYPES[name] for name in names]
    if len(members) == 1 and members[0].convert:
        return members[0]
    accepts = reduce(or_, (member.accepts for member in members))

    def to_member(value: Value) -> Value:
        kind = kind_of(value)
        if any(kind & member.gives and not member.always for member in members):
            return value
        chosen = next((member for member in members if kind & member.accepts), members[0]).convert
        if chosen is None:
            raise convert.wrong_kind(value, kinds.in_words(accepts))
        return chosen(value)

    gives = reduce(or_, (member.gives for member in members))
    return ParameterType(accepts, gives, to_member, any(member.always for member in members))
