import os
import select
import signal
import subprocess
import sys

import pytest

SOURCE = """
import os, time
from dmlrun.execution.parfor.processes import ProcessWorkers
def serve(take, give):
    os.write(1, b"busy\\n")
    time.sleep(60)
with ProcessWorkers() as workers:
    workers.start(2, serve)
    time.sleep(60)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a child that its parent has ended")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_busy_workers_end_with_their_parent(ending):
    with subprocess.Popen([sys.executable, "-c", SOURCE], stdout=subprocess.PIPE) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"busy\n"] * 2
        os.kill(parent.pid, signal.Signals[ending])
        assert select.select([parent.stdout], [], [], 30)[0], "a worker still holds the pipe"
        assert parent.stdout.read() == b""
