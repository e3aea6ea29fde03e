from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
_LINES = (FOLDER / "pending.txt").read_text(encoding="utf-8").splitlines()
PENDING = dict(line.split(None, 1) for line in _LINES if line and not line.startswith("#"))


def case(name, *values):
    marks = [pytest.mark.xfail(reason=PENDING[name], strict=True)] if name in PENDING else []
    return pytest.param(*values, id=name, marks=marks)
