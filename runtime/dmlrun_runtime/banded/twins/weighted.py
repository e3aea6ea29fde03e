"""The weighted operators. The weights stay in bands with the rows of `u`, and `v` goes to every task."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from dmlrun_runtime.banded.graph import BlockedMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows, is_flipped, replicated, transposed
from dmlrun_runtime.banded.operators import folded, mapped, node_of, real_size
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.banded.twins.products import added, added_up
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.state.placement import Call

_WORK = 10.0
_SIDES = {"LEFT": "RIGHT", "RIGHT": "LEFT"}


class _Operands:
    """A weighted operator's call, turned so that `x` is in bands of its own rows."""

    def __init__(self, call: Call) -> None:
        self._kernel, self._others = call.kernel, dict(call.arguments)
        self.x, self.u, self.v = (self._others.pop(name) for name in "xuv")
        self._takes_w = "w" in self._others
        self.w = self._others.pop("w", 0.0)
        self._is_w_broadcast = type(self.w) is float or self.w.shape != self.x.shape
        self.turned = False
        if is_flipped(self.x):
            self.turn()

    @property
    def fit(self) -> bool:
        """Whether the sizes agree exactly. Otherwise the kernel has to broadcast the operands, or to refuse them."""
        x, u, v, w = self.x, self.u, self.v, self.w
        is_w_usable = not self._is_w_broadcast or type(w) is float or w.shape == (1, 1)
        return x.shape == (u.shape[0], v.shape[0]) and u.shape[1] == v.shape[1] and is_w_usable

    @property
    def side(self) -> str:
        return next((side for side in _SIDES if side in self._others["kind"].split("_")), "")

    def turn(self) -> None:
        """Changes to the transposed problem, in which the factors change places."""
        self.x, self.u, self.v, self.turned = transposed(self.x), self.v, self.u, not self.turned
        self.w = self.w if self._is_w_broadcast else transposed(self.w)
        self._others["kind"] = "_".join(_SIDES.get(word, word) for word in self._others["kind"].split("_"))

    def of_band(self) -> Callable[..., Any]:
        kernel, others, takes_w = self._kernel, self._others, self._takes_w
        return lambda x, u, w, v: kernel(x=x, u=u, v=v, **({"w": w} if takes_w else {}), **others)

    def in_bands(self) -> list[Any]:
        return [by_rows(self.x), by_rows(self.u), broadcast(self.w) if self._is_w_broadcast else by_rows(self.w)]

    def rows(self, cols: int, join: Callable[[Iterable[Any]], Matrix], row_bytes: float = np.inf) -> BlockedMatrix:
        """Gives a result for each row. If `v` is too large to broadcast, `join` combines the results of its bands."""
        of_band, is_w_broadcast = self.of_band(), self._is_w_broadcast
        if real_size(self.v) <= broadcast_limit():
            return mapped(
                lambda *band: join([of_band(*band)]), [*self.in_bands(), broadcast(self.v)], cols, row_bytes, _WORK
            )

        def of_pieces(span: slice, pieces: Iterable[Any], x: Matrix, u: Matrix, w: Value) -> Matrix:
            return join(of_band(x[:, some], u, w if is_w_broadcast else w[:, some], v) for some, v in pieces)

        node = node_of(of_pieces, self.in_bands(), min(row_bytes, 8.0 * cols))
        return BlockedMatrix(replicated(by_rows(self.v), node), cols)


def cells(call: Call) -> Value:
    if not (operands := _Operands(call)).fit:
        return NotImplemented
    x = operands.x = by_rows(operands.x)
    result = operands.rows(x.width, lambda parts: append.bind([*parts], by_column=True), x.node.row_bytes)
    return result.T if operands.turned else result


def product(call: Call) -> Value:
    if not (operands := _Operands(call)).fit:
        return NotImplemented
    if not operands.side:
        return cells(call)
    if operands.side == "LEFT":
        if 8 * operands.v.shape[0] * operands.v.shape[1] <= broadcast_limit():
            return added_up(operands.of_band(), [*operands.in_bands(), broadcast(operands.v)], operands.v.shape)
        operands.turn()
    return operands.rows(operands.u.shape[1], lambda parts: reduce(added, parts))


def total(call: Call) -> Value:
    if not (operands := _Operands(call)).fit:
        return NotImplemented
    if real_size(operands.v) <= broadcast_limit():
        return folded(operands.of_band(), [*operands.in_bands(), broadcast(operands.v)], float.__add__)
    sums = operands.rows(1, lambda parts: np.full((1, 1), sum(parts)))  # one row for each band
    return folded(lambda band: float(band.sum()), [sums], float.__add__)
