"""The command on a disk that is really full, on a real terminal and in an ASCII locale."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's mounts, terminals and locales")

COMMAND = [sys.executable, "-m", "dmlrun"]
ON_SMALL_DISK = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=128k none disk && cd disk && exec "$@"', "sh"]

# Each round leaves one more page free, so the disk fills at each step of the write in turn.
FILLER = """
import os, numpy as np, dmlrun

old, new = np.eye(2), np.random.default_rng(1).random((40, 20))
write = dmlrun.compile("write(x, name)", inputs=["x", "name"])
read = dmlrun.compile("x = read(name)", inputs=["name"], outputs=["x"])
for name in ("x.bin", "x.csv", "x.csv.gz", "x.h5", "x.ijv", "x.mtx", "x.npy", "x.parquet", "x.svm"):
    write.run({"x": old, "name": name})
    with open("filler", "wb", buffering=0) as filler:
        files, size = sorted(os.listdir()), filler.write(bytes(2**20))
    for left in range(size, 0, -4096):
        os.truncate("filler", left)
        try:
            write.run({"x": new, "name": name})
            break
        except dmlrun.DMLError as error:
            assert "No space left" in str(error), error
            assert np.array_equal(read.run({"name": name})["x"], old) and sorted(os.listdir()) == files
    assert left < size and np.array_equal(read.run({"name": name})["x"], new)
    for file in files:
        os.remove(file)
"""

WITH_BAR_AT_ONCE = """
from dmlrun.cli import main
from dmlrun_runtime.io.files import progress

progress.FIRST_AFTER = 0
main(["-s", 'write(seq(1, 9), "x.csv"); print(sum(read("x.csv")))'])
"""


def outcome(command, **options):
    result = subprocess.run(
        command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options, encoding="utf-8", check=False
    )
    return result.returncode, result.stdout, result.stderr


def test_disk_that_fills_at_every_step():
    os.mkdir("disk")
    if not shutil.which("unshare") or outcome([*ON_SMALL_DISK, "true"])[0]:
        pytest.skip("cannot mount a tmpfs")
    assert outcome([*ON_SMALL_DISK, sys.executable, "-c", FILLER]) == (0, "", "")


def test_output_to_a_full_disk():
    with open("/dev/full", "w") as full:
        status, _, report = outcome([*COMMAND, "-s", "print(1)"], stdout=full)
    assert (status, report) == (1, "dmlrun: error: cannot write the output: No space left on device\n")


def test_progress_on_a_terminal_is_drawn_and_erased():
    command, (screen, terminal) = [sys.executable, "-c", WITH_BAR_AT_ONCE], os.openpty()
    assert outcome(command, stderr=terminal) == (0, "45.0\n", None)
    os.close(terminal)
    *drawn, erased, rest = os.read(screen, 4096).decode().split("\r")
    os.close(screen)
    assert drawn[1].startswith("writing x.csv [")
    assert drawn[-1] == f"reading x.csv [{'#' * 30}] 100%"
    assert (erased, rest) == (" " * len(drawn[-1]), "")
    assert outcome(command) == (0, "45.0\n", "")


def test_ascii_locale():
    Path("s.dml").write_text('print("é漢" + $1); write(1, "é.csv")', encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    status, printed, report = outcome([*COMMAND, "-f", "s.dml", "-args", "ü"], env=ascii_only)
    assert (status, printed) == (1, "é漢ü\n")
    assert "needs a UTF-8 locale" in report
