"""S3 runs against a real server. The other stores' clients are never made: a local folder stands in for them."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pyarrow import fs

import dmlrun
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.io.files import csv_matrix
from dmlrun_runtime.io.files.remote import commits, paths, transfers, urls
from tests.runtime.io.s3_server import KEY, READER, SECRET, s3_server
from tests.runtime.io.support import AS_FRAME, MATRIX, read, write
from tests.runtime.spark.support import never_collected
from tests.support import ON_SPARK, assert_same

pytestmark = ON_SPARK  # one process runs them all, as a new server keeps its first writers waiting for 15 s

TABLE = pd.DataFrame({"name": pd.array(["a", 'é "b",'], "string"), "size": [1.5, 2.0]})


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as system:
        yield system


def put(bucket, name, content):
    with bucket.open_output_stream(name, compression=None) as stream:
        stream.write(content)


def names(bucket, folder):
    return sorted(each.path for each in bucket.get_file_info(fs.FileSelector(folder, recursive=True)) if each.is_file)


@pytest.mark.parametrize("name", ["csv", "csv.gz", "csv.zst", "ijv", "mtx", "svm", "bin", "h5", "parquet", "npy", "z"])
def test_a_matrix_in_each_format(bucket, name):
    write(MATRIX, f"s3://data/{name}/a b.{name}", 'format="compressed"' * (name == "z"))
    assert_same(read(f"s3a://data/{name}/a b.{name}"), MATRIX)
    assert names(bucket, name) == [f"{name}/a b.{name}{end}" for end in ("", ".mtd")[: 1 if name == "mtx" else 2]]


@pytest.mark.parametrize("name", ["f.csv", "f.bin", "f.parquet"])
def test_a_frame(bucket, name):
    write(TABLE, f"s3://data/{name}", "header=TRUE" * (name == "f.csv"))
    assert read(f"s3://data/{name}").to_dict("list") == TABLE.to_dict("list")


def test_a_scalar_and_a_list_replace_each_other(bucket):
    script = "write(7, p); write(list(a=X, b=2), p); L = read(p); Y = as.matrix(L['a']); write('z', p); z = read(p)"
    result = dmlrun.run(script, {"X": MATRIX, "p": "s3://data/mixed/v"}, ["Y", "z"])
    assert_same(result["Y"], MATRIX)
    assert (result["z"], names(bucket, "mixed")) == ("z", ["mixed/v", "mixed/v.mtd"])


def test_hdf5_keeps_its_other_datasets(bucket):
    for name, x in (("a", MATRIX), ("b", 2 * MATRIX)):
        write(x, "s3://data/two.h5", f'dataset="{name}"')
    assert_same(read("s3://data/two.h5", 'dataset="a"'), MATRIX)


def test_parts_and_patterns(bucket):
    for name, content in {"part-10.csv": b"5,6\n", "part-2.csv": b"3,4\n", "_SUCCESS": b""}.items():
        put(bucket, f"parts/{name}", content)
    assert_same(read("s3://data/parts", 'format="csv"'), np.array([[3.0, 4], [5, 6]]))
    assert_same(read("s3://data/pa*/part-?.csv"), np.array([[3.0, 4]]))
    with pytest.raises(dmlrun.DMLError, match="not an earlier output"):
        write(MATRIX, "s3://data/parts")


def test_partitions(bucket):
    for year in (1, 2):
        TABLE.to_parquet("t")
        put(bucket, f"table/year={year}/0.parquet", Path("t").read_bytes())
    assert [*read("s3://data/table", f'format="parquet", {AS_FRAME}')["year"]] == [1, 1, 2, 2]


def test_a_reader_asks_only_for_its_range(bucket, monkeypatch):
    put(bucket, "long", content := np.random.default_rng(0).bytes(3_000_000))
    with paths.path_of("s3://data/long").open("rb") as file:
        file.seek(2_000_000)
        assert file.read(10) == content[2_000_000:2_000_010]
        assert len(file.raw._held) < 10 * transfers.SMALLEST_REQUEST
        file.seek(5)
        assert file.read() == content[5:]


@pytest.mark.parametrize(("name", "pattern"), [("x.csv", "x.csv"), ("x.bin", "x.bin"), ("x.parquet", "*.parquet")])
def test_executors_replace_a_file_by_parts_computed_from_it(bucket, monkeypatch, name, pattern):
    """They may have started before the server, so the keys are in the URL."""
    monkeypatch.setattr(Sizes, "band", 800)
    monkeypatch.setattr(Sizes, "small", 0)
    x, folder = np.random.default_rng(0).normal(size=(40, 5)).round(2), f"s3://{KEY}:{SECRET}@data/spark"
    write(x, f"{folder}/{name}")
    script = f"A = read(d + '/{pattern}'); write(2 * A, d + '/{name}'); R = read(d + '/{name}') + A"
    with never_collected():
        assert_same(dmlrun.run(script, {"d": folder}, "R", exec="spark")["R"], 3 * x)
    assert names(bucket, f"spark/{name}")[0].startswith(f"spark/{name}/part-00000")


def full(*arguments):
    raise OSError("the link is down")


@pytest.mark.parametrize("step", ["lines", "_place", "_place_mtd", "_drop"])
def test_a_failed_write_leaves_a_whole_value(bucket, monkeypatch, step):
    write(MATRIX, path := f"s3://data/failed{step}/x.csv")
    with monkeypatch.context() as patch, pytest.raises(dmlrun.DMLError, match=r"cannot write s3://.*link is down"):
        patch.setattr(csv_matrix if step == "lines" else commits, step, full)
        write(MATRIX.T, path, 'sep=";"')
    assert_same(read(path), MATRIX.T if step == "_place_mtd" else MATRIX)
    write(2 * MATRIX, path)
    assert_same(read(path), 2 * MATRIX)
    assert len(names(bucket, f"failed{step}")) == 2


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("X = read('s3://absent/x.csv')", "there is no bucket s3://absent"),
        ("X = 1; write(X, 's3://absent/x.csv')", "there is no bucket s3://absent"),
        ("X = read('s3://data/raedy')", "cannot read s3://data/raedy: there is no such file"),
        ("X = read('s3://data/no*.csv')", "no file matches"),
        (f"X = read('s3://{KEY}:not{SECRET}@data/ready')", "cannot read s3://data/ready: access is denied"),
        (f"X = 1; write(X, 's3://{READER}:{SECRET}@data/ready')", "cannot write s3://data/ready: access is denied"),
    ],
)
def test_errors(bucket, script, message):
    with pytest.raises(dmlrun.DMLError, match=message) as caught:
        dmlrun.run(script, {}, ["X"])
    assert "4711" not in str(caught.value)


def test_a_login_and_an_endpoint_in_the_url(bucket, monkeypatch):
    query = f"scheme=http&endpoint_override={os.environ['AWS_ENDPOINT_URL'].removeprefix('http://')}"
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    assert_same(read(f"s3://{READER}:{SECRET}@data/ready?{query}", 'format="csv"'), np.ones((1, 1)))


@pytest.mark.parametrize(
    ("origin", "uri"),
    [
        ("gs://bucket", "gs://bucket/"),
        ("abfs://box@account.dfs.core.windows.net", "abfs://box@account.dfs.core.windows.net/"),
        ("hdfs://node:8020", "hdfs://node:8020/"),
        ("hdfs://", "hdfs://default/"),
    ],
)
def test_other_stores_on_a_stand_in(origin, uri, tmp_path, monkeypatch):
    asked = set()
    monkeypatch.setattr(paths, "_connected", lambda uri, *_: asked.add(uri) or (fs.LocalFileSystem(), str(tmp_path)))
    write(MATRIX, f"{origin}/a@b/x.bin")
    assert_same(read(f"{origin}/a@b/x.bin"), MATRIX)
    assert_same(read("a@b/x.bin"), MATRIX)
    assert (asked, str(paths.path_of(f"{origin}/x"))) == ({uri}, f"{origin}/x")


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (OSError("Unable to load libjvm"), "needs Java and Hadoop's libhdfs"),
        (NotImplementedError(), "build of PyArrow"),
    ],
)
def test_a_missing_client(failure, message, monkeypatch):
    class Absent:
        def from_uri(uri):
            raise failure

    monkeypatch.setattr(fs, "FileSystem", Absent)
    with pytest.raises(dmlrun.DMLError, match=message):
        read("hdfs://127.0.0.1:1/x")


@pytest.mark.parametrize("text", ["ftp://127.0.0.1/x", "s3:///x", "s3://key:secret/x"])
def test_malformed_urls(text):
    with pytest.raises(dmlrun.DMLError, match=r"cannot open ftp|names no bucket"):
        urls.parsed(text)
