"""Executors read and write what CP does, with the same errors, and a write is as safe."""

import gzip
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.banded import moving
from dmlrun_runtime.io.files import binary_frame
from dmlrun_runtime.kernels.frames.columns import NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.spark import jobs
from tests.runtime.spark.support import never_collected, same_error_on_spark, same_on_spark
from tests.support import ON_SPARK, assert_same

pytestmark = [ON_SPARK, pytest.mark.usefixtures("tiny")]

X = np.random.default_rng(0).normal(size=(90, 5)).round(2)
TABLE = pd.DataFrame({"name": pd.array([f'é "{at}",\nb' for at in range(70)], "string"), "size": np.arange(70.0)})
GAPS = pd.DataFrame(
    {
        "name": pd.array([f"é {at}" if at % 30 < 10 else None for at in range(2100)], "string"),
        "count": pd.array([at if at % 30 < 12 else None for at in range(2100)], "Int64"),
    }
)
AWKWARD = pd.DataFrame(
    {"=a": pd.array(["=a", " b\r\n", "", None] * 30, "string"), "n": pd.array([None, 1, 2] * 40, "Int64")}
)
ROWS = "".join(f"{at},{at / 4},-{at}\n" for at in range(1, 120))


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def described(name):
    return json.loads(Path(f"{name}.mtd").read_text()) | {"created": ""}


def read(arguments, mode):
    return dmlrun.run(f"R = read({arguments})", {}, "R", exec=mode)["R"]


@pytest.mark.parametrize(
    ("value", "name", "options"),
    [
        (X, "x.csv", ', header=TRUE, sep=";"'),
        (X, "x.csv.gz", ""),
        (X, "x.csv.bz2", ""),
        (AWKWARD, "f.csv", ", header=TRUE"),
        (X, "x.parquet", ""),
        (X, "x.bin", ", rows_in_block=4"),
        (scipy.sparse.random_array((2100, 1200), density=1e-4, rng=0).tocsr(), "x.bin", ""),
        (TABLE, "f.csv", ", header=TRUE"),
        (TABLE, "f.parquet", ""),
        (GAPS, "f.bin", ""),
        (GAPS[:60], "f.ijv", ""),
        (X * (np.arange(90) % 45 < 20)[:, None], "x.ijv.gz", ""),
        (X * 0, "x.ijv", ""),
        (X * (X > 0), "x.libsvm", ""),
    ],
)
def test_parts_that_executors_write_read_back_anywhere(value, name, options):
    dmlrun.run(f'write(X, "{name}"{options}); write(X, "one.{name}"{options})', {"X": value}, exec="singlenode")
    want, alone = read(f'"{name}"', "singlenode"), described(name)
    with never_collected():
        dmlrun.run(f'write(read("one.{name}"), "{name}"{options})', exec="spark")
    assert len(os.listdir(name)) > 1
    assert described(name) == alone
    for mode in ("singlenode", "spark"):
        assert_same(read(f'"{name}"', mode), want, tolerance=0)
    assert not [each for each in os.listdir() if each.startswith(".")]


@pytest.mark.parametrize(
    ("data", "arguments"),
    [
        (("\ufeff\na,b,c\n" + ROWS + "\n" + ROWS + ",,\n" * 200).replace("\n", "\r\n").encode(), "header=TRUE"),
        ((ROWS + ",,\n" * 200).encode(), "rows=125, default=7"),
        (ROWS.rstrip().encode("utf-16"), "format='csv'"),
        (("1\n\n2\n" * 150 + "\n\n").encode(), "default=0"),
    ],
    ids=["from a spreadsheet", "empty rows that are declared", "UTF-16", "one column"],
)
def test_csv_is_cut_only_between_rows(data, arguments, tmp_path):
    (tmp_path / "x.csv").write_bytes(data)
    (tmp_path / "x.csv.gz").write_bytes(gzip.compress(data))
    assert same_on_spark(f'R = list(read("x.csv", {arguments}), read("x.csv.gz", {arguments}))')["shuffles"] >= 2


def test_a_quote_in_a_bare_field_does_not_move_the_cuts():
    Path("f.csv").write_text('5",a\n' + '1,"b\n\n\n\nc"\n' * 150)
    assert same_on_spark('R = read("f.csv", data_type="frame")')["shuffles"]


