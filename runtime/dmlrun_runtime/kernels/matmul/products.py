"""Matrix products and transposition."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dmlrun_runtime.core import memory, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, HeldMatrix, Matrix, MatrixView, Shaped, is_sparse, size_text
from dmlrun_runtime.core.views import View, inline
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import (
    WIDEST_PRODUCT,
    Cell,
    Cross,
    Factor,
    Input,
    Product,
    fits_cross,
    fits_product,
    fits_wide_cross,
    fits_wide_product,
    has_wide_registers,
)
from dmlrun_runtime.jit.loop import MOST_VARIANTS, Tier
from dmlrun_runtime.kernels.cells.cellwise import stretches
from dmlrun_runtime.kernels.layout import sparse_moves
from dmlrun_runtime.kernels.matmul import dense_products, sparse_chain, sparse_products, structured_products

_ARRAY = np.ndarray
_TINY = 4096  # cells; `dot` starts sooner than `@`, but copies a view that `@` hands to BLAS as it is
_LARGE = 2**18
_LEAST_ROWS = 64
_WIDEST_GRAM, _ROWS_PER_GRAM_COLUMN = 512, 16

PRODUCT = KernelPass(Input(), Factor(False), Product((0, 1)))
CROSS = KernelPass(Input(), Input(), Cross((0, 1)))
OUTER = KernelPass(Input(), Input(), Cell("{0} * {1} + 0.0", (0, 1)))  # a sum of products is never -0
GRAM = KernelPass(Input(), Cross((0, 0)))
BETWEEN = {"XtwXv": "{0} * {1}", "XtXvy": "{0} - {1}"}  # what each kind of chain does with `x %*% v` and `w`
CHAINS = {
    kind: KernelPass(Input(), Factor(False), Input(), Product((0, 1)), Cell(formula, (3, 2)), Cross((0, 4)))
    for kind, formula in BETWEEN.items()
} | {"XtXv": KernelPass(Input(), Factor(False), Product((0, 1)), Cross((0, 2)))}


@inline(View("{x}.T"))
def transpose(x: Matrix) -> Matrix:
    return storage.settle(sparse_moves.transposed(x)) if is_sparse(x) else x.T


def multiply(left: Matrix, right: Matrix, transpose_left: bool = False, transpose_right: bool = False) -> Matrix:
    a = left.T if transpose_left else left
    b = right.T if transpose_right else right
    rows, inner = a.shape
    other_inner, cols = b.shape
    if inner != other_inner:
        raise _mismatch(a, b)
    if type(a) is _ARRAY and type(b) is _ARRAY and (rows + cols) * inner < _TINY and rows * cols < _TINY:
        return a.dot(b) if inner > 1 else a @ b  # to `dot`, a 1x1 zero times NaN is 0
    if is_sparse(a) or is_sparse(b):
        scaled = structured_products.of_sparse(a, b)
        return sparse_products.multiply(left, right, transpose_left, transpose_right) if scaled is None else scaled
    memory.require_dense(rows, cols)
    if (found := structured_products.of_dense(a, b)) is not None:
        return found
    product = _narrow_product(a, b) if max(a.size, b.size) >= _LARGE else None
    if product is None and rows * inner * cols >= _LARGE and (left is not right or inner == 1):
        product = _wide_product(a, b)
    return dense_products.multiply(a, b) if product is None else product


def _mismatch(a: Shaped, b: Shaped) -> ShapeError:
    if a.shape[0] == b.shape[0]:
        hint = "did you mean t() of the left side?"
    else:
        hint = "did you mean t() of the right side?" if a.shape[1] == b.shape[1] else ""
    sizes = f"inner sizes {a.shape[1]} and {b.shape[0]} differ"
    return ShapeError(f"cannot multiply {size_text(a)} by {size_text(b)}: {sizes}", hint)


def self_product(x: Matrix, side: str) -> Matrix:
    """NumPy sees that both sides are one buffer, and has BLAS compute one triangle."""
    if side == "LEFT" and _is_tall(x) and _suits_gram_pass(*x.shape):
        gram: Dense | None = GRAM.run(x.size * rates.READ * x.shape[1] / 16, x)
        if gram is not None:
            return gram
    return multiply(x, x, side == "LEFT", side != "LEFT")


def chain(x: Matrix, v: Matrix, kind: str, w: Matrix | None = None) -> Matrix:
    """A large `x` is read once: each block of rows serves both products while it is in the cache."""
    result = None
    if is_sparse(x) and w is None and kind == "XtXv":
        result = sparse_chain.multiply(x, v)
    elif _is_tall(x) and fits_product(*v.shape):
        if w is None and kind == "XtXv":
            result = CHAINS[kind].run(x.size * rates.READ, x, v)
        elif w is not None and kind != "XtXv" and w.shape == (x.shape[0], v.shape[1]):
            result = CHAINS[kind].run(x.size * rates.READ, x, v, w)
    return chain_with(multiply, x, v, kind, w) if result is None else result


def chain_with(
    multiply: Callable[..., Matrix], x: Matrix | HeldMatrix, v: Matrix, kind: str, w: Matrix | None
) -> Matrix:
    if (w is None) != (kind == "XtXv"):
        raise ArgumentError(f"mmchain of kind {kind} takes {2 if kind == 'XtXv' else 3} matrices")
    inner = multiply(x, v)
    if w is not None:
        either_way = kind == "XtwXv" or inner.shape == (1, 1)
        if not (stretches(w.shape, inner.shape) or (either_way and stretches(inner.shape, w.shape))):
            raise ShapeError(f"cannot combine {size_text(inner)} and {size_text(w)} cell by cell")
        inner = storage.dense(inner) * storage.dense(w) if kind == "XtwXv" else storage.dense(inner) - storage.dense(w)
    return multiply(x, inner, transpose_left=True)


def _is_tall(x: MatrixView) -> bool:
    return type(x) is _ARRAY and x.size >= _LARGE and len(x) >= _LEAST_ROWS and x.flags.c_contiguous


def _suits_gram_pass(rows: int, cols: int) -> bool:
    """A narrower one is a narrow product. The pass's tiles need the registers of AVX-512 to outrun BLAS."""
    return WIDEST_PRODUCT < cols <= _WIDEST_GRAM and rows > _ROWS_PER_GRAM_COLUMN * cols and has_wide_registers()


