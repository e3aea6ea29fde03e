"""Replaces a file and its .mtd together, so that the old pair or the new one reads back after a kill at any moment.

Both are written into a hidden folder beside the target. The rename that makes the .mtd appear there is the commit.
From then on readers look in that folder first, and this writer or the next moves its contents into place.

Nothing is fsynced: what a killed process wrote stays in the system's cache, and a full disk fails a write or a close,
both of which come before the commit.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from dmlrun_runtime.errors import FileError

_DATA, _DRAFT, _COMMITTED, _REPLACED = "data", "draft", "mtd", "replaced"
# Parts, and what Hadoop or a file manager leaves beside them.
_PART = re.compile(r"\d+-m-\d+|part-.*|_SUCCESS|\..*\.crc|\.DS_Store", re.S)
ITEM_MTD = re.compile(r"([0-9]+)_(.*)\.mtd", re.S)  # in a list's folder: the item's position and its name


class Location(NamedTuple):
    path: Path  # as the user knows it
    data: Path
    mtd: Path | None


def mtd_of(path: Path) -> Path:
    return Path(f"{path}.mtd")


def _staging_of(path: Path) -> Path:
    return path.parent / f".{path.name}.dmlrun"


def locate(path: Path) -> Location:
    """Where the latest complete write to `path` is."""
    staging = _staging_of(path)
    if not os.path.exists(committed := staging / _COMMITTED):
        return Location(path, path, mtd_of(path) if os.path.isfile(mtd_of(path)) else None)
    data = staging / _DATA
    return Location(path, data if data.exists() else path, committed if committed.stat().st_size else None)


def replace(path: Path, write: Callable[[Path], str]) -> None:
    """`write` makes a file or a folder at the path it is given, and returns the text of the .mtd, if there is one."""
    with _staged(path) as staging:
        _check_replaceable(path)
        (staging / _DRAFT).write_text(write(staging / _DATA), encoding="utf-8")
        if path.is_file() and (staging / _DATA).is_file():
            shutil.copymode(path, staging / _DATA)
        (staging / _DRAFT).rename(staging / _COMMITTED)
        _finish(path, staging)


def delete(path: Path) -> None:
    """Removes a file or an earlier output's folder, with its .mtd."""
    if not path.parent.is_dir():
        return
    with _staged(path) as staging:
        _check_replaceable(path)
        if os.path.lexists(path):
            path.rename(staging / _REPLACED)
        mtd_of(path).unlink(missing_ok=True)
        _drop_checksums(path)


def _check_replaceable(path: Path) -> None:
    if mtd_of(path).is_dir():
        raise FileError(f"cannot replace {path}: {mtd_of(path)} is a folder")
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise FileError(f"cannot replace {path}: it is not an ordinary file")
        return
    hint = "name a file inside it, or remove it first"
    if not mtd_of(path).exists():
        raise FileError(f"{path} is a folder and not an earlier output, so it is left as it is", hint)
    if other := next(_strangers(path), None):
        raise FileError(
            f"the folder {path} holds {other.relative_to(path)}, which is no part of an earlier output", hint
        )


def _strangers(folder: Path) -> Iterator[Path]:
    """What is neither a part nor a list's item, at any depth."""
    for entry in sorted(folder.iterdir()):
        is_item = ITEM_MTD.fullmatch(mtd_of(entry).name) and os.path.isfile(mtd_of(entry))
        if not (is_item or ITEM_MTD.fullmatch(entry.name) or _PART.fullmatch(entry.name)):
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from _strangers(entry)


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    """The empty hidden folder of `path`, which no other writer has meanwhile."""
    if path.name in ("", "..") or "\0" in str(path):
        raise FileError(f"cannot write to {str(path)!r}: that is not the name of a file")
    staging = _staging_of(path)
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(staging):
            try:
                _finish(path, staging)
                for left in list(staging.iterdir()):
                    if left.is_dir() and not left.is_symlink():
                        shutil.rmtree(left)
                    else:
                        left.unlink()
                yield staging
            finally:
                if not (staging / _COMMITTED).exists():
                    shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None
    except UnicodeEncodeError as error:
        raise FileError(f"cannot write {path}: {error}", "a name like this needs a UTF-8 locale") from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Makes the folder and holds its lock, which the system frees if the process dies."""
    if sys.platform == "win32":
        folder.mkdir(exist_ok=True)
        yield
        return
    import fcntl

    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            if folder.is_symlink():
                raise
        try:
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        except FileNotFoundError:
            continue
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            if _is_at(handle, folder):  # the writer that was waited for removes the folder
                yield
                return
        finally:
            os.close(handle)


def _is_at(handle: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(handle), path.stat())
    except FileNotFoundError:
        return False


def _finish(path: Path, staging: Path) -> None:
    """Moves a committed write into place. Each step may be the last, and may be repeated."""
    data, committed = staging / _DATA, staging / _COMMITTED
    if not committed.exists():
        return
    _drop_checksums(path)
    if data.exists():
        if os.path.lexists(path) and (path.is_dir() or data.is_dir()):
            _check_replaceable(path)
            path.rename(staging / _REPLACED)
        data.replace(path)
    if committed.stat().st_size:
        committed.replace(mtd_of(path))
    else:
        mtd_of(path).unlink(missing_ok=True)
        committed.unlink()


def _drop_checksums(path: Path) -> None:
    """SystemDS would reject the new files by Hadoop's checksums of the old."""
    for name in (path.name, mtd_of(path).name):
        if os.path.exists(checksum := path.parent / f".{name}.crc"):
            checksum.unlink()
