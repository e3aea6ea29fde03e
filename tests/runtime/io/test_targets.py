"""Links, permissions, pipes and devices stay what they are."""

import gzip
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.io.files import npy
from tests.runtime.io.support import MATRIX, read, saved, write
from tests.support import assert_same

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and pipes")


def mode_of(name):
    return os.stat(name).st_mode & 0o777


@pytest.mark.parametrize("beside", ["nothing", "a copy", "a link"])
@pytest.mark.parametrize("value", [np.eye(2), [1, 2]], ids=["file", "folder"])
def test_a_write_goes_through_a_link(value, beside):
    write(MATRIX, "store/real", 'format="csv", header=TRUE')
    os.symlink("store/real", "link")
    if beside == "a copy":
        saved(Path("store/real.mtd").read_text(), "link.mtd")
    elif beside == "a link":
        os.symlink("store/real.mtd", "link.mtd")
    assert_same(read("link"), MATRIX)
    write(value, "link")
    assert os.path.islink("link") and os.path.islink("link.mtd") == (beside == "a link")
    assert_same([read("link"), read("store/real")], [value, value])


def test_links_that_lead_nowhere():
    os.symlink("new.csv", "link.csv")
    write(MATRIX, "link.csv")
    assert_same(read("new.csv"), MATRIX)
    os.symlink("loop", "loop")
    with pytest.raises(dmlrun.DMLError, match="cannot write loop"):
        write(MATRIX, "loop")


@pytest.mark.parametrize("marked", ["out", "out.mtd", "out/0_null"])
def test_what_is_read_only_is_kept(marked):
    write([1], "out")
    os.chmod(marked, mode_of(marked) & 0o555)
    with pytest.raises(dmlrun.DMLError, match=f"cannot replace {marked}: it is read-only"):
        write(2, "out")
    assert read("out") == [1]


def test_what_is_private_stays_private():
    write([1, 2], "out")
    for name, mode in {"out": 0o700, "out.mtd": 0o600, "out/1_null": 0o600}.items():
        os.chmod(name, mode)
    write([3, 4], "out")
    assert [*map(mode_of, ("out", "out.mtd", "out/1_null"))] == [0o700, 0o600, 0o600]
    write(5, "out")
    assert mode_of("out") == 0o600
    write([6], "out")
    assert mode_of("out") == 0o700


def test_a_private_value_is_hidden_while_it_is_written(monkeypatch):
    os.chmod(saved("", "x.npy"), 0o600)
    modes = []
    monkeypatch.setattr(npy, "write", lambda x, target, known: (modes.append(mode_of(target.parent)), target.touch()))
    write(MATRIX, "x.npy")
    assert (modes, mode_of("x.npy.mtd")) == ([0o700], 0o600)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_stays():
    os.chown(saved("1\n"), 1234, 5678)
    write(MATRIX, "t.csv")
    assert (os.stat("t.csv").st_uid, os.stat("t.csv").st_gid) == (1234, 5678)


@pytest.mark.parametrize("name", ["x.csv", "x.mtx", "x.svm.gz", "x.bin", "x.npy", "x.parquet", "x.h5"])
def test_a_pipe_is_written_to_and_read_whole(name):
    x = np.arange(1.0, 3001).reshape(-1, 3)
    os.mkfifo(name)
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write, x, name)
        assert_same(read(name), x)
        writer.result()
    assert os.listdir() == [name] and Path(name).is_fifo()


def command(script, **streams):
    return subprocess.run(
        [sys.executable, "-m", "dmlrun", "-s", script], stderr=subprocess.PIPE, check=False, **streams
    )


def test_standard_input_and_output():
    script = 'print("a"); write(read("/dev/stdin", rows=2, cols=1), "/dev/stdout", format="csv"); print("b")'
    with open(saved("before\n", "log"), "a") as log:
        result = command(script, input=gzip.compress(b"1 1 5\n2 1 6\n"), stdout=log)
    assert (result.returncode, Path("log").read_text(), os.listdir()) == (0, "before\na\n5.0\n6.0\nb\n", ["log"])


def test_an_error_in_a_pipe_has_its_line():
    result = command('print(sum(read("/dev/stdin", format="csv")))', input=b"1\n2\n\xe9\n")
    assert result.returncode == 1 and b"/dev/stdin:3: this is not UTF-8" in result.stderr


def test_a_device_takes_a_matrix_but_no_list():
    write(MATRIX, os.devnull)
    assert Path(os.devnull).is_char_device() and not os.path.exists(f"{os.devnull}.mtd")
    with pytest.raises(dmlrun.DMLError, match="a list is a folder"):
        write([1], os.devnull)
