"""Matrix products and transposition."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dmlrun_runtime import memory, storage
from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.kernels import sparse_products
from dmlrun_runtime.values import Matrix, is_sparse, size_text

_ARRAY = np.ndarray
_TINY = 4096  # cells; `dot` starts sooner than `@`, but copies a view that `@` hands to BLAS as it is


def transpose(x: Matrix) -> Matrix:
    return x.T if type(x) is _ARRAY or not is_sparse(x) else storage.settle(x.T)


def multiply(left: Matrix, right: Matrix, transpose_left: bool = False, transpose_right: bool = False) -> Matrix:
    a = left.T if transpose_left else left
    b = right.T if transpose_right else right
    rows, inner = a.shape
    other_inner, cols = b.shape
    if inner != other_inner:
        raise _mismatch(a, b)
    if type(a) is _ARRAY and type(b) is _ARRAY and (rows + cols) * inner < _TINY > rows * cols:
        return a.dot(b)
    if is_sparse(a) or is_sparse(b):
        return sparse_products.multiply(a, b)
    memory.require_dense(rows, cols)
    return a @ b


def _mismatch(a: Matrix, b: Matrix) -> ShapeError:
    if a.shape[0] == b.shape[0]:
        hint = "did you mean t() of the left side?"
    else:
        hint = "did you mean t() of the right side?" if a.shape[1] == b.shape[1] else ""
    sizes = f"inner sizes {a.shape[1]} and {b.shape[0]} differ"
    return ShapeError(f"cannot multiply {size_text(a)} by {size_text(b)}: {sizes}", hint)


def self_product(x: Matrix, side: str) -> Matrix:
    """NumPy sees that both sides are one buffer, and has BLAS compute one triangle."""
    return multiply(x, x, side == "LEFT", side != "LEFT")


def chain(x: Matrix, v: Matrix, kind: str, w: Matrix | None = None) -> Matrix:
    return chain_with(multiply, x, v, kind, w)


def chain_with(multiply: Callable[..., Matrix], x: Matrix, v: Matrix, kind: str, w: Matrix | None) -> Matrix:
    if (w is None) != (kind == "XtXv"):
        raise ArgumentError(f"mmchain of kind {kind} takes {2 if kind == 'XtXv' else 3} matrices")
    inner = multiply(x, v)
    if w is not None:
        if w.shape not in (inner.shape, (inner.shape[0], 1)):
            raise ShapeError(f"mmchain needs {size_text(inner)} weights, found {size_text(w)}")
        inner = storage.dense(inner) * storage.dense(w) if kind == "XtwXv" else storage.dense(inner) - storage.dense(w)
    return multiply(x, inner, transpose_left=True)
