"""Matrices and frames in bands. Each names a node of a graph of operators, which runs only when a result is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any, NoReturn, Protocol
from weakref import WeakSet

from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.tasks import Shared
from dmlrun_runtime.banded.working import at_work
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Composite, Matrix, Value
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.state.placement import Placed, PlacedMatrix

_SPILLING = 8  # writing a band costs about as much as reading it so many times

_keys = count(1)
_held: WeakSet[Blocked] = WeakSet()


class BandNode:
    """Rows, each band of which is a function of the same rows of its inputs, and of what a shuffle has sent it."""

    def __init__(
        self,
        function: Callable[..., Any],
        inputs: Iterable[BandNode | Shared],
        layout: BandLayout,
        row_bytes: float,
        work: float = 2.0,
    ) -> None:
        self.key = next(_keys)
        self.function = function
        self.inputs = tuple(inputs)
        self.layout = layout
        self.row_bytes = row_bytes  # exact if it is dense or `measured`, and otherwise an estimate
        self.measured = False
        self.work = work  # to compute it from its inputs, in readings of its own size
        self.spent = 0.0  # on computing it so far, in bytes read
        self.depth: int = 1 + max((each.depth for each in self.parents), default=0)
        self.inbox: Any = None  # what the runner holds of a shuffle
        self.senders: tuple[BandNode, ...] = ()  # what the runner computes that from, should it lose it
        self.origin = ""  # the file that it is read from
        self.file_bytes: float = max((each.file_bytes for each in self.parents), default=0.0)  # that a pass reads
        self.is_in_file = False  # reading it there costs no more than reading a copy would
        self.wanted: tuple[int, int] | None = None  # of a sender: the only rows that send anything
        self.spilled = False
        self.local: Value = None  # a copy on the driver

    @property
    def parents(self) -> list[BandNode]:
        return [each for each in self.inputs if isinstance(each, BandNode)]

    @property
    def size(self) -> float:
        return self.layout.rows * self.row_bytes


def ancestry(nodes: Iterable[BandNode], parents: Callable[[BandNode], Iterable[BandNode]]) -> list[BandNode]:
    """The nodes and all that they come from, each after its parents."""
    found: dict[BandNode, None] = {}
    for node in nodes:
        _visit(node, parents, found)
    return list(found)


def _visit(node: BandNode, parents: Callable[[BandNode], Iterable[BandNode]], found: dict[BandNode, None]) -> None:
    """A closure that called itself would be a cycle, and keep the nodes' scratch files until the next collection."""
    if node not in found:
        for parent in parents(node):
            _visit(parent, parents, found)
        found[node] = None


def held_nodes() -> Iterator[BandNode]:
    """The nodes that a variable, a list or a running operator still names."""
    return (value.node for value in list(_held))


def unless_spilled(node: BandNode) -> list[BandNode]:
    return [] if node.spilled else node.parents


def choose_spilled(final: BandNode) -> None:
    """A value that is still held is kept once computing it has cost more than keeping it would have.

    An operand of the operator that runs now may be at its last use, so this time does not count for it.
    """
    held, costs = set(held_nodes()), dict[BandNode, float]()
    for node in ancestry(final.parents, unless_spilled):
        costs[node] = node.size
        if not node.spilled and not node.is_in_file:
            cost = node.work * node.size + sum(costs[parent] for parent in node.parents)
            counted = node.spent + (cost if node not in final.parents or node.work > _SPILLING else 0)
            node.spent += cost
            node.spilled = counted > _SPILLING * node.size + Sizes.small and (node in held or counted == float("inf"))
            costs[node] = node.size if node.spilled else cost


class Exports(Protocol):
    """The ways out of the graph. Each runs jobs on it, so the back end supplies them."""

    home: str

    def working(self) -> AbstractContextManager[None]: ...
    def fetch(self, x: Blocked) -> Value: ...
    def fits_the_driver(self, x: Blocked) -> bool: ...
    def to_python(self, x: Blocked) -> Any: ...
    def write(self, x: Blocked, path: Path, target: Path, options: Metadata) -> Metadata | None: ...


class Blocked(Placed):
    flipped = False  # the node holds the transpose
    is_callers = False  # it came in as a DataFrame

    def __init__(self, node: BandNode, width: int) -> None:
        self.exports: Exports = at_work.get()
        self.home = self.exports.home
        self.node = node
        self.width = width  # of a band
        _held.add(self)

    @property
    def shape(self) -> tuple[int, int]:
        return (self.width, self.node.layout.rows) if self.flipped else (self.node.layout.rows, self.width)

    def to_local(self) -> Value:
        return self.exports.fetch(self)

    def stays(self) -> bool:
        return not self.exports.fits_the_driver(self)

    def to_python(self) -> Any:
        with self.exports.working():
            return self.exports.to_python(self) if self.stays() else None

    def write(self, path: Path, target: Path, options: Metadata) -> Metadata | None:
        with self.exports.working():
            return self.exports.write(self, path, target, options)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a value in bands cannot be sent to another process")


class BlockedMatrix(Blocked, PlacedMatrix):
    def __init__(self, node: BandNode, width: int, flipped: bool = False) -> None:
        super().__init__(node, width)
        self.flipped = flipped

    @property
    def T(self) -> BlockedMatrix:
        return BlockedMatrix(self.node, self.width, not self.flipped)

    @property
    def is_sparse(self) -> bool:
        """Whether the estimate of its size is below that of a dense matrix."""
        return self.node.row_bytes < 8 * self.width


Columns = Any  # the width of a matrix, or the header of a frame
AnyMatrix = Matrix | BlockedMatrix  # on the driver, or in bands


class BlockedFrame(Blocked):
    kind = kinds.FRAME

    def __init__(self, node: BandNode, header: Any) -> None:
        """`header` is a frame with its names and types, and no rows."""
        super().__init__(node, header.shape[1])
        self.header = header
        self.names, self.schema = header.names, header.schema


def blocked(node: BandNode, columns: Columns) -> Any:
    return BlockedFrame(node, columns) if isinstance(columns, Composite) else BlockedMatrix(node, columns)
