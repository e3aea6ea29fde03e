"""We read what SystemDS 3.4.0 and 2.0.1 wrote, and 3.4.0 reads what we write."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from benchmarks.reference import systemds_command
from tests.runtime.io.support import AS_FRAME, GROUPS, MATRIX, read, write
from tests.runtime.kernels.frames.support import cells
from tests.support import assert_same, dense

FIXTURES = Path(__file__).parent / "written_by_systemds"
PEOPLE = [["Zoë", 31, 1.5, True], [None, 40, -2.0, False], ["\U0001d6d1明", 7, 1e10, True]]
SYSTEMDS = systemds_command("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")

each_version = pytest.mark.parametrize("version", ["v3.4", "v2.0"])


@each_version
@pytest.mark.parametrize("name", ["m.csv", "m.ijv", "m.mtx", "m.bin"])
def test_their_matrices(version, name, any_size):
    assert_same(read(FIXTURES / version / name), MATRIX, tolerance=0)


@each_version
def test_their_blocks(version, either_tier):
    want, steps = np.zeros((1003, 2001)), np.arange(1, 10)
    want[steps * 111 - 1, steps * 7 - 1] = steps
    want[1000:, 10:12], want[499, 2000] = [[1, 2], [3, 4], [5, 6]], -1
    assert np.array_equal(dense(read(FIXTURES / version / "blocks.bin")), want)


@each_version
@pytest.mark.parametrize("name", ["people.bin", "people.ijv"])
def test_their_frames(version, name, any_size):
    assert cells(read(FIXTURES / version / name)) == PEOPLE


@each_version
@pytest.mark.parametrize("name", ["meta.bin", "meta.csv", "meta.ijv"])
def test_their_transform_metadata(version, name):
    meta = read(FIXTURES / version / name)
    assert list(meta.attrs["distinct"]) == [2, None, None, 2]
    assert set(meta.iloc[:, 3].dropna()) == {"true·1", "false·2"}


@pytest.mark.skipif(SYSTEMDS is None, reason="needs java and the systemds package")
def test_systemds_reads_our_files():
    """It writes each file again in its binary format, whose reader the tests above check."""
    blocks = np.zeros((2100, 1001))
    blocks[:1000, :60], blocks[1000:2000:9, 1000], blocks[5, 1000], blocks[2050, 7] = 0.1, 2, 3, 4
    tall = np.random.default_rng(0).normal(size=(300_000, 2))
    frame = pd.DataFrame(PEOPLE * 400, columns=list("abcd")).astype({"a": "string", "b": "Int64", "d": "boolean"})
    gaps = frame.assign(e=pd.array([1, None] * 600, "Int32"), f=np.float32(4.1))
    meta = read(FIXTURES / "v3.4" / "meta.bin")
    files = {f"m.{extension}": (MATRIX, "") for extension in ("csv", "csv.gz", "ijv", "mtx", "libsvm", "bin", "h5")}
    files |= {
        "options.csv": (MATRIX, 'header=TRUE, sep=";", sparse=TRUE'),
        "zeros.ijv": (np.zeros((2, 2)), ""),
        "zeros.mtx": (np.zeros((2, 2)), ""),
        "m.csv.bz2": (MATRIX, ""),
        "blocks.bin": (blocks, ""),
        "sparse.bin": (scipy.sparse.csr_array(blocks[1000:]), ""),
        "tall.bin": (tall, ""),
        "blocks.cla": (blocks, 'format="compressed"'),
        "groups.cla": (GROUPS, 'format="compressed"'),
        "f.csv": (frame, "header=TRUE"),
        "f.ijv": (frame, ""),
        "f.bin": (gaps, ""),
        "meta.bin": (meta, ""),
        "meta.csv": (meta, ""),
    }
    script = []
    for at, (name, (value, options)) in enumerate(files.items()):
        write(value, name, options)
        extra = ', dataset="systemdsh5"' if name.endswith("h5") else ""
        plain = "decompress" if name.endswith("cla") else ""
        script.append(
            f'x{at} = {plain}(read("{name}"{extra})); write(x{at}, "back/{at}", format="binary"); while (FALSE) {{}}'
        )
    dmlrun.run('write(list(a=X, b=2.5), "list", format="binary"); write(7, "n"); write("é", "s")', {"X": MATRIX})
    script.append('L = read("list"); n = read("n"); s = read("s")')
    script.append('print("got " + max(as.matrix(L["a"])) + " " + as.scalar(L["b"]) + " " + n + " " + s)')
    Path("back.dml").write_text("\n".join(script), encoding="utf-8")

    result = subprocess.run([*SYSTEMDS, "-f", "back.dml"], capture_output=True, encoding="utf-8", check=False)
    assert "got 1.0E10 2.5 7 é" in result.stdout, result.stdout + result.stderr
    for at, (name, (value, _)) in enumerate(files.items()):
        if isinstance(value, pd.DataFrame):
            back = read(f"back/{at}", AS_FRAME)
            assert (cells(back), back.attrs) == (cells(value), value.attrs), name
        else:
            assert np.array_equal(dense(read(f"back/{at}")), dense(value)), name
