"""Runs the graph's tasks on the kernels' pool of threads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache, partial
from itertools import chain, takewhile
from math import inf
from threading import Event
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from dmlrun_runtime.banded.graph import BandNode, ancestry
from dmlrun_runtime.banded.operators import require_room
from dmlrun_runtime.banded.runner import Finish, Runner, lock, only_piece, plan_of
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.tasks import BandTask, Shared
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.disk import scratch, settings
from dmlrun_runtime.disk.scratch import ScratchFile
from dmlrun_runtime.disk.sorting import ordered_by_runs
from dmlrun_runtime.disk.stores import Bands, Inbox, Store
from dmlrun_runtime.jit.loop import repeatable

totals: Counter[str] = Counter()  # of this process, for -stats

_Results = Callable[[int, int], Iterator[Any]]  # of some rows within one partition


class Threads(Runner):
    """The disk loses no band, so a node that is stored whole forgets how it was made, and that frees its inputs."""

    is_local = True
    room = staticmethod(lambda: settings.room())
    band_bytes = staticmethod(settings.band_bytes)
    ordered = staticmethod(ordered_by_runs)
    scratch = staticmethod(scratch.new_file)

    def __init__(self) -> None:
        super().__init__()
        self._stored: WeakKeyDictionary[BandNode, Bands] = WeakKeyDictionary()

    @classmethod
    @lru_cache(maxsize=1)
    def running(cls) -> Threads:
        return cls()

    @property
    def parallelism(self) -> int:
        return settings.tasks()

    def shared(self, value: Any, size: float) -> Shared:
        """It takes a copy, as a variable may outlast the run, and the caller then change an input."""
        if size <= max(Sizes.inline, Sizes.small):
            return Shared(deepcopy(value))
        file = ScratchFile()
        return Shared(file.get(file.put(value)))

    def run(self, final: BandNode, finish: Finish = iter, rows: tuple[int, int] | None = None) -> list[Any]:
        return [*chain.from_iterable(self._each_partition(final, lambda _, results: [*finish(results)], rows))]

    def streamed(self, final: BandNode) -> Iterator[Any]:
        with self._job(final, (0, final.layout.rows)) as results:

            def result_of(span: slice) -> Any:
                with _as_a_task():
                    return next(results(span.start, span.stop))

            yield from pool.stream((partial(result_of, span) for span in final.layout.bands()), self.parallelism)

    def connect(self, receiver: BandNode, senders: Sequence[BandNode], finish: Finish = chain.from_iterable) -> None:
        inbox = Inbox(receiver.key, receiver.layout)

        def send(number: int, partition: int, results: Iterator[Any]) -> None:
            inbox.take(number, partition, finish(results))

        for number, sender in enumerate(senders):
            self._each_partition(sender, partial(send, number), sender.wanted)
        receiver.inbox = inbox
        totals["shuffles"] += 1

    def load(self, receiver: BandNode, pieces: Iterator[tuple[int, Any]]) -> None:
        inbox = Inbox(receiver.key, receiver.layout)
        inbox.take(0, 0, pieces)
        receiver.inbox = inbox

    def checkpoint(self, node: BandNode) -> None:
        node.spilled = True
        self.spill(node)

    def _has_place(self, node: BandNode) -> bool:
        """A node that would be stored only to save time is computed again if it would take most of the free disk."""
        if node not in self._stored:
            if node.spent < inf and node.size > Sizes.small and 2 * node.size > self.room():
                return False
            require_room(node.size)
            self._stored[node] = Bands(node.layout)
        return True

    def _each_partition(
        self, final: BandNode, task: Callable[[int, Iterator[Any]], Any], rows: tuple[int, int] | None = None
    ) -> list[Any]:
        layout, interrupted = final.layout, Event()
        first, stop = rows or (0, layout.rows)
        failed: list[int] = []

        def run_task(partition: int, _: int) -> Any:
            def is_wanted(result: Any) -> bool:
                """A task goes on after a later one has failed, so that the error is that of the first bad band."""
                return not interrupted.is_set() and all(partition < each for each in failed)

            own = results(max(first, layout.bounds[partition]), min(stop, layout.bounds[partition + 1]))
            try:
                with _as_a_task():
                    return task(partition, takewhile(is_wanted, own))
            except Exception:
                failed.append(partition)
                raise
            except BaseException:
                interrupted.set()
                raise

        with self._job(final, (first, stop)) as results:
            try:
                return pool.map(run_task, range(layout.partition_of(first), layout.partition_of(stop - 1) + 2))
            finally:
                interrupted.set()  # Ctrl-C may come while this thread only waits for the others

    @contextmanager
    def _job(self, final: BandNode, rows: tuple[int, int]) -> Iterator[_Results]:
        with lock, parallel.serial_blas:
            plan, inboxes = plan_of(final, False, rows)
            nodes = ancestry([final], lambda node: node.parents)
            spilled = [node for node in nodes if node.spilled and self._has_place(node)]
            store = Store({node.key: self._stored[node] for node in spilled})
            by_key = {inbox.key: inbox for inbox in inboxes}

            def results(first: int, stop: int) -> Iterator[Any]:
                own, partition = plan._replace(rows=(first, stop)), final.layout.partition_of(first)
                return BandTask(own, partition, store, lambda key, start: by_key[key].pieces(start)).results()

            totals["passes"] += 1
            yield results
            for node in spilled:
                if self._stored[node].is_whole:
                    self._stored[node].file.seal()
                    node.function, node.inputs, node.inbox, node.depth, node.origin = only_piece, (), None, 1, ""


@contextmanager
def _as_a_task() -> Iterator[None]:
    with np.errstate(all="ignore"), parallel.alone(), repeatable():
        yield
