"""Cache blocking for a sparse matrix that a loop multiplies again and again.

A product with CSR meets the rows of its dense side at random. In tiles, each of a band of rows and a panel of columns,
those rows stay in the cache. One form serves the matrix and its transpose, and each sum keeps the order of its terms.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any
from weakref import ref

import numpy as np

from dmlrun_runtime.core import memory, parallel, rates
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import Dense, Sparse
from dmlrun_runtime.jit.loop import MOST_GENERATED, aligned
from dmlrun_runtime.jit.parallel_loop import ParallelLoop, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, load, prefetch, store
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of

_BAND_CELLS = 2**15  # of the dense rows that a band meets, which fit the second cache
_PANEL_CELLS = 2**12  # and of those that a panel meets, which fit the first
_CACHED_CELLS = 2**16  # a dense side up to this size needs no tiles
_WIDEST = 8 * LANES  # longer rows are read in order for long enough
_BANDS_PER_CORE = 4
_PLAIN_PRODUCTS = 2  # before tiles are made, which takes about as long as these do
_AHEAD = 384  # by which the stored cells are fetched early
_COLUMN_BITS = 16  # a cell's place in its tile has the row above these

# Each compiled loop has its own values for these.
WIDTH: Any = None
TRANSPOSED: Any = None


class Tiles:
    """The stored cells, by band, then by panel, and then by row."""

    def __init__(self, x: Sparse, width: int) -> None:
        self._shape, self._width = x.shape, width
        self._height, self._panel_bits = _band_height(x, width), (_PANEL_CELLS // width).bit_length() - 1
        bands, panels = -(-x.shape[0] // self._height), -(-x.shape[1] >> self._panel_bits)
        self._band_starts = np.append(x.indptr[: -1 : self._height], x.nnz).astype(np.int64)
        self._starts, self._places = np.zeros(bands * panels + 1, np.int64), np.empty(x.nnz, np.uint32)
        values = np.ascontiguousarray(x.data)
        self._values = np.empty(x.nnz, _narrowest(values))
        split, cut = parallel.split(x.nnz + bands, 2 * x.nnz), (self._height, self._panel_bits, panels)
        arrays = *sparse_rows.structure(x), values, self._starts[1:], self._places, self._values
        _sort_into_tiles(split, bands, self._band_starts, *cut, *arrays)
        self._panel_starts = np.append(0, np.diff(self._starts).reshape(bands, panels).sum(0).cumsum())

    def times(self, b: Dense, transposed: bool) -> Dense:
        """Each thread has its own rows of the result: bands, or for the transpose panels."""
        rows, width = self._shape[transposed], self._width
        shares = self._panel_starts if transposed else self._band_starts
        split = parallel.split(len(self._places) + len(shares) - 1, len(self._places) * width)
        out: Dense = aligned(rows * width).reshape(rows, width)
        grid = len(self._band_starts) - 1, len(self._panel_starts) - 1, self._height, self._panel_bits
        cells = self._starts, self._places, self._values
        _compiled(_add_tiles, width, transposed)(split, shares, *grid, *cells, sparse_rows.padded(b, width), rows, out)
        return out if width == b.shape[1] else out[:, : b.shape[1]].copy()


class _Uses:
    """How often a matrix has been multiplied, for as long as it lives, and its tiles for the last width."""

    def __init__(self, x: Sparse) -> None:
        self._matrix = ref(x, partial(_USES.pop, id(x)))
        self.products = 0
        self.tiles: dict[int, Tiles] = {}


_USES: dict[int, _Uses] = {}  # by id


def product(x: Sparse, transposed: bool, b: Dense) -> Dense | None:
    """`x %*% b`, or `t(x) %*% b`. None while tiles would not pay."""
    cols = b.shape[1]
    width = cols if cols < LANES // 2 else -(-cols // LANES) * LANES
    if x.shape[1] * cols <= _CACHED_CELLS or width > _WIDEST or x.format != "csr":
        return None
    lines_swept = -(-x.shape[0] // _band_height(x, width)) * x.shape[1] * width / LANES
    if lines_swept >= x.nnz * -(-width // LANES) or not _sort_into_tiles.should_compile(x.nnz * rates.CELL):
        return None
    uses = _USES.get(id(x)) or _USES.setdefault(id(x), _Uses(x))
    if (tiles := uses.tiles.get(width)) is None:
        uses.products += 1
        if uses.products <= _PLAIN_PRODUCTS * 4 ** len(uses.tiles) or not memory.fits(x.nnz * 12 * 8):
            return None
        try:
            tiles = Tiles(lend(x), width)
        except MemoryError:  # the plain product may still fit
            uses.products = 0
            return None
        uses.products, uses.tiles = 0, {width: tiles}
    return tiles.times(b, transposed)


def release() -> None:
    """Forgets all tiles, to make room."""
    for uses in list(_USES.values()):
        uses.products, uses.tiles = 0, {}


def _band_height(x: Sparse, width: int) -> int:
    return max(1, min(_BAND_CELLS // width, -(-x.shape[0] // (_BANDS_PER_CORE * parallel.cores()))))


def _narrowest(values: Dense) -> type[np.number[Any]]:
    """Edges and counts fit a byte, and a product is as slow as reading the matrix."""

    def are_bytes(block: slice) -> bool:
        return bool((values[block].astype(np.uint8) == values[block]).all())

    is_small = are_bytes(slice(_BAND_CELLS)) and all(parallel.map_blocks(are_bytes, len(values), 2**17, len(values)))
    return np.uint8 if is_small else np.float64


@lru_cache(MOST_GENERATED)
def _compiled(function: Callable[..., None], width: int, transposed: bool) -> ParallelLoop:
    return parallel_loop(function, WIDTH=width, TRANSPOSED=int(transposed))


@parallel_loop
def _sort_into_tiles(
    first: int, last: int, bands: int, band_starts: Array, height: int, panel_bits: int, panels: int,
    rows: int, starts: Array, columns: Array, values: Array, ends: Array, places: Array, moved: Array,
) -> None:  # fmt: skip
    """A counting sort of each band by panel. `ends` counts a tile's cells, then marks its start, and then its end."""
    top, bottom = rows_of(first, last, bands, band_starts)
    for band in range(top, bottom):
        start, leftmost = band_starts[band], band * panels
        for at in range(start, band_starts[band + 1]):
            ends[leftmost + (columns[at] >> panel_bits)] += 1
        for tile in range(leftmost, leftmost + panels):
            ends[tile], start = start, start + ends[tile]
        for row in range(min(height, rows - band * height)):
            for at in range(starts[band * height + row], starts[band * height + row + 1]):
                tile = leftmost + (columns[at] >> panel_bits)
                to = ends[tile]
                places[to] = (row << _COLUMN_BITS) | (columns[at] & ((1 << panel_bits) - 1))
                moved[to], ends[tile] = values[at], to + 1


