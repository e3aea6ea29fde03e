import re
import subprocess
import sys
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import dmlrun
from dmlrun_runtime.kernels.frames import columns
from dmlrun_runtime.kernels.frames.edited import EditedColumn
from tests.runtime.kernels.frames.support import cells
from tests.support import assert_same, printed, value_of

pytestmark = pytest.mark.usefixtures("either_size")


def people():
    return pd.DataFrame(
        {
            "name": pd.array(["ann", None, "cy"], "string"),
            "age": pd.array([31, None, 2**60 + 1], "Int64"),
            "rank": pd.array([1, 2, 3], "Int32"),
            "score": [1.5, np.nan, -2.0],
            "share": np.array([0.5, 0.25, 1], np.float32),
            "ok": pd.array([True, None, False], "boolean"),
        }
    )


def test_every_type_crosses_to_pandas_and_back():
    assert_same(value_of("rbind(F[1:2,], F[3,])", F=people()), people())


def test_arrow_tables_with_offsets_chunks_and_dictionaries():
    flags = pa.chunked_array([pa.array([True] * 9 + [None, False])[8:], pa.array([], pa.bool_()), [True]])
    table = pa.table({"f": flags, "d": pa.array(["u", None, "v", "u"]).dictionary_encode(), "n": [1, None, 3, 4]})
    assert cells(value_of("F", F=table)) == [[True, "u", 1], [None, None, None], [False, "v", 3], [True, "u", 4]]


@pytest.mark.parametrize(
    ("column", "want"),
    [
        (pd.arrays.SparseArray([1.5, 0]), [1.5, 0]),
        (np.array([1.5, 2], ">f8"), [1.5, 2]),
        (np.array([1, 2], ">i4"), [1, 2]),
        (np.array([1.5, 2], np.longdouble), [1.5, 2]),
        (pd.PeriodIndex(["2020-01", None], freq="M"), ["2020-01", None]),
        (pd.Series([UUID(int=1)]), ["00000000-0000-0000-0000-000000000001"]),
        (pd.Series(["a\ud800", "b"], dtype=object), ["a?", "b"]),
    ],
)
def test_less_usual_columns_of_pandas(column, want):
    assert cells(value_of("F", F=pd.DataFrame({"a": column}))) == [[cell] for cell in want]


def test_rbind_keeps_the_digits_of_long_integers():
    got = value_of("rbind(as.frame(A), as.frame(B))", A=np.array([[-16777217.0, 7]]), B=np.array([[4.1, 0.5]]))
    assert cells(got) == [[-16777217, 7], [4.1, 0.5]]
    assert list(got.dtypes) == [np.float64, np.float32]


def test_writes_are_seen_through_no_other_name():
    given = people()
    script = """
        F[1,4] = 0; G = F; part = F[1:2,]; column = F[,4]; L = list(F)
        for (i in 1:3) { F[i,1] = "n" + i; F[i,2] = i; F[i,4] = 7 }
        kept = as.frame(L[1])
    """
    got = dmlrun.run(script, {"F": given}, ["F", "G", "part", "column", "kept"])
    before = people().assign(score=[0, np.nan, -2.0])
    assert_same(given, people())
    assert_same([got["G"], got["kept"], got["part"], got["column"]], [before, before, before[:2], before[["score"]]])
    assert cells(got["F"][["name", "age", "score"]]) == [["n1", 1, 7], ["n2", 2, 7], ["n3", 3, 7]]


def test_a_loop_of_cell_updates_copies_each_column_once(monkeypatch):
    copied = []
    for kind in (columns.NumberColumn, columns.TextColumn, columns.ArrowColumn):
        monkeypatch.setattr(kind, "copy", lambda self, copy=kind.copy: copied.append(len(self)) or copy(self))
    monkeypatch.setattr(
        EditedColumn,
        "__init__",
        lambda self, base, new=EditedColumn.__init__: copied.append(len(base)) or new(self, base),
    )
    script = "for (i in 2:50) { F[i,1] = as.scalar(F[i-1,1]) + 'a'; F[i,2] = F[i-1,2] }"
    got = dmlrun.run(script, {"F": pd.DataFrame({"s": [""] * 50, "n": np.arange(50.0) + 5})}, ["F"])["F"]
    assert cells(got)[-1] == ["a" * 49, 5.0]
    assert copied.count(50) == 2


def test_narrowing_keeps_every_double():
    x = np.array([[4.1, 16777217, 1e30, np.nan, 2.0**63], [0.5, 0.5, np.inf, 1, 1]])
    assert_same(value_of("as.matrix(rbind(as.frame(X), as.frame(X)))", X=x), np.vstack([x, x]), 0)


def test_detected_types_agree_with_systemds():
    words = [["cafe", "t", "1.0", "12345.678", "x", "1e5", "+3", "3000000000"], ["dead01", *"F01y", "inf", *"41"]]
    want = ["HASH32", "BOOLEAN", "BOOLEAN", "FP64", "CHARACTER", "FP32", "FP32", "INT64"]
    assert cells(value_of("detectSchema(F)", F=pd.DataFrame(words))) == [want]


