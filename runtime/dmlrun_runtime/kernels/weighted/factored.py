"""The operands of a weighted operator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from dmlrun_runtime.core.values import Matrix, Sparse

Formula: TypeAlias = Callable[[Any, Any, Any], Any]  # of the cells of w, of u %*% t(v) and of x


class Factored(NamedTuple):
    w: Matrix
    u: Matrix
    v: Matrix
    x: Any = 0.0  # a matrix or a float

    @property
    def rank(self) -> int:
        return self.u.shape[1]  # type: ignore[no-any-return]

    @property
    def aligned(self) -> bool:
        """Whether nothing has to be broadcast, other than a float."""
        w, u, v, x = self
        fits = w.shape == (u.shape[0], v.shape[0]) and u.shape[1] == v.shape[1]
        return bool(fits and (type(x) is float or x.shape == w.shape))


class Sampled(Factored):
    """The type of operands whose weights are known to be sparse."""

    w: Sparse
