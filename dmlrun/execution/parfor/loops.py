"""Runs a parfor serially, with an eye on the clock, until workers would be quicker."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from time import perf_counter, process_time

from dmlrun.execution.loops.hot import HotLoop
from dmlrun.execution.parfor.scheduler import ParforPolicy, ParforScheduler
from dmlrun.execution.parfor.sharing import Chunk, Job, Sharing, Stepping
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.state import session


class ParforLoop:
    """One parfor of a program. `job` is None if it must stay serial."""

    def __init__(
        self,
        job: Callable[[], Job] | None,
        most_workers: int | None,
        measured_sums: Sequence[int],
        resets: bool,
        may_draw: bool,
        may_fork: bool,
        is_scalar_work: bool,
    ) -> None:
        self.hot: HotLoop | None = None  # of the plain loop
        self.job = job
        self.measured_sums = measured_sums  # their places among the results
        self.scheduler = ParforScheduler(most_workers, may_fork)
        self._resets = resets
        self._may_draw = may_draw
        self._is_scalar_work = is_scalar_work

    @property
    def is_compiled_for_threads(self) -> bool:
        return ParforPolicy.mode == "auto" and bool(self.hot and self.hot.takes_threads)

    @property
    def awaits_machine_code(self) -> bool:
        """Whether the plain loop is likely to compile soon, which would beat any workers."""
        is_automatic = ParforPolicy.mode == JitPolicy.mode == "auto"
        return is_automatic and self._is_scalar_work and bool(self.hot and not self.hot.has_tried)

    def start(self, values: range) -> Iterable[Chunk | None]:
        """Gives the chunks for the plain loop, and None when it is to call `share`."""
        here = session.current()
        if self.hot:
            self.hot.whole = values
            self.hot.most_threads = 1 if ParforPolicy.mode == "serial" else self.scheduler.most_workers
        seed = None if here.seed is None else here.fresh_seed()
        stepping = Stepping(values.start, seed, self._resets or (self._may_draw and seed is not None))
        shares = self.job is not None and not parallel.is_busy()
        return ParforRun(self, values, stepping, shares) if shares or seed is not None else stepping.chunks(values)


class ParforRun:
    def __init__(self, loop: ParforLoop, values: range, stepping: Stepping, shares: bool) -> None:
        self._loop = loop
        self._values = self._rest = values
        self._stepping = stepping
        self._shares = shares
        self._sharing: Sharing | None = None

    @property
    def position(self) -> int | None:
        """While workers run the loop: the first iteration that has not been merged."""
        return self._sharing.unmerged.start if self._sharing else None

    def __iter__(self) -> Iterator[Chunk | None]:
        here = session.current()
        outer = here.reseed(self._stepping.seed)
        scheduler, size = self._loop.scheduler, 1
        while self._shares and self._rest and (self._stepping.one_by_one or not self._loop.is_compiled_for_threads):
            starting = self._rest is self._values
            if not self._loop.awaits_machine_code and scheduler.wants_workers(_count(self._rest), starting):
                yield None
            if not self._rest:
                break
            part, self._rest = self._rest[:size], self._rest[size:]
            started, used = perf_counter(), process_time()
            yield from self._stepping.chunks(part)
            size = scheduler.record(len(part), perf_counter() - started, process_time() - used)
        yield from self._stepping.chunks(self._rest)
        here.resume(outer)

    def share(self, inputs: list[Value], results: list[Value], owned: list[bool]) -> int:
        """Workers run what is left, or as much as they speed up. Gives the last value of the loop's variable."""
        loop = self._loop
        if loop.job and all(result is not None for result in results):
            may_grow = any(_grows_by_adding(results[at]) for at in loop.measured_sums)  # which workers would not see
            if not may_grow and (allocation := loop.scheduler.allocate(_count(self._rest), inputs, results)):
                self._sharing = Sharing(loop.job(), loop.scheduler, allocation, self._stepping, self._rest)
                self._rest = self._sharing.run(inputs, results, owned)
                self._sharing = None
        else:
            self._shares = False
        return self._values[-1]


def _grows_by_adding(result: Value) -> bool:
    """Of all left sides, only a single cell takes the size of the right side."""
    return getattr(result, "shape", (1, 1)) == (1, 1)


def _count(values: range) -> int:
    """Counts as len() does, which fails past 2^63."""
    return (values[-1] - values[0]) // values.step + 1
