"""The native source for each kernel that a compiled loop can do itself.

A writer takes a `Step` and then the kernel's parameters. It leaves the result in a place of its own, or raises
`Unsupported`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature

from dmlrun.execution.loops.frame import Given, Unsupported, kinds_of
from dmlrun.execution.loops.writers import indexing, matrices, products, scalars
from dmlrun.execution.loops.writers.step import Result, Step
from dmlrun.ir import selection
from dmlrun.ir.dataflow import input_key
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.instructions.model import Opcode

# By the end of a kernel's qualified name.
_WRITERS: dict[str, Callable[..., Result]] = {
    **dict.fromkeys(("cells.scalars.unary", "cells.scalars.binary", "cells.scalars.ternary"), scalars.apply),
    **dict.fromkeys(("cells.cellwise.unary", "cells.cellwise.binary", "cells.cellwise.ternary"), matrices.cells),
    **dict.fromkeys(
        ("aggregates.aggregate.of_all", "aggregates.aggregate.of_row", "aggregates.aggregate.of_col"),
        matrices.aggregate,
    ),
    **dict.fromkeys(("control.variables.to_double", "control.variables.matrix_to_scalar"), scalars.to_double),
    "cells.scalars.nary": scalars.fold,
    "control.variables.identity_scalar": scalars.same,
    "control.variables.identity_matrix": matrices.same,
    "control.variables.to_integer": scalars.to_integer,
    "control.variables.to_boolean": scalars.to_boolean,
    "control.variables.scalar_to_matrix": matrices.from_scalar,
    "control.sizes.rows": scalars.rows,
    "control.sizes.cols": scalars.cols,
    "control.sizes.length": scalars.length,
    "layout.indexing.read": indexing.read,
    "layout.indexing.read_cell": indexing.read_cell,
    "layout.indexing.write": indexing.write,
    "layout.indexing.write_cell": indexing.write_cell,
    "generators.generate.fill": matrices.fill,
    "layout.reorganise.diagonal": matrices.diagonal,
    "layout.reorganise.reshape": matrices.reshape,
    "layout.append.bind": matrices.bind,
    "aggregates.aggregate.row_index": matrices.row_index,
    "matmul.products.transpose": matrices.transpose,
    "matmul.products.multiply": products.multiply,
    "matmul.products.self_product": products.self_product,
    "matmul.products.chain": products.chain,
    "solvers.solve": products.solve,
    "solvers.inverse": products.inverse,
}


def writer_for(op: Opcode, operands: Mapping[str, Sequence[Given]]) -> Callable[[Step], Result]:
    """Of the kernel that Python would run on these operands, which go by `input_key`."""
    try:
        kernel = selection.candidates(op, tuple((key, (*map(kinds_of, each),)) for key, each in operands.items()))[0]
    except DMLError:
        raise Unsupported from None
    if (writer := _WRITERS.get(kernel.name.partition(".kernels.")[2])) is None:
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
