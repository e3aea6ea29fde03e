"""Compression. Each band is coded by itself and kept so, and an operator gets it decoded.

The result is a matrix on Spark like any other, although the plan takes it for a compressed one. So every kernel of
the compressed form has the twin `plainly`, which passes the call on as one of plain matrices.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import dropwhile
from math import inf

from dmlrun_runtime.banded.driver import current
from dmlrun_runtime.banded.graph import AnyMatrix, BlockedMatrix
from dmlrun_runtime.banded.moving import by_rows, is_flipped
from dmlrun_runtime.banded.operators import mapped, node_of, shortened
from dmlrun_runtime.banded.twins import cells, frames, transforms
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import Matrix, Value, kind_of
from dmlrun_runtime.instructions.model import Opcode
from dmlrun_runtime.kernels.compressed import binning, coding
from dmlrun_runtime.kernels.compressed.matrix import CompressedMatrix
from dmlrun_runtime.state.placement import Call, local, placed_in


def compress(x: AnyMatrix) -> Value:
    if is_flipped(x):
        return compress(x.T).T
    x = by_rows(x)
    coded = node_of(lambda span, band: coding.compress(band), [x], x.node.row_bytes)
    coded.spent = inf
    decoded = node_of(lambda span, band: band.to_block(), [BlockedMatrix(coded, x.width)], x.node.row_bytes)
    decoded.spent = -inf  # however often it is used, only the coded bands are kept
    return BlockedMatrix(shortened(decoded), x.width)


def decompress(x: AnyMatrix) -> Value:
    """Gives a separate value, which may be kept in plain form."""
    if is_flipped(x):
        return decompress(x.T).T
    x = by_rows(x)
    return mapped(lambda band: band, [x], x.width, x.node.row_bytes)


def quantize(call: Call, left: Matrix, right: Value) -> Value:
    floored = cells.applied(call, coding.floored, [left, right])
    return floored if floored is NotImplemented else compress(floored)


def compress_bins(x: Value, bins: Value, dialect: str) -> Value:
    if not kind_of(x) & (kinds.BLOCK | kinds.FRAME):
        return NotImplemented
    spec = binning.spec_for(x, x.shape[1], local(bins))
    binned, meta = transforms.encode(x if kind_of(x) == kinds.FRAME else frames.from_matrix(x, "2.0"), spec, dialect)
    return compress(binned), meta


def plain_kernel(op: Opcode, coded: Callable[..., Value]) -> Callable[..., Value]:
    """The opcode's next kernel after `coded` that takes plain matrices and scalars."""
    later, plain = dropwhile(lambda kernel: kernel.load() is not coded, op.kernels), kinds.BLOCK | kinds.SCALAR
    return next(k for k in later if all(union(each.types).accepts & plain for each in k.inputs)).load()


def plainly(call: Call) -> Value:
    """A matrix that the driver holds compressed is decoded too, to meet one on Spark."""
    if not any(placed_in(dict(call.arguments))):
        return NotImplemented
    given = {name: x.to_block() if isinstance(x, CompressedMatrix) else x for name, x in call.arguments.items()}
    plain = call.catalogue.redirect(call, plain_kernel(call.instruction.op, call.kernel), **given)
    result = current().run(plain)
    return plain.kernel(**local(plain.arguments)) if result is NotImplemented else result
