"""Runs SystemDS's own Python tests on the drop-in context. It needs a checkout of SystemDS 3.4.0.

python -m tests.compat.systemds_suite CHECKOUT
"""

import os
import sys
from pathlib import Path

import pytest

from dmlrun.compat import SystemDSContext

FOLDERS = ("matrix", "frame", "basics", "list", "source")


def main(checkout):
    import systemds.context

    systemds.context.SystemDSContext = SystemDSContext
    os.chdir(Path(checkout, "src/main/python"))
    for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
        del sys.modules[name]  # their package has the same name as ours
    return pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", *(f"tests/{folder}" for folder in FOLDERS)])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
