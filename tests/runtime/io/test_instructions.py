"""The file opcodes of instruction lists."""

import os
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.runtime.io.support import MATRIX, read, saved, write
from tests.support import assert_same

DECLARE = "CP°createvar°X°x.csv°false°MATRIX°csv°4°3°-1°-1°copy°false°,°true°0.0°"
TEMPORARY = "CP°createvar°X°x.csv°true°MATRIX°binary°4°3°1000°-1°copy"
DOUBLE = "CP°*°A·MATRIX·FP64°2·SCALAR·INT64·true°X·MATRIX·FP64"


def remove(delete, name="X"):
    return f"CP°rmfilevar°{name}·MATRIX·FP64°{delete}·SCALAR·BOOLEAN·true"


def run(*instructions, **variables):
    return dmlrun.execute("\n".join(instructions), variables)


def test_createvar_with_options():
    saved("a;b\n1;NA\n;?\n", "x.csv")
    x = run("CP°createvar°X°¶name¶.csv°false°MATRIX°csv°-1°-1°-1°-1°copy°true°;°true°1.5°?·n/a·", name="x")["X"]
    assert_same(x, np.array([[1, np.nan], [1.5, np.nan]]))


def test_mvvar_to_a_file():
    assert run("CP°mvvar°A°moved°binary", A=MATRIX) == {}
    assert_same(read("moved"), MATRIX)


def test_rmfilevar_deletes_the_file_of_its_variable():
    write(MATRIX, "x.csv")
    assert run(DECLARE, "CP°mvvar°X°Y", remove("true", "Y")) == {}
    assert os.listdir() == []


@pytest.mark.parametrize(
    "program",
    [
        [DECLARE, remove("false")],
        [TEMPORARY, DOUBLE, remove("true")],
        [DECLARE, TEMPORARY, DOUBLE, remove("true")],
        [DECLARE, "CP°cpvar°A°X", remove("true")],
        [DECLARE.replace("°X°", "°P°"), "CP°cpvar°P°X", DOUBLE, remove("false")],
        [DECLARE, remove("true", "A")],
    ],
)
def test_rmfilevar_leaves_other_files(program):
    write(MATRIX, "x.csv")
    before = Path("x.csv").read_bytes()
    assert not any(name.startswith("_") for name in run(*program, A=MATRIX))
    assert Path("x.csv").read_bytes() == before


def test_rmfilevar_saves_a_result():
    run(DECLARE, DOUBLE, remove("false"), A=MATRIX)
    assert_same(read("x.csv"), 2 * MATRIX)


def test_attached_name_is_kept_as_it_was():
    rename = "CP°assignvar°other·SCALAR·STRING·true°name·SCALAR·STRING"
    run("CP°attachfiletovar°A·MATRIX·FP64°name·SCALAR·STRING", rename, remove("false", "A"), A=MATRIX, name="first")
    assert_same(read("first"), MATRIX)


def test_attach_before_the_first_use():
    write(MATRIX, "y.csv")
    assert_same(run(DECLARE, "CP°attachfiletovar°X·MATRIX·FP64°y.csv·SCALAR·STRING·true")["X"], MATRIX)


@pytest.mark.parametrize("scheme", ["ROW_WISE", "COLUMN_WISE", "COLUMN_BLOCK_WISE_N,2"])
@pytest.mark.parametrize("x", [MATRIX, scipy.sparse.csr_array(MATRIX), scipy.sparse.csr_array((4, 3))])
def test_indexing_a_partition(scheme, x, monkeypatch):
    monkeypatch.delattr("dmlrun_runtime.io.files.partitions.PartitionedMatrix.to_block")
    bounds = "°".join(f"{bound}·SCALAR·INT64·true" for bound in (3, 4, 2, 3))
    index = f"CP_FILE°rightIndex°P·MATRIX·FP64°{bounds}°R·MATRIX·FP64"
    result = run(f"CP°partition°A·MATRIX·FP64°P·MATRIX·FP64°{scheme}", index, "CP°rmvar°P", A=x)
    assert_same(result["R"], x[2:4, 1:3])
