"""Values in scratch files. A file has no name, so no other user can open it, and it goes however the process ends."""

from __future__ import annotations

import errno
import mmap
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from dmlrun_runtime.banded.spill_store import mapped, packed, unpacked
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.disk import settings

Extent = tuple[int, int]  # a value's first byte in its file, and the one after its last


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        problem = "its disk is full" if is_full else error.strerror or str(error)
        hint = "DMLRUN_SCRATCH, or sysds.localtmpdir in the file of -config, chooses another folder"
        raise FileError(f"cannot keep scratch data in {settings.folder()}: {problem}", hint) from None


def new_file() -> Any:
    with reported():
        (folder := settings.folder()).mkdir(0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=folder, buffering=0)


class ScratchFile:
    """Any thread may add values. It is written and never stored into, as a full disk would then kill the process."""

    def __init__(self) -> None:
        self._file, self._size, self._view = new_file(), 0, memoryview(b"")
        self._lock = threading.Lock()
        self._close = weakref.finalize(self, self._file.close)

    def append(self, buffers: Iterable[Any]) -> Extent:
        """If this fails, the file holds what it did before."""
        with self._lock, reported():
            start = self._file.seek(self._size)
            for buffer in buffers:
                rest = memoryview(buffer)
                while rest:
                    rest = rest[self._file.write(rest) :]
            self._size = self._file.tell()
            return start, self._size

    def put(self, value: Any) -> Extent:
        return self.append(_joined_if_small(packed(value)))

    def view(self, extent: Extent) -> memoryview:
        start, stop = extent
        with self._lock:
            if len(self._view) < stop:
                with reported():
                    self._view = mapped(self._file)
            return self._view[start:stop]

    def get(self, extent: Extent) -> Any:
        """The value, whose arrays are read-only views of the file."""
        return unpacked(self.view(extent))

    def prefetch(self, extent: Extent) -> None:
        """Has the system read a value while the caller works on another."""
        start, pages = extent[0] - extent[0] % mmap.PAGESIZE, self.view(extent).obj
        if isinstance(pages, mmap.mmap) and hasattr(pages, "madvise"):
            pages.madvise(mmap.MADV_WILLNEED, start, extent[1] - start)

    def seal(self) -> None:
        """Ends the writing. The mapping keeps the file from now on, so a value takes one descriptor."""
        self.view((0, self._size))
        self._close()


def _joined_if_small(buffers: list[Any]) -> list[Any]:
    """A copy of a few pages costs less than a system call for each buffer."""
    return [b"".join(buffers)] if sum(map(len, buffers)) <= 2**17 else buffers
