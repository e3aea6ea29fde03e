"""How a dense matrix lies in the device's memory."""

from __future__ import annotations

from typing import NamedTuple


class Unrecordable(Exception):
    """The kernels at hand cannot do this work on matrices of these shapes, or that lie this way."""


class StridedView(NamedTuple):
    """The steps are in cells, and are 0 along a side of length 1."""

    rows: int
    cols: int
    down: int
    across: int

    @staticmethod
    def of(shape: tuple[int, int], strides: tuple[int, int]) -> StridedView:
        (rows, cols), (down, across) = shape, strides
        return StridedView(rows, cols, down // 8 * (rows > 1), across // 8 * (cols > 1))

    @staticmethod
    def packed(rows: int, cols: int, order: str = "C") -> StridedView:
        return StridedView.of((rows, cols), (8 * cols, 8) if order == "C" else (8, 8 * rows))

    @property
    def T(self) -> StridedView:
        return StridedView(self.cols, self.rows, self.across, self.down)

    def is_packed(self, order: str = "C") -> bool:
        return self == StridedView.packed(self.rows, self.cols, order)
