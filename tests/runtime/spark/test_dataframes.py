import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.spark.jobs import Jobs
from tests.runtime.spark.support import never_collected
from tests.support import ON_SPARK, assert_same

pytestmark = ON_SPARK


@pytest.fixture
def spark():
    from pyspark.sql import SparkSession

    return SparkSession(Jobs.running().spark)


def test_rows_keep_their_order_and_never_pass_through_the_driver(spark, tiny):
    table = spark.range(0, 500, numPartitions=7).selectExpr("id", "cast(id / 2 as float) half").where("id % 100 < 70")
    with never_collected():
        result = dmlrun.run("X = as.matrix(F); Y = cumsum(X); G = t(X) %*% X", {"F": table}, ["Y", "G"])
    cells = np.array(table.collect())
    assert result["Y"].columns == ["C1", "C2"]
    assert_same(np.array(result["Y"].collect()), cells.cumsum(axis=0))
    assert_same(result["G"], cells.T @ cells)


def test_a_frame_keeps_its_names_types_and_missing_cells(spark):
    rows = [("a", 1, 1.5, True), (None, None, None, None), ("b", 3, 2.5, False)]
    table = spark.createDataFrame(rows, "word string, count int, size double, flag boolean")
    result = dmlrun.run("G = F[, 1:4]; H = F[3, ]", {"F": table}, ["G", "H"])
    assert (result["G"].dtypes, result["G"].collect()) == (table.dtypes, table.collect())
    assert isinstance(result["H"], pd.DataFrame)


def test_names_may_have_dots_and_be_repeated(spark):
    table = spark.range(3).selectExpr("id `a.b`", "id * 2 c", "id * 3 c")
    result = dmlrun.run("G = F[, 1:3]", {"F": table}, "G")["G"]
    assert (result.columns, result.collect()) == (table.columns, table.collect())


def test_long_text_counts_towards_the_budget(spark, tiny, monkeypatch):
    monkeypatch.setattr(memory, "fits", lambda size: size < 10**5)
    table = spark.range(50).selectExpr("id", "repeat('x', 4000) text")
    with pytest.raises(LimitError, match="needs all of a 50x1 frame on the driver"):
        dmlrun.run("G = map(F[, 2], '(a, b) -> a + b')", {"F": table}, "G")


def test_a_column_of_vectors_or_arrays_is_a_matrix(spark):
    from pyspark.ml.linalg import Vectors

    vectors = spark.createDataFrame([(Vectors.dense(1, 2),), (Vectors.sparse(2, {1: 5}),)], ["features"])
    arrays = spark.createDataFrame([([1, None],), ([3, 4],)], "cells array<int>")
    result = dmlrun.run("s = colSums(X + Y)", {"X": vectors, "Y": arrays}, "s")["s"]
    assert_same(result, np.array([[5.0, np.nan]]))


@pytest.mark.parametrize(
    ("rows", "schema", "problem"),
    [
        ([([1.0, 2.0],), ([3.0],)], "a array<double>", "as many cells as the first"),
        ([(1, [3.0])], "a int, b array<double>", "cannot hold the column 'b'"),
    ],
)
def test_what_is_no_matrix_or_frame_is_refused(spark, rows, schema, problem):
    with pytest.raises(dmlrun.DMLError, match=problem):
        dmlrun.run("print(nrow(X))", {"X": spark.createDataFrame(rows, schema)})


def test_a_type_that_arrow_lacks_is_refused(spark):
    with pytest.raises(dmlrun.DMLError, match="cannot take the input X"):
        dmlrun.run("print(nrow(X))", {"X": spark.sql("select interval 1 month")})


def test_an_empty_dataframe(spark):
    assert dmlrun.run("n = nrow(F); m = ncol(F)", {"F": spark.range(0)}, ["n", "m"]) == {"n": 0, "m": 1}


def test_an_output_too_large_for_the_driver_is_a_dataframe(spark, monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    result = dmlrun.run("X = matrix(2, 900000, 10)", {}, "X")["X"]
    assert tuple(result.selectExpr("count(*)", "sum(C10)").first()) == (900000, 1800000)
