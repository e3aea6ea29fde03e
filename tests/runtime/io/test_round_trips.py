"""What is written reads back the same, by its name alone."""

import gzip
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

import dmlrun
from tests.runtime.io.support import AS_FRAME, MATRIX, read, saved, write
from tests.runtime.kernels.frames.support import cells
from tests.support import assert_same, dense, printed

EXTENSIONS = [
    "csv",
    "tsv",
    "csv.gz",
    "csv.bz2",
    "ijv.xz",
    "svm.zst",
    "ijv",
    "mtx",
    "libsvm",
    "bin",
    "h5",
    "parquet",
    "npy",
]
MATRICES = {
    "plain": MATRIX,
    "transposed": MATRIX.T,
    "sparse": scipy.sparse.csr_array(MATRIX),
    "stored zeros": scipy.sparse.csr_array(([0.0, 3.0], [0, 1], [0, 1, 2]), (2, 2)),
    "zeros": np.zeros((3, 2)),
    "column": np.array([[0.0], [4.0], [0.0], [0.0]]),
    "not finite": np.array([[np.nan, np.inf], [-np.inf, 5e-324]]),
    "no rows": np.zeros((0, 3)),
}
FRAME = pd.DataFrame(
    {
        "text": pd.array(["Lee, Jo", None, 'a 5" nail', "\U0001d6d1明"], "string"),
        "whole": pd.array([2**62 + 1, -1, 0, 7], "Int64"),
        "small": pd.array([1, 2, 3, 4], "Int32"),
        "real": [0.1, 1e-9, -np.inf, 3.0],
        "single": np.array([4.1, 0, 1e10, -2], np.float32),
        "flag": pd.array([True, False, False, True], "boolean"),
    }
)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_matrices(extension, any_size):
    for x in MATRICES.values():
        write(x, f"x.{extension}")
        assert_same(read(f"x.{extension}"), x, tolerance=0)


@pytest.mark.parametrize("extension", ["csv", "ijv", "libsvm", "bin"])
def test_matrices_with_native_loops(extension, either_tier):
    x = scipy.sparse.random_array((40, 30), density=0.2, rng=1).toarray()
    write(x, f"x.{extension}")
    assert_same(read(f"x.{extension}"), x, tolerance=0)


@pytest.mark.parametrize("options", ["sparse=TRUE", 'header=TRUE, sep="::", sparse=TRUE', 'sep=" ", sparse=TRUE'])
def test_csv_options(options, any_size):
    for x in MATRICES.values():
        write(x, "x.csv", options)
        assert_same(read("x.csv"), x, tolerance=0)


@pytest.mark.parametrize("extension", ["ijv", "mtx", "libsvm", "bin"])
def test_sparse_stays_sparse(extension):
    x = scipy.sparse.random_array((30_000, 20_000), density=1e-5, rng=2, format="lil")
    x[2000:3000, :] = 0
    x[-1000:, :] = 0
    write(x := x.tocsr(), f"x.{extension}")
    back = read(f"x.{extension}")
    assert scipy.sparse.issparse(back) and back.shape == x.shape and (back != x).nnz == 0


@pytest.mark.parametrize("size", [1, 3, 1000])
def test_blocks_of_every_kind(size):
    x = np.zeros((8, 7))
    x[:3, :3], x[3:6, 3], x[4, 6], x[7, 0] = 1.5, 2, 3, 4
    for stored in (x, scipy.sparse.csr_array(x)):
        write(stored, "x.bin", f"rows_in_block={size}, cols_in_block={size}")
        Path("x.bin.mtd").unlink()
        assert_same(read("x.bin"), x, tolerance=0)


@pytest.mark.parametrize("extension", ["csv", "bin", "parquet", "ijv"])
@pytest.mark.parametrize("repeats", [0, 1, 260])
def test_frames(extension, repeats, either_tier):
    frame = FRAME.iloc[[*range(4)] * repeats].reset_index(drop=True)
    write(frame, f"f.{extension}", "header=TRUE")
    back = read(f"f.{extension}")
    assert_same(back.set_axis(FRAME.columns, axis=1) if extension == "ijv" else back, frame, tolerance=0)


@pytest.mark.parametrize("extension", ["csv", "bin", "parquet"])
def test_awkward_text(extension, any_size):
    frame = pd.DataFrame({'a,"b"': pd.array([None, "two\nlines", '"', "é", None], "string")})
    write(frame, f"f.{extension}", "header=TRUE")
    assert_same(read(f"f.{extension}"), frame)


