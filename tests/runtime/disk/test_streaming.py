"""Values in bands on this machine's disk."""

import errno
import gc
import os
import random
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core import memory
from dmlrun_runtime.disk import scratch, settings, sorting, threads
from dmlrun_runtime.io.files import binary_matrix
from dmlrun_runtime.jit import loop
from tests.runtime.banded.test_runner import INPUTS
from tests.runtime.spark import test_operators
from tests.runtime.spark.conftest import tiny  # noqa: F401
from tests.runtime.spark.support import never_collected
from tests.support import assert_same

X = np.random.default_rng(1).random((6000, 3))
SCRIPTS = [*test_operators.SCRIPTS]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")


@pytest.fixture(autouse=True)
def folder(in_empty_folder, scratch_folder):
    return scratch_folder


@pytest.fixture
def small_bands(monkeypatch):
    monkeypatch.setattr(Sizes, "band", 24000)
    monkeypatch.setattr(Sizes, "small", 0)


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)


def on_disk(script, inputs=None):
    return dmlrun.run(script, inputs, ["R"], exec="disk")["R"]


def open_files(folder):
    targets = []
    for each in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            targets.append(os.readlink(each))
    return [each for each in targets if each.startswith(str(folder))]


@pytest.mark.usefixtures("tiny")
@pytest.mark.parametrize(
    "script",
    [
        *(SCRIPTS if os.environ.get("ALL_ON_DISK") else random.Random(1).sample(SCRIPTS, 12)),
        "R = X; for (i in 1:70) { R = R / 2 + Y }",
        "R = list(order(target=X, by=2), sample(500, 200, FALSE, 3), rand(rows=90, cols=4, seed=2))",
        "R = list(detectSchema(W), removeEmpty(target=F, margin='rows'), rbind(F, F))",
        "[X2, M] = transformencode(target=F[, 1:3], spec='{ids: true, dummycode: [1]}'); R = list(X2, M)",
        "R = matrix(0, 4, 1); parfor (i in 1:4) { R[i, 1] = sum(X * i) }",
    ],
)
def test_an_operator_gives_what_its_kernel_does(script):
    inputs = {name: value for name, value in INPUTS.items() if re.search(rf"\b{name}\b", script)}
    before = threads.totals["passes"]
    with never_collected():
        assert_same(on_disk(script, inputs), dmlrun.run(script, inputs, ["R"])["R"])
    assert threads.totals["passes"] > before


@pytest.mark.usefixtures("small_bands")
@pytest.mark.parametrize("name", ["csv", "text", "mm", "libsvm", "binary", "parquet", "npy"])
def test_a_file_is_written_whole_and_read_in_bands(name):
    with never_collected():
        on_disk(f"write(X, 'x', format='{name}'); R = 0", {"X": X})
        assert Path("x").is_file()
        assert_same(on_disk("R = read('x')"), X)
    assert_same(dmlrun.run("R = read('x')", {}, ["R"])["R"], X)


@on_linux
@pytest.mark.usefixtures("small_bands")
@pytest.mark.parametrize("name", ["x.bin", "x.npy"])
def test_a_file_is_read_in_place_and_outlives_a_write_over_it(name, folder):
    dmlrun.run(f"write(X, '{name}')", {"X": X})
    script = f"A = read('{name}'); R = 0; for (i in 1:12) {{ R = R + sum(A ^ i); write(matrix(i, 1, 1), '{name}') }}"
    assert on_disk(script) == pytest.approx(sum((X**i).sum() for i in range(1, 13)))
    assert not folder.exists()


@on_linux
@pytest.mark.usefixtures("small_bands")
@pytest.mark.parametrize(
    ("script", "rows"), [("R = sum(A[2001:2010, ])", 1000), ("R = t(A) %*% (A %*% matrix(1, 3, 1))", 6000)]
)
def test_only_the_bands_that_are_needed_are_read_and_only_once(script, rows, monkeypatch):
    dmlrun.run("write(X, 'x.bin')", {"X": X})
    read, cells_of = [], binary_matrix.cells_of
    monkeypatch.setattr(
        binary_matrix, "cells_of", lambda blocks, grid, counts: read.append(grid.rows) or cells_of(blocks, grid, counts)
    )
    on_disk(f"A = read('x.bin'); {script}")
    assert sum(read) == rows


