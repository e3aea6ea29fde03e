"""Products on the device: narrow ones in a pass, other dense ones in cuBLAS, and sparse ones through `Csr`."""

from __future__ import annotations

import cupy

from dmlrun_runtime import memory, storage
from dmlrun_runtime.fusion.operations import Aggregate, Cell, Input
from dmlrun_runtime.gpu.csr import Csr
from dmlrun_runtime.gpu.pass_layout import fits_cross, fits_product
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.kernels import products
from dmlrun_runtime.values import Dense, Matrix, Value, is_sparse

_LEAST_ROWS = 1024

# The CPU's passes, whose formulas are CUDA too.
_PRODUCT = Pass(products.PRODUCT.operations)
_CROSS = Pass(products.CROSS.operations)
_CHAINS = {kind: Pass(single.operations) for kind, single in products.CHAINS.items()}
_NOT_FINITE = Pass([Input(), Cell("(fabs({0}) < infinity() ? 0.0 : 1.0)", (0,)), Aggregate("SUM", "col", (1,))])


def _is_tall(x: Matrix) -> bool:
    return type(x) is not Csr and len(x) >= _LEAST_ROWS and x.flags.c_contiguous


def multiply(left: Matrix, right: Matrix, transpose_left: bool = False, transpose_right: bool = False) -> Matrix:
    """cuBLAS works in square tiles, which a result of a few columns leaves mostly empty."""
    rows, inner = left.shape[::-1] if transpose_left else left.shape
    other_inner, cols = right.shape[::-1] if transpose_right else right.shape
    if inner != other_inner or (type(left) is Csr and type(right) is Csr):
        return products.multiply(left, right, transpose_left, transpose_right)
    memory.require_dense(rows, cols)
    if type(right) is Csr:
        return _sparse_times(right if transpose_right else right.T, left if transpose_left else left.T).T
    a, b = left.T if transpose_left else left, right.T if transpose_right else right
    if type(a) is Csr:
        return _sparse_times(a, b)
    if cols == 1 and _is_tall(a) and fits_product(inner, cols):
        return _PRODUCT.one(a, b)
    if _is_tall(b) and fits_cross(rows, cols) and _is_tall(a.T):
        return _CROSS.one(a.T, b)
    return a @ b


def _sparse_times(a: Csr, b: Dense) -> Dense:
    """The device finds 0 * NaN by itself, so the program need not wait to hear whether `b` is finite."""
    b = cupy.ascontiguousarray(b)
    return a.times_dense(b, _NOT_FINITE.one(b))


def self_product(x: Matrix, side: str) -> Matrix:
    """One triangle is mirrored, as cuBLAS does not promise to round both alike."""
    product = multiply(x, x, side == "LEFT", side != "LEFT")
    return product if is_sparse(product) else cupy.where(cupy.tri(len(product), dtype=bool), product, product.T)


def chain(x: Matrix, v: Matrix, kind: str, w: Matrix | None) -> Matrix:
    """Each row of `x` serves both products while it is in registers."""
    fits = _is_tall(x) and x.shape[1] == v.shape[0] and fits_product(*v.shape) and fits_cross(*v.shape)
    if fits and (w is None if kind == "XtXv" else w is not None and w.shape == (len(x), v.shape[1])):
        return _CHAINS[kind].one(x, *(storage.dense(each) for each in (v, w) if each is not None))
    return products.chain_with(multiply, x, v, kind, w)


def selection(left: Matrix, right: Matrix) -> Value:
    return multiply(left, right) if storage.all_finite(right) else NotImplemented
