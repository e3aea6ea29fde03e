"""Compiled code on disk, in a folder for each user. A cache that cannot be written only costs time."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

MOST_FILES = 2048
_SPARE_FILES = 256  # so that the folder is not sorted for each new file
_DIGEST_BYTES = sha256().digest_size
_OWN_FILE = re.compile(r"[0-9a-f]{40}\.o(\w+\.part)?")


def folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("DMLRUN_CACHE_DIR") or Path(caches, "dmlrun"))


def read(key: str) -> bytes | None:
    """Gives None if the file is missing or damaged, or if another user could have written it."""
    path = folder() / f"{key}.o"
    with suppress(OSError), path.open("rb") as file:
        status, content = os.fstat(file.fileno()), file.read()
        trusted = not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
        digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        if trusted and digest == sha256(path.name.encode() + code).digest():
            with suppress(OSError):
                os.utime(path)
            return code
    return None


def write(key: str, code: bytes) -> bytes:
    from tempfile import NamedTemporaryFile

    path = folder() / f"{key}.o"
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_room(path.parent)
        with NamedTemporaryFile(dir=path.parent, prefix=path.name, suffix=".part", delete=False) as file:
            file.write(sha256(path.name.encode() + code).digest() + code)
        os.replace(file.name, path)
    return code


def _make_room(cache: Path) -> None:
    """Removes the files that were used longest ago."""
    names = [name for name in os.listdir(cache) if _OWN_FILE.fullmatch(name)]
    if len(names) >= MOST_FILES:
        with suppress(FileNotFoundError):  # another process is at it too
            for path in sorted((cache / name for name in names), key=os.path.getmtime)[: _SPARE_FILES - MOST_FILES]:
                path.unlink()
