"""Parquet as pandas, Spark and Polars save it."""

import datetime
import itertools
import subprocess
import sys
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import dmlrun
from dmlrun_runtime.io.files import parquet as reader
from tests.runtime.io.support import AS_FRAME, MATRIX, read, write
from tests.runtime.kernels.frames.support import cells
from tests.support import assert_same, value_of


def parts(*tables, names=None, **options):
    for name, columns in zip(names or map(str, range(len(tables))), tables, strict=True):
        (path := Path("t.parquet", name)).parent.mkdir(parents=True, exist_ok=True)
        parquet.write_table(pa.table(columns), path, **options)
    return "t.parquet"


def test_parts_are_joined_by_name():
    parts({"a": [1], "b": [10.0]}, {"b": [20.0], "a": [2]})
    assert read("t.parquet").tolist() == cells(read("t.parquet", AS_FRAME)) == [[1, 10], [2, 20]]


@pytest.mark.parametrize("options", ["", AS_FRAME])
def test_parts_with_other_columns_are_refused(options):
    with pytest.raises(dmlrun.DMLError, match=r"t\.parquet/1 has other columns than t\.parquet/0: they differ in 'b'"):
        read(parts({"a": [1], "b": [2]}, {"a": [1], "c": [2]}), options)


def test_types_that_differ_by_gaps():
    nothing = pa.array([None], pa.float64())
    parts(
        {"n": [1, 2], "s": pa.nulls(2), "b": pa.nulls(2)},
        {"n": [2.5], "s": nothing, "b": [True]},
        {"n": pa.array([4], pa.int32()), "s": pa.array(["x"]).dictionary_encode(), "b": nothing},
        {"n": pa.array([], pa.int64()), "s": pa.nulls(0), "b": pa.nulls(0)},
        {"n": [5], "s": pa.array(["y"], pa.large_string()), "b": [False]},
    )
    want = [[1, None, None], [2, None, None], [2.5, None, True], [4, "x", None], [5, "y", False]]
    assert cells(read("t.parquet", AS_FRAME)) == want


def test_text_is_not_joined_with_numbers():
    with pytest.raises(dmlrun.DMLError, match=r"the column 'a' is string in t\.parquet/1"):
        read(parts({"a": [1]}, {"a": ["x"]}), AS_FRAME)


def test_the_keys_of_folders_are_columns():
    table = pd.DataFrame({"x": [1.0, 2, 3], "year": [9, 10, 10], "zip": ["01234", "a/b c", None]})
    table.to_parquet("t.parquet", partition_cols=["year", "zip"])
    assert sorted(cells(read("t.parquet", AS_FRAME))) == [[1, 9, "01234"], [2, 10, "a/b c"], [3, 10, None]]


def test_keys_that_are_numbers_in_a_matrix():
    parts({"x": [1], "k": [7]}, {"x": [2], "k": [8]}, names=["m=02/k=7/r=0.5/0", "m=10/k=8/r=2/0"])
    assert read("t.parquet").tolist() == [[1, 7, 2, 0.5], [2, 8, 10, 2]]
    assert read("t.parquet", AS_FRAME).m.tolist() == ["02", "10"]


def test_parts_under_other_keys_are_refused():
    with pytest.raises(dmlrun.DMLError, match="not in folders of the same keys"):
        read(parts({"x": [1]}, {"x": [2]}, names=["a=1/0", "b=1/0"]))


@pytest.mark.parametrize("path", ["t.parquet", "t.parquet/a=1"])
@pytest.mark.parametrize(("log", "kind"), [("_delta_log", "Delta Lake"), (".hoodie", "Hudi")])
def test_a_table_with_a_log_is_not_read_as_its_files(log, kind, path):
    Path(parts({"x": [1]}, names=["a=1/0"]), log).mkdir()
    with pytest.raises(dmlrun.DMLError, match=kind):
        read(path, 'format="parquet"')


def test_unsigned_integers_keep_their_digits():
    def keys(*values):
        return {"key": pa.array(values, pa.uint64()), "n": pa.array([1] * len(values), pa.uint64())}

    parts(keys(1, 2), keys(2**64 - 1))
    assert read("t.parquet").tolist() == [[1, 1], [2, 1], [2.0**64, 1]]
    assert cells(read("t.parquet", AS_FRAME)) == [["1", 1], ["2", 1], [str(2**64 - 1), 1]]
    assert cells(value_of("F", F=pa.table(keys(2**63)))) == [[str(2**63), 1]]