def _add_tiles(
    first: int, last: int, shares: Array, bands: int, panels: int, height: int, panel_bits: int,
    starts: Array, places: Array, values: Array, b: Array, out_rows: int, out: Array,
) -> None:  # fmt: skip
    low, high = rows_of(first, last, panels if TRANSPOSED else bands, shares)
    side = 1 << panel_bits if TRANSPOSED else height
    for at in range(low * side * WIDTH, min(high * side, out_rows) * WIDTH):
        out[at] = 0.0
    for band in range(0 if TRANSPOSED else low, bands if TRANSPOSED else high):
        for panel in range(low if TRANSPOSED else 0, high if TRANSPOSED else panels):
            start, stop = starts[band * panels + panel], starts[band * panels + panel + 1]
            top, left = band * height * WIDTH, (panel << panel_bits) * WIDTH
            whole = stop - (stop - start) % 4
            for at in range(start, whole, 4):
                prefetch(places, at + _AHEAD)
                prefetch(values, at + _AHEAD)
                p, q, r, s = places[at], places[at + 1], places[at + 2], places[at + 3]  # no write holds these up
                _add_cell(p, values[at], top, left, b, out, WIDTH, TRANSPOSED)
                _add_cell(q, values[at + 1], top, left, b, out, WIDTH, TRANSPOSED)
                _add_cell(r, values[at + 2], top, left, b, out, WIDTH, TRANSPOSED)
                _add_cell(s, values[at + 3], top, left, b, out, WIDTH, TRANSPOSED)
            for at in range(whole, stop):
                _add_cell(places[at], values[at], top, left, b, out, WIDTH, TRANSPOSED)


def _add_cell(place: int, value: float, top: int, left: int, b: Array, out: Array, width: int, transposed: int) -> None:
    row, col = top + (place >> _COLUMN_BITS) * width, left + (place & ((1 << _COLUMN_BITS) - 1)) * width
    target, source = col if transposed else row, row if transposed else col
    if width < LANES:
        for k in range(width):
            out[target + k] += value * b[source + k]
    else:
        for k in range(0, width, LANES):
            store(out, target + k, fma(float(value), load(b, source + k), load(out, target + k)))
