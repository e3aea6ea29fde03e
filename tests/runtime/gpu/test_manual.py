"""The blocks of docs/gpu.md."""

import re
import shlex

from dmlrun.cli import main
from tests.snippets import DOCS, SETTING_UP, blocks

PAGE = DOCS / "gpu.md"


def test_the_command(reader, capsys):
    """In this process, which has the double."""
    (line,) = SETTING_UP.sub("", "".join(blocks(PAGE, "sh"))).splitlines()
    assert main(shlex.split(line)[1:]) == 0
    printed = capsys.readouterr()
    assert float(re.search(r"accuracy: ([\d.]+)%", printed.out)[1]) > 93
    assert "GPU" in printed.err


def test_cupy_arrays(reader):
    (block,) = blocks(PAGE, "python")
    reader.python(block)
