"""Matrices that stay in their files, for a runner on this machine. Each pass reads the bands that it needs."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from dmlrun_runtime.banded.files.stamps import Stamps
from dmlrun_runtime.banded.graph import BandNode, BlockedMatrix
from dmlrun_runtime.banded.layout import BandLayout, height_for
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.binary_blocks import StoredBlock
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parts import FilePart

_DESCRIPTORS = Path("/proc/self/fd")
_MOST_OPEN = 64  # parts of one value


class OpenParts:
    """Keeps files open, so that their cells stay readable after a write has replaced them."""

    def __init__(self, parts: list[FilePart]) -> None:
        self._descriptors: dict[FilePart, int] = {}
        self._opened: dict[FilePart, FilePart] = {}
        for part in parts:
            self._descriptors[part] = descriptor = os.open(part.data, os.O_RDONLY)
            weakref.finalize(self, os.close, descriptor)
            self._opened[part] = part._replace(data=_DESCRIPTORS / str(descriptor))
        self._stamps = Stamps(self._opened.values())

    @staticmethod
    def can_hold(parts: list[FilePart]) -> bool:
        return len(parts) <= _MOST_OPEN and _DESCRIPTORS.is_dir() and all(isinstance(p.data, Path) for p in parts)

    def checked(self, part: FilePart) -> FilePart:
        """The part as it was opened. It is an error if something has written into it since."""
        self._stamps.check(opened := self._opened[part])
        return opened

    def located(self, blocks: list[StoredBlock]) -> list[StoredBlock]:
        opened = {part: self.checked(part) for part in {each.record.part for each in blocks}}
        return [each._replace(record=each.record._replace(part=opened[each.record.part])) for each in blocks]

    def prefetch(self, blocks: Iterable[StoredBlock]) -> None:
        for record in (block.record for block in blocks):
            os.posix_fadvise(self._descriptors[record.part], record.start, record.size, os.POSIX_FADV_WILLNEED)


def in_file(band_of: Callable[[slice], Any], rows: int, cols: int, row_bytes: float, grain: int = 1) -> Any:
    layout = BandLayout(current_runner().bounds(rows), max(height_for(row_bytes), grain))
    node = BandNode(band_of, [], layout, row_bytes)
    node.is_in_file, node.file_bytes = True, node.size
    return BlockedMatrix(node, cols)


def read_npy(location: Location, known: Metadata) -> Value:
    """Gives None for what the plain reader must read, or refuse."""
    parts = [FilePart(location.path, location.data)]
    if not current_runner().is_local or not isinstance(location.data, Path):
        return None
    try:
        stored = np.lib.format.open_memmap(location.data, "r")
    except Exception:  # NumPy has several kinds for a bad header
        return None
    if stored.dtype.kind not in "biuf" or not stored.shape or not stored.size:
        return None
    rows, cols = stored.shape[0], prod(stored.shape[1:])
    known.check_shape(location.path, rows, cols)
    memory.require_shape(rows, cols)
    memory.require(8.0 * cols, f"a row of {location.path}")
    held = OpenParts(parts) if OpenParts.can_hold(parts) else None

    def band_of(span: slice) -> Any:
        if held:  # reading a mapping past the end of a file that was cut short would kill the process
            held.checked(parts[0])
        return np.array(stored[span], np.float64, order="C").reshape(-1, cols)

    return in_file(band_of, rows, cols, 8.0 * cols)
