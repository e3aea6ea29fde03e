import os
import sys

import pytest

from dmlrun_runtime.core import cgroups, memory, parallel

V1 = (
    "5 4 0:3 {root} {at}/memory rw - cgroup cgroup rw,memory\n6 4 0:4 {root} {at}/cpu rw - cgroup cgroup rw,cpu,cpuacct"
)
V2 = "1 0 0:1 / / rw - ext4 /dev/vda rw\n5 4 0:3 {root} {at} rw shared:9 - cgroup2 cgroup2 rw"
NO_LIMIT = sys.maxsize
V1_QUOTA = {"cpu/a/cpu.cfs_quota_us": "250000", "cpu/a/cpu.cfs_period_us": "100000"}
V1_FREE = {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}


@pytest.fixture
def system(tmp_path, monkeypatch):
    def lay_out(mounts, root, member, files):
        files = files | {"mountinfo": mounts.format(root=root, at=tmp_path), "cgroup": member}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    monkeypatch.setattr(cgroups, "_PROCESS", tmp_path)
    return lay_out


@pytest.mark.parametrize(
    ("mounts", "root", "member", "files", "expected"),
    [
        (V2, "/", "0::/", {"memory.max": "900", "cpu.max": "50000 100000"}, (900, 1)),
        (V2, "/", "0::/", {"memory.max": "max", "cpu.max": "max 100000"}, (NO_LIMIT, NO_LIMIT)),
        (V2, "/", "0::/a/b:c", {"a/memory.max": "700", "a/b:c/memory.max": "max", "a/b:c/cpu.max": "15 10"}, (700, 2)),
        (V2, "/", "0::/a/b", {"a/memory.max": "700", "a/b/memory.max": "600", "c/memory.max": "1"}, (600, NO_LIMIT)),
        (V2, "/pod", "0::/pod/a", {"memory.max": "800", "a/memory.max": "500"}, (500, NO_LIMIT)),
        (V1, "/", "4:memory:/a/b\n3:cpu,cpuacct:/a", {"memory/a/memory.limit_in_bytes": "400"} | V1_QUOTA, (400, 3)),
        (V1, "/pod", "4:memory:/pod\n3:cpu:/pod", {"memory/memory.limit_in_bytes": "300"} | V1_FREE, (300, NO_LIMIT)),
    ],
)
def test_the_least_limit_of_a_group_and_those_above_it_holds(system, mounts, root, member, files, expected):
    system(mounts, root, member, files)
    assert (cgroups.memory_bytes(), cgroups.cores()) == expected


def test_a_system_without_groups_has_no_limits(system):
    assert (cgroups.memory_bytes(), cgroups.cores()) == (NO_LIMIT, NO_LIMIT)


def test_the_limits_decide_memory_and_cores(system, monkeypatch):
    system(V2, "/", "0::/a", {"a/memory.max": str(2**27), "cpu.max": "300000 100000"})
    monkeypatch.setattr(parallel, "_most_cores", parallel.MOST_THREADS)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert (memory.capacity.__wrapped__(), parallel.cores.__wrapped__()) == (2**27, 3)
