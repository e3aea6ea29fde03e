"""What an executor runs: every step of a plan on one band after another, within one Python call."""

from __future__ import annotations

import gc
import struct
import sys
import traceback
import zipimport
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import DMLError, FileError, LimitError
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.spark import bands, spill_store
from dmlrun_runtime.spark.layout import BandLayout

EVERY_BAND = -1  # as the address of a piece: all bands of the partition read it

_ADDRESS = struct.Struct("<5q24x")  # the receiver's key and band; the sender's number and band; the piece's number
_PARTITION = struct.Struct("!q")


class Shared:
    """An operand that every band gets whole."""

    def __init__(self, value: Any = None, broadcast: Any = None) -> None:
        self._value, self._broadcast = value, broadcast

    @property
    def value(self) -> Any:
        return self._value if self._broadcast is None else self._broadcast.value


class TaskStep(NamedTuple):
    key: int
    height: int
    function: Callable[..., Any] | None  # of the band's rows, its pieces if it receives any, and the inputs' bands
    inputs: tuple[int | Shared, ...] = ()  # earlier steps, by position
    receives: bool = False
    spilled: bool = False


class Plan(NamedTuple):
    """The last step gives the results, and not bands."""

    steps: Sequence[TaskStep]
    bounds: tuple[int, ...]
    rows: tuple[int, int]  # those that are wanted
    needed: frozenset[int] | None  # the keys that stay in the spill store; None for all


class Missing(Exception):
    """A band is not in this executor's spill store, and the plan does not say how to compute it."""


class Failure(NamedTuple):
    """An error travels as a result, so that Spark neither logs it nor runs the task again."""

    error: Exception


class ShuffledPieces:
    """What a shuffle has sent to a band, in an order that does not depend on which came first."""

    def __init__(self, file: memoryview, places: list[tuple[Any, int, int]]) -> None:
        self._file, self._places = file, sorted(places)

    def __iter__(self) -> Iterator[Any]:
        return (spill_store.unpacked(self._file[start:stop]) for _, start, stop in self._places)


class _Task:
    def __init__(self, plan: Plan, partition: int, records: Iterable[bytes]) -> None:
        self._plan, self._partition = plan, partition
        self._store = spill_store.SpillStore()
        self._latest: dict[int, tuple[slice, Any]] = {}
        self._places: dict[tuple[int, int], list[tuple[Any, int, int]]] = defaultdict(list)
        self._received = memoryview(b"")
        if plan.needed is not None:
            self._store.keep_only(plan.needed)
        if any(step.receives for step in plan.steps):
            self._receive(records)

    def _receive(self, records: Iterable[bytes]) -> None:
        """Into a file, as a partition may be larger than memory."""
        with self._store.scratch() as file:
            for record in filter(None, records):
                key, band, *order = _ADDRESS.unpack_from(record)
                if key < 0:
                    raise spill_store.unpacked(memoryview(record)[_ADDRESS.size :])
                self._places[key, band].append((order, file.tell() + _ADDRESS.size, file.tell() + len(record)))
                file.write(record)
            if file.tell():
                file.flush()
                self._received = spill_store.mapped(file)

    def results(self) -> Iterator[Any]:
        steps, bounds, (first, stop), _ = self._plan
        first, stop = max(first, bounds[self._partition]), min(stop, bounds[self._partition + 1])
        for span in BandLayout(bounds, steps[-1].height).bands(first, stop):
            yield self._computed(steps[-1], slice(max(span.start, first), min(span.stop, stop)))

    def _computed(self, step: TaskStep, span: slice) -> Any:
        if step.function is None:
            raise Missing
        operands = [each.value if isinstance(each, Shared) else self._rows(each, span) for each in step.inputs]
        if step.receives:
            places = self._places[step.key, span.start] or self._places[step.key, EVERY_BAND]
            operands.insert(0, ShuffledPieces(self._received, places))
        return step.function(span, *operands)

    def _rows(self, at: int, wanted: slice) -> Any:
        """A step always computes the same bands, whoever asks, so computing one again gives the very same bits."""
        step, parts = self._plan.steps[at], []
        for span in BandLayout(self._plan.bounds, step.height).bands(wanted.start, wanted.stop):
            if at not in self._latest or self._latest[at][0] != span:
                self._latest[at] = span, self._band(step, span)
            band = self._latest[at][1]
            if span.start < wanted.start or wanted.stop < span.stop:
                band = bands.taken(band, slice(max(wanted.start - span.start, 0), wanted.stop - span.start))
            parts.append(band)
        return bands.stacked(parts)

    def _band(self, step: TaskStep, span: slice) -> Any:
        if step.spilled and (band := self._store.get(step.key, span.start)) is not None:
            return band
        band = bands.normal(self._computed(step, span))
        if step.spilled:
            self._store.put(step.key, span.start, band)
        return band


