"""Replaces an object and its .mtd together, in a store that has no locks and no renames.

Both go under a hidden name first. One small object that points there is the commit. From then on readers follow it,
until this writer or the next has copied the pair into place.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from uuid import uuid4

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files import atomic
from dmlrun_runtime.io.files.atomic import Location, mtd_of, staging_of

_COMMIT, _DATA = "commit", "data"
_COPIES_AT_ONCE = 8


def locate(path: Any) -> Location:
    data = _pending(path) or path.absolute()
    mtd: Any = mtd_of(data)
    if not data.exists():
        _check_bucket(path)
    return Location(path, data, mtd if _is_readable(mtd) else None)


def _is_readable(path: Any) -> bool:
    """S3 denies that a key is missing to one who may read but not list, so only a listing tells the two apart."""
    try:
        return bool(path.is_file())
    except PermissionError:
        with suppress(PermissionError):
            return path in list(path.parent.iterdir())
        return False


def version(location: Location) -> list[object]:
    return [location, *(_stamps(each.absolute()) for each in (location.data, location.mtd) if each)]


def _check_bucket(path: Any) -> None:
    with suppress(PermissionError):  # the rights may be for one folder
        if not (path / "/").exists():
            raise FileError(f"there is no bucket {path.origin}", "check its name, and the endpoint")


def _within(path: Any) -> Iterator[Any]:
    """An object, or a folder and then all that it holds."""
    if path.exists():
        yield path
    for entry in sorted(path.iterdir(), key=str) if path.is_dir() else ():
        yield from _within(entry)


def _stamps(path: Any) -> list[list[object]]:
    return [[str(each.relative_to(path)), *each.stat()] for each in _within(path) if each.is_file()]


def _pending(path: Any) -> Any:
    """Gives the data of a write that is committed but not in place, unless another object was saved there since."""
    staging: Any = staging_of(path)
    if not _is_readable(commit := staging / _COMMIT):
        return None
    try:
        with commit.open("rb") as file:
            attempt, old = json.load(file)
    except (FileNotFoundError, ValueError, TypeError):  # its writer has just finished, or did not finish this
        return None
    if not str(attempt).isalnum() or not (data := staging / str(attempt) / _DATA).exists():
        return None
    now = path.absolute()
    is_newer = now.is_file() and _stamps(now) != old and now.stat().st_size != data.stat().st_size
    return None if is_newer else data


def replace(path: Any, write: Callable[[Any], str]) -> None:
    """Does what `atomic.replace` does for a local file."""
    staging = _cleared(path)
    data, old = staging / uuid4().hex / _DATA, _stamps(path.absolute())
    data.parent.mkdir()
    try:
        if text := write(data):
            mtd_of(data).write_text(text, encoding="utf-8")
        (staging / _COMMIT).write_text(json.dumps([data.parent.name, old]), encoding="utf-8")
        _place(path, data.absolute())
    except BaseException:
        with suppress(OSError):
            if _stamps(path.absolute()) == old:  # otherwise only the hidden pair is whole
                _drop(staging)
        raise
    _place_mtd(path, data)
    _drop(staging)


def delete(path: Any) -> None:
    _cleared(path)
    for each in (path, mtd_of(path)):
        each.unlink()


def _cleared(path: Any) -> Any:
    """Gives the empty hidden folder of a path that may be replaced."""
    if not path.name:
        raise FileError(f"cannot write to {path}: that is not the name of an object")
    _check_bucket(path)
    if data := _pending(path):
        _place(path, data)
        _place_mtd(path, data)
    _drop(staging := staging_of(path))
    if (now := path.absolute()).is_dir() and _stamps(now):
        atomic.check_is_output(now)
    return staging


def _drop(staging: Any) -> None:
    if staging.absolute().exists():
        (staging / _COMMIT).unlink()
        staging.unlink()


def _place(path: Any, data: Any) -> None:
    """Copies committed data into place. It may be repeated."""
    if data.is_dir() or path.absolute().is_dir():
        path.unlink()
    entries = {each: path / str(each.relative_to(data)) for each in _within(data)}
    for folder in (each for each in entries if each.is_dir()):
        entries[folder].mkdir()
    with ThreadPoolExecutor(_COPIES_AT_ONCE) as pool:
        list(pool.map(lambda each: each.copy(entries[each]), [each for each in entries if each.is_file()]))


def _place_mtd(path: Any, data: Any) -> None:
    mtd: Any = mtd_of(data)
    if mtd.is_file():
        mtd.copy(mtd_of(path))
    else:
        mtd_of(path).unlink()
