"""Files that a release wrote must always open. Add to the samples when a format grows, and never write them again."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dmlrun
from tests.runtime.io.support import GROUPS, MATRIX, read
from tests.support import assert_same

SAMPLES = Path(__file__).parent / "written_by_dmlrun"

FRAME = pd.DataFrame(
    {
        'a,"b"': pd.array(["Lee, Jo", None, 'two\n5" lines \U0001d6d1'], "string"),
        "whole": pd.array([2**62 + 1, -1, 0], "Int64"),
        "small": pd.array([1, 2, 3], "Int32"),
        "real": [0.1, np.nan, -np.inf],
        "single": np.array([4.1, 0, 1e10], np.float32),
        "flag": pd.array([True, False, True], "boolean"),
    }
)
GAPS = FRAME.assign(whole=pd.array([7, None, 0], "Int64"), flag=pd.array([None, False, True], "boolean"))
META = pd.DataFrame({"C1": pd.array(["a·1", "b·2"], "string"), "C2": pd.array([None, None], "string")})
META.attrs = {"distinct": [2, None], "missing": [None, "1.5"]}

# Version 1 of the format neither quoted padding nor escaped formulas.
AWKWARD = pd.DataFrame(
    {
        "=a": pd.array(["=1+1", "'=1+1", "''-x", "padded", ",\nb,", 'c:\\"d\\', None], "string"),
        "n": pd.array([1, None, -3, 4, 5, 6, 7], "Int64"),
    }
)

EXACT = AWKWARD.assign(**{"=a": pd.array(["=1+1", "'=1+1", "''-x", " padded ", "a\r\nb", "", None], "string")})

VALUES = {
    "exact.csv": EXACT,
    "exact.ijv": EXACT.drop(4).reset_index(drop=True).set_axis(["C1", "C2"], axis=1),
    "groups.cla": GROUPS[:300],
    **{f"m.{end}": MATRIX for end in ("csv.bz2", "csv.xz", "csv.zst", "svm")},
    **{f"m.{end}": MATRIX for end in ("csv", "csv.gz", "tsv", "ijv", "mtx", "libsvm", "bin", "h5", "parquet", "npy")},
    "separators.csv": MATRIX,
    "separators.libsvm": MATRIX,
    "blocks.bin": MATRIX,
    **dict.fromkeys(("sparse.csv", "plain.csv.bz2", "named.h5"), MATRIX),
    "zeros.mtx": np.zeros((2, 3)),
    "list.libsvm": [MATRIX],
    "awkward.csv": AWKWARD,
    "awkward.ijv": AWKWARD.fillna({"n": 0}).drop(4).reset_index(drop=True).set_axis(["C1", "C2"], axis=1),
    "parts.csv": pd.DataFrame({name: pd.array([name] * 90, "string") for name in ("name", "kind")}),
    "frame.csv": FRAME,
    "frame.bin": GAPS,
    "frame.parquet": GAPS,
    **{f"meta.{end}": META for end in ("csv", "ijv", "bin", "parquet")},
    "list": {"first_layer": MATRIX, "inner": [2**63 - 1, True], "note": "two\nlines\n"},
}


@pytest.mark.parametrize("name", VALUES)
def test_values(name, any_size):
    value = read(SAMPLES / name)
    assert_same(value, VALUES[name], tolerance=0)
    if name.startswith("meta"):
        assert value.attrs == META.attrs


def test_a_write_that_was_killed_after_its_commit():
    shutil.copytree(SAMPLES / "committed", ".x.csv.dmlrun")
    assert_same(read("x.csv"), MATRIX, tolerance=0)


def test_a_lineage_trace():
    """It has an input's digest, a drawn seed and a model from paramserv."""
    trace = (SAMPLES / "trace.txt").read_text(encoding="utf-8")
    assert_same(dmlrun.replay(trace, {"X": MATRIX}), np.array([[2.166973623851861], [0.590060949063581]]))
