from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun.cli.site import files
from tests.runtime.io.support import AS_FRAME, MATRIX, read, saved, write
from tests.support import assert_same


@pytest.mark.parametrize("extension", ["csv", "ijv", "mtx", "svm", "bin", "h5", "parquet", "npy"])
def test_matches_are_stacked_in_the_order_of_their_numbers(extension):
    for number in (10, 2):
        write(number * MATRIX, f"in/{number}/x.{extension}")
    for pattern in ("in/*/x.*", f"**/x.{extension}"):
        assert_same(read(pattern, "rows=8"), np.vstack([2 * MATRIX, 10 * MATRIX]))


def test_each_file_is_read_by_its_own_mtd():
    write(MATRIX, "a.csv", 'sep=";", header=TRUE')
    write(MATRIX, "b.csv")
    assert_same(read("?.csv"), np.vstack([MATRIX, MATRIX]))
    write(MATRIX.T, "c.csv")
    with pytest.raises(dmlrun.DMLError, match=r"c\.csv has other columns than a\.csv"):
        read("?.csv")


def test_headers_and_hidden_files():
    for name, text in {"1.csv": "a,b\n1,2\n", "2.csv": "b,a\n4,3\n", "_3.csv": "?", ".4.csv": "?"}.items():
        saved(text, name)
    assert read("*.csv", f"header=TRUE, {AS_FRAME}").to_dict("list") == {"a": ["1", "3"], "b": ["2", "4"]}


@pytest.mark.parametrize("extension", ["csv", "bin"])
def test_frames_that_each_have_a_header(extension):
    options = "header=TRUE" * (extension == "csv")
    for name in "12":
        write(pd.DataFrame({"=a": [name], "b": ["x"]}), f"{name}.{extension}", options)
    assert read(f"*.{extension}").to_dict("list") == {"=a": ["1", "2"], "b": ["x", "x"]}
    write(pd.DataFrame({"c": ["3"], "d": ["x"]}), f"3.{extension}", options)
    with pytest.raises(dmlrun.DMLError, match=r"header differs|names its columns otherwise"):
        read(f"*.{extension}")


def test_only_a_part_may_lack_the_header():
    for name, text in {"part-0": "a\nx\n", "part-1": "y\n", "q": "z\n"}.items():
        saved(text, name)
    options = f'format="csv", header=TRUE, {AS_FRAME}'
    assert read("part-*", options).to_dict("list") == {"a": ["x", "y"]}
    with pytest.raises(dmlrun.DMLError, match="header differs"):
        read("*", options)


def test_partitions_give_columns():
    for year in (1, 2, 3):
        Path(f"t/year={year}").mkdir(parents=True)
        pd.DataFrame({"v": [5.0]}).to_parquet(f"t/year={year}/0.parquet")
    assert_same(read("t/year=[13]/*.parquet"), np.array([[5.0, 1], [5, 3]]))


def test_a_file_with_the_very_name_comes_first():
    write(MATRIX, "x[1].csv")
    write(2 * MATRIX, "x1.csv")
    assert_same(read("x[1].csv"), MATRIX)
    with pytest.raises(dmlrun.DMLError, match=r"cannot read y\*: no file matches"):
        read("y*")


@pytest.mark.parametrize("name", ["*.csv", "../*.csv", "*/../../x.csv", "s3://data/x.csv", "https://127.0.0.1:1/x.csv"])
def test_a_site_takes_no_pattern_and_no_url(name, tmp_path):
    for path in ("x.csv", "root/x.csv", "root/in/x.csv"):
        write(MATRIX, path)
    with pytest.raises(dmlrun.DMLError, match="under the site's root"):
        files.found(tmp_path / "root", name)
