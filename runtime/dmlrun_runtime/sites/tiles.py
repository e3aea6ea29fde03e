"""A federated matrix or frame: rectangles that cover it, each of them a variable at some site."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from dmlrun_runtime.core import kinds, memory, storage
from dmlrun_runtime.core.errors import PrivacyError
from dmlrun_runtime.core.values import Matrix, Value, describe
from dmlrun_runtime.io.files import federated, store
from dmlrun_runtime.io.files.federated import PartFile
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames import append as frame_append
from dmlrun_runtime.kernels.frames import indexing as frame_indexing
from dmlrun_runtime.kernels.frames.frame import Frame, default_names
from dmlrun_runtime.kernels.layout import append, indexing
from dmlrun_runtime.sites.announcing import announced_take
from dmlrun_runtime.sites.link import Link, Part, fetch
from dmlrun_runtime.sites.transcript import outline
from dmlrun_runtime.state.placement import FED, Placed, PlacedMatrix

# Whether the owners' rows run down a value, and across it. It only says which results are worth leaving at the sites.
# What may leave is for each site to decide.
Records: TypeAlias = tuple[bool, bool]
DOWN: Records = (True, False)
F = TypeVar("F", bound="Federated")


class Tile(NamedTuple):
    """A rectangle of a federated value, and the variable that holds it at a site."""

    rows: range
    cols: range
    part: Part

    @property
    def link(self) -> Link:
        return self.part.link

    def span(self, axis: int) -> range:
        return self.cols if axis else self.rows

    def over(self, axis: int, span: range) -> Tile:
        return self._replace(cols=span) if axis else self._replace(rows=span)

    def moved(self, axis: int, by: int) -> Tile:
        return self.over(axis, shifted(self.span(axis), by))

    def holding(self, part: Part) -> Tile:
        return Tile(self.rows, self.cols, part)

    def run(self, kernel: Callable[..., Any], /, *values: Value, **named: Value) -> Tile:
        """The same rectangle, holding what a kernel makes of this tile and further arguments."""
        return self.holding(self.link.run(kernel, self.part, *values, **named))

    def cut(self, rows: range, cols: range) -> Tile:
        """Returns the tile of some of its rows and columns."""
        if (rows, cols) == (self.rows, self.cols):
            return self
        return Tile(rows, cols, self.link.run(indexing.read, self.part, *self.bounds(rows, cols)))

    def bounds(self, rows: range, cols: range) -> tuple[int, int, int, int]:
        """Returns a rectangle's first and last row and column within the tile, counted from 1."""
        return bounds(shifted(rows, -self.rows.start), shifted(cols, -self.cols.start))


def shifted(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)


def overlap(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))


def bounds(rows: range, cols: range) -> tuple[int, int, int, int]:
    return rows.start + 1, rows.stop, cols.start + 1, cols.stop


class AtSites(Placed):
    __slots__ = ("names_at",)
    home = FED
    names_at: dict[Link, Part]  # of a twin's result: what each site that checks its requests calls it

    def links(self) -> Iterable[Link]:
        raise NotImplementedError

    def layout(self) -> list[Any]:
        """Describes it to a site that holds none of it."""
        raise NotImplementedError

    def assembled(self) -> Value:
        """Fetches all its parts, and joins them."""
        raise NotImplementedError

    def to_local(self) -> Value:
        return announced_take(self, self.assembled)

    def keeps_rows(self) -> bool:
        return any(link.keeps_rows for link in self.links())

    def stays(self) -> bool:
        try:
            self.to_local()
        except PrivacyError:
            for link in self.links():
                link.keep()
            return True
        return False

    def __repr__(self) -> str:
        return f"<{describe(self)} at {', '.join(dict.fromkeys(str(link.endpoint) for link in self.links()))}>"


class Federated(AtSites):
    """A value in tiles at sites. It has at least one row and one column, and never changes."""

    __slots__ = ("_shape", "files", "records", "tiles")

    def __init__(self, tiles: Iterable[Tile], records: Records) -> None:
        self.tiles = sorted(tiles, key=lambda tile: (tile.rows.start, tile.cols.start))
        self.records = records
        self.files: Sequence[PartFile] = ()  # that hold it, unless it was computed or sent
        self.names_at = {}
        self._shape = max(tile.rows.stop for tile in self.tiles), max(tile.cols.stop for tile in self.tiles)

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    def links(self) -> Iterable[Link]:
        return (tile.link for tile in self.tiles)

    def layout(self) -> list[Any]:
        tiles = [(str(tile.link.endpoint.numeric()), *bounds(tile.rows, tile.cols)) for tile in self.tiles]
        return [tiles, self.records, outline(self.header) if isinstance(self, FederatedFrame) else None]

    def like(self, tiles: Iterable[Tile]) -> Self:
        return type(self)(tiles, self.records)

    def each(self, kernel: Callable[..., Any], /, *values: Value, **named: Value) -> list[Tile]:
        return [tile.run(kernel, *values, **named) for tile in self.tiles]

    def is_whole_along(self, axis: int) -> bool:
        """Whether each tile has all the rows, for axis 0, or all the columns."""
        return all(len(tile.span(axis)) == self._shape[axis] for tile in self.tiles)

    def within(self, rows: range, cols: range) -> list[Tile]:
        """Tiles that cover just this rectangle."""
        shared = ((tile, overlap(tile.rows, rows), overlap(tile.cols, cols)) for tile in self.tiles)
        return [tile.cut(down, across) for tile, down, across in shared if down and across]

    def window(self, rows: range, cols: range) -> Self:
        """A rectangle as a value of its own."""
        return self.like(tile.moved(0, -rows.start).moved(1, -cols.start) for tile in self.within(rows, cols))

    def bands(self, rows: range, cols: range) -> list[list[Part]]:
        """A rectangle as bands of rows, each from left to right."""
        met = [tile for tile in self.tiles if overlap(tile.rows, rows) and overlap(tile.cols, cols)]
        edges = sorted({max(tile.rows.start, rows.start) for tile in met} | {rows.stop})
        bands = [self.within(range(*band), cols) for band in pairwise(edges)]
        return [[tile.part for tile in sorted(band, key=lambda tile: tile.cols.start)] for band in bands]

    def assembled(self) -> Value:
        bands = self.bands(*map(range, self._shape))
        fetch(part for band in bands for part in band)
        bind: Callable[..., Value] = frame_append.bind if self.kind == kinds.FRAME else append.bind
        return bind([bind(fetch(band), True) for band in bands], False)

    def write(self, path: Path, target: Path, options: Metadata) -> Metadata | None:
        """Writes the list of its files. Any other format needs its rows here."""
        if options.format != "federated":
            return None
        if not self.files:
            federated.write(self)
        written = store.described(self, options)
        federated.write_parts(written.data_type or "", self.files, target)
        return written