@pytest.mark.parametrize(
    ("lines", "cell"), [('1,",2\n3,a,4\n', '"'), ('1,"a\\"\n\\\\",2\n3,a,4\n', 'a"\n\\')], ids=["stray", "backslash"]
)
def test_other_quotings(lines, cell):
    Path("f.csv").write_text(lines * 100)
    assert same_on_spark('R = read("f.csv", data_type="frame")')["shuffles"]
    assert read('"f.csv", data_type="frame"', "spark").C2.tolist() == [cell, "a"] * 100


def test_csv_parts_whose_headers_differ():
    Path("x.csv").mkdir()
    for number, header in ((2, "a,b,c"), (10, '"b","c","a"')):
        Path(f"x.csv/part-{number}").write_text(f"{header}\n{ROWS}")
    rows = np.loadtxt(ROWS.splitlines(), delimiter=",")
    assert_same(read('"x.csv", header=TRUE', "spark"), np.vstack([rows, rows[:, [2, 0, 1]]]))


def test_parquet_parts_in_folders_are_joined_by_name():
    for year, table in ((9, pd.DataFrame({"a": range(45), "b": None})), (10, pd.DataFrame({"b": X[:, 0], "a": 0.5}))):
        Path(f"t.parquet/year={year}").mkdir(parents=True)
        table.to_parquet(f"t.parquet/year={year}/0")
    assert same_on_spark('R = list(read("t.parquet"), read("t.parquet", data_type="frame"))')["shuffles"]
    assert_same(read('"t.parquet"', "spark")[44:46], np.array([[44, np.nan, 9], [0.5, X[0, 0], 10]]))


def test_a_named_range_of_pandas_runs_on_through_the_row_groups():
    pd.DataFrame({"x": np.arange(90.0)}, pd.RangeIndex(5, 95, name="id")).to_parquet("t.parquet", row_group_size=20)
    same_on_spark('R = read("t.parquet")')


def test_a_pipe_is_for_the_driver():
    os.mkfifo("x.csv")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(Path("x.csv").write_text, ROWS)
        assert_same(read('"x.csv"', "spark"), np.loadtxt(ROWS.splitlines(), delimiter=","))
        dmlrun.run('write(X, "x.bin")', {"X": X})
        text = pool.submit(Path("x.csv").read_text)
        dmlrun.run('write(read("x.bin"), "x.csv")', exec="spark")
        assert_same(np.loadtxt(text.result().splitlines(), delimiter=","), X)


def test_an_empty_field_is_refused_alike():
    Path("x.csv").write_text(f"{ROWS}1,,3\n")
    assert "x.csv:120: field 2 is empty" in same_error_on_spark('R = read("x.csv")')


@pytest.mark.parametrize("row", ["1,é,3", "1,2", '1,"2,3', "1,\0,3"])
def test_a_bad_row_is_named_with_its_line_and_that_of_the_script(row, tmp_path, capfd):
    (tmp_path / "x.csv").write_text(f"é,b,c\n{ROWS}{row}\n{ROWS}", encoding="utf-8")
    errors = []
    for mode in ("singlenode", "spark"):
        with pytest.raises(dmlrun.DMLError, match=r"<script>:2:\d+: error: x.csv:121: ") as caught:
            dmlrun.run('s = 1\nX = read("x.csv", header=TRUE)\nprint(sum(X))', exec=mode)
        errors.append((type(caught.value), str(caught.value)))
    assert errors[0] == errors[1]
    assert capfd.readouterr() == ("", "")


def test_blocks_of_a_binary_frame_may_differ_in_type():
    """SystemDS writes `as.frame(X)` so on Spark, and reads it back as doubles."""
    blocks = [np.ones(700, bool), np.full(700, 2**30 + 1, np.int32), np.full(700, 4.1, np.float32)]
    binary_frame.write_bands([(700 * at, Frame([NumberColumn(each)])) for at, each in enumerate(blocks)], Path("f.bin"))
    want = pd.DataFrame({"C1": np.repeat([1.0, 2**30 + 1, 4.1], 700)})
    for mode in ("singlenode", "spark"):
        with never_collected():
            assert_same(read('"f.bin", data_type="frame"', mode), want, tolerance=0)


