"""SystemDS's format `compressed`. test_with_systemds.py has SystemDS read ours."""

import contextlib
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import memory
from tests.runtime.io.support import GROUPS, MATRIX, read, saved, write
from tests.support import assert_same

THEIRS = Path(__file__).parent / "written_by_systemds/v3.4"
COMPRESSED = 'format="compressed"'


@pytest.mark.parametrize(("name", "want"), {"groups": GROUPS, "shifted": GROUPS + 3, "one_block": GROUPS[:900]}.items())
def test_their_files(name, want):
    assert_same(read(THEIRS / f"{name}.cla"), want, tolerance=0)


@pytest.mark.parametrize("options", ["", ", rows_in_block=3"])
@pytest.mark.parametrize(
    "x",
    [MATRIX, GROUPS[:70], np.tile([[np.nan, -0.0], [1, 2]], (40, 1)), np.zeros((0, 3)), np.zeros((3, 0))],
    ids=["plain", "groups", "odd numbers", "no rows", "no columns"],
)
def test_round_trips(x, options):
    write(x, "x", COMPRESSED + options)
    assert_same(read("x"), x, tolerance=0)


def test_it_is_smaller_and_sparse_stays_sparse():
    dmlrun.run(f'write(compress(X), "x", {COMPRESSED})', {"X": GROUPS})
    assert os.path.getsize("x") < GROUPS.nbytes / 8
    assert_same(read("x"), GROUPS, tolerance=0)
    write(x := scipy.sparse.random_array((2100, 1500), density=1e-4, rng=0, format="csr"), "x", COMPRESSED)
    assert scipy.sparse.issparse(back := read("x")) and (back != x).nnz == 0


def copied(name):
    for path in THEIRS.glob(f"{name}*"):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, path.name)
    return name


def test_the_dictionaries_of_an_old_value_go_with_it():
    write(MATRIX, copied("groups.cla"), COMPRESSED)
    assert sorted(os.listdir()) == ["groups.cla", "groups.cla.mtd"]
    write([1], "groups.cla.dict")
    write(MATRIX, "groups.cla", COMPRESSED)
    assert read("groups.cla.dict") == [1]


def test_missing_dictionaries_are_named():
    shutil.rmtree(f"{copied('groups.cla')}.dict")
    with pytest.raises(dmlrun.DMLError, match=r"needs a dictionary that groups\.cla\.dict lacks"):
        read("groups.cla")


def test_an_encoding_that_is_not_read_is_named():
    write(np.ones((50, 1)), "x", COMPRESSED)
    one_constant_group = b"\0\0\0\1\4"
    saved(Path("x").read_bytes().replace(one_constant_group, b"\0\0\0\1\1"), "x")
    with pytest.raises(dmlrun.DMLError, match="x is compressed with the encoding RLE"):
        read("x")


def test_changed_bytes_give_a_value_or_an_error(monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    whole, rng, refused = (THEIRS / "one_block.cla").read_bytes(), random.Random(0), 400
    program = dmlrun.compile(f'rows = nrow(read("x", {COMPRESSED}))', outputs=["rows"])
    for _ in range(400):
        data = bytearray(whole)
        data[rng.randrange(150, len(data))] = rng.choice([rng.randrange(8), 127, 255])
        saved(bytes(data), "x")
        with contextlib.suppress(dmlrun.DMLError):
            program.run({})
            refused -= 1
    assert refused > 40
