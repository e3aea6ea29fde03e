"""Executors read and write S3 themselves. They may have started before the server, so the keys are in the URL."""

import numpy as np
import pytest

import dmlrun
from tests.runtime.io.s3_server import KEY, SECRET, s3_server
from tests.runtime.spark.support import never_collected
from tests.support import ON_SPARK, assert_same

pytestmark = [ON_SPARK, pytest.mark.usefixtures("tiny")]

X = np.random.default_rng(0).normal(size=(40, 5)).round(2)


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as system:
        yield system


@pytest.mark.parametrize("name", ["x.csv", "x.bin", "x.parquet"])
def test_a_file_is_replaced_by_parts_computed_from_it(bucket, name):
    inputs = {"X": X, "p": f"s3://{KEY}:{SECRET}@data/{name}"}
    dmlrun.run("write(X, p)", inputs, exec="singlenode")
    with never_collected():
        result = dmlrun.run("A = read(p); write(2 * A, p); R = read(p) + A", inputs, "R", exec="spark")
    assert_same(result["R"], 3 * X)
    assert bucket.get_file_info(f"{name}/part-00000{name[1:].removesuffix('.bin')}").is_file
