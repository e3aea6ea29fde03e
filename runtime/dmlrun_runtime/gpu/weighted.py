"""The weighted product on the device. At sparse weights, one kernel reads a factor's row once for both products."""

from __future__ import annotations

from functools import cache, partial
from math import isfinite
from typing import Any

from dmlrun_runtime.gpu import launching, products
from dmlrun_runtime.gpu.copying import packed
from dmlrun_runtime.gpu.csr import Csr, GpuMatrix
from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import NOWHERE, Array, Number, SparseInput, Symbol, Tape
from dmlrun_runtime.gpu.views import Unrecordable
from dmlrun_runtime.jit import cuda
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Input
from dmlrun_runtime.jit.loop_ir import Name
from dmlrun_runtime.kernels.weighted import operators
from dmlrun_runtime.kernels.weighted.factored import Formula

_OF_FOUR_CELLS = 0.6  # so that a lane holds up to 7 of a row, as each further lane costs a shuffle
_LARGEST_RANK = 256  # of which a lane holds 8 cells of each of three rows
_TIMES = Pass([Input(), Input(), Cell("{0} * {1}", (0, 1))])


class _Cell(Name):
    """An operand that makes a Python function of cells build its own IR."""

    def __ne__(self, other: Any) -> Any:
        return self.ne(other)


def product(
    x: GpuMatrix, u: GpuMatrix, v: GpuMatrix, w: GpuMatrix | float, kind: str, written: str = "", scripted: bool = False
) -> GpuMatrix:
    is_on_pattern = type(w) is not Csr or (type(x) is Csr and x.shares_pattern_with(w))
    results = _taped(kind, scripted)(x, u, v, w) if is_on_pattern else None
    return (
        results[0] if results and isfinite(sum(results[1:])) else operators.product(x, u, v, w, kind, written, scripted)
    )


@cache
def _taped(kind: str, scripted: bool) -> Taped:
    return Taped(partial(record, kind=kind, scripted=scripted))


def record(tape: Tape, x: Symbol, u: Symbol, v: Symbol, w: Symbol, kind: str, scripted: bool) -> list[Symbol]:
    """The product, and numbers that must be finite, or a zero weight could hide a NaN. A sparse `w` lies as `x`."""
    if not (kind in operators.PRODUCTS and isinstance(u, Array) and isinstance(v, Array) and not isinstance(x, Number)):
        raise Unrecordable
    formula, reads_fourth, side = operators.PRODUCTS[kind]
    if x.shape != (u.shape[0], v.shape[0]) or u.shape[1] != v.shape[1] or getattr(w, "shape", x.shape) != x.shape:
        raise Unrecordable
    if isinstance(x, Array) and kind == "MULT_BASIC" and scripted:
        return _TIMES.record(tape, x, products.record(tape, u, v.T))
    fourth = w if reads_fourth else Number(NOWHERE, 0.0)
    if isinstance(x, Array) or isinstance(fourth, Array) or side == "BASIC" or u.shape[1] > _LARGEST_RANK:
        raise Unrecordable
    if side == "LEFT":
        x, u, v, fourth = x.T, v, u, fourth if isinstance(fourth, Number) else fourth.T
    shift = fourth if isinstance(fourth, Number) else Number(NOWHERE, 0.0)
    check = _check(scripted and kind.startswith("DIV"))
    checks = (check.record(tape, factor, shift)[0] for factor in (u, v))
    return [_sampled(tape, formula, x, u, v, fourth, scripted), *checks]


@cache
def _check(divides: bool) -> Pass:
    """Finite for both factors only if no cell of their product overflows or, as a shifted divisor, is zero."""
    is_safe, square = "{0} >= 0.0 and {1} >= 0.0 and ({0} > 1e-150 or {1} > 0.0)", "{0} * {0} + {1} * {1}"
    cell = Cell(f"{square} if {is_safe} else sqrt(-1.0)" if divides else square, (0, 1))
    return Pass([Input(), Input(), cell, Aggregate("SUM", "all", (2,))])


def _sampled(
    tape: Tape, formula: Formula, w: SparseInput, u: Array, v: Array, x: SparseInput | Number, scripted: bool
) -> Array:
    rows, rank = u.shape
    lanes = launching.lanes_for(rank * _OF_FOUR_CELLS)
    constants = f"constexpr int L = {lanes}, K = {-(-rank // lanes)}, SCRIPTED = {int(scripted)};\n"
    value = cuda.expression(formula(*map(_Cell, "wpx")))
    weighed = f"INLINE double weighed(double w, double p, double x) {{ return {value}; }}\n"
    kernel = tape.kernel(constants + weighed + launching.source_of("weighted.cuh"), "times_factor")
    u, v, out = packed(tape, u), packed(tape, v), tape.array(rows, rank)
    others = x if isinstance(x, Number) else (tape.parts_of(x)[2], 0.0)
    arguments = *tape.parts_of(w), *others, u.address, v.address, out.address
    tape.launch(
        kernel, -(-rows * launching.WARP // THREADS), arguments, (rows, rank, isinstance(x, SparseInput)), [out.address]
    )
    return out
