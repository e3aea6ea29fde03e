"""Who may read and change a file. A new value is a new file, so it must be given what the old one had."""

from __future__ import annotations

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from dmlrun_runtime.core.errors import FileError

_READ, _WRITE = 0o444, 0o222


def check_writable(path: Path) -> None:
    """A rename would replace a read-only file. That mark is kept even for root, whom the system lets write anything."""
    if path.is_symlink() or not path.exists():
        return
    if not (path.stat().st_mode & _WRITE and os.access(path, os.W_OK)):
        raise FileError(f"cannot replace {path}: it is read-only", "make it writable, or choose another name")
    for entry in path.iterdir() if path.is_dir() else ():
        check_writable(entry)


def hide_like(old: Path, folder: Path) -> None:
    """Closes a folder to those who cannot read `old`, before the new value is written into it."""
    if not old.exists():
        return
    kept, own = old.stat(), folder.stat()
    closed = 0 if kept.st_mode & stat.S_IROTH else stat.S_IRWXO
    if not kept.st_mode & stat.S_IRGRP or (closed and kept.st_gid != own.st_gid):
        closed |= stat.S_IRWXG
    if own.st_mode & closed:
        with suppress(PermissionError):  # the file system has no modes
            folder.chmod(stat.S_IMODE(own.st_mode) & ~closed)


def inherit(old: Path, new: Path) -> None:
    """Gives `new` the owner, mode and access lists of `old`, and so too for entries of the same name in folders."""
    if not old.exists():
        return
    kept, own = old.stat(), new.stat()
    mode = stat.S_IMODE(kept.st_mode)
    if old.is_dir() != new.is_dir():
        mode = mode & (_READ | _WRITE) | ((mode & _READ) >> 2 if new.is_dir() else 0)
    elif new.is_dir():
        for entry in new.iterdir():
            inherit(old / entry.name, entry)
    if sys.platform != "win32" and (kept.st_uid, kept.st_gid) != (own.st_uid, own.st_gid):
        for owner in (-1, kept.st_uid):  # only root can give a file away
            with suppress(OSError):
                os.chown(new, owner, kept.st_gid)
        if new.stat().st_gid != kept.st_gid:  # another group gets no more than everyone has
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(PermissionError):  # the file system has no modes
        if old.is_dir() == new.is_dir():
            shutil.copystat(old, new)
            os.utime(new, ns=(own.st_atime_ns, own.st_mtime_ns))
        new.chmod(mode)