@pytest.mark.parametrize("factor", [1, 0])
def test_matrix_market_is_written_as_one_file(factor):
    dmlrun.run('write(X, "x.bin"); write(X, "one.mtx")', {"X": X * factor})
    with never_collected():
        dmlrun.run('write(read("x.bin"), "x.mtx")', exec="spark")
    assert Path("x.mtx").read_text() == Path("one.mtx").read_text()


CELLS = "".join(f"{at * 7 % 40 + 1} {at % 5 + 1} {at}\n" for at in range(150))  # each comes several times


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (CELLS, "rows=60, cols=5"),
        (
            "%%MatrixMarket matrix coordinate real skew-symmetric\n" + "% é\n" * 150 + "40 40 150\n" + CELLS,
            "format='mm'",
        ),
        ("".join(f"{at % 3} {at // 9 + 1}:{at}\n" + "\n" * 500 * (at == 50) for at in range(99)), "format='libsvm'"),
    ],
    ids=["ijv", "mm", "libsvm"],
)
def test_listed_cells_reach_their_bands_in_order(text, arguments):
    Path("x").write_text(text, encoding="utf-8")
    assert same_on_spark(f'R = read("x", {arguments})')["shuffles"]


@pytest.mark.parametrize(
    ("line", "arguments"), [("41 1 1", ""), ("1 1 one", ", data_type='frame', schema='INT32,INT32,INT32,INT32,INT32'")]
)
def test_a_bad_cell_is_named_with_its_line(line, arguments):
    Path("x").write_text(f"{CELLS}{line}\n")
    assert "x:151: " in same_error_on_spark(f'R = read("x", rows=40, cols=5{arguments})')


def test_a_write_that_fails_on_an_executor_leaves_the_old_file(monkeypatch):
    dmlrun.run('write(X, "x.csv")', {"X": X})
    before, by_rows = sorted(os.listdir()), moving.by_rows

    def failing(x):
        def band_of(span, band):
            if span.stop == 90:
                raise OSError(28, "No space left on device")
            return band

        return moving.like(x, moving.node_of(band_of, [by_rows(x)], 40))

    monkeypatch.setattr("dmlrun_runtime.banded.files.writing.by_rows", failing)
    with pytest.raises(dmlrun.DMLError, match=r"cannot write x\.csv: No space left"):
        dmlrun.run('write(X + 1, "x.csv")', {"X": X}, exec="spark")
    assert sorted(os.listdir()) == before
    assert_same(read('"x.csv"', "hybrid"), X)


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")
    with pytest.raises(dmlrun.DMLError, match="left as it is"):
        dmlrun.run('write(X, "mine", format="csv")', {"X": X}, exec="spark")
    assert os.listdir("mine") == ["notes.txt"]


class LosesSpills:
    """As standard output: at each print, the executors lose what they have kept."""

    def __init__(self, action=lambda: None):
        self._action = action

    def write(self, text):
        jobs.Jobs.latest.clear_spills()
        self._action()

    def flush(self):
        pass


def test_a_matrix_outlives_its_file_being_replaced(monkeypatch):
    dmlrun.run('write(X, "x.bin")', {"X": X})
    monkeypatch.setattr("sys.stdout", LosesSpills())
    script = 'X = read("x.bin"); write(X + 1, "x.bin"); print(1); R = X * 2'
    assert_same(dmlrun.run(script, {}, "R", exec="spark")["R"], X * 2)
    assert_same(read('"x.bin"', "hybrid"), X + 1)


def test_an_item_outlives_its_list_being_replaced(monkeypatch):
    dmlrun.run('write(list(X), "items", format="binary")', {"X": X})
    monkeypatch.setattr("sys.stdout", LosesSpills())
    script = 'X = as.matrix(read("items")[1]); write(list(X + 1), "items", format="binary"); print(1); R = X * 2'
    assert_same(dmlrun.run(script, {}, "R", exec="spark")["R"], X * 2)


def test_a_lost_band_is_not_read_from_a_file_that_another_program_has_changed(monkeypatch):
    dmlrun.run('write(X, "x.bin")', {"X": X})
    monkeypatch.setattr("sys.stdout", LosesSpills(lambda: dmlrun.run('write(-X, "x.bin")', {"X": X})))
    with pytest.raises(dmlrun.DMLError, match="as it was when the script read it"):
        dmlrun.run('X = read("x.bin"); for (i in 1:2) { print(sum(X * i)) }', exec="spark")
