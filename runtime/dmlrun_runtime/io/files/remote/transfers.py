"""Python's raw streams over PyArrow's files."""

from __future__ import annotations

import io
from typing import Any

SMALLEST_REQUEST, LARGEST_REQUEST = 2**16, 2**24  # bytes


class Download(io.RawIOBase):
    """Each request is slow to start, so they double in size for as long as the reader goes on in order."""

    def __init__(self, file: Any) -> None:
        self._file, self._size = file, int(file.size())
        self._position = self._start = 0
        self._held = memoryview(b"")  # the bytes from `_start` on

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        if not 0 <= (skipped := self._position - self._start) < len(self._held):
            ahead = 2 * len(self._held) if skipped == len(self._held) else 0
            count = min(max(len(buffer), ahead, SMALLEST_REQUEST), LARGEST_REQUEST, self._size - self._position)
            self._held, self._start, skipped = memoryview(self._file.read_at(count, self._position)), self._position, 0
            if len(self._held) < count:
                raise OSError("it has changed since it was opened")
        piece = self._held[skipped : skipped + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def close(self) -> None:
        super().close()
        self._file.close()


class Upload(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return int(self._stream.tell())

    def write(self, data: Any) -> int:
        """PyArrow sends in the background, so it gets a copy of what the caller may reuse."""
        return int(self._stream.write(bytes(data[:LARGEST_REQUEST])))

    def close(self) -> None:
        super().close()
        self._stream.close()
