"""A task in a Python worker of Spark's, and the records in which the pieces of a shuffle travel."""

from __future__ import annotations

import gc
import os
import struct
import sys
import tempfile
import traceback
import zipimport
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.banded import spill_store
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.tasks import BandTask, Missing, Plan
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import DMLError, FileError, LimitError
from dmlrun_runtime.jit.loop import JitPolicy

EVERY_BAND = -1  # as the address of a piece: all bands of the partition read it

_ADDRESS = struct.Struct("<5q24x")  # the receiver's key and band; the sender's number and band; the piece's number
_PARTITION = struct.Struct("!q")


class Failure(NamedTuple):
    """An error travels as a result, so that Spark neither logs it nor runs the task again."""

    error: Exception


def _folders() -> list[str]:
    return os.environ["SPARK_LOCAL_DIRS"].split(",")


def scratch() -> Any:
    return tempfile.TemporaryFile(dir=_folders()[0])


class _Inbox:
    """What shuffles have sent to a partition. It goes into a file, as it may be larger than memory."""

    def __init__(self, records: Iterable[bytes]) -> None:
        self._places: dict[tuple[int, int], list[tuple[Any, int, int]]] = defaultdict(list)
        with scratch() as file:
            for record in filter(None, records):
                key, band, *order = _ADDRESS.unpack_from(record)
                if key < 0:
                    raise spill_store.unpacked(memoryview(record)[_ADDRESS.size :])
                self._places[key, band].append((order, file.tell() + _ADDRESS.size, file.tell() + len(record)))
                file.write(record)
            file.flush()
            self._file = spill_store.mapped(file) if file.tell() else memoryview(b"")

    def pieces(self, key: int, start: int) -> Iterator[Any]:
        """The pieces for one band, in an order that does not depend on which came first."""
        places = sorted(self._places[key, start] or self._places[key, EVERY_BAND])
        return (spill_store.unpacked(self._file[first:stop]) for _, first, stop in places)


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
    def results() -> Iterable[Any]:
        store = spill_store.SpillStore(_folders())
        if plan.needed is not None:
            store.keep_only(plan.needed)
        pieces = _Inbox(records).pieces if any(step.receives for step in plan.steps) else lambda key, start: ()
        return finish(BandTask(plan, partition, store, pieces).results())

    return guarded(results, records)


class Post(NamedTuple):
    """Where a shuffle's pieces go."""

    key: int
    layout: BandLayout
    sender: int
    counter: Any  # an accumulator of bytes

    def records(self, results: Iterable[Any]) -> Iterator[bytes]:
        """Gives partition and record in turn. A result is its origin, its number, a row and the piece for that row."""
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
