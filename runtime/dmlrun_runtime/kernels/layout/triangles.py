"""The triangles and the diagonal of a dense matrix. Bands and tiles keep each step in the cache."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.layout.copies import is_by_column

_BAND_CELLS, _BAND_ROWS = 2**17, 128  # the most of each
_TILE = 128
_WORK_PER_CELL = 0.5
_SMALL = 2**16  # cells


def triangle_of(x: Dense, lower: bool, offset: int = 0) -> Dense:
    """Is `np.tril` or `np.triu`, in the layout of `x`."""
    if x.size < _SMALL:
        return _masked(x, lower, offset)
    if is_by_column(x):
        return triangle_of(x.T, not lower, -offset).T
    (rows, cols), out = x.shape, buffers.empty(x.shape)

    def fill(band: slice) -> None:
        start, stop = (min(max(end + offset, 0), cols) for end in (band.start, band.stop))
        out[band, :start] = x[band, :start] if lower else 0.0
        out[band, start:stop] = _masked(x[band, start:stop], lower, band.start + offset - start)
        out[band, stop:] = 0.0 if lower else x[band, stop:]

    # Only the bands that the diagonal crosses need a mask, so a narrow matrix has tall ones.
    parallel.map_blocks(fill, rows, max(_BAND_ROWS, _BAND_CELLS // cols), x.size * _WORK_PER_CELL)
    return out


def _masked(x: Dense, lower: bool, offset: int) -> Dense:
    below = np.tri(len(x), x.shape[1], offset - (not lower), dtype=bool)
    return np.where(below, x, 0.0) if lower else np.where(below, 0.0, x)


def is_triangular(x: Dense, lower: bool) -> bool:
    """Whether the other side of a square matrix's diagonal holds only zeros."""
    if is_by_column(x):
        x, lower = x.T, not lower
    if x.item(0, -1) if lower else x.item(-1, 0):
        return False
    return not any(
        _masked(x[band, band], not lower, 1 if lower else -1).any()
        or (x[band, band.stop :] if lower else x[band, : band.start]).any()
        for band in parallel.blocks(0, len(x), _TILE)
    )


def _tiles(size: int) -> Iterator[tuple[slice, slice]]:
    """Yields the rows and columns of the tiles on and below the diagonal."""
    bands = parallel.blocks(0, size, _TILE)
    return ((rows, cols) for at, rows in enumerate(bands) for cols in bands[: at + 1])


def is_symmetric(x: Dense, tolerance: float = 0.0) -> bool:
    """Mirrored cells may differ by this share of one, or of the diagonal cells that bound it in t(X) %*% X."""

    def agree(rows: slice, cols: slice) -> bool:
        tile, mirrored = x[rows, cols], x[cols, rows].T
        if (is_equal := bool((tile == mirrored).all())) or not tolerance:
            return is_equal
        bounds = np.outer(*(np.sqrt(np.abs(x.diagonal()[side])) for side in (rows, cols)))
        smaller = np.minimum(np.abs(tile), np.abs(mirrored))  # an infinity would allow any difference
        return bool((np.abs(tile - mirrored) <= tolerance * np.maximum(smaller, bounds)).all())

    first, *tiles = _tiles(len(x))
    return agree(*first) and all(
        parallel.map_ranges(lambda start, stop: all(agree(*each) for each in tiles[start:stop]), len(tiles), x.size / 2)
    )


def mirror_upper(x: Dense) -> None:
    """Copies the upper triangle of a square matrix over the lower one."""
    for rows, cols in _tiles(len(x)):
        mirrored = x[cols, rows].T
        if rows == cols:
            np.copyto(x[rows, cols], mirrored, where=np.tri(len(mirrored), dtype=bool))
        else:
            x[rows, cols] = mirrored


def with_diagonal(a: Dense, v: Dense, sign_of_a: float, sign_of_v: float) -> Dense | None:
    """Adds or subtracts `a` and `diag(v)`."""
    size = len(v)
    if a.size < _SMALL or a.shape != (size, size) or v.shape[1] != 1:
        return None
    memory.require_dense(size, size)
    source, out = a.T if is_by_column(a) else a, buffers.empty(a.shape)
    combine = np.add if sign_of_a > 0 else np.subtract
    zero = 0.0 * sign_of_v  # to add it turns -0 into 0, and to subtract it does not

    def part(start: int, stop: int) -> None:
        combine(zero, source[start:stop], out=out[start:stop])

    parallel.map_ranges(part, size, a.size * _WORK_PER_CELL)
    out.reshape(-1)[:: size + 1] = combine(sign_of_v * v[:, 0], a.diagonal())
    return out if source is a else out.T
