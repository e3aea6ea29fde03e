"""Runs the examples of the spec, which the reference pages show."""

import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from tests.support import SPEC, apply, assert_same, printed

WITH_EXAMPLES = [op for op in SPEC.opcodes.values() if op.example]


def decoded(value, sparse=False):
    """A list of rows is a matrix, and a mapping of columns is a frame. Any other list holds several values."""
    if isinstance(value, dict):
        return pd.DataFrame(dict(value))
    if not isinstance(value, list):
        return value
    if all(isinstance(row, list) and not any(isinstance(cell, list | dict) for cell in row) for row in value):
        matrix = np.array(value, dtype=np.float64)
        return scipy.sparse.csr_array(matrix) if sparse else matrix
    return tuple(decoded(item, sparse) for item in value)


def comparable(value):
    if isinstance(value, pd.DataFrame):
        return {name: [None if pd.isna(cell) else cell for cell in value[name].tolist()] for name in value}
    return tuple(map(comparable, value)) if isinstance(value, tuple) else value


def output_of(op, capsys):
    if "dml" in op.example:
        assert f"°{op}°" in dmlrun.compile(op.example["dml"]).explain()
        return printed(op.example["dml"])
    assert f"°{op}°" in op.example["run"]
    dmlrun.execute(op.example["run"])
    return capsys.readouterr().out.removesuffix("\n")


@pytest.mark.parametrize("op", WITH_EXAMPLES, ids=str)
def test_opcode_example(op, capsys, tmp_path, monkeypatch, either_tier):
    monkeypatch.chdir(tmp_path)
    if "given" in op.example:
        for sparse in (False, True):
            got = apply(op.opcode, **{name: decoded(value, sparse) for name, value in op.example["given"].items()})
            assert_same(comparable(got), comparable(decoded(op.example["gives"])))
    elif "prints" in op.example:
        assert output_of(op, capsys) == op.example["prints"]
    else:
        with pytest.raises(dmlrun.DMLError, match=re.escape(op.example["fails"])):
            output_of(op, capsys)


@pytest.mark.parametrize(
    ("expression", "text"), [pair for cell in SPEC.cells.values() for pair in cell.examples.items()]
)
def test_scalar_example(expression, text):
    assert printed(f"print({expression})") == text
