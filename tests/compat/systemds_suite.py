"""Runs SystemDS's own Python tests on the drop-in context. It needs a checkout of SystemDS 3.4.0.

python -m tests.compat.systemds_suite CHECKOUT [FOLDER...]
"""

import os
import secrets
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from dmlrun.compat import SystemDSContext
from tests.runtime.sites.support import Site

FOLDERS = ("matrix", "frame", "basics", "list", "source", "federated")
DOWNLOADING = ("adult_neural", "mnist")
PORTS = (8001, 8002, 8003)  # which the federated tests name


@contextmanager
def sites(root):
    """Fails if a port is taken, so that the tests reach only these sites."""
    os.environ["DMLRUN_TOKEN"] = token = secrets.token_hex()
    with TemporaryDirectory() as logs, ExitStack() as running:
        for port in PORTS:
            site = Site(Path(logs, str(port)), "--share-rows", token=token, port=port, root=root)
            running.enter_context(site).wait_for("listening on")
        yield


def main(checkout, *folders):
    import systemds.context

    systemds.context.SystemDSContext = SystemDSContext
    root, folders = Path(checkout, "src/main/python").resolve(), folders or FOLDERS
    with ExitStack() as stack:
        if "federated" in folders:
            stack.enter_context(sites(root))
        os.chdir(root)
        sys.path.insert(0, str(root))  # the tutorial's tests import from docs/
        for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
            del sys.modules[name]  # their package has the same name as ours
        ignored = (f"--ignore=tests/federated/test_federated_{name}.py" for name in DOWNLOADING)
        return pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", *ignored, *(f"tests/{f}" for f in folders)])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
