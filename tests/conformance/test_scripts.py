import os
import random
import re
import shlex
import shutil

import pytest

from dmlrun.cli import main
from dmlrun_runtime.banded.sizes import Sizes
from tests.conformance.pending import FOLDER, PENDING, case
from tests.support import ON_SPARK

SCRIPTS = FOLDER / "scripts"
CASES = [
    case(f"{path.parent.name}/{path.name}", path)
    for suffix in ("dml", "inst")
    for path in sorted(SCRIPTS.glob(f"*/*.{suffix}"))
]
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")


def pieces(text, tolerance):
    """Text and integers must be equal, and other numbers close."""
    parts = NUMBER.split(text.rstrip("\n"))
    for at in range(1, len(parts), 2):
        if parts[at].lstrip("-").isdigit():
            parts[at] = str(int(parts[at]))
        else:
            parts[at] = pytest.approx(float(parts[at]), tolerance, tolerance) if tolerance else float(parts[at])
    return parts


@pytest.mark.parametrize("script", CASES)
def test_script(script, tmp_path, monkeypatch, capsys):
    check(script, [], tmp_path, monkeypatch, capsys)


@ON_SPARK
@pytest.mark.parametrize("script", [each for each in CASES if each.id.startswith("builtins/")])
def test_script_on_spark(script, tmp_path, monkeypatch, capsys):
    check(script, ["-exec", "spark"], tmp_path, monkeypatch, capsys)


ON_DISK = [each for each in CASES if each.id.startswith(("builtins/", "library/"))]


@pytest.mark.parametrize("script", ON_DISK if os.environ.get("ALL_ON_DISK") else random.Random(1).sample(ON_DISK, 12))
@pytest.mark.usefixtures("scratch_folder")
def test_script_in_small_bands_on_disk(script, tmp_path, monkeypatch, capsys):
    band = 2**18 if "large" in script.stem else 4000  # a shuffle has a piece for every two bands
    for name, size in {"band": band, "small": 0, "inline": 200}.items():
        monkeypatch.setattr(Sizes, name, size)
    check(script, ["-exec", "disk"], tmp_path, monkeypatch, capsys)


def check(script, flags, tmp_path, monkeypatch, capsys):
    text = script.read_text(encoding="utf-8", errors="replace")
    steer = dict(re.findall(r"^# (args|tolerance|error): *(.*?)\r?$", text, re.MULTILINE))
    shutil.copyfile(script, tmp_path / script.name)
    (tmp_path / "lib").symlink_to(script.parent / "lib")
    (tmp_path / "data").symlink_to(FOLDER / "data")
    monkeypatch.chdir(tmp_path)
    status = main(["-f", script.name, *flags, *shlex.split(steer.get("args", ""))])
    printed, complaint = capsys.readouterr()
    assert status == ("error" in steer), complaint
    if "error" not in steer:
        want = script.with_suffix(".out").read_text(encoding="utf-8")
        assert pieces(printed, None) == pieces(want, float(steer.get("tolerance", 1e-9)))
    for phrase in filter(None, map(str.strip, steer.get("error", "").split("|"))):
        line = re.fullmatch(r"line ?(\d*)", phrase)
        assert re.search(rf"(\bline |\.\w+:){line[1] or '[0-9]+'}\b" if line else re.escape(phrase), complaint, re.I)


def test_the_pending_list_names_only_cases():
    assert {name for name in PENDING if "/" in name and ":" not in name} <= {each.id for each in CASES}