def _narrow_product(a: Dense, b: Dense) -> Matrix | None:
    """BLAS packs its operands first, which with a narrow result takes longer than the product itself."""
    if _is_tall(a) and fits_product(*b.shape):
        return PRODUCT.run(a.size * rates.READ, a, b)
    if (_is_tall(b) or _is_tall(a.T)) and fits_cross(len(a), b.shape[1]):
        return CROSS.run(max(a.size, b.size) * rates.READ, a.T, b)
    return None


def _wide_product(a: Dense, b: Dense) -> Matrix | None:
    """A pass outruns a BLAS that does not know the processor, and so leaves half of each register empty."""
    (rows, inner), cols = a.shape, b.shape[1]
    if inner == 1:
        return OUTER.run(rows * cols * rates.CELL / 2, a, b)
    is_tall = a.T.flags.c_contiguous and fits_wide_cross(inner, rows, cols)
    if not (is_tall or fits_wide_product(rows, inner, cols)):
        return None
    tier, seconds_saved = _tier_of(rows if is_tall else inner, cols), rows * inner * cols * rates.MULTIPLICATION / 3
    if not tier.should_compile(seconds_saved) or dense_products.blas_has_wide_kernels():
        return None
    return CROSS.run(2 * rates.COMPILE, a.T, b) if is_tall else PRODUCT.run(2 * rates.COMPILE, a, b)


@lru_cache(MOST_VARIANTS)
def _tier_of(left_cols: int, cols: int) -> Tier:
    """Each pair of widths has code of its own."""
    return Tier()