@pytest.mark.usefixtures("small_bands")
@pytest.mark.parametrize("keys_fit", [True, False])
@pytest.mark.parametrize("options", ["by=2", "by=matrix('3 1', 2, 1), decreasing=TRUE", "by=1, index.return=TRUE"])
def test_a_sort_is_stable_and_needs_no_shuffle_if_its_keys_fit(options, keys_fit, monkeypatch):
    tied = np.random.default_rng(2).choice([np.nan, -np.inf, -1.5, -0.0, 0.0, 2.0], (30000, 3))
    inputs, script = {"X": np.column_stack([tied, np.arange(30000.0)])}, f"R = order(target=X, {options})"
    if not keys_fit:
        monkeypatch.setattr(sorting, "_WORDS_BESIDE_KEYS", 2**50)
    before = threads.totals["shuffles"]
    assert_same(on_disk(script, inputs), dmlrun.run(script, inputs, ["R"])["R"])
    assert (threads.totals["shuffles"] == before) == keys_fit


@pytest.mark.usefixtures("small_bands")
def test_a_wrong_count_of_nonzeros_is_an_error():
    dmlrun.run("write(X, 'x.bin')", {"X": X})
    Path("x.bin.mtd").write_text(re.sub(r"18000\b", "17999", Path("x.bin.mtd").read_text()))
    with pytest.raises(dmlrun.DMLError, match="18000 non-zeros"):
        on_disk("R = sum(read('x.bin'))")


@on_linux
@pytest.mark.usefixtures("small_bands")
def test_scratch_files_have_no_names_and_go_with_their_values(folder):
    counts = []

    class Output:
        def write(self, text):
            assert not os.listdir(folder)
            counts.append(len(open_files(folder)))

        def flush(self):
            pass

    with pytest.MonkeyPatch.context() as patch, pytest.raises(dmlrun.DMLError, match="enough"):
        patch.setattr(sys, "stdout", Output())
        on_disk("R = X; for (i in 1:5) { R = order(target=-R); print(sum(R)) }; stop('enough')", {"X": X})
    assert 0 < counts[-1] <= counts[1]
    gc.collect()  # the error's traceback is in a cycle
    assert not open_files(folder)


@pytest.mark.usefixtures("small_bands")
def test_a_full_disk_is_an_error_that_leaves_the_old_file(monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    dmlrun.run("write(X, 'x.bin')", {"X": X})
    with monkeypatch.context() as patch, pytest.raises(dmlrun.DMLError, match=r"scratch data in .*: its disk is full"):
        patch.setattr(scratch, "mapped", full)
        on_disk("write(order(target=read('x.bin')), 'x.bin'); R = 0")
    assert_same(on_disk("R = read('x.bin')"), X)


@pytest.mark.usefixtures("small_budget")
def test_a_result_over_the_budget_reaches_python_as_a_mapping():
    script = "R = seq(1, 9000) %*% t(seq(1, 1000))"
    result = dmlrun.run(script, {}, ["R"], exec="singlenode")["R"]
    assert not result.flags.writeable
    assert (result.shape, result[-1, -1], result[4500, 2]) == ((9000, 1000), 9e6, 4501 * 3)


@pytest.mark.usefixtures("small_budget")
def test_what_cannot_be_streamed_is_refused_with_its_size(monkeypatch):
    script = "v = seq(1, 3000); R = sum(cholesky(v %*% t(v)))"
    with pytest.raises(
        dmlrun.DMLError, match=r"3000x3000 matrix in memory, where it would take 68\.7 MiB of 64\.0 MiB"
    ):
        dmlrun.run(script, {}, ["R"], exec="singlenode")
    monkeypatch.setattr(settings, "room", lambda: 2**20)
    with pytest.raises(dmlrun.DMLError, match=r"needs 68\.7 MiB of memory, and there are 64\.0 MiB") as caught:
        dmlrun.run(script, {}, ["R"], exec="singlenode")
    assert "1.0 MiB free" in caught.value.hint


def test_sizes_that_are_close_are_told_apart():
    assert memory.in_units(2**30 + 2**21, 2**30) == ("1.002 GiB", "1.000 GiB")


def test_a_band_rounds_alike_whatever_ran_before(monkeypatch):
    monkeypatch.setattr(loop.JitPolicy, "mode", "auto")
    with loop.repeatable():
        assert loop.Tier().should_compile(0.0) == loop.can_compile()
    assert not loop.Tier().should_compile(0.0)


def test_hybrid_takes_the_disk_if_no_master_is_given():
    program = "import sys, dmlrun; dmlrun.run('print(sum(matrix(2, 1e5, 100)))'); print('pyspark' in sys.modules)"
    environment = os.environ | {"DMLRUN_MEMORY": "64m", "MASTER": "", "PYSPARK_SUBMIT_ARGS": ""}
    result = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert result.stdout.split() == ["2.0E7", "False"]
