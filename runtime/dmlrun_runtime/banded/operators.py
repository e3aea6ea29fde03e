"""Operators on bands: the narrow ones, which only add to the graph, and those that bring a result to the driver."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate, islice, pairwise
from typing import Any, TypeVar

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import BandNode, Blocked, BlockedFrame, BlockedMatrix, Columns, blocked
from dmlrun_runtime.banded.layout import BandLayout, bounds_for, height_for
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.tasks import Shared
from dmlrun_runtime.banded.working import at_work
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.values import Value, is_sparse

T = TypeVar("T")
Operand = Blocked | BandNode | Shared  # the first two as they are stored, with as many rows as the others

COSTLY = 20.0  # as the work of a node: it is kept from its first use

_ALWAYS_ROOM = 2**30  # bytes


def layout_for(rows: int, row_bytes: float) -> BandLayout:
    require_room(rows * row_bytes)
    return BandLayout(current_runner().bounds(rows), height_for(row_bytes))


def layout_of_units(count: int) -> BandLayout:
    """A layout whose "rows" are units of work, such as ranges of a file, each a band by itself."""
    return BandLayout(bounds_for(count, current_runner().parallelism, 1), 1)


def of_units(function: Callable[[int], Any], count: int, size: float = 0.0) -> BandNode:
    return BandNode(lambda span: function(span.start), [], layout_of_units(count), size, COSTLY)


def source(
    function: Callable[[slice], Any], rows: int, columns: Columns, row_bytes: float, work: float, grain: int = 1
) -> Any:
    """A matrix or frame whose bands are `function` of their rows alone. A full band has at least `grain` rows."""
    layout = layout_for(rows, row_bytes)
    return blocked(BandNode(function, [], layout._replace(height=max(layout.height, grain)), row_bytes, work), columns)


def require_room(size: float) -> None:
    if size > _ALWAYS_ROOM and size > (room := at_work.get().runner.room()):
        needed, free = memory.in_units(size, room)
        problem = f"the result needs {needed}, which is more than memory or the scratch disks can hold"
        raise LimitError(problem, f"the scratch disks have {free} free")


def node_of(function: Callable[..., Any], operands: Sequence[Operand], row_bytes: float, work: float = 2.0) -> BandNode:
    """`function` takes the band's rows, and then the operands."""
    inputs = [each.node if isinstance(each, Blocked) else each for each in operands]
    layouts = [each.layout for each in inputs if isinstance(each, BandNode)]
    assert len({layout.bounds for layout in layouts}) == 1
    height = min(layout.height for layout in layouts)
    height = min(height, height_for(row_bytes)) if row_bytes else height
    return BandNode(function, inputs, layouts[0]._replace(height=height), row_bytes, work)


def shortened(node: BandNode) -> BandNode:
    """Checkpoints a node with a long lineage, which a loop would grow without end."""
    if node.size > 2 * node.file_bytes:  # what a pass makes of a file, band by band, need never be stored
        require_room(node.size)
    if node.depth > Sizes.lineage:
        current_runner().checkpoint(node)
    return node


def mapped_at(
    function: Callable[..., Any], operands: Sequence[Operand], cols: int, row_bytes: float = np.inf, work: float = 2.0
) -> BlockedMatrix:
    """A matrix whose bands are `function` of their rows and of the operands. `row_bytes` is for a sparse result."""
    return BlockedMatrix(shortened(node_of(function, operands, min(row_bytes, 8.0 * cols), work)), cols)


def mapped(
    function: Callable[..., Any], operands: Sequence[Operand], cols: int, row_bytes: float = np.inf, work: float = 2.0
) -> BlockedMatrix:
    return mapped_at(lambda span, *values: function(*values), operands, cols, row_bytes, work)


def checked(x: BlockedMatrix) -> BlockedMatrix:
    """Computes it now, so that an error in the data names the line of its operator."""
    current_runner().spill(x.node)
    return x


def gathered_at(function: Callable[..., T], operands: Sequence[Operand], row_bytes: float = 0.0) -> list[T]:
    """`function` of each band's rows and operands. `row_bytes` is what it needs meanwhile."""
    return current_runner().run(node_of(function, operands, row_bytes))


def folded_at(
    function: Callable[..., T], operands: Sequence[Operand], merge: Callable[[T, T], T], row_bytes: float = 0.0
) -> T:
    """Merges what `gathered_at` would give in order, within each task and then on the driver."""

    def finish(results: Iterator[T]) -> list[T]:
        return [reduce(merge, results)]

    merged: T = reduce(merge, current_runner().run(node_of(function, operands, row_bytes), finish))
    return merged


def folded(
    function: Callable[..., T], operands: Sequence[Operand], merge: Callable[[T, T], T], row_bytes: float = 0.0
) -> T:
    return folded_at(lambda span, *values: function(*values), operands, merge, row_bytes)


def in_turn(step: Callable[[T, Any], T], first: T, x: BlockedMatrix) -> list[T]:
    """The state after each band, from `step` of the state before it. So one task runs at a time."""
    node, states = node_of(lambda span, band: band, [x], 8.0 * x.width), [first]

    def finish(start: T, results: Iterator[Any]) -> Iterator[T]:
        return islice(accumulate(results, step, initial=start), 1, None)

    for rows in pairwise(node.layout.bounds):
        states += current_runner().run(node, partial(finish, states[-1]), rows)
    return states[1:]


def size_of(x: Value) -> float:
    """Its size in bytes, which for a sparse value in bands may be an estimate."""
    return x.node.size if isinstance(x, Blocked) else bands.size_of(x)


def real_size(x: Value) -> float:
    """Its measured size. That costs a job, once, for a frame with text or a sparse matrix with many cells."""
    if not isinstance(x, Blocked) or x.node.measured:
        return size_of(x)
    is_estimate = "STRING" in x.schema if isinstance(x, BlockedFrame) else looks_sparse(x) and 8 * x.size > Sizes.band
    if is_estimate:
        with x.exports.working():
            x.node.row_bytes = folded(bands.size_of, [x], float.__add__) / x.node.layout.rows
        x.node.measured = True
    return size_of(x)


def is_within(x: Value, limit: float) -> bool:
    """Whether its size is within a limit. An estimate is checked, as a sparse matrix may have filled up."""
    return size_of(x) <= limit and real_size(x) <= limit


def looks_sparse(x: Value) -> bool:
    return x.node.row_bytes < 8 * x.width if isinstance(x, Blocked) else is_sparse(x)
