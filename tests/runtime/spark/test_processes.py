"""What needs a process of its own: the command, a session of the caller's, and executors that die."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.spark import settings
from tests.conformance.test_scripts import pieces
from tests.support import ON_SPARK, printed

pytestmark = ON_SPARK


def python(*arguments, **environment):
    environment = {name: value for name, value in (os.environ | environment).items() if value}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=400)


def test_the_command_prints_nothing_of_sparks_and_listens_on_loopback_alone(tmp_path):
    watcher = """
import glob, os, sys, dmlrun.cli, pyspark
assert dmlrun.cli.main(sys.argv[1:]) == 0
spark = pyspark.SparkContext._active_spark_context
folder = f"/proc/{spark._gateway.proc.pid}"
sockets = {os.readlink(each)[8:-1] for each in os.scandir(f"{folder}/fd")}
lines = [line.split() for table in glob.glob(f"{folder}/net/tcp*") for line in open(table)]
print(spark.master, spark.uiWebUrl, *{line[1][:-5][-8:] for line in lines if line[3] == "0A" and line[9] in sockets})
"""
    (tmp_path / "c.xml").write_text("<root><spark.master>local[1]</spark.master></root>")
    script = "print(sum(matrix(2, 100000, 100)))"
    result = python("-c", watcher, "-s", script, "-config", tmp_path / "c.xml", DMLRUN_MEMORY="64m", MASTER="")
    assert result.stdout == "2.0E7\nlocal[1] None 0100007F\n"
    assert result.stderr in ("", "WARNING: Using incubator modules: jdk.incubator.vector\n")  # Java's, under Spark 4


def test_hybrid_does_not_import_pyspark_for_what_fits_or_what_nothing_could_hold():
    program = """
import sys, dmlrun
dmlrun.run("print(sum(rand(rows=1000, cols=1000) > -1))")
for each in ("rand(rows=1e8, cols=1e8)", "v %*% t(v)", "diag(v) + 1"):
    try:
        dmlrun.run(f"v = matrix(1, 2e7, 1); print(sum(abs({each})))")
    except dmlrun.DMLError as error:
        print("scratch disk" in error.hint)
print("pyspark" in sys.modules)
"""
    assert python("-c", program).stdout.split() == ["1000000.0", "True", "True", "True", "False"]


@pytest.mark.parametrize(
    ("before", "flags", "problem"),
    [
        ("sys.modules['pyspark'] = None", [], 'pip install ".[spark]"'),
        ("sys.modules['pyspark'] = None", ["-exec", "spark"], 'pip install ".[spark]"'),
        ("os.environ['JAVA_HOME'] = os.getcwd()", [], "Spark needs Java 17"),
        (
            "import pyspark, scipy.sparse; pyspark.__version__ = '3.5.5'; sys.version_info = (3, 14)",
            [],
            "PySpark 3.5.5 does not run on Python 3.14",
        ),
    ],
)
def test_what_is_missing_is_named(before, flags, problem):
    program = f"import os, sys, dmlrun.cli; {before}; sys.exit(dmlrun.cli.main(sys.argv[1:]))"
    result = python("-c", program, "-s", "print(sum(matrix(2, 1e5, 100)))", *flags, DMLRUN_MEMORY="64m", MASTER="local")
    assert result.returncode == 1
    assert problem in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(("text", "size"), [("1.5g", 3 * 2**29), ("200 MB", 200 * 2**20), ("lots", None)])
def test_the_memory_budget(text, size, monkeypatch):
    monkeypatch.setenv("DMLRUN_MEMORY", text)
    if size:
        assert memory.capacity.__wrapped__() == size
    else:
        with pytest.raises(ArgumentError, match="DMLRUN_MEMORY must be a size"):
            memory.capacity.__wrapped__()


def test_the_master_is_the_one_that_spark_submit_would_take(tmp_path, monkeypatch):
    assert settings.configured()["spark.master"] == "local[3]"
    (tmp_path / "spark-defaults.conf").write_text("# spark.master local[9]\nspark.master   local[4]\n")
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    assert settings.configured()["spark.master"] == "local[4]"
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--master local[5] pyspark-shell")
    assert settings.configured()["spark.master"] == "local[5]"


def test_the_answer_is_unchanged_when_executors_are_killed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed('write(rand(rows=6000, cols=8, seed=1), "x.csv")')
    script = """
    X = order(target=read("x.csv") + rand(rows=6000, cols=8, seed=2), by=2); S = X; v = matrix(1, 8, 1)
    for (i in 1:12) {
      v = t(X) %*% (X %*% v); v = v / sum(v); S = sqrt(S + X * i)
      print(sum(S %*% v * seq(1, 6000)))
      if (i == 2) { print("kill now") }
      if (i == 8) { print("kill soon") }
    }"""
    home = tmp_path / "spark"  # its workers write below SPARK_HOME
    home.mkdir()
    for entry in Path(find_spec("pyspark").origin).parent.iterdir():
        (home / entry.name).symlink_to(entry)
    options = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.executor.memory": "512m",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.shuffle.io.maxRetries": "0",
    }
    program = Path(__file__).with_name("losing_executors.py")
    environment = {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    result = python(program, script, json.dumps(options), SPARK_LOCAL_DIRS=str(tmp_path), **environment)
    assert result.returncode == 0, re.sub(r"\tat .*\n", "", result.stderr)
    outcome = json.loads(result.stdout)
    assert pieces(outcome["printed"], None) == pieces(printed(script), 1e-9)
    assert (outcome["master"], len(set(outcome["killed"]))) == ("local-cluster[2,1,512]", 2)
    assert outcome["totals"]["repeats"] >= 2 <= outcome["totals"]["checkpoints"]