def test_detection_sees_a_late_stray_value():
    assert cells(value_of("detectSchema(F)", F=pd.DataFrame({"a": ["7"] * 10_001 + ["seven"]}))) == [["STRING"]]


@pytest.mark.parametrize("gap", ["NaN", "frame('', rows=1, cols=1)"])
@pytest.mark.parametrize("column", [[1, None, 3], [1, 2, 3]])
def test_a_missing_cell_stays_missing_in_a_column_of_numbers(gap, column):
    script = f"G = F; F[1, 1] = 5; F[2, 1] = 6; F[3, 1] = {gap}"
    result = dmlrun.run(script, {"F": pd.DataFrame({"a": pd.array(column, "Int64")})}, ["F", "G"])
    assert (cells(result["F"]), cells(result["G"])) == ([[5], [6], [None]], [[each] for each in column])


def test_a_dropped_number_is_missing():
    assert cells(value_of("dropInvalidLength(F, as.matrix(1))", F=pd.DataFrame({"a": [1, 22]}))) == [[1], [None]]


def test_comparisons_of_missing_and_mixed_cells():
    left = pd.DataFrame({"a": ["x", None, None], "b": ["10", "9.0", "2"]})
    right = pd.DataFrame({"a": ["x", None, "y"], "b": [9, 9, 10]})
    assert cells(value_of("A != B", A=left, B=right)) == [[False, True], [False, False], [True, True]]
    assert cells(value_of("A < B", A=left, B=right)) == [[False, False], [False, False], [False, True]]


def test_lists_of_frames():
    one = pd.DataFrame({"a": ["1", "TRUE"]})
    assert_same(value_of("as.matrix(list(F))", F=one), np.ones((2, 1)))
    assert cells(value_of("rbind(list(F, F))", F=one)) == [["1"], ["TRUE"]] * 2
    assert cells(value_of("as.frame(list(1, 2.5))")) == [[1.0], [2.5]]


def test_frames_with_no_rows():
    empty = "E = removeEmpty(target=F, margin='rows', select=matrix(0, 3, 1), empty.return=FALSE);"
    uses = "print(nrow(rbind(E, F)) + ' ' + ncol(as.matrix(E)) + ' ' + ncol(map(E, 'x -> x')) + ' ' + nrow(E == E))"
    assert printed(empty + uses, {"F": people()}) == "3 6 6 0"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("G = F[4,1]", "[4, 1] is not inside a 3x6 frame"),
        ("F[1:2,1] = F[1,1]; G = F", "cannot put a 1x1 frame into a 2x1 range"),
        ("F[1,3] = 2^40; G = F", "does not fit into a column of INT32"),
        ("G = as.matrix(F)", "in column 1 (name), the cell 'ann' is not a number"),
        ("G = cbind(F, F[1,])", "frames of 3x6 and 1x6"),
        ("G = cbind(F, matrix(1, 3, 1))", "frame"),
        ("G = frame(['a', 'b', 'c'], rows=2, cols=2)", "cannot fill a 2x2 frame with 3 values"),
        ("G = frame('a', rows=1, cols=1, schema=['STRNG'])", "did you mean STRING?"),
        ("G = frame('a', rows=2000000000, cols=2000000000)", "GiB of memory"),
        ("G = applySchema(F[,4], as.frame('INT32'))", "1.5 does not fit into a column of INT32"),
        ("G = dropInvalidType(F, typeof(F[,1]))", "needs a row of 6 types"),
    ],
)
def test_errors(script, message):
    with pytest.raises(dmlrun.DMLError, match=re.escape(message)):
        dmlrun.run(script, {"F": people()}, ["G"])


def test_scripts_do_not_load_pandas(tmp_path):
    (tmp_path / "t.csv").write_text("a,1\nb,\n" * 40_000)
    script = """
        F = read('t.csv', data_type='frame', format='csv')
        F = removeEmpty(target=rbind(F, F[1,]), margin='rows', select=seq(0, 80000))
        [X, M] = transformencode(target=cbind(F, as.frame(seq(1, 80000))), spec='{ids: true, recode: [1, 3]}')
        print(sum(X[,1]))
    """
    program = "import sys, dmlrun; dmlrun.run(sys.argv[1]); print('pandas' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", program, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "120000.0\nFalse\n", run.stderr


def test_an_empty_hash_is_a_gap_and_nan_is_none():
    """As SystemDS 3.4.0 detects them."""
    frame = pd.DataFrame({"hash": ["a1b2c3", "", "ffee01"], "number": [1.5, np.nan, 2]})
    found = value_of("detectSchema(applySchema(F, detectSchema(F)))", F=frame)
    assert found.iloc[0].tolist() == ["HASH32·n", "FP32"]
