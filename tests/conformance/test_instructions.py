import copy
import json
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from tests.conformance.pending import FOLDER, case
from tests.support import ON_SPARK, assert_same, dense

SCALARS = {"FP64": float, "INT64": int, "BOOLEAN": bool, "STRING": str}
COLUMNS = {
    "FP64": "float64",
    "FP32": "float32",
    "INT64": "Int64",
    "INT32": "Int32",
    "BOOLEAN": "boolean",
    "STRING": "string",
}


def by_opcode(file):
    groups = defaultdict(list)
    for line in (FOLDER / "instructions" / f"{file}.jsonl").read_text(encoding="utf-8").rstrip("\n").split("\n"):
        vector = json.loads(line)
        groups[vector["instruction"].split("°")[1]].append(vector)
    return [case(f"{file}:{opcode}", file.partition("-")[2], vectors) for opcode, vectors in groups.items()]


def decoded(value, sparse=False):
    if "scalar" in value:
        return SCALARS[value["type"]](value["scalar"])
    if "matrix" in value:
        cells = np.array(value["matrix"], dtype=np.float64).reshape(value["shape"])
        return scipy.sparse.csr_array(cells) if sparse else cells
    if "list" in value:
        items = [decoded(item, sparse) for item in value["list"]]
        return dict(zip(value["names"], items, strict=True)) if value["names"] else items
    frame = pd.DataFrame()
    for at, (name, kind) in enumerate(zip(value["names"], value["schema"], strict=True)):
        cells = [float(row[at]) if kind.startswith("FP") else row[at] for row in value["frame"]]
        frame[name] = pd.Series(cells, dtype=COLUMNS[kind])
    frame.attrs = {key: value[key] for key in ("distinct", "missing") if key in value}
    return frame


@pytest.mark.parametrize(("_", "vectors"), by_opcode("parse"))
def test_parse(_, vectors):
    for vector in vectors:
        parsed = dmlrun.parse_instruction(vector["instruction"], dialect=vector["version"])
        assert (parsed.exec_type, parsed.opcode, parsed.type) == (vector["exec_type"], vector["opcode"], vector["type"])
        assert str(parsed) == parsed.printed() == vector["instruction"]


@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
@pytest.mark.parametrize(
    ("dialect", "vectors"), by_opcode("execute-2.0") + by_opcode("execute-3.4") + by_opcode("spark-3.4")
)
def test_execute(dialect, vectors, sparse, capsys):
    check(dialect, vectors, sparse, capsys, "singlenode")


@ON_SPARK
@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
@pytest.mark.parametrize(("dialect", "vectors"), by_opcode("spark-3.4"))
def test_execute_on_spark(dialect, vectors, sparse, capsys):
    check(dialect, vectors, sparse, capsys, "hybrid")


def check(dialect, vectors, sparse, capsys, mode):
    for vector in vectors:
        inputs = {name: decoded(value, sparse) for name, value in vector["inputs"].items()}
        before = copy.deepcopy(inputs)
        variables = dmlrun.execute(
            vector["instruction"], inputs, dialect=dialect, blocksize=vector.get("blocksize", 1000), exec=mode
        )
        for name, value in vector["outputs"].items():
            got, want = variables[name], decoded(value)
            if vector.get("compare") == "abs":
                got, want = abs(dense(got)), abs(want)
            assert_same(got, want, vector.get("tolerance", 1e-9))
        assert capsys.readouterr().out == vector.get("stdout", "")
        assert_same(inputs, before, tolerance=0)