AnyMatrix: TypeAlias = Matrix | Federated  # here, or at sites


class FederatedMatrix(Federated, PlacedMatrix):
    __slots__ = ()


class FederatedFrame(Federated):
    __slots__ = ("header",)
    kind = kinds.FRAME
    header: Frame  # no rows, under the names of the columns and in the types that they have in every tile

    def like(self, tiles: Iterable[Tile], header: Frame | None = None) -> Self:
        frame = type(self)(tiles, self.records)
        frame.header = header or self.header
        return frame

    def window(self, rows: range, cols: range) -> Self:
        return self.like(super().window(rows, cols).tiles, self.header.select(cols))

    @property
    def names(self) -> tuple[str, ...]:
        return self.header.given_names or default_names(self.shape[1])

    @property
    def schema(self) -> tuple[str, ...]:
        return self.header.schema

    def assembled(self) -> Value:
        return self.header.with_columns(super().assembled().columns)


def piece(x: Value, rows: range, cols: range, link: Link) -> Part:
    """A rectangle of any matrix or frame, as a variable at one site. What another site holds passes through here."""
    if not isinstance(x, Federated):
        read = frame_indexing.read if isinstance(x, Frame) else indexing.read
        return link.put(x if (len(rows), len(cols)) == x.shape else read(x, *bounds(rows, cols)))
    bands = x.bands(rows, cols)
    fetch(part for band in bands for part in band if part.link is not link)
    here = [[part if part.link is link else link.put(part.fetched) for part in band] for band in bands]
    return joined([joined(band, True) for band in here], False)


def zeros(rows: int, cols: int) -> Matrix:
    return storage.sparse((rows, cols)) if storage.prefers_sparse(rows, cols, 0) else np.zeros((rows, cols))


def joined(parts: Sequence[Part], by_column: bool) -> Part:
    return reduce(lambda left, right: left.link.run(append.matrices, left, right, by_column), parts)


def broadcast_to(x: Value, tile: Tile) -> Part | float:
    """Sends a tile's site the part of a cell-wise operand that it meets. Scalars and vectors broadcast there."""
    if isinstance(x, float):
        return x
    rows, cols = (range(1) if size == 1 else tile.span(axis) for axis, size in enumerate(x.shape))
    return piece(x, rows, cols, tile.link)


def driving_operand(*values: Value) -> Federated:
    """The largest federated value, which is the one not to move."""
    return max((each for each in values if isinstance(each, Federated)), key=lambda each: each.size)


def records_of(x: Value) -> Records:
    return x.records if isinstance(x, Federated) else (False, False)


def result(tiles: Iterable[Tile], records: Records) -> AnyMatrix:
    """A matrix stays at the sites while it has a value for each of their rows. An aggregate comes here."""
    matrix = FederatedMatrix(tiles, records)
    kept: AnyMatrix = matrix if any(records) else matrix.to_local()
    return kept


def gathered(tiles: Iterable[Tile]) -> list[Value]:
    """Fetches what the tiles hold, with one request to each site."""
    return fetch(tile.part for tile in tiles)


def summed(tiles: Sequence[Tile], shape: tuple[int, int], records: Records) -> AnyMatrix:
    """Tiles that overlap are terms of a sum, which can only be made here."""
    if sum(len(tile.rows) * len(tile.cols) for tile in tiles) == shape[0] * shape[1]:
        return result(tiles, records)
    terms = gathered(tiles)
    if all(term.shape == shape for term in terms):
        return storage.settle(sum(terms[1:], terms[0]))
    memory.require_dense(*shape)
    total = np.zeros(shape)
    for tile, term in zip(tiles, terms, strict=True):
        total[tile.rows.start : tile.rows.stop, tile.cols.start : tile.cols.stop] += storage.dense(term)
    return total


def checked(x: F) -> F:
    """Runs the steps of a value now, so that one that fails for its cells is reported at its own line."""
    fetch((), x.links())
    return x
