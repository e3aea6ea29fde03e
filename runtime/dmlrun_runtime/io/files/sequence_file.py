"""Hadoop's SequenceFile, which holds the blocks of SystemDS's binary format. Every number in it is big-endian."""

from __future__ import annotations

import os
import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.parts import FilePart, parts_of

_MAGIC = b"SEQ\x06"
_SYNC_SIZE = 16
_SYNC_ESCAPE = struct.pack(">i", -1)
_LENGTHS = struct.Struct(">ii")
_PREVIEW = 13  # bytes of a value: enough for a block's sizes, kind and count
_LONGEST_HEADER = len(_MAGIC) + 2 * 256 + 6 + _SYNC_SIZE


class StoredRecord(NamedTuple):
    part: FilePart
    value_class: str
    key: tuple[int, ...]
    start: int  # of the value, in the file
    size: int
    preview: bytes  # the first bytes of the value

    def error(self, problem: str) -> FileError:
        return damage(self.part.path, self.start, problem)


class Cursor:
    """Takes one thing after another from a value's bytes, and never more than there are."""

    def __init__(self, record: StoredRecord, data: Any) -> None:
        self.record = record
        self._data = data
        self.position = 0

    @property
    def rest(self) -> Any:
        return self._data[self.position :]

    def take(self, size: int) -> Any:
        if not 0 <= size <= len(self._data) - self.position:
            raise self.record.error("a block ends too soon")
        self.position += size
        return self._data[self.position - size : self.position]

    def integer(self, size: int) -> int:
        return int.from_bytes(self.take(size), signed=True)

    def bits(self) -> Any:
        """Takes a bit set: its number of 64-bit words, and then those. Gives a byte for each bit."""
        words = self.take(8 * self.integer(4)).view(">u8")
        return np.unpackbits(words.astype("<u8").view(np.uint8), bitorder="little")


def damage(path: Path, position: int, problem: str) -> FileError:
    return FileError(f"{path} is damaged at byte {position:,}: {problem}")


def records_of(location: Location, key: str, value_classes: Collection[str]) -> list[StoredRecord]:
    """Finds where every value is, without reading it. `key` is the `struct` format of a key."""
    records: list[StoredRecord] = []
    parts = parts_of(location)
    for part in parts:
        with part.data.open("rb", buffering=0) as file:
            if size := file.seek(0, os.SEEK_END):
                file.seek(0)
                records += _scan(part, file, size, struct.Struct(key), value_classes)
            elif len(parts) == 1:
                raise FileError(f"{part.path} is empty")
    return records


def _header(part: FilePart, head: bytes, value_classes: Collection[str]) -> tuple[str, bytes, int]:
    """The class of the values, the sync marker, and where the records begin."""
    if not head.startswith(_MAGIC):
        raise FileError(f"{part.path} is not in SystemDS's binary format", "give read the file's format")
    position, name = len(_MAGIC), ""
    for _ in ("key", "value"):
        length = int.from_bytes(head[position : position + 1])
        name = head[position + 1 : position + 1 + length].decode("ascii", "replace")
        position += 1 + length
    if len(head) < position + 6 + _SYNC_SIZE:
        raise damage(part.path, len(head), "it ends within its header")
    if name not in value_classes:
        hints = {"FrameBlock": 'give data_type="frame"', "MatrixBlock": "it is a matrix in the format binary"}
        hints["CompressedWriteBlock"] = 'give format="compressed"'
        raise FileError(f"{part.path} holds values of the class {name!r}", hints.get(name.rpartition(".")[2], ""))
    if any(head[position : position + 6]):
        raise FileError(f"{part.path} is a compressed or annotated SequenceFile, which is not supported")
    return name, head[position + 6 : position + 6 + _SYNC_SIZE], position + 6 + _SYNC_SIZE


def _scan(
    part: FilePart, file: BinaryIO, size: int, key: struct.Struct, classes: Collection[str]
) -> Iterator[StoredRecord]:
    value_class, sync, position = _header(part, file.read(_LONGEST_HEADER), classes)
    before_value = _LENGTHS.size + key.size
    while position < size:
        file.seek(position)
        head = file.read(before_value + _PREVIEW)
        if head.startswith(_SYNC_ESCAPE + sync):
            position += len(_SYNC_ESCAPE) + _SYNC_SIZE
            continue
        if len(head) < before_value:
            raise damage(part.path, position, "it ends within a record")
        length, key_length = _LENGTHS.unpack_from(head)
        if key_length != key.size or length < key_length:
            raise damage(part.path, position, "no record begins here")
        if position + _LENGTHS.size + length > size:
            raise damage(part.path, position, f"a record of {length:,} bytes runs past the end, so it was cut short")
        start, value_size = position + before_value, length - key_length
        preview = head[before_value : before_value + value_size]
        yield StoredRecord(part, value_class, key.unpack_from(head, _LENGTHS.size), start, value_size, preview)
        position = start + value_size


def values_of(records: Iterable[StoredRecord], skipped: int = 0) -> Iterator[Any]:
    """The bytes of each value after the first few, in a buffer that the next one reuses."""
    buffer = np.empty(0, np.uint8)
    for part, run in groupby(records, lambda record: record.part):
        with part.data.open("rb") as file:
            for record in run:
                size = record.size - skipped
                buffer = buffer if len(buffer) >= size else np.empty(size, np.uint8)
                file.seek(record.start + skipped)
                if file.readinto(buffer[:size].data) != size:
                    raise record.error("it has changed since it was opened")
                yield buffer[:size]


def record(key: Sequence[int], pieces: list[Any]) -> list[Any]:
    """The buffers of a record, from those of its value."""
    length = 8 * len(key) + sum(memoryview(piece).nbytes for piece in pieces)
    if length >= 2**31:
        raise FileError("a block of 2 GiB or more does not fit into the binary format", "use smaller blocks or parquet")
    return [struct.pack(f">ii{len(key)}q", length, 8 * len(key), *key), *pieces]


def write(target: Path, key_class: str, value_class: str, batches: Iterable[list[Any]]) -> None:
    """Writes batches, each the buffers of whole records. Hadoop can split the file at the marker between two."""
    sync = os.urandom(_SYNC_SIZE)
    with target.open("wb", buffering=2**16) as file:
        names = b"".join(bytes([len(name)]) + name.encode() for name in (key_class, value_class))
        file.write(_MAGIC + names + bytes(6) + sync)
        for number, batch in enumerate(batches):
            file.writelines([_SYNC_ESCAPE, sync, *batch] if number else batch)
