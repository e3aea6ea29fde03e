"""Whatever the bytes, reading gives a value or a DMLError."""

import contextlib
import random
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.core import memory
from tests.runtime.io.support import MATRIX, write

FIXTURES = Path(__file__).parent / "written_by_systemds"
SAMPLES = ["v3.4/m.bin", "v2.0/blocks.bin", "v3.4/people.bin", "v2.0/people.bin", "v3.4/meta.bin"]
EXTREMES = [struct.pack(">i", number) for number in (-1, 0, 1, 2**31 - 1, -(2**31), 1000, 2**16)]


def reader(data_type="matrix"):
    program = dmlrun.compile(f'x = read("x.bin", data_type="{data_type}"); rows = nrow(x)', outputs=["rows"])
    return lambda: program.run({})


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("with_mtd", [False, True])
def test_changed_bytes(sample, with_mtd, either_tier, monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    if with_mtd:
        shutil.copy(FIXTURES / f"{sample}.mtd", "x.bin.mtd")
    whole, rng = (FIXTURES / sample).read_bytes(), random.Random(sample)
    read = reader("matrix" if sample.endswith(("m.bin", "blocks.bin")) else "frame")
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(rng.choice([1, 1, 3])):
            at, new = (
                rng.randrange(100, len(data)),
                rng.choice([rng.randbytes(1), bytes([rng.randrange(13)]), *EXTREMES]),
            )
            data[at : at + len(new)] = new
        Path("x.bin").write_bytes(data)
        with contextlib.suppress(dmlrun.DMLError):
            read()


@pytest.mark.parametrize(("sample", "data_type"), [("v3.4/m.bin", "matrix"), ("v3.4/people.bin", "frame")])
def test_every_cut_is_an_error(sample, data_type):
    whole, read = (FIXTURES / sample).read_bytes(), reader(data_type)
    for size in range(len(whole)):
        Path("x.bin").write_bytes(whole[:size])
        with pytest.raises(dmlrun.DMLError, match=r"x\.bin"):
            read()


@pytest.mark.parametrize("declared", ['"nnz": 7', '"nnz": -1'])
def test_cut_between_blocks(declared):
    write(MATRIX, "x.bin", "rows_in_block=3")
    Path("x.bin").write_bytes(Path("x.bin").read_bytes()[: -(8 + 16 + 9 + 3 * 8)])
    Path("x.bin.mtd").write_text(Path("x.bin.mtd").read_text().replace('"nnz": 7', declared))
    with pytest.raises(dmlrun.DMLError, match="declared to have"):
        reader()()


def test_huge_declared_size_takes_no_memory():
    write(np.ones((2, 2)), "x.bin")
    Path("x.bin.mtd").write_text('{"format": "binary", "rows": 2000000000, "cols": 2000000000, "nnz": 4}')
    with pytest.raises(dmlrun.DMLError, match=r"declared to have|GiB"):
        reader()()
