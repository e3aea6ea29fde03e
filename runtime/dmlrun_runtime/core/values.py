"""The values that programs compute with.

A matrix is a two-dimensional float64 array, in any memory order and perhaps a view of another, or a CSR array
with sorted indices and no duplicates, which may store zeros. Scalars are exactly float, int, bool or str.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, overload

import numpy as np

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.text import scalar_text

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from scipy.sparse import csc_array, csr_array
    from typing_extensions import TypeIs

    Dense: TypeAlias = NDArray[np.float64]
    Sparse: TypeAlias = csr_array[np.float64, tuple[int, int]]
    Csc: TypeAlias = csc_array[np.float64]  # the transpose of a Sparse
else:
    Dense = np.ndarray
    Sparse = Csc = object  # SciPy is not imported until there is a sparse matrix

Matrix: TypeAlias = Dense | Sparse
MatrixView: TypeAlias = Matrix | Csc  # a matrix or its transpose
Scalar: TypeAlias = float | int | bool | str
Value: TypeAlias = Any  # a scalar, matrix, frame or list


class Composite:
    """A value that is neither a scalar nor a plain matrix."""

    __slots__ = ("__weakref__",)
    kind: ClassVar[kinds.Kinds]

    @property
    def shape(self) -> tuple[int, int]:
        raise NotImplementedError

    def arrays(self) -> Iterable[Any]:
        """The dense and sparse arrays of cells that it holds, or None for one that it lacks."""
        return ()

    def written_arrays(self) -> Iterable[Any]:
        """Returns the arrays that an update in place may write to."""
        return self.arrays()


Shaped: TypeAlias = MatrixView | Composite  # for a function that reads only the shape, wherever the cells are


class HeldMatrix(Composite):
    """A matrix in another form or place. An opcode with no kernel for that form works on `to_block()`."""

    __slots__ = ()

    def to_block(self) -> Matrix:
        raise NotImplementedError


class DMLList(Composite):
    """A list, with a name for every item or for none. Only its owner changes it, and never once it is lent."""

    __slots__ = ("is_lent", "lends", "names", "positions", "start", "store")
    kind = kinds.LIST

    def __init__(self, items: Iterable[Value] = (), names: Iterable[str] | None = None, lends: bool = False) -> None:
        self.store = [*items]
        self.start = 0  # of the items in `store`, so that a queue need not move them
        self.names = None if names is None else [*names]
        self.positions: dict[str, int] | None = None  # of the names, once one has been looked up in a long list
        self.lends = lends  # whether all its items have been lent; if not, an update looks at each
        self.is_lent = False

    @property
    def items(self) -> list[Value]:
        return self.store[self.start :] if self.start else self.store

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.store) - self.start, 1


_KINDS: dict[type, kinds.Kinds] = {
    float: kinds.FLOAT,
    int: kinds.INT,
    bool: kinds.BOOL,
    str: kinds.STR,
    np.ndarray: kinds.BLOCK,
}


def kind_of(value: Value) -> kinds.Kinds:
    return _KINDS.get(type(value)) or (value.kind if isinstance(value, Composite) else kinds.BLOCK)


@overload
def is_sparse(x: Matrix | float | None) -> TypeIs[Sparse]: ...
@overload
def is_sparse(x: object) -> TypeIs[Sparse | Csc]: ...
def is_sparse(x: object) -> bool:
    return type(x) is not np.ndarray and hasattr(x, "indptr")


def array_module(x: MatrixView) -> ModuleType:
    """NumPy, or CuPy if the cells of `x` are on a GPU."""
    cells = x.data if is_sparse(x) else x
    return np if isinstance(cells, np.ndarray | np.generic) else sys.modules["cupy"]


def size_text(x: Value) -> str:
    rows, cols = x.shape
    return f"{rows}x{cols}"


def describe(value: Value) -> str:
    """A value as an error message names it: "a 3x4 matrix", "the string 'abc'"."""
    kind = kind_of(value)
    if kind & kinds.MATRIX:
        return f"a {size_text(value)} matrix"
    if kind == kinds.FRAME:
        return f"a {size_text(value)} frame"
    if kind == kinds.LIST:
        return f"a list of {len(value.items)}"
    return f"the string {value[:60]!r}" if kind == kinds.STR else f"the scalar {scalar_text(value)}"
