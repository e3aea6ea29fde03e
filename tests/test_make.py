"""The targets that the manual names, at a toy size. A benchmark fails if its engines disagree."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import dmlrun
from benchmarks import python_api, scaling, spark_shuffles, speed
from codegen.spec import ROOT
from dmlrun_runtime.jit.loop import JitPolicy
from tests.snippets import PAGES

BY_CI = {"run", "lint", "test"}
HERE = {"generate", "differential", "bench", "test-gpu", "bench-gpu", "test-cores", "bench-cores"}
FOR_A_GPU = {"pack", "test-gpu-kernels", "test-gpu-recorded", "test-gpu-memcheck"}
# The arguments of each module of `make bench`, and the rows of its table.
TOYS = {
    "speed": ("--runs 1 --rows 500 conjugate_gradient", 1),
    "beside_peers": ("--runs 1 --peers NumPy -- monte_carlo", 1),
    "operations": ("cov", 1),
    "busy": ("--runs 1 edit_distance", 1),
    "scaling": ("--runs 1 edit_distance", 1),
    "library": ("--runs 1 mse", 1),
    "files": ("--repeats 1 --megabytes 0.01", 4),
    "disk": ("--budget 64 --times 0.02 --peers", 3),
    "spark": ("--runs 1 --rows 500 conjugate_gradient", 1),
    "spark_memory": ("--gigabytes 0.002", 3),  # this fits the budget, so it starts no Spark
    "spark_shuffles": ("--setup 400 2", len(spark_shuffles.OPERATORS)),
    "sites": ("--runs 1 --cols 5 --steps 3 100", 1),
}

needs_java = pytest.mark.skipif(not shutil.which("java") and not os.environ.get("CI"), reason="needs Java 17")


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    monkeypatch.delenv("MAKEFLAGS", raising=False)


def make(*arguments, folder=ROOT):
    """With the Python of these tests, which is taken to be set up."""
    set_up = ["--assume-old=.venv/.dev", f"BIN={Path(sys.executable).parent}", f"PYTHON={sys.executable}"]
    return subprocess.run(["make", "--silent", *set_up, *arguments], cwd=folder, capture_output=True, text=True)


def rows_of(tables):
    """Without their headings."""
    return re.findall(r"^\| (?!---).*\d.*\|$(?!\n\| ---)", tables, re.MULTILINE)


def test_each_target_and_benchmark_is_run_somewhere():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert set(re.findall(r"(?:^|`)make ([\w-]+)", manual, re.MULTILINE)) == BY_CI | HERE | FOR_A_GPU
    assert set(re.findall(r"^make (\w+)", (ROOT / ".ci/run").read_text(), re.MULTILINE)) == BY_CI
    for text in (make("--dry-run", "bench").stdout, manual):
        modules = set(re.findall(r"-m benchmarks\.(\w+)", text)) - {"ssb"}  # it needs a checkout of SystemDS
        assert modules == {*TOYS, "python_api"}


def test_generate_writes_what_is_committed(tmp_path):
    for folder in ("spec", "codegen", "generated"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "runtime").symlink_to(ROOT / "runtime")
    (tmp_path / "dmlrun").symlink_to(ROOT / "dmlrun")
    result = make("generate", folder=tmp_path)
    assert result.returncode == 0, result.stderr
    written = [*tmp_path.glob("generated/*/*.py"), *tmp_path.glob("docs/reference/**/*.md")]
    assert tmp_path / "docs/reference/builtins.md" in written
    assert [path for path in written if path.read_bytes() != (ROOT / path.relative_to(tmp_path)).read_bytes()] == []


@needs_java
def test_differential():
    result = make("differential", "COUNT=1")
    assert (result.returncode, result.stdout) == (0, "1 the same\n" * 4), result.stderr


def test_cores(tmp_path):
    result = make("test-cores", "COUNT=1", f"RESULTS={tmp_path}")
    assert (result.returncode, result.stdout.count("threads: 1 the same\n")) == (0, 9), result.stdout


def test_the_benchmark_of_cores_prints_its_table(tmp_path):
    result = make("bench-cores", "OPTIONS=--no-peers --runs 1 monte_carlo", f"RESULTS={tmp_path}")
    assert (result.returncode, len(rows_of(result.stdout))) == (0, 1), result.stdout


@pytest.mark.parametrize("target", ["test-gpu", "bench-gpu"])
def test_without_a_gpu_a_target_says_so(target, monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = make(target, f"RESULTS={tmp_path}")
    (message,) = re.findall(r"error: .*|Traceback", result.stdout + result.stderr)
    assert result.returncode == 2 and message.startswith("error: no GPU can be used")


@needs_java
@pytest.mark.parametrize("module", TOYS)
def test_a_benchmark_prints_its_table(module):
    if module == "spark" and not version("pyspark").startswith("3."):
        pytest.skip("SystemDS needs the jars of Spark 3.5")
    arguments, rows = TOYS[module]
    command = [sys.executable, "-m", f"benchmarks.{module}", *arguments.split()]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert len(rows_of(result.stdout)) == rows


@needs_java
def test_the_benchmark_of_python_prints_its_tables(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["python_api", "--runs", "1", "--rows", "200", "--each"])
    monkeypatch.setattr(python_api, "_ROUND", 0)
    monkeypatch.setattr(python_api, "_ROUNDS_PER_RUN", 1)
    monkeypatch.setattr(JitPolicy, "mode", JitPolicy.mode)  # the benchmark changes it
    python_api.main()
    small = sum(1 + len(programs) for programs in python_api.FAMILIES.values())
    assert len(rows_of(capsys.readouterr().out)) == len(python_api.ENGINES) + small


def test_every_workload_compiles_and_can_grow():
    assert scaling.WORK.keys() == {path.stem for path in speed.WORKLOADS.glob("*.dml")}
    for name, work in scaling.WORK.items():
        text = speed.text_of(name)
        assert work.size in text and work.steadier[0] in text, name
        dmlrun.compile(text, args={"table": "table.csv"})
