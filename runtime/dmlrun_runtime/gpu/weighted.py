"""The weighted product on the device. At sparse weights, one kernel reads a factor's row once for both products."""

from __future__ import annotations

from functools import cache
from math import isfinite
from typing import Any

import cupy

from dmlrun_runtime.fusion.operations import Cell, Input
from dmlrun_runtime.gpu import aggregates, launching, products, sparse_products
from dmlrun_runtime.gpu.csr import Csr
from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.tapes import Array, Number, SparseInput, Symbol, Tape, Taped
from dmlrun_runtime.kernels.weighted import operators
from dmlrun_runtime.kernels.weighted.factored import Factored, Formula
from dmlrun_runtime.values import Matrix

_LARGEST_RANK = 256  # of which a lane holds 8 cells of each of three rows


class _Text:
    """An operand that makes a formula write itself out as CUDA."""

    def __init__(self, text: str) -> None:
        self.text = text

    def _with(self, sign: str, other: _Text | float) -> _Text:
        return _Text(f"({self.text} {sign} {other.text if isinstance(other, _Text) else other})")

    def __add__(self, other: _Text) -> _Text:
        return self._with("+", other)

    def __sub__(self, other: _Text) -> _Text:
        return self._with("-", other)

    def __mul__(self, other: _Text) -> _Text:
        return self._with("*", other)

    def __truediv__(self, other: _Text) -> _Text:
        return self._with("/", other)

    def __ne__(self, other: Any) -> Any:
        return self._with("!=", other)


def _in_cuda(formula: Formula, *operands: str) -> str:
    return str(formula(*map(_Text, operands)).text)


def product(
    x: Matrix, u: Matrix, v: Matrix, w: Matrix | float, kind: str, written: str = "", scripted: bool = False
) -> Matrix:
    if kind in operators.PRODUCTS and type(u) is type(v) is cupy.ndarray:
        formula, reads_fourth, side = operators.PRODUCTS[kind]
        fourth = w if reads_fourth else 0.0
        if Factored(x, u, v, w).aligned:
            if type(x) is not Csr and kind == "MULT_BASIC" and scripted and (cells := _dense(formula)(x, u, v)):
                return cells[0]
            is_sampled = type(x) is Csr and side != "BASIC" and u.shape[1] <= _LARGEST_RANK
            if is_sampled and (type(fourth) is float or x.shares_pattern_with(fourth)):
                results = _sampled(formula, side == "LEFT")(x, u, v, fourth)
                if results and isfinite(results[1] + results[2]):  # or a zero weight could hide a NaN
                    return results[0]
    return operators.product(x, u, v, w, kind, written, scripted)


@cache
def _dense(formula: Formula) -> Taped:
    weigh = Pass([Input(), Input(), Cell(_in_cuda(formula, "{0}", "{1}", "0.0"), (0, 1))])
    return Taped(lambda tape, w, u, v: weigh.record(tape, w, products.record(tape, u, v.T)))


@cache
def _sampled(formula: Formula, left: bool) -> Taped:
    """Gives the product, and for each factor a number that is finite if all its cells are."""

    def record(tape: Tape, w: SparseInput, u: Array, v: Array, x: SparseInput | Number) -> list[Symbol]:
        if left:
            w, u, v, x = w.T, v, u, x if isinstance(x, Number) else x.T
        rows, rank = u.shape
        lanes = launching.lanes_for(rank * 0.6)
        constants = f"constexpr int L = {lanes}, K = {-(-rank // lanes)};\n"
        weighed = f"INLINE double weighed(double w, double p, double x) {{ return {_in_cuda(formula, *'wpx')}; }}\n"
        kernel = launching.kernel(constants + weighed + launching.source_of("weighted.cuh"), "times_factor")
        u, v, out = sparse_products.packed(tape, u), sparse_products.packed(tape, v), tape.array(rows, rank)
        checks = [aggregates.record_finiteness(tape, each) for each in (u, v)]
        others = x if isinstance(x, Number) else (tape.parts_of(x)[2], 0.0)  # a number's address is null here
        arguments = *tape.parts_of(w), *others, u.address, v.address, out.address
        tape.launch(kernel, -(-rows * launching.WARP // THREADS), arguments, (rows, rank))
        return [out, *checks]

    return Taped(record)