TEXTS = [
    "=1+1",
    "'=1+1",
    "''@a",
    "-5",
    "'-5",
    "-",
    " =1",
    "a;=1",
    "'a",
    " a ",
    "\t",
    "",
    None,
    "\ufeffa",
    "sep=;",
    "#Meta·MV",
]


@pytest.mark.parametrize("options", ["", "header=TRUE", 'sep=" "', 'header=TRUE, sep="::"'])
def test_every_cell_comes_back_from_csv(options, any_size):
    texts = [*TEXTS, "a\r\nb\r", '",\n,"', ",\nb,", "c\\"]
    tables = [pd.DataFrame({"C1": pd.array([text, "x"], "string")}) for text in texts]
    counts = pd.array([None, *range(1, len(texts))], "Int64")
    tables.append(pd.DataFrame({"C1": pd.array(texts, "string"), "C2": counts, "C3": counts > 3}))
    for table in tables:
        named = table.rename(columns={"C1": " =a ", "C2": "\xa0"}) if "header" in options else table
        write(named, "f.csv", options)
        assert_same(read("f.csv"), named)


def test_every_cell_comes_back_from_text():
    table = pd.DataFrame({"C1": pd.array(TEXTS, "string"), "C2": pd.array([None, *range(len(TEXTS) - 1)], "Int64")})
    write(table, "f.ijv")
    assert_same(read("f.ijv"), table)


def test_our_csv_reads_the_same_with_the_line_ends_of_windows(any_size):
    write(table := pd.DataFrame({"C1": pd.array(["=a", " b\nc "], "string"), "C2": [1.0, 2]}), "f.csv")
    saved(Path("f.csv").read_bytes().replace(b"\n", b"\r\n"), "f.csv")
    assert_same(read("f.csv"), table)


def test_a_spreadsheet_finds_no_formula():
    texts = ["=1+1", "@SUM(A1)", "+A1", "-A1", "\t=1", "a;=1", "-5", "-1.0E-5·2", "a-b"]
    write(pd.DataFrame({"=a": texts, "n": -1.5}), "f.csv", "header=TRUE")
    fields = ["'=1+1", "'@SUM(A1)", "'+A1", "'-A1", '"\'\t=1"', '"a;=1"', "-5", "-1.0E-5·2", "a-b"]
    assert Path("f.csv").read_text(encoding="utf-8").splitlines() == ["'=a,n", *(f"{each},-1.5" for each in fields)]


@pytest.mark.parametrize("name", ["f.csv", "f.ijv"])
def test_text_that_could_not_be_read_is_not_written(name):
    with pytest.raises(dmlrun.DMLError, match="zero character"):
        write(pd.DataFrame({"a": ["b\0"]}), name)


@pytest.mark.parametrize("extension", ["bin", "parquet"])
def test_missing_numbers_and_zero_characters(extension, any_size):
    frame = pd.DataFrame({"n": pd.array([1, None], "Int64"), "s": pd.array(["a\0b", " c "], "string")})
    write(frame, f"f.{extension}")
    assert_same(read(f"f.{extension}"), frame)


@pytest.mark.parametrize("extension", ["csv", "bin", "parquet", "ijv"])
def test_transform_metadata(extension):
    frame = pd.DataFrame({"C1": pd.array(["a·1", "b·2"], "string"), "C2": pd.array([None, None], "string")})
    frame.attrs = {"distinct": [2, None], "missing": [None, "1.5"]}
    write(frame, f"f.{extension}")
    back = read(f"f.{extension}")
    assert cells(back) == cells(frame)
    assert {key: list(value) for key, value in back.attrs.items()} == frame.attrs


@pytest.mark.parametrize("value", [2**63 - 1, 0, -2.5e-7, True, "", "two\nlines\n", "größe"])
def test_scalars(value):
    write(value, "s")
    assert_same(read("s"), value, tolerance=0)


@pytest.mark.parametrize("format", ["binary", "csv", "text", "mm", "libsvm"])
def test_lists(format):
    value = {"first_layer": MATRIX, "inner": [1, [], {"a": "b"}], "rate": 0.5}
    write([0] * 12, "model")
    write(value, "model", f'format="{format}"')
    assert_same(read("model"), value)


