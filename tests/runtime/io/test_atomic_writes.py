"""After a kill or a full disk at any moment, the old value or the new one reads back whole."""

import io
import itertools
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun_runtime.io.files import atomic, metadata, progress
from tests.runtime.io.support import MATRIX, read, saved, write
from tests.support import assert_same

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits")

# In folder N, a child is killed just before its Nth use of the file system.
KILLER = """
import itertools, os, shutil, signal, sys
import numpy as np, dmlrun

x = np.eye(2) if sys.argv[1] == "matrix" else [np.eye(2), 2]
program = dmlrun.compile(f'write(x, "out", format="{sys.argv[2]}")', inputs=["x"])
os.mkdir("warm"); os.chdir("warm"); program.run({"x": x}); os.chdir("..")
for moment in itertools.count():
    shutil.copytree("old", str(moment))
    if (child := os.fork()) == 0:
        os.chdir(str(moment))
        uses = itertools.count()
        def count_down(event, _):
            if event.startswith(("open", "os.", "shutil.")) and next(uses) == moment:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(count_down)
        program.run({"x": x})
        os._exit(0)
    if os.waitpid(child, 0)[1] != signal.SIGKILL:
        break
print(moment)
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)


@posix_only
@pytest.mark.parametrize(
    ("old", "new", "format"),
    [(MATRIX, "matrix", "binary"), ([MATRIX, 1], "matrix", "mm"), (MATRIX, "list", "csv")],
    ids=["file over file", "no metadata over folder", "folder over file"],
)
def test_kill_at_every_step(old, new, format):
    write(old, "old/out", 'format="csv", header=TRUE')
    last = int(python("-c", KILLER, new, format).stdout)
    outcomes = [repr(read(f"{moment}/out")) for moment in range(last + 1)]
    before = outcomes.count(repr(old))
    assert 3 < before < last
    assert outcomes == [repr(old)] * before + [repr(read("warm/out"))] * (last + 1 - before)
    for moment in range(last):
        shutil.copytree(str(moment), later := f"later-{moment}")
        shutil.rmtree(f"{later}/out", ignore_errors=True)
        saved("8,9\n", f"{later}/out")
        saved('{"format": "csv"}', f"{later}/out.mtd")
        assert read(f"{later}/out").tolist() == [[8, 9]]
        write(7, f"{moment}/out")
        assert read(f"{moment}/out") == 7
        assert sorted(os.listdir(str(moment))) == ["out", "out.mtd"]


@pytest.mark.parametrize("later", ["saved", "moved in", "deleted"])
def test_what_a_killed_write_left_does_not_outrank_a_later_change(later, monkeypatch):
    saved("7,7\n", "older.csv")
    write(np.ones((1, 2)), "x.csv")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(atomic, "_finish", Mock(side_effect=KeyboardInterrupt))
        write(np.full((1, 2), 2.0), "x.csv")
    assert read("x.csv").tolist() == [[2, 2]]
    if later == "deleted":
        os.remove("x.csv")
        with pytest.raises(dmlrun.DMLError, match="no such file"):
            read("x.csv")
        return
    saved("7,7\n", "x.csv") if later == "saved" else os.replace("older.csv", "x.csv")
    with pytest.raises(dmlrun.DMLError, match="zero character"):
        write(pd.DataFrame({"a": ["\0"]}), "x.csv")
    assert read("x.csv").tolist() == [[7, 7]]


@posix_only
@pytest.mark.parametrize("value", [MATRIX, [MATRIX, [1]]], ids=["file", "folder"])
def test_the_new_value_is_on_the_disk_before_the_old_one_goes(value, monkeypatch):
    write(value, "out")
    flushed, before_commit, rename = [], set(), Path.rename
    monkeypatch.setattr(os, "fsync", lambda handle: flushed.append(os.fstat(handle).st_ino))
    monkeypatch.setattr(Path, "rename", lambda *paths: (before_commit or before_commit.update(flushed), rename(*paths)))
    write(value, "out")
    assert {path.stat().st_ino for path in Path().rglob("*")} <= before_commit
    assert flushed[-1] == os.stat(".").st_ino


@pytest.mark.parametrize("new", [np.full((5, 3), 2.0), [MATRIX] * 2], ids=["file", "folder"])
def test_a_write_in_the_middle_of_a_read(new, monkeypatch):
    write([-MATRIX] * 2 if isinstance(new, list) else MATRIX, "x", 'format="csv", header=TRUE')
    load, loads = metadata.load, itertools.count(1)

    def load_and_replace(path):
        stored = load(path)
        if next(loads) == (3 if isinstance(new, list) else 1):
            write(new, "x", 'format="csv"')
        return stored

    monkeypatch.setattr(metadata, "load", load_and_replace)
    assert_same(read("x"), new)
    assert sorted(os.listdir()) == ["x", "x.mtd"]


@posix_only
def test_reads_beside_a_writer_that_never_rests():
    versions, done = [[np.full((3, 3), value)] * 4 for value in (1.0, 2.0)], threading.Event()
    write(versions[0], "x", 'format="csv"')

    def keep_writing():
        for version in itertools.takewhile(lambda _: not done.is_set(), itertools.cycle(versions)):
            write(version, "x", 'format="csv"')

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(keep_writing)
        try:
            assert all(np.ptp(read("x")) == 0 for _ in range(40))
        finally:
            done.set()
        writer.result()


def test_a_file_that_keeps_changing_is_refused(monkeypatch):
    def load_and_append(path):
        with open("t.csv", "a") as file:
            file.write("1\n")
        return metadata.Metadata(format="csv")

    saved("{}", "t.csv.mtd")
    monkeypatch.setattr(metadata, "load", load_and_append)
    with pytest.raises(dmlrun.DMLError, match="it keeps changing"):
        read(saved("1\n"))


FULL_DISK = """
import resource, sys
import numpy as np, dmlrun

resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
for name in sys.argv[1:]:
    try:
        dmlrun.run("write(x, name)", {"x": np.arange(10_000.0).reshape(-1, 2), "name": name})
    except dmlrun.DMLError as error:
        print(error.message)
"""


@posix_only
def test_full_disk():
    names = ["x.bin", "x.csv", "x.h5", "x.npy", "x.parquet"]
    for name in names:
        write(MATRIX, name)
    result = python("-c", FULL_DISK, *names)
    assert [line.partition(":")[0] for line in result.stdout.splitlines()] == [f"cannot write {name}" for name in names]
    assert (result.returncode, result.stderr) == (0, "")
    for name in names:
        assert_same(read(name), MATRIX)
    assert len(os.listdir()) == 2 * len(names)


@posix_only
def test_writers_at_once_take_turns():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda size: write(np.full((size, 2), float(size)), "x.csv"), range(1, 30)))
    x = read("x.csv")
    assert (x == len(x)).all()
    assert sorted(os.listdir()) == ["x.csv", "x.csv.mtd"]


def test_other_folders_are_kept():
    write([1], "model")
    write(MATRIX, "model/notes.csv")
    Path("empty").mkdir()
    for name in ("model", "empty", ".", ".."):
        with pytest.raises(dmlrun.DMLError, match=r"earlier output|not the name of a file"):
            write(MATRIX, name)
    assert_same(read("model/notes.csv"), MATRIX)


@pytest.mark.parametrize("name", ["2024_notes.txt", "1_inner/notes.txt"])
def test_a_list_with_another_file_in_it_is_kept(name):
    write({"a": 1, "inner": [2]}, "model")
    saved("mine", f"model/{name}")
    with pytest.raises(dmlrun.DMLError, match=r"notes\.txt, which is no part"):
        write(MATRIX, "model")
    assert Path("model", name).read_text() == "mine"


@pytest.mark.parametrize("name", ["x.csv", "x.bin", "x.npy"])
def test_writing_over_the_file_just_read(name):
    write(MATRIX, name)
    result = dmlrun.run("X = read(name); write(X + 1, name); Y = read(name)", {"name": name}, ["X", "Y"])
    assert_same([result["X"], result["Y"]], [MATRIX, MATRIX + 1])


@posix_only
def test_permissions_stay_and_stale_checksums_go():
    Path(saved("1\n")).chmod(0o600)
    saved("stale", ".t.csv.crc")
    write(MATRIX, "t.csv")
    assert Path("t.csv").stat().st_mode & 0o777 == 0o600
    assert not Path(".t.csv.crc").exists()


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(on_terminal, monkeypatch):
    stderr = io.StringIO()
    stderr.isatty = lambda: on_terminal
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(progress, "FIRST_AFTER", 0)
    write(MATRIX, "x.csv")
    read("x.csv")
    shown = stderr.getvalue()
    assert ("writing x.csv [" in shown and "reading x.csv [###" in shown) if on_terminal else shown == ""


def test_small_csv_loads_neither_pyarrow_nor_scipy():
    script = 'import sys, dmlrun; dmlrun.run(\'write(read("t.csv"), "u.csv")\'); print(*sys.modules)'
    saved("1,2\n3,4\n")
    modules = python("-c", script).stdout.split()
    assert "numpy" in modules and not {"pyarrow", "scipy", "pandas", "llvmlite"} & set(modules)
