"""Replaces a file and its .mtd together, so that the old pair or the new one reads back after a kill at any moment.

Both are written into a hidden folder beside the target. The rename that makes the .mtd appear there is the commit.
From then on readers look in that folder first, and this writer or the next moves its contents into place.

Where there is an old value, the new one reaches the disk before the commit, and the commit before the old one goes.
"""

from __future__ import annotations

import errno
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files import permissions

_DATA, _DRAFT, _COMMITTED, _REPLACED = "data", "draft", "mtd", "replaced"
_STAMPS = "stamps"  # of the old data, the old .mtd and the new data, as they were at the commit
# Parts, and what Hadoop or a file manager leaves beside them.
PART = re.compile(r"\d+-m-\d+|part-.*|_SUCCESS|\..*\.crc|\.DS_Store", re.S)
ITEM_MTD = re.compile(r"([0-9]+)_(.*)\.mtd", re.S)  # in a list's folder: the item's position and its name


class Location(NamedTuple):
    path: Path  # as the user knows it
    data: Path
    mtd: Path | None
    is_copy: bool = False  # of a stream, for this process alone and for the time of the read
    keeps_returns: bool = False  # in its text, only LF ends a line
    matches: tuple[Location, ...] = ()  # of a pattern, whose `data` is the folder above its wildcards


def is_remote(path: Path) -> bool:
    """Whether it is an ObjectPath, which has a Path's methods but means nothing to the system."""
    return not isinstance(path, Path)


def mtd_of(path: Path) -> Path:
    return path.parent / f"{path.name}.mtd"


def dictionaries_of(path: Path) -> Path:
    """Gives the folder in which SystemDS keeps the dictionaries of a compressed matrix."""
    return path.parent / f"{path.name}.dict"


def staging_of(path: Path) -> Path:
    return path.parent / f".{path.name}.dmlrun"


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path)) if os.path.islink(path) else path


def locate(path: Path) -> Location:
    """Finds the latest complete write to `path`. A link with no .mtd of its own has that of its target."""
    real = _followed(path)
    staging = staging_of(real)
    data, committed = staging / _DATA, staging / _COMMITTED
    with suppress(FileNotFoundError):  # its writer has just finished
        if _is_pending(real, staging):
            return Location(path, data if data.exists() else real, committed if committed.stat().st_size else None)
    return Location(path, real, next(filter(os.path.isfile, (mtd_of(path), mtd_of(real))), None))


def _is_pending(path: Path, staging: Path) -> bool:
    """Whether a write is committed but not in place, and nothing else has saved or deleted the file since."""
    if not os.path.exists(committed := staging / _COMMITTED):
        return False
    if not (staging / _STAMPS).exists():  # up to version 0.3
        since = committed.stat().st_mtime_ns
        return not any(each.exists() and each.stat().st_mtime_ns > since for each in (path, mtd_of(path)))
    try:
        old, old_mtd, new = json.loads((staging / _STAMPS).read_bytes())
    except ValueError:  # they are the next writer's, or a first write never reached the disk
        return False
    if not (staging / _DATA).exists():
        return bool(_stamps(path) == new and _stamps(mtd_of(path)) in (old_mtd, []))
    return bool(_stamps(path) == ([] if (staging / _REPLACED).exists() else old) and _stamps(mtd_of(path)) == old_mtd)


def _within(path: Path) -> list[Path]:
    """A file, or a folder and all that it holds."""
    return [path, *sorted(path.rglob("*"))] if path.is_dir() else [path] if path.exists() else []


def _stamps(path: Path) -> list[list[object]]:
    files = [(str(each.relative_to(path)), each.lstat()) for each in _within(path) if not each.is_dir()]
    return [[name, status.st_size, status.st_mtime_ns] for name, status in files]


