"""The native source for each kernel that a compiled loop can do itself.

A writer takes a `Step` and then the kernel's parameters. It leaves the result in a place of its own, or raises
`Unsupported`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature

from dmlrun import selection
from dmlrun.dataflow import input_key
from dmlrun.loops.frame import Given, Unsupported, kinds_of
from dmlrun.loops.writers import indexing, matrices, products, scalars
from dmlrun.loops.writers.step import Result, Step
from dmlrun_runtime.errors import DMLError
from dmlrun_runtime.instructions.model import Opcode

# By the end of a kernel's qualified name.
_WRITERS: dict[str, Callable[..., Result]] = {
    **dict.fromkeys(("scalars.unary", "scalars.binary", "scalars.ternary"), scalars.apply),
    **dict.fromkeys(("cellwise.unary", "cellwise.binary", "cellwise.ternary"), matrices.cells),
    **dict.fromkeys(("aggregate.of_all", "aggregate.of_row", "aggregate.of_col"), matrices.aggregate),
    **dict.fromkeys(("variables.to_double", "variables.matrix_to_scalar"), scalars.to_double),
    "scalars.nary": scalars.fold,
    "variables.identity_scalar": scalars.same,
    "variables.identity_matrix": matrices.same,
    "variables.to_integer": scalars.to_integer,
    "variables.to_boolean": scalars.to_boolean,
    "variables.scalar_to_matrix": matrices.from_scalar,
    "sizes.rows": scalars.rows,
    "sizes.cols": scalars.cols,
    "sizes.length": scalars.length,
    "indexing.read": indexing.read,
    "indexing.read_cell": indexing.read_cell,
    "indexing.write": indexing.write,
    "indexing.write_cell": indexing.write_cell,
    "generate.fill": matrices.fill,
    "reorganise.diagonal": matrices.diagonal,
    "reorganise.reshape": matrices.reshape,
    "append.bind": matrices.bind,
    "aggregate.row_index": matrices.row_index,
    "products.transpose": matrices.transpose,
    "products.multiply": products.multiply,
    "products.self_product": products.self_product,
    "products.chain": products.chain,
    "solvers.solve": products.solve,
    "solvers.inverse": products.inverse,
}


def writer_for(op: Opcode, operands: Mapping[str, Sequence[Given]]) -> Callable[[Step], Result]:
    """Of the kernel that Python would run on these operands, which go by `input_key`."""
    try:
        kernel = selection.candidates(op, tuple((key, (*map(kinds_of, each),)) for key, each in operands.items()))[0]
    except DMLError:
        raise Unsupported from None
    if (writer := _WRITERS.get(f"{kernel.module.rpartition('.')[2]}.{kernel.function}")) is None:
        raise Unsupported
    arguments = dict(kernel.constants)
    for each in kernel.inputs:
        if (found := operands.get(input_key(each.name))) is not None:
            arguments[each.name] = found if each.many else found[0]
    try:
        signature(writer).bind(None, **arguments)
    except TypeError:  # the kernel is given an option that the writer lacks
        raise Unsupported from None
    return partial(writer, **arguments)
