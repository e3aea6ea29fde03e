"""A sparse matrix whose arrays are built when something first needs them, so that many changes cost one rebuild."""

from __future__ import annotations

import sys
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.extras import scipy_sparse
from dmlrun_runtime.core.values import Sparse

if TYPE_CHECKING:
    from typing_extensions import TypeIs

_ARRAYS = ("data", "indices", "indptr")


class Pending(Protocol):
    """The changes that a deferred matrix has yet to make."""

    def build(self) -> Sparse: ...


def is_csr(x: object) -> TypeIs[Sparse]:
    """Whether a matrix is sparse and in this process. Unlike `is_sparse`, it leaves a deferred one as it is."""
    return (scipy := sys.modules.get("scipy.sparse")) is not None and isinstance(x, scipy.csr_array)


def deferred(shape: tuple[int, int], pending: Pending) -> Sparse:
    """Returns a `csr_array` with `pending` in place of its arrays. It becomes a plain one at the first use of those.

    `is_sparse` is such a use, so only a kernel that looks for `pending` first can tell the difference.
    """
    result: Sparse = object.__new__(_deferred_class())
    vars(result).update(storage.csr_state(), _shape=shape, pending=pending)
    return result


@cache
def _deferred_class() -> type[Any]:
    csr_array = scipy_sparse().csr_array

    class Deferred(csr_array):  # type: ignore[misc, valid-type]
        def __new__(cls, *arguments: Any, **options: Any) -> Any:
            return csr_array(*arguments, **options)  # SciPy makes its results by their operand's class

        def __getattr__(self, name: str) -> Any:
            if name not in _ARRAYS:
                raise AttributeError(name)
            state = self.__dict__
            if pending := state.get("pending"):  # unless another thread has built it
                state.update(vars(pending.build()))
                state.pop("pending", None)
                self.__class__ = csr_array
            return state[name]

        def __reduce_ex__(self, protocol: Any) -> Any:
            return storage.from_arrays, (self.data, self.indices, self.indptr, self.shape)

    return Deferred
