"""What a back end supplies to compute the graph: where bands are kept, and how work and pieces reach them."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, ClassVar

from dmlrun_runtime.banded.graph import BandNode, BlockedMatrix, ancestry, choose_spilled, unless_spilled
from dmlrun_runtime.banded.layout import bounds_for
from dmlrun_runtime.banded.tasks import Plan, Shared, TaskStep
from dmlrun_runtime.banded.working import at_work

lock = threading.RLock()  # a job takes all the cores anyway, and the threads of a parfor share the graph

Finish = Callable[[Iterator[Any]], Iterable[Any]]


@contextmanager
def unlocked() -> Iterator[None]:
    """For a twin that runs the script's own code, whose parfor would otherwise wait for ever."""
    lock.release()
    try:
        yield
    finally:
        lock.acquire()


class Runner(ABC):
    """Runs a `BandTask` for each partition of a plan."""

    is_local: ClassVar[bool] = False  # its tasks run in this process, and see the files that it has open
    band_bytes: Callable[[], float] = staticmethod(lambda: float("inf"))  # the most that its memory allows
    room: Callable[[], float]  # the bytes of the largest value that it could hold, found without starting it
    scratch: Callable[[], Any]  # opens a temporary file, within a task

    def __init__(self) -> None:
        self._bounds: dict[int, tuple[int, ...]] = {}

    @classmethod
    @abstractmethod
    def running(cls) -> Runner:
        """The one of this process, which is started on first use."""

    @property
    @abstractmethod
    def parallelism(self) -> int:
        """The number of tasks that can run at once."""

    @abstractmethod
    def shared(self, value: Any, size: float) -> Shared:
        """The value, of so many bytes, as an operand that every task can read."""

    @abstractmethod
    def run(self, final: BandNode, finish: Finish = iter, rows: tuple[int, int] | None = None) -> list[Any]:
        """What `finish` makes of each task's results, in order."""

    @abstractmethod
    def connect(self, receiver: BandNode, senders: Sequence[BandNode], finish: Finish = chain.from_iterable) -> None:
        """Sets up a shuffle. `finish` makes pieces of a task's results, each after the first row of its band.

        A row of `~r` stands for every band in the partition of row `r`. The receiver's `inbox` is set.
        """

    @abstractmethod
    def load(self, receiver: BandNode, pieces: Iterator[tuple[int, Any]]) -> None:
        """As `connect`, for pieces that are on the driver."""

    @abstractmethod
    def checkpoint(self, node: BandNode) -> None:
        """Stores the node's bands, and drops the steps that made them from the graph."""

    def bounds(self, rows: int) -> tuple[int, ...]:
        """The partitions of so many rows. They are fixed at first use, although executors come and go."""
        if rows not in self._bounds:
            self._bounds[rows] = bounds_for(rows, self.parallelism)
        return self._bounds[rows]

    def streamed(self, final: BandNode) -> Iterator[Any]:
        """Gives each band's result in order, and holds only a few at a time."""
        for span in final.layout.bands():
            yield from self.run(final, rows=(span.start, span.stop))

    def ordered(self, x: BlockedMatrix, columns: list[int], decreasing: bool, indexes: bool) -> Any:
        """The sorted rows or their numbers, if it has a quicker way to them than a shuffle, and otherwise None."""
        return None

    def spill(self, node: BandNode, function: Callable[..., Any] = lambda span, band: None) -> list[Any]:
        """Computes and keeps the node now, and gives `function` of each band."""
        node.spent = float("inf")
        return self.run(BandNode(function, [node], node.layout, 0))


def current_runner() -> Runner:
    runner: type[Runner] = at_work.get().runner
    return runner.running()


def plan_of(final: BandNode, pruned: bool, rows: tuple[int, int]) -> tuple[Plan, list[Any]]:
    """The steps for some rows, and the inboxes that they read. A `pruned` plan stops at spilled nodes."""
    ends = {node for node in ancestry([final], unless_spilled) if node.spilled and pruned}
    nodes = ancestry([final], lambda node: () if node in ends else node.parents)
    if rows == (0, final.layout.rows):
        choose_spilled(final)
    positions = {node: at for at, node in enumerate(nodes)}
    steps = []
    for node in nodes:
        step = TaskStep(node.key, node.layout.height, None, spilled=node.spilled)
        if node not in ends:
            inputs = tuple(positions[each] if isinstance(each, BandNode) else each for each in node.inputs)
            step = step._replace(function=node.function, inputs=inputs, receives=node.inbox is not None)
        steps.append(step)
    inboxes = [node.inbox for node in nodes if node not in ends and node.inbox is not None]
    return Plan(steps, final.layout.bounds, rows, None), inboxes


def only_piece(span: slice, pieces: Iterable[Any]) -> Any:
    return next(iter(pieces))
