import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.io.files import csv_native, numbers
from dmlrun_runtime.jit.loop import JitPolicy
from tests.runtime.kernels.frames.support import cells

TEXTS = ["a", " b ", "", " ", "NA", "é€", '"q"', '" q "', '""', '"NA"', "long " * 20, "-9"]
NUMBERS = ["1", " -2 ", "", "NA", '"3"', '" 4"', "1e3", "-0", "+5", "TRUE", "-9", "9007199254740993"]
RARE = ['"a,b"', '"a""b"', 'a"b', ' "a"', '"a\nb"', "1.5", "1,2", '"']


def outcome(script):
    try:
        value = dmlrun.run(script, {}, ["r"])["r"]
    except dmlrun.DMLError as error:
        return str(error)
    return value.tobytes() if isinstance(value, np.ndarray) else cells(value)


@pytest.mark.parametrize("seed", range(30))
def test_native_code_reads_csv_as_python_does(tmp_path, monkeypatch, seed):
    random, is_frame = np.random.default_rng(seed), seed % 3 > 0
    pools = [TEXTS, NUMBERS, NUMBERS] if is_frame else [NUMBERS] * 3
    rows = [[str(random.choice(pool)) for pool in pools] for _ in range(12)]
    if is_odd := seed >= 15:
        rows[random.integers(1, 12)][random.integers(3)] = str(random.choice(RARE))
    (tmp_path / "t.csv").write_text("".join(",".join(row) + "\n" for row in rows), "utf-8")
    kind = 'data_type="frame", schema="STRING,INT64,FP64"' if is_frame else "default=7"
    nulls = '"NA", "-9"' if seed % 2 else '"NA"'
    script = f'r = read("t.csv", {kind}, naStrings=[{nulls}])'
    by_row = outcome(script)
    found = []
    monkeypatch.setattr(numbers, "BULK_FROM", 0)
    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(
        csv_native, "cells_of", lambda *given, old=csv_native.cells_of: found.append(old(*given)) or found[-1]
    )
    assert outcome(script) == by_row
    assert is_odd or (found[0] and not isinstance(by_row, str))


def test_a_long_column_of_singles_is_rounded_once(tmp_path, either_tier):
    (path := tmp_path / "x.csv").write_text("16777217.000000001\n" * 50_000)
    frame = dmlrun.run(f'r = read("{path}", data_type="frame", schema="FP32")', {}, ["r"])["r"]
    assert set(frame.iloc[:, 0]) == {16777218.0}
