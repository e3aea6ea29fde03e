"""What Linux's control groups allow this process: the least of its own group and of all those above it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")


def memory_bytes() -> int:
    limits = [_numbers(group, name) for group in _groups("memory") for name in ("memory.max", "memory.limit_in_bytes")]
    return min((limit[0] for limit in limits if limit), default=sys.maxsize)


def cores() -> int:
    """A container may show more cores than it has time on."""
    quotas = [
        _numbers(group, "cpu.max") or _numbers(group, "cpu.cfs_quota_us") + _numbers(group, "cpu.cfs_period_us")
        for group in _groups("cpu")
    ]
    return min((-(-quota[0] // quota[1]) for quota in quotas if len(quota) == 2 and quota[0] > 0), default=sys.maxsize)


def _lines(path: Path) -> list[str]:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes()).splitlines()
    return []


def _numbers(group: Path, name: str) -> list[int]:
    """Reads the numbers in a group's file. There are none if it is missing, or says "max"."""
    with suppress(ValueError):
        return [int(word) for line in _lines(group / name) for word in line.split()]
    return []


def _groups(controller: str) -> Iterator[Path]:
    """Version 1 has a hierarchy for each controller. That of version 2 names none."""
    memberships = (line.split(":", 2) for line in _lines(_PROCESS / "cgroup"))
    own = {name: path for _, names, path in memberships for name in names.split(",")}
    mounts = (line.split(" ") for line in _lines(_PROCESS / "mountinfo"))
    for _, _, _, root, mounted_at, *_, kind, _, options in mounts:
        if kind == "cgroup2" or (kind == "cgroup" and controller in options.split(",")):
            path = PurePosixPath(own.get("" if kind == "cgroup2" else controller, root))
            inside = path.relative_to(root) if path.is_relative_to(root) else PurePosixPath()
            yield from (Path(mounted_at, each) for each in (inside, *inside.parents))