def test_other_programs_read_our_files():
    for extension in ("csv.gz", "mtx", "npy", "parquet"):
        write(MATRIX, f"x.{extension}")
    assert gzip.decompress(Path("x.csv.gz").read_bytes()).startswith(b"1.0,2.5,0\n0,0,0\n-7.0,1.0E-5,1.23456789125E8\n")
    assert_same(dense(scipy.io.mmread("x.mtx")), MATRIX)
    assert_same(np.load("x.npy"), MATRIX)
    assert_same(pd.read_parquet("x.parquet").to_numpy(), MATRIX)


def test_other_programs_read_our_libsvm_and_our_zeros():
    write(np.array([[1.0, 2, 3], [4, 0, 6]]), "x.libsvm")
    assert Path("x.libsvm").read_text() == "3.0 1:1.0 2:2.0\n6.0 1:4.0\n"
    write(np.zeros((2, 3)), "x.mtx")
    assert_same(dense(scipy.io.mmread("x.mtx")), np.zeros((2, 3)))


def test_we_read_other_programs_files():
    np.save("ints.npy", np.asfortranarray(np.arange(6, dtype=">i2").reshape(2, 3)))
    np.save("vector.npy", np.array([True, False]))
    FRAME.to_parquet("f.parquet")
    assert read("ints.npy").tolist() == [[0, 1, 2], [3, 4, 5]]
    np.save("images.npy", np.asfortranarray(np.arange(12).reshape(2, 2, 3)))
    assert read("images.npy").tolist() == np.arange(12).reshape(2, 6).tolist()
    assert read("vector.npy").tolist() == [[1], [0]]
    assert_same(read("f.parquet", AS_FRAME), FRAME)
    with pytest.raises(dmlrun.DMLError, match="the column 'text' is not numeric"):
        read("f.parquet")


def test_the_row_labels_of_pandas_are_no_column():
    table = pd.DataFrame(MATRIX, columns=list("abc")).iloc[[3, 0, 2]]
    table.to_parquet("f.parquet")
    assert_same(read("f.parquet"), MATRIX[[3, 0, 2]])
    assert_same(read("f.parquet", AS_FRAME), table.reset_index(drop=True))
    table.rename_axis("id").to_parquet("named.parquet")
    assert list(read("named.parquet", AS_FRAME)) == ["a", "b", "c", "id"]
    write(table.rename(columns={"c": "__index_level_0__"}), "ours.parquet")
    assert read("ours.parquet").shape == (3, 3)


def test_decimals_become_the_nearest_doubles():
    cents = range(0, 10**6, 997)
    pd.DataFrame({"price": [Decimal(each) / 100 for each in cents]}).to_parquet("f.parquet")
    assert read("f.parquet").ravel().tolist() == [each / 100 for each in cents]


@pytest.mark.parametrize("options", ["", "header=TRUE"])
@pytest.mark.parametrize("x", [np.zeros((3, 0)), np.zeros((0, 0)), pd.DataFrame(index=range(3))])
def test_csv_with_no_columns(x, options):
    write(x, "x.csv", options)
    back = read("x.csv")
    assert (type(back), back.shape) == (type(x), x.shape)


@pytest.mark.parametrize("shape", [(2, 2), (600, 600)], ids=["dense", "sparse"])
def test_last_of_a_repeated_cell_wins(shape, any_size):
    x = read(saved("2 2 5\n1 1 1\n0 0 0\n2  2\t7\n", "x.ijv"), f"rows={shape[0]}, cols={shape[1]}")
    assert dense(x)[:2, :2].tolist() == [[1, 0], [0, 7]]


@pytest.mark.parametrize("shape", [(2, 2), (600, 600)], ids=["dense", "sparse"])
@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_matrix_market_adds_up_a_repeated_cell_as_scipy_does(shape, symmetry, any_size):
    lines = "2 1 5\n2 2 1\n2 1 7\n1 1 3\n1 1 -3\n"
    saved(f"%%MatrixMarket matrix coordinate real {symmetry}\n{shape[0]} {shape[1]} 5\n{lines}", "x.mtx")
    assert_same(dense(read("x.mtx")), scipy.io.mmread("x.mtx").toarray())


def test_arguments_may_be_computed():
    script = """
        for (sep in 1:2) {
          name = "x" + sep
          write(as.matrix(sep), name, format=ifelse(sep == 1, "csv", "binary"))
          print(sum(read(name, rows=sep / sep)))
        }"""
    assert printed(script) == "1.0\n2.0"
