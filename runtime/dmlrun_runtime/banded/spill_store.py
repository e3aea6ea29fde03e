"""Bands in files on an executor's own disk. Any of its Python workers maps them, so nothing is parsed or copied.

The system keeps as many in memory as it has room for. The folder is private, and Spark removes it with the executor.
"""

from __future__ import annotations

import mmap
import os
import pickle
import shutil
import struct
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

_LINE = 64  # each array starts on a cache line
_COUNT = struct.Struct("<q")
_LEFT_FREE = 2**28  # bytes of the disk, for Spark's own files


def packed(value: Any) -> list[Any]:
    """Buffers that hold a value, with its arrays as they lie in memory."""
    arrays: list[pickle.PickleBuffer] = []
    parts = [memoryview(pickle.dumps(value, 5, buffer_callback=arrays.append)), *(each.raw() for each in arrays)]
    sizes = memoryview(struct.pack(f"<{len(parts) + 1}q", len(parts), *(part.nbytes for part in parts)))
    return [piece for part in (sizes, *parts) for piece in (part, bytes(-part.nbytes % _LINE))]


def unpacked(buffer: memoryview) -> Any:
    (count,) = _COUNT.unpack_from(buffer)
    parts, position = [], _COUNT.size * (count + 1)
    for size in struct.unpack_from(f"<{count}q", buffer, _COUNT.size):
        position += -position % _LINE
        parts.append(buffer[position : position + size])
        position += size
    return pickle.loads(parts[0], buffers=parts[1:])


def mapped(file: Any) -> memoryview:
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


class SpillStore:
    def __init__(self, folders: Iterable[str]) -> None:
        self._folders = [Path(each, "dmlrun") for each in folders]
        for folder in self._folders:
            folder.mkdir(0o700, exist_ok=True)

    def _path(self, key: int, start: int) -> Path:
        return self._folders[hash((key, start)) % len(self._folders)] / str(key) / str(start)

    def get(self, key: int, start: int) -> Any:
        """The band, or None if it is not here."""
        try:
            with self._path(key, start).open("rb", buffering=0) as file:
                return unpacked(mapped(file))
        except FileNotFoundError:
            return None

    def put(self, key: int, start: int, band: Any) -> None:
        """A band that finds no room is left out, and computed again when it is needed."""
        path, pieces = self._path(key, start), packed(band)
        draft = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            path.parent.mkdir(exist_ok=True)
            if shutil.disk_usage(path.parent).free > sum(map(len, pieces)) + _LEFT_FREE:
                with draft.open("wb") as file:
                    file.writelines(pieces)
                draft.replace(path)

    def keep_only(self, keys: Collection[int]) -> None:
        for folder in self._folders:
            for name in os.listdir(folder):
                if int(name) not in keys:
                    shutil.rmtree(folder / name, ignore_errors=True)