@contextmanager
def _as_a_worker() -> Iterator[None]:
    # Native loops round differently from NumPy, so their use must not depend on what a worker has done before.
    if JitPolicy.mode == "auto":
        JitPolicy.mode = "always"
    try:
        with np.errstate(all="ignore"), parallel.alone(), parallel.serial_blas:
            yield
    finally:
        # PySpark has each of these read its archive's directory again before every task, for tens of milliseconds.
        for path, finder in list(sys.path_importer_cache.items()):
            if isinstance(finder, zipimport.zipimporter):
                del sys.path_importer_cache[path]
        _spare_modules_from_collection(len(sys.modules))


@lru_cache(maxsize=1)
def _spare_modules_from_collection(count: int) -> None:
    """PySpark collects garbage after every task, and walking all of NumPy and SciPy takes longer than most tasks."""
    gc.collect()
    gc.freeze()


def guarded(results: Callable[[], Iterable[Any]], records: Iterable[Any]) -> Iterator[Any]:
    """The results, of which the last is a `Failure` if anything went wrong."""
    try:
        with _as_a_worker():
            yield from results()
    except (DMLError, Missing) as error:
        yield Failure(error.with_traceback(None))
    except MemoryError as error:
        yield Failure(LimitError(f"an executor is out of memory. {error}".strip()))
    except (ConnectionError, EOFError):  # the JVM has ended the task
        raise
    except OSError as error:
        yield Failure(FileError(f"on an executor: {error}"))
    except Exception:
        yield Failure(RuntimeError(f"on an executor:\n{traceback.format_exc()}"))
    for _ in records:  # Spark replaces a worker that leaves any unread
        pass


def run(
    plan: Plan, finish: Callable[[Iterator[Any]], Iterable[Any]], partition: int, records: Iterable[bytes]
) -> Iterator[Any]:
    return guarded(lambda: finish(_Task(plan, partition, records).results()), records)


class Post(NamedTuple):
    """Where a shuffle's pieces go."""

    key: int
    layout: BandLayout
    sender: int
    counter: Any  # an accumulator of bytes

    def records(self, results: Iterable[Any]) -> Iterator[bytes]:
        """Partition and record in turn. Each result is a number, and pieces with the first row of their band.

        A row of `~r` stands for every band in the partition of row `r`.
        """
        for result in results:
            if isinstance(result, Failure):
                for partition in range(self.layout.partitions):
                    yield _PARTITION.pack(partition)
                    yield b"".join([_ADDRESS.pack(-1, 0, 0, 0, 0), *spill_store.packed(result.error)])
                continue
            origin, number, row, piece = result
            address = _ADDRESS.pack(self.key, max(row, EVERY_BAND), self.sender, origin, number)
            record = b"".join([address, *spill_store.packed(piece)])
            self.counter.add(len(record))
            yield _PARTITION.pack(self.layout.partition_of(max(row, ~row)))
            yield record


def empty_records(partitions: int) -> Iterator[bytes]:
    for partition in range(partitions):
        yield from (_PARTITION.pack(partition), b"")
