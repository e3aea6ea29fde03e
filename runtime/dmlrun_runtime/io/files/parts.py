"""The files that hold a value: one, or the parts in a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files.atomic import Location, is_remote

# Folders in which the files alone are not the table, by the entry that shows it.
_NOT_PLAIN = {
    "_delta_log": ("a Delta Lake table, whose files also hold removed rows", "export it, or read it with deltalake"),
    ".hoodie": ("a Hudi table, whose files also hold replaced rows", "export it as plain Parquet"),
    "_temporary": ("the output of a job that has not finished", "wait for the job, or run it again"),
}


class FilePart(NamedTuple):
    path: Path  # as the user knows it
    data: Path
    keeps_returns: bool = False  # only LF ends a line


def parts_of(location: Location, partitioned: bool = False) -> list[FilePart]:
    """Lists the files of a value in order. `partitioned` takes in the folders `key=value`, at any depth."""
    if location.matches:
        each = (match._replace(keeps_returns=location.keeps_returns) for match in location.matches)
        return [part for match in each for part in parts_of(match._replace(data=match.data.absolute()), partitioned)]
    top = FilePart(location.path, location.data, location.keeps_returns)
    if not top.data.is_dir():
        return [top]
    folder = top.data.absolute()
    while is_partition(folder.name):
        folder = folder.parent
        check_is_plain(folder, [name for name in (*_NOT_PLAIN, "_SUCCESS") if _exists(folder / name)])
    if not (parts := list(_within(top, partitioned))):
        raise FileError(f"cannot read {location.path}: it is a folder with no part files")
    return parts


def _exists(path: Path) -> bool:
    return path.exists() if is_remote(path) else os.path.exists(path)


def has_wildcards(path: Path) -> bool:
    return not set(str(path)).isdisjoint("*?[")


def is_partition(name: str) -> bool:
    return "=" in name[1:]


def _within(folder: FilePart, partitioned: bool) -> Iterator[FilePart]:
    entries = {entry.name: entry for entry in folder.data.iterdir()}
    check_is_plain(folder.path, [*entries])
    for name in sorted(entries, key=by_numbers):
        part = folder._replace(path=folder.path / name, data=entries[name])
        if partitioned and is_partition(name) and name[0] != "." and part.data.is_dir():
            yield from _within(part, partitioned)
        elif name[0] in "_." or name.endswith(".mtd"):
            continue
        elif part.data.is_dir():
            hint = "only Parquet may be partitioned, in folders named key=value; read this one by itself"
            raise FileError(f"cannot read {folder.path}: it holds the folder {name}", hint)
        else:
            yield part


def check_is_plain(path: Path, names: list[str]) -> None:
    for name in _NOT_PLAIN.keys() & names:
        problem, hint = _NOT_PLAIN[name]
        if name != "_temporary" or "_SUCCESS" not in names:
            raise FileError(f"cannot read {path}: it is {problem}", hint)


def by_numbers(name: str) -> tuple[list[int | str], str]:
    """Gives the key that sorts `part-2` before `part-10`."""
    return [int(word) if at % 2 else word for at, word in enumerate(re.split("([0-9]+)", name))], name
