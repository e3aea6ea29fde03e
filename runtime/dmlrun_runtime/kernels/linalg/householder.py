"""QR decomposition by Householder reflections, in SystemDS's form."""

from __future__ import annotations

from math import sqrt

import numpy as np

from dmlrun_runtime.kernels.linalg.checks import require_cells
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.values import Dense

# Up to this many cells, sums run in SystemDS's order. Its rounding then decides whether a matrix is singular.
_ORDERED_CELLS = 2**14
_SECONDS_PER_STEP, _SECONDS_PER_CELL = 15e-6, 3e-9  # that NumPy takes for a column


def mirror_image(first: float, length: float) -> float:
    """The first cell of a column once it is reflected on to the first axis. Unlike LAPACK, zero counts as negative."""
    return -length if first > 0 else length


def qr(x: Dense) -> tuple[Dense, Dense]:
    """Householder vectors, each divided by minus its diagonal cell of R, and R. Both have the size of `x`."""
    require_cells("qr", x)
    return (_by_lapack(x) if x.size > _ORDERED_CELLS else None) or _by_columns(x)


def _by_lapack(x: Dense) -> tuple[Dense, Dense] | None:
    packed, scales = np.linalg.qr(x, mode="raw")
    if (scales == 1).any():  # a column began with zero, and LAPACK reflected it the other way
        return None
    vectors, r = np.tril(packed.T, -1), np.triu(packed.T)
    steps = np.arange(len(scales))
    vectors[:, : len(scales)] *= scales
    skipped = (scales == 0) & (r[steps, steps] != 0)  # LAPACK leaves a column that lies on the axis already
    vectors[steps, steps] = np.where(skipped, 2.0, scales)
    r[steps[skipped]] *= -1
    return vectors, r


def _by_columns(x: Dense) -> tuple[Dense, Dense]:
    r, vectors = np.array(x, order="C"), np.zeros(x.shape)
    if x.size <= _ORDERED_CELLS and _reflect_columns.pays(
        min(x.shape) * (_SECONDS_PER_STEP + x.size * _SECONDS_PER_CELL)
    ):
        _reflect_columns(r, vectors, *x.shape)
        return vectors, r
    for step in range(min(x.shape)):
        column, rest = r[step:, step].copy(), r[step:, step + 1 :]
        image = mirror_image(column[0], sqrt(np.cumsum(column * column)[-1]))
        r[step, step], r[step + 1 :, step] = image, 0.0
        if image == 0:
            continue
        column[0] -= image
        dots = np.cumsum(column[:, None] * rest, axis=0)[-1] if x.size <= _ORDERED_CELLS else column @ rest
        rest += np.outer(column, dots / (image * column[0]))
        vectors[step:, step] = column / -image
    return vectors, r


@native
def _reflect_columns(r: Array, vectors: Array, rows: int, cols: int) -> None:
    """With the roundings of `_by_columns`. A sum starts from -0, which adds nothing even to -0."""
    for step in range(min(rows, cols)):
        corner, end, squares = step * cols + step, rows * cols, -0.0
        for at in range(corner, end, cols):
            squares += r[at] * r[at]
        image = mirror_image(r[corner], sqrt(squares))
        if image != 0.0:
            r[corner] -= image
            for offset in range(1, cols - step):
                dot = -0.0
                for at in range(corner, end, cols):
                    dot += r[at] * r[at + offset]
                for at in range(corner, end, cols):
                    r[at + offset] += r[at] * (dot / (image * r[corner]))
            for at in range(corner, end, cols):
                vectors[at] = r[at] / -image
        for at in range(corner, end, cols):
            r[at] = image if at == corner else 0.0


def solve(a: Dense, b: Dense) -> Dense | None:
    """The least-squares solution for no fewer rows than columns, or None if R has a zero on its diagonal."""
    vectors, r = qr(a)
    cols = a.shape[1]
    if not r.diagonal().all():
        return None
    result = np.array(b, order="C")
    for step in range(cols):
        vector = vectors[step:, step]
        result[step:] -= np.outer(vector, vector @ result[step:] / vector[0])
    for step in reversed(range(cols)):
        result[step] /= r[step, step]
        result[:step] -= np.outer(r[:step, step], result[step])
    return result[:cols].copy()
