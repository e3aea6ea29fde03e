"""All that Spark runs also runs on another runner, with no Spark and no twin of its own."""

import re
import sys
from types import SimpleNamespace

import pytest

import dmlrun
from tests.runtime.banded.in_process import InProcess, InProcessBackEnd
from tests.runtime.spark import test_frames, test_operators
from tests.runtime.spark.conftest import tiny  # noqa: F401
from tests.runtime.spark.support import same_on_spark
from tests.support import assert_same

pytestmark = pytest.mark.usefixtures("tiny")

INPUTS = test_operators.MATRICES | test_operators.OTHERS | {"F": test_frames.MIXED, "W": test_frames.WORDS}


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setitem(sys.modules, "dmlrun_runtime.spark.back_end", SimpleNamespace(start=InProcessBackEnd))


def check(script):
    before = InProcess.running().jobs
    same_on_spark(script, {name: value for name, value in INPUTS.items() if re.search(rf"\b{name}\b", script)})
    assert InProcess.running().jobs > before


@pytest.mark.parametrize(
    "script",
    [
        *test_operators.SCRIPTS,
        "R = list(rbind(list(F, F), F), cbind(list(X, Y), X), rbind(list(X[, 1], 5), X[, 2]))",
        "R = X; for (i in 1:70) { R = R / 2 + Y }",
        "R = list(sample(500, 200, FALSE, 3), rand(rows=90, cols=4, seed=2))",
        "R = list(detectSchema(W), removeEmpty(target=F, margin='rows'), rbind(F, F))",
        "[X2, M] = transformencode(target=F[, 1:3], spec='{ids: true, dummycode: [1]}'); R = list(X2, M)",
    ],
)
def test_an_operator_gives_what_its_kernel_does(script):
    check(script)


@pytest.mark.parametrize("name", ["csv", "text", "mm", "libsvm", "binary", "parquet"])
def test_a_file_is_written_and_read_in_parts(name, tmp_path):
    path = tmp_path / "x"
    check(f"write(X, '{path}', format='{name}'); R = 0")
    check(f"R = read('{path}')")


@pytest.mark.parametrize(("kind", "weights"), [("XtXv", ""), ("XtwXv", "w·MATRIX·FP64°"), ("XtXvy", "w·MATRIX·FP64°")])
def test_mmchain_of_a_transposed_matrix_runs_as_its_expansion(kind, weights):
    x = INPUTS["X"]
    inputs = {"X": x, "v": x[:, :1], "w": x[:1].T}
    lines = [
        "CP°r'°X·MATRIX·FP64°T·MATRIX·FP64",
        f"CP°mmchain°T·MATRIX·FP64°v·MATRIX·FP64°{weights}R·MATRIX·FP64°{kind}°1",
    ]
    before = InProcess.running().jobs
    assert_same(*(dmlrun.execute(lines, inputs, exec=mode)["R"] for mode in ("spark", "singlenode")))
    assert InProcess.running().jobs > before
