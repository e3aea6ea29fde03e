"""Sites and coordinators that go away, and coordinators that share a site."""

import gc
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import dmlrun
from dmlrun.api.interactive.prompt import shown
from dmlrun.api.interactive.workspace import Workspace
from dmlrun_runtime.core.errors import SiteError, UndefinedError
from dmlrun_runtime.sites.link import Part, fetch
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session
from tests.runtime.sites.support import Site, call, connected, opening

X = np.arange(40.0).reshape(20, 2)
FOR_EVER = "print('started'); s = 0.0; while (s >= 0) { X = X + 1; s = sum(X) }\nprint(s)"


def test_a_site_that_is_down(guarded):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        down = f"127.0.0.1:{unused.getsockname()[1]}"
        parts = [(guarded[0].hold(X), (0, 20), (0, 2)), (f"{down}/x.csv", (20, 40), (0, 2))]
        with pytest.raises(SiteError, match=f"<script>:1:5: error: cannot reach the site {down}"):
            dmlrun.run(f"X = {call(parts)}")


def test_a_port_in_use_is_one_line(guarded):
    command = [
        sys.executable,
        "-m",
        "dmlrun",
        "-w",
        guarded[0].address.partition(":")[2],
        "--allow-queries",
        "--root",
        guarded[0].root,
    ]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert second.stderr == f"dmlrun: error: cannot listen on {guarded[0].address}; is the port in use?\n"


def test_a_site_that_never_speaks_does_not_hold_up_another(guarded, monkeypatch):
    monkeypatch.setenv("DMLRUN_SITE_TIMEOUT", "2")
    other = guarded[0].hold(X)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(SiteError, match=f"the site {address} did not answer within 2 seconds"):
            dmlrun.run(f"X = {call([(f'{address}/x.csv', (0, 20), (0, 2)), (other, (20, 40), (0, 2))])}")
    guarded[0].wait_for(f"reads {other.partition('/')[2]}")


@pytest.mark.parametrize(("sent", "problem"), [(signal.SIGKILL, "was lost"), (signal.SIGSTOP, "did not answer")])
def test_a_site_that_dies_or_stalls_in_a_run(guarded, tmp_path, monkeypatch, sent, problem):
    with Site(tmp_path) as site:
        (tmp_path / "sites.toml").write_text(f'["{site.address}"]\ntimeout = 3')
        monkeypatch.setenv("DMLRUN_SITES", str(tmp_path / "sites.toml"))
        printed = []
        script = opening((guarded[0], site), X=X) + FOR_EVER
        with monkeypatch.context() as patch, pytest.raises(SiteError, match=f"the site {site.address} {problem}"):
            patch.setattr(sys.stdout, "write", lambda text: printed.append(text) or site.process.send_signal(sent))
            dmlrun.run(script)
    assert printed == ["started\n"]


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_variables_go_with_their_coordinator(guarded, sent, status):
    site = guarded[1]
    start = len(site.log)
    command = [sys.executable, "-u", "-m", "dmlrun", "-s", opening([site], "one", X=X) + FOR_EVER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as coordinator:
        assert coordinator.stdout.readline() == "started\n"
        coordinator.send_signal(sent)
        assert coordinator.wait() == status
    peer = site.wait_for(rf"(\S+) reads {re.search(r'[0-9]+[.]npy', command[-1])[0]}")[1]
    site.wait_for(f"{peer} has gone; variables now take 0 bytes", start)


def test_coordinators_never_see_each_others_variables(sharing):
    with connected(sharing[0]) as first, connected(sharing[0]) as second:
        mine = first.put(X)
        fetch((), [first])
        with connected(sharing[0]) as third, pytest.raises(UndefinedError):
            fetch([Part(third, mine.name)])
        theirs = second.put(-X)
        assert theirs.name == mine.name
        assert [value[1, 1] for value in fetch([theirs]) + fetch([mine])] == [-3, 3]


def test_runs_at_the_same_time(guarded):
    program = dmlrun.compile(opening(guarded, X=X) + "for (i in 1:30) { X = X + n; s = sum(X) }", ["n"], ["s"])
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda n: program.run({"n": n})["s"], range(8)))
    assert sums == [X.sum() + 30 * n * X.size for n in range(8)]


def test_what_a_cell_leaves_at_the_sites_serves_the_next(guarded):
    start = len(guarded[0].log)
    workspace = Workspace({})

    def run(text):
        return workspace.run(workspace.compile(text), Session(places=Places()))

    run(opening(guarded, X=X))
    run(opening(guarded, y=X[:, :1]) + "Z = X + 1")
    assert shown(run("Z")) == f"<a 20x2 matrix at {guarded[0].address}, {guarded[1].address}>"
    for mistake in ("print(toString(Z))", "Z = table(X[, 1] - 99, 1)"):
        with pytest.raises(dmlrun.DMLError, match="at the site"):
            run(mistake)
    assert run("sum(Z * y)") == ((X + 1) * X[:, :1]).sum()
    workspace.variables.clear()
    gc.collect()
    guarded[0].wait_for("has gone; variables now take 0 bytes", start)