@pytest.mark.parametrize("store_schema", [True, False] if int(pa.__version__.partition(".")[0]) >= 21 else [True])
def test_uuids_become_text(store_schema):
    ids = [uuid.UUID(int=0xABC << 100), None, uuid.UUID(int=2**128 - 1)]
    column = pa.array([each and each.bytes for each in ids], pa.binary(16)).cast(pa.uuid())
    frame = read(parts({"id": column}, store_schema=store_schema), AS_FRAME)
    assert cells(frame) == [[each and str(each)] for each in ids]
    assert cells(value_of("F", F=column[1:])) == [[None], [str(ids[2])]]


def test_sparks_timestamps_keep_their_year_and_their_nanoseconds():
    far = pa.array([datetime.datetime(9999, 12, 31), None, datetime.datetime(1600, 1, 1)], pa.timestamp("us"))
    parts({"t": far}, {"t": pa.array([1001], pa.timestamp("ns"))}, use_deprecated_int96_timestamps=True)
    texts = ["9999-12-31 00:00:00.000000000", None, "1600-01-01 00:00:00.000000000", "1970-01-01 00:00:00.000001001"]
    assert cells(read("t.parquet", AS_FRAME)) == [[text] for text in texts]


def test_categories_as_polars_gives_them():
    codes, words = pa.array([1, None, 0], pa.uint32()), pa.array(["a", "b"], pa.string_view())
    assert cells(value_of("F", F=pa.DictionaryArray.from_arrays(codes, words))) == [["b"], [None], ["a"]]


def test_columns_of_one_name():
    write(table := pd.DataFrame(MATRIX, columns=list("aab")), "t.parquet")
    assert_same(read("t.parquet"), table)


def test_reading_does_not_load_pandas():
    parts({"a": [1, 2], "b": np.array([3, 4], np.uint64)}, {"b": [3.0], "a": [None]})
    script = (
        f'import sys, dmlrun; dmlrun.run(\'print(nrow(read("t.parquet", {AS_FRAME})) + sum(read("t.parquet")[1,]))\')'
    )
    result = subprocess.run([sys.executable, "-c", f"{script}; print('pandas' in sys.modules)"], capture_output=True)
    assert result.stdout.split() == [b"7.0", b"False"]


@pytest.mark.parametrize("other_ids", [[2, 3], [7, 2, 3], np.array([7, 2, 3], np.int32)])
def test_a_named_index_is_a_column_even_if_it_is_a_range(other_ids):
    Path("t.parquet").mkdir()
    first = pd.DataFrame({"x": np.arange(3000.0)}, pd.RangeIndex(9000, 0, -3, name="id"))
    second = pd.DataFrame({"x": 0.5, "id": other_ids}).set_index("id")
    first.to_parquet("t.parquet/0", row_group_size=1000)
    second.to_parquet("t.parquet/1")
    want = pd.concat([first, second]).reset_index()[["x", "id"]].to_numpy().tolist()
    assert read("t.parquet").tolist() == cells(read("t.parquet", AS_FRAME)) == want


def test_the_range_of_another_table_is_no_column():
    table = pa.Table.from_pandas(pd.DataFrame({"x": [1, 2, 3]}).rename_axis("id"))
    parquet.write_table(table.slice(1), "t.parquet")
    assert read("t.parquet").tolist() == [[2], [3]]


def test_a_schema_cuts_nothing_off():
    parts({"whole": [1.0, None], "price": [1.5, 2.0]})
    assert cells(read("t.parquet", f'{AS_FRAME}, schema="INT64,STRING"')) == [[1, "1.5"], [None, "2.0"]]
    for cell_type in ("INT64", "CHARACTER"):
        with pytest.raises(dmlrun.DMLError, match=f"'price' cannot be {cell_type}"):
            read("t.parquet", f'{AS_FRAME}, schema="INT64,{cell_type}"')


@pytest.mark.parametrize(("number", "cell"), [(2**60 + 1, 2**60 + 1), (-(10**30) - 1, str(-(10**30) - 1))])
def test_whole_decimals_keep_their_digits(number, cell):
    parts({"id": pa.array([number, None], pa.decimal128(38, 0))})
    assert cells(read("t.parquet", AS_FRAME)) == [[cell], [None]]
    assert read("t.parquet")[0, 0] == float(number)


@pytest.mark.parametrize("names", [["0", "1"], ["k=1/0", "k=2/0"]])
def test_parts_that_another_program_writes_over_are_read_again(names, monkeypatch):
    band_of, calls = reader.band_of, itertools.count()

    def band_and_write(piece, part):
        if next(calls) == 0:
            parts({"x": [2, 2]}, {"x": [2, 2]}, names=names)
        return band_of(piece, part)

    parts({"x": [1]}, {"x": [1]}, names=names)
    monkeypatch.setattr(reader, "band_of", band_and_write)
    assert read("t.parquet")[:, 0].tolist() == [2, 2, 2, 2]