def replace(path: Path, write: Callable[[Path], str]) -> None:
    """Replaces `path` by the file or folder that `write` makes. That returns the text of the .mtd, or "" for none."""
    link, path = path, _followed(path)
    with _staged(path) as staging:
        data, draft = staging / _DATA, staging / _DRAFT
        _check_replaceable(path)
        permissions.hide_like(path, staging)
        draft.write_text(text := write(data), encoding="utf-8")
        (staging / _STAMPS).write_text(json.dumps([*map(_stamps, (path, mtd_of(path), data))]))
        if replaces := path.exists():
            permissions.inherit(path, data)
            permissions.inherit(mtd_of(path) if mtd_of(path).exists() else path, draft)
            _flush(*_within(data), draft, staging / _STAMPS)
        draft.rename(staging / _COMMITTED)
        if replaces:
            _flush(staging)
        if link != path:
            _describe_link(link, path, text)
        _finish(path, staging)
        if replaces:
            _flush(path.parent)


def _describe_link(link: Path, path: Path, text: str) -> None:
    """A .mtd beside the link would go on describing the old value."""
    if mtd_of(link).is_file() and os.path.realpath(mtd_of(link)) != str(mtd_of(path)):
        if text and not mtd_of(link).is_symlink():
            mtd_of(link).write_text(text, encoding="utf-8")
        else:
            mtd_of(link).unlink()


def _flush(*paths: Path) -> None:
    is_windows = sys.platform == "win32"  # it opens no folder, and flushes only what is open for writing
    for path in filter(Path.is_file, paths) if is_windows else paths:
        try:
            handle = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
        except PermissionError:  # a folder that may be written to but not listed
            continue
        try:
            os.fsync(handle)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # which say that the file system cannot
                raise
        finally:
            os.close(handle)


@contextmanager
def paused(path: Path) -> Iterator[None]:
    """Makes the writers of `path` wait until the `with` ends."""
    staging = staging_of(_followed(path))
    with _locked(staging):
        try:
            yield
        finally:
            with suppress(OSError):  # a killed write is in it
                staging.rmdir()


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
    if path.is_dir():
        check_is_output(path)
    elif path.exists() and not path.is_file():
        raise FileError(f"cannot replace {path}: it is not an ordinary file")
    for each in (path, mtd_of(path)):
        permissions.check_writable(each)


def check_is_output(path: Path) -> None:
    hint = "name a file inside it, or remove it first"
    if not mtd_of(path).exists():
        raise FileError(f"{path} is a folder and not an earlier output, so it is left as it is", hint)
    if other := next(_foreign_entries(path), None):
        raise FileError(
            f"the folder {path} holds {other.relative_to(path)}, which is no part of an earlier output", hint
        )


def _foreign_entries(folder: Path) -> Iterator[Path]:
    """Finds the entries that are neither a part nor a list's item, at any depth."""
    for entry in sorted(folder.iterdir(), key=str):
        is_item = ITEM_MTD.fullmatch(mtd_of(entry).name) and mtd_of(entry).is_file()
        if not (is_item or ITEM_MTD.fullmatch(entry.name) or PART.fullmatch(entry.name)):
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from _foreign_entries(entry)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's failures into errors that name the file."""
    if "\0" in str(path):
        raise FileError(f"cannot write to {str(path)!r}: that is not the name of a file")
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None
    except UnicodeEncodeError as error:
        raise FileError(f"cannot write {path}: {error}", "a name like this needs a UTF-8 locale") from None


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    """The empty hidden folder of `path`, which no other writer has meanwhile."""
    if path.name in ("", ".."):
        raise FileError(f"cannot write to {str(path)!r}: that is not the name of a file")
    staging = staging_of(path)
    with writing(path):
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(staging):
            try:
                if _is_pending(path, staging):
                    _finish(path, staging)
                (staging / _COMMITTED).unlink(missing_ok=True)
                for left in list(staging.iterdir()):
                    if left.is_dir() and not left.is_symlink():
                        shutil.rmtree(left)
                    else:
                        left.unlink()
                yield staging
            finally:
                if not (staging / _COMMITTED).exists():
                    shutil.rmtree(staging, ignore_errors=True)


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
    """Deletes Hadoop's checksums of the old files, by which SystemDS would reject the new."""
    for name in (path.name, mtd_of(path).name):
        if os.path.exists(checksum := path.parent / f".{name}.crc"):
            checksum.unlink()
