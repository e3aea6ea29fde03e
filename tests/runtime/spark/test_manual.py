"""The blocks of docs/spark.md."""

import sys
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

from tests.snippets import DOCS, blocks
from tests.support import ON_SPARK

pytestmark = ON_SPARK
PAGE = DOCS / "spark.md"


def test_python(reader):
    for block in blocks(PAGE, "python"):
        reader.python(block)


def test_what_exceeds_the_budget_goes_to_spark(reader):
    result = reader.sh(blocks(PAGE, "sh")[0])
    assert float(result.stdout) == pytest.approx(2e5 * (100 / 3 + 9900 / 4), rel=0.01)
    assert "SPARK" in result.stderr


def test_spark_submit(reader, tmp_path, monkeypatch):
    """But with this machine as the cluster."""
    _, block = blocks(PAGE, "sh")
    here = {"spark://head:7077": "'local[2]'", "/opt/dmlrun/bin/python": sys.executable, "/shared": str(tmp_path)}
    for there, instead in here.items():
        assert there in block
        block = block.replace(there, instead)
    monkeypatch.setenv("SPARK_HOME", str(Path(find_spec("pyspark").origin).parent))
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("DMLRUN_MEMORY", "64m")
    pd.DataFrame({"a": [1.0, 2.0]}).to_parquet("x.parquet")
    Path("train.dml").write_text("print(sum(matrix(1, 1e5, 100) * sum(read($X))))")
    assert reader.sh(f"PATH=$SPARK_HOME/bin:$PATH\n{block}").stdout == "3.0E7\n"
