"""Deals the iterations of a parfor out to workers, and replays what they record in the loop's order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from dmlrun.execution.link.failures import placed_errors
from dmlrun.execution.parfor.scheduler import Allocation, ParforScheduler, TaskOutcome
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.thread_pool import ThreadWorkers
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.state import budget, session

if TYPE_CHECKING:
    from dmlrun.execution.parfor.processes import ProcessWorkers

Chunk: TypeAlias = tuple[int, int, int]  # first, last and step

_NOT_OWNED = (False,) * 5  # the parts of a record
_TASKS_AHEAD = 16  # for each worker: how many records may wait in memory for a slow task before them
_TRIAL_SECONDS = {False: 0.03, True: 0.15}  # of threads, and of processes


class Job(NamedTuple):
    """A `plan.Worker`, linked."""

    work: Callable[..., Any]
    merges: Sequence[Callable[..., Any]]
    targets: Sequence[int]  # for each merge, which result it writes to
    sums: frozenset[int]


class Stepping(NamedTuple):
    """How iterations are run, by the plain loop and by workers alike."""

    first: int
    seed: int | None
    one_by_one: bool

    def chunks(self, values: range) -> Iterable[Chunk]:
        if self.one_by_one:
            return self._singly(values)
        return ((values[0], values[-1], values.step),) if values else ()

    def _singly(self, values: range) -> Iterator[Chunk]:
        here = session.current()
        for value in values:
            if self.seed is not None:
                here.reseed(self.seed + abs(value - self.first))
            yield value, value, 1


class Sharing:
    def __init__(
        self, job: Job, scheduler: ParforScheduler, allocation: Allocation, stepping: Stepping, values: range
    ) -> None:
        if allocation.forks and not budget.allows_fork():
            scheduler.give_up(allocation)
            allocation = allocation._replace(forks=False)
        self.unmerged = values
        self._job = job
        self._scheduler = scheduler
        self._allocation = allocation
        self._stepping = stepping
        self._session = session.current()

    def run(self, inputs: list[Value], results: list[Value], owned: list[bool]) -> range:
        """Gives the iterations that are left for the plain loop. It updates `results`, and whether each is `owned`."""
        from dmlrun.execution.parfor.processes import ProcessWorkers

        self._owned = owned
        workers = ProcessWorkers() if self._allocation.forks else ThreadWorkers[range, TaskOutcome]()
        with parallel.serial_blas, workers:
            return self._direct(workers, workers.start(self._allocation.size, partial(self._serve, inputs)), results)

    def _direct(
        self, workers: ThreadWorkers[range, TaskOutcome] | ProcessWorkers, idle: int, results: list[Value]
    ) -> range:
        scheduler, allocation = self._scheduler, self._allocation
        undealt = self.unmerged
        ready: dict[int, TaskOutcome] = {}  # by first iteration
        tasks, done, trial = 0, 0, _TRIAL_SECONDS[allocation.forks]
        dealing, working, started = True, 0.0, perf_counter()
        while self.unmerged:
            while dealing and idle and undealt and len(ready) < _TASKS_AHEAD * allocation.size:
                length = scheduler.task_length(len(undealt[: 2**62]), allocation)
                workers.send(undealt[:length])
                undealt, idle = undealt[length:], idle - 1
            if outcome := ready.pop(self.unmerged[0], None):
                self._replay(outcome, results)
                self.unmerged = self.unmerged[len(outcome.task) :]
            elif self.unmerged == undealt and done:
                break
            elif outcome := workers.receive():
                ready[outcome.task[0]] = outcome
                idle, tasks, done, working = idle + 1, tasks + 1, done + len(outcome.task), working + outcome.seconds
                dealing &= outcome.error is None
                if dealing and tasks >= 2 * allocation.size and (seconds := perf_counter() - started) > trial:
                    dealing = scheduler.is_still_faster(allocation, done, seconds)
            else:  # the system has no room for the workers, or has ended one
                scheduler.give_up(allocation)
                return self.unmerged
        if dealing:
            scheduler.is_still_faster(allocation, done, perf_counter() - started)
            scheduler.finish(done, working)
        return self.unmerged

    def _replay(self, outcome: TaskOutcome, results: list[Value]) -> None:
        merges, targets = self._job.merges, self._job.targets
        for record in outcome.journal:
            if isinstance(record, str):
                self._session.write(record)
                continue
            number, value, first_row, last_row, first_col, last_col = record
            at = targets[number]
            arguments = results[at], value, first_row, last_row, first_col, last_col
            results[at], self._owned[at] = merges[number](*arguments, self._owned[at], *_NOT_OWNED)
        if outcome.error:
            raise outcome.error

    def _serve(
        self, inputs: list[Value], take: Callable[[], range | None], give: Callable[[TaskOutcome], None]
    ) -> None:
        """All the life of one worker."""
        own, task = self._session.seeded(self._stepping.seed), take()
        journal: session.Journal = []
        own.journal = journal

        def chunks() -> Iterator[Chunk]:
            nonlocal task
            while task:
                started = perf_counter()
                yield from self._stepping.chunks(task)
                give(TaskOutcome(task, self._condensed(journal), perf_counter() - started))
                journal.clear()
                task = take()

        if task:
            try:
                with own.active(), parallel.alone(), placed_errors():
                    self._job.work(chunks(), *inputs)
            except DMLError as error:  # its frames so far have become its chain of calls
                give(TaskOutcome(task, journal, 0.0, error.with_traceback(None)))
            except Exception as error:
                give(TaskOutcome(task, journal, 0.0, error))

    def _condensed(self, journal: session.Journal) -> session.Journal:
        """Adds up what goes to one matrix by +=. Not under a seed, as the order of a sum shows in its last digits."""
        if self._stepping.seed is not None or not self._job.sums:
            return journal.copy()
        records: session.Journal = []
        sums: dict[object, int] = {}
        for record in journal:
            if isinstance(record, tuple) and record[0] in self._job.sums and type(record[1]) is np.ndarray:
                number, value, *bounds = record
                if (at := sums.setdefault((number, value.shape), len(records))) < len(records):
                    records[at] = (number, records[at][1] + value, *bounds)
                    continue
            records.append(record)
        return records
