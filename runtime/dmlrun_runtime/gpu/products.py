"""Products on the device: narrow ones in a pass, other dense ones in cuBLAS, and sparse ones through `Csr`."""

from __future__ import annotations

import cupy

from dmlrun_runtime import storage
from dmlrun_runtime.fusion.operations import Cell, Cross, Factor, Input, Product
from dmlrun_runtime.gpu.pass_layout import fits_cross, fits_product
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.kernels import products
from dmlrun_runtime.values import Matrix, Value, is_sparse

_LEAST_ROWS = 1024

_PRODUCT = Pass([Input(), Factor(False), Product((0, 1))])
_CROSS = Pass([Input(), Input(), Cross((0, 1))])
_CHAINS = {
    "XtXv": Pass([Input(), Factor(False), Product((0, 1)), Cross((0, 2))]),
    "XtwXv": Pass([Input(), Factor(False), Input(), Product((0, 1)), Cell("({0} * {1})", (3, 2)), Cross((0, 4))]),
    "XtXvy": Pass([Input(), Factor(False), Input(), Product((0, 1)), Cell("({0} - {1})", (3, 2)), Cross((0, 4))]),
}


def _is_tall(x: Matrix) -> bool:
    return not is_sparse(x) and len(x) >= _LEAST_ROWS and x.flags.c_contiguous


def multiply(left: Matrix, right: Matrix, transpose_left: bool = False, transpose_right: bool = False) -> Matrix:
    """cuBLAS works in square tiles, which a result of a few columns leaves mostly empty."""
    if not is_sparse(left) and not is_sparse(right):
        a, b = left.T if transpose_left else left, right.T if transpose_right else right
        if a.shape[1] == len(b):
            if _is_tall(a) and b.shape[1] == 1 and fits_product(*b.shape):
                return _PRODUCT.one(a, b)
            if _is_tall(a.T) and _is_tall(b) and fits_cross(len(a), b.shape[1]):
                return _CROSS.one(a.T, b)
    return products.multiply(left, right, transpose_left, transpose_right)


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
