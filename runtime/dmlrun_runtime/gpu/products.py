"""Products on the device: narrow ones in a pass, other dense ones in cuBLAS, and sparse ones in kernels of our own."""

from __future__ import annotations

from functools import cache

import cupy

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Value, is_sparse
from dmlrun_runtime.gpu import aggregates, sparse_products
from dmlrun_runtime.gpu.blas import Gemm
from dmlrun_runtime.gpu.csr import GpuMatrix
from dmlrun_runtime.gpu.pass_layout import fits_product
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import Array, Number, SparseInput, Symbol, Tape
from dmlrun_runtime.gpu.views import Unrecordable
from dmlrun_runtime.jit.fusion.operations import Cell, Input
from dmlrun_runtime.kernels.dnn import tensors
from dmlrun_runtime.kernels.matmul import products

LEAST_ROWS = 1024  # with fewer, a pass leaves most of the device idle and cuBLAS is quicker

# The CPU's passes, whose formulas are CUDA too.
_PRODUCT = Pass(products.PRODUCT.operations)
_CROSS = Pass(products.CROSS.operations)
_CHAINS = {kind: Pass(single.operations) for kind, single in products.CHAINS.items()}
_BETWEEN = {kind: Pass([Input(), Input(), Cell(formula, (0, 1))]) for kind, formula in products.BETWEEN.items()}


def _is_tall(x: Array) -> bool:
    return x.view.rows >= LEAST_ROWS and x.view.is_packed()


def record(tape: Tape, a: Symbol, b: Symbol) -> Symbol:
    """Records a product whose sizes fit. cuBLAS is as quick as a pass, unless the result is a vector."""
    if isinstance(a, SparseInput) and isinstance(b, Array):
        return sparse_products.record(tape, a, b)
    if isinstance(a, Array) and isinstance(b, SparseInput):
        return sparse_products.record(tape, b.T, a.T).T
    if not (isinstance(a, Array) and isinstance(b, Array)):
        raise Unrecordable
    (rows, inner), cols = a.shape, b.view.cols
    if cols == 1 and _is_tall(a) and fits_product(inner, cols):
        return _PRODUCT.record(tape, a, b)[0]
    if 1 in (rows, cols) and _is_tall(b) and _is_tall(a.T) and fits_product(rows, cols):
        return _CROSS.record(tape, a.T, b)[0]
    out = tape.array(rows, cols)
    tape.call(Gemm(a.view, b.view).launch, (a.address, b.address, out.address), [out.address], is_product=True)
    return out


@cache
def _taped(transpose_left: bool, transpose_right: bool) -> Taped:
    return Taped(lambda tape, a, b: [record(tape, a.T if transpose_left else a, b.T if transpose_right else b)])


def multiply(
    left: GpuMatrix, right: GpuMatrix, transpose_left: bool = False, transpose_right: bool = False
) -> GpuMatrix:
    if left.shape[not transpose_left] == right.shape[transpose_right]:
        memory.require_shape(left.shape[transpose_left], right.shape[not transpose_right])
        if results := _taped(transpose_left, transpose_right)(left, right):
            return results[0]
    return products.multiply(left, right, transpose_left, transpose_right)


def self_product(x: GpuMatrix, side: str) -> GpuMatrix:
    """One triangle is mirrored, as cuBLAS does not promise to round both alike. Its own routine for this is slower."""
    product = multiply(x, x, side == "LEFT", side != "LEFT")
    return product if is_sparse(product) else cupy.where(cupy.tri(len(product), dtype=bool), product, product.T)


def chain(x: GpuMatrix, v: GpuMatrix, kind: str, w: GpuMatrix | None) -> GpuMatrix:
    results = _taped_chain(kind)(x, *(storage.dense(each) for each in (v, w) if each is not None))
    return results[0] if results else products.chain_with(multiply, x, v, kind, w)


@cache
def _taped_chain(kind: str) -> Taped:
    return Taped(lambda tape, *operands: [record_chain(tape, kind, *operands)])


def record_chain(tape: Tape, kind: str, x: Symbol, v: Symbol, w: Symbol | None = None) -> Symbol:
    """Where it can, each row of `x` serves both products while it is in registers."""
    if isinstance(x, Number) or not isinstance(v, Array) or x.shape[1] != v.shape[0]:
        raise Unrecordable
    if not (w is None if kind == "XtXv" else isinstance(w, Array) and w.shape == (x.shape[0], v.shape[1])):
        raise Unrecordable
    if isinstance(x, Array) and _is_tall(x) and fits_product(*v.shape):
        return _CHAINS[kind].record(tape, x, v, *[w] if w else ())[0]
    inner = record(tape, x, v)
    return record(tape, x.T, _BETWEEN[kind].record(tape, inner, w)[0] if w else inner)


def selection(left: GpuMatrix, right: GpuMatrix) -> Value:
    return multiply(left, right) if aggregates.all_finite(right) else NotImplemented


def batch(left: Dense, right: Dense, inner: int, transpose_left: bool, transpose_right: bool) -> Value:
    first, second = tensors.stacks(left, right, inner, transpose_left, transpose_right)
    return cupy.matmul(first, second).reshape(len(left), -1)
