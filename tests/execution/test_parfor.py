"""A parfor gives the plain loop's answer however it is run."""

import os
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun.execution.parfor import scheduler, sharing
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import BoundsError, ShapeError, StopError, UndefinedError
from dmlrun_runtime.jit import loop as native
from tests.support import assert_same, printed

MODES = ["serial", "threads", *(["processes"] if sys.platform == "linux" else [])]
X = np.arange(1.0, 49).reshape(12, 4)


@pytest.fixture(params=MODES)
def mode(request, monkeypatch):
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", request.param)
    return request.param


@pytest.fixture
def allocations(monkeypatch):
    """Those that have been set to work."""
    started, run = [], sharing.Sharing.run
    monkeypatch.setattr(
        sharing.Sharing, "run", lambda self, *rest: started.append(self._allocation) or run(self, *rest)
    )
    return started


SHARED = {
    "rows": "R = X * 0; parfor (i in 2:11) R[i,] = X[i,] * i",
    "descending": "R = X; parfor (i in seq(11, 1, -3)) R[i, 2:3] = matrix(0, 1, 2)",
    "own row": "R = X; parfor (i in 1:12) R[i,] = R[i,] / sum(R[i,])",
    "read back": "R = X; parfor (i in 1:12) for (j in 2:4) R[i,j] = R[i,j-1] * 2",
    "view of an old row": "R = X; S = X; parfor (i in 1:12) { a = R[i,]; R[i,] = a * 0; S[i,] = a }; R = R - S",
    "blocks": "R = X; k = nrow(X) / 4; parfor (b in 1:4) { a = (b-1)*k + 1; R[a:b*k,] = R[a:b*k,] * b }",
    "invariant work": "R = X; parfor (i in 1:12) R[i,] = R[i,] %*% (t(X) %*% X) + sum(exp(X / 50))",
    "sizes": "R = X; parfor (i in 1:nrow(R)) R[i,] = matrix(i, 1, ncol(R))",
    "last write wins": "R = X; parfor (i in 1:12) R[i %% 3 + 1, 1] = i",
    "histogram": "R = X; parfor (i in 1:40) R[i %% 3 + 1, 1] += i",
    "sum": "R = X; parfor (i in 1:40) { R += X * i; R += X[1,]; R += 1 }",
    "grown by a sum": "R = as.matrix(0); S = X; parfor (i in 1:12) { S[i,1] = nrow(R); if (i > 3) R += X }; R = R + S",
    "one cell": "R = as.matrix(0); parfor (i in 1:12) R += X * i",
    "inner loop": "R = X; parfor (i in 1:12) { s = 0; for (j in 1:9) for (k in 1:99) s += i * j + k; R[i,1] = s }",
    "several results": "f = function(Int i) return (Double a, Double b) { a = i; b = 0; for (j in 1:i) b = b + j }\n"
    "R = X; parfor (i in 1:12) [R[i,1], R[i,2]] = f(i)",
    "nested": "R = X; parfor (i in 1:12) parfor (j in 1:4) R[i,j] = R[i,j] + i * j",
    "list": "R = list(0, 0, 0, 0); parfor (i in 2:4) R[i] = list(X[i,])",
    "unset input": "if (sum(X) < 0) m = 1; R = X; parfor (i in 1:12) if (i > 12) R[i,1] = m else R[i,1] = 0",
    "reused name": "a = 1; R = X * a; parfor (i in 1:12) { a = i * 2; R[i,1] = a }; R = R + i",
    "repeated": "R = X; for (k in 1:3) parfor (i in 1:12) { if (i > k) a = k; if (i > k) R[i,] = R[i,] * a }",
}
SERIAL = {
    "might depend": "R = X; parfor (i in 1:12) R[i,] = R[(i * 5) %% 12 + 1,] + 1",
    "unchecked": "R = X; parfor (i in 2:12, check=0) R[i,] = R[i-1,] * 2",
    "grows": "R = X; parfor (i in 1:3, check=0) R = rbind(R, X[i,])",
    "changes its counter": "R = X; parfor (i in 1:12) { R[i,1] = 0; i = 2 * i }; R = R + i",
    "hides a builtin": "length = function(Matrix[Double] A) return (Double s) { s = sqrt(sum(A ^ 2)) }\n"
    "R = X; parfor (i in 1:12, check=0) R[i,1] = length(R)",
    "one worker": "R = X; parfor (i in 1:12, par=1) R[i,1] = 0",
}


def result(script, **inputs):
    return dmlrun.run(script, {"X": X, **inputs}, ["R"])["R"]


@pytest.mark.parametrize("name", [*SHARED, *SERIAL])
def test_equals_the_plain_loop(name, mode, allocations):
    script = (SHARED | SERIAL)[name]
    assert_same(result(script), result(script.replace("parfor", "for")))
    assert bool(allocations) == (mode != "serial" and name in SHARED)


@pytest.mark.parametrize("name", SHARED)
def test_workers_run_compiled_loops(name, mode, monkeypatch):
    want = result(SHARED[name].replace("parfor", "for"))
    monkeypatch.setattr(native.JitPolicy, "mode", "always")
    assert_same(result(SHARED[name]), want)


@pytest.mark.parametrize(("cell", "shares"), [("i * j", False), ("sum(X[,j] * i)", True)])
def test_cells_that_cost_less_than_their_merge_stay_serial(cell, shares, allocations, monkeypatch):
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", "auto")
    monkeypatch.setattr(scheduler.ParforScheduler, "wants_workers", lambda *_, **__: True)
    monkeypatch.setattr(scheduler.ParforScheduler, "allocate", lambda *_: scheduler.Allocation(False, 2))
    result(f"R = X; parfor (i in 1:12) for (j in 1:4) R[i,j] = {cell}")
    assert bool(allocations) == shares


def test_sparse_and_frame_results(mode):
    sparse = scipy.sparse.eye_array(12, 4, format="csr")
    want = np.vstack([X[:5], sparse.toarray()[5:]])
    assert_same(result("parfor (i in 1:5) R[i,] = X[i,]", R=sparse), want)
    frame = pd.DataFrame({"word": pd.array(["a", "b", "c"], dtype="string")})
    assert list(result("parfor (i in 2:3) R[i,1] = 'w' + i", R=frame)["word"]) == ["a", "w2", "w3"]


def test_prints_in_order(mode):
    script = "f = function(Int i) { for (j in 1:(40 - i) * 50) x = j; print(i) }; parfor (i in 1:30) f(i)"
    assert printed(script).split() == [str(i) for i in range(1, 31)]


def test_variables_are_private(mode):
    assert printed("a = 7; parfor (i in 1:5, check=0) a = i; print(a + ' ' + i)") == "7 5"
    with pytest.raises(UndefinedError, match="variable a "):
        printed("parfor (i in 1:5) { if (i == 1) a = 1; print(a) }")
    with pytest.raises(UndefinedError, match="variable a "):
        printed("parfor (i in 1:5) a = i; print(a)")


def test_a_seed_fixes_the_answer_on_any_number_of_cores(monkeypatch):
    script = """R = X; S = X
        parfor (i in 1:12) { S += rand(rows=12, cols=4); parfor (j in 1:4) R[i,j] = rand(rows=1, cols=1) }
        R = rbind(R, S, rand(rows=1, cols=4))"""
    answers = []
    for mode, cores in zip([*MODES, "threads"], [1, 2, 3, 5], strict=False):
        monkeypatch.setattr(scheduler.ParforPolicy, "mode", mode)
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        answers.append(dmlrun.run(script, {"X": X}, ["R"], seed=3)["R"])
    assert all(np.array_equal(answers[0], each) for each in answers)
    assert np.unique(answers[0]).size == answers[0].size


def test_workers_draw_different_numbers_without_a_seed(mode):
    drawn = result("R = X + rand(rows=12, cols=4); parfor (i in 1:12) R[i,] = rand(rows=1, cols=4)")
    assert np.unique(drawn).size == drawn.size


def test_the_first_error_is_reported_after_the_prints_before_it(mode, capsys):
    script = """f = function(Int i) { print(i); while (i > 3) {}; if (i == 3) stop('three') }
        g = function() { parfor (i in 1:9)
            f(i) }
        g()"""
    with pytest.raises(StopError, match="three") as caught:
        dmlrun.run(script)
    assert capsys.readouterr().out.split() == ["1", "2", "3"]
    assert caught.value.place.line == 1
    assert [(call.function, call.place.line) for call in caught.value.calls] == [("f", 3), ("g", 4)]


@pytest.mark.parametrize(("write", "error"), [("R[i + 1,] = X[1,]", BoundsError), ("R += t(X)", ShapeError)])
def test_a_failed_write_names_its_line(write, error, mode):
    with pytest.raises(error) as caught:
        result(f"R = X\nparfor (i in 1:12)\n{write}")
    assert (caught.value.place.line, caught.value.calls) == (3, [])


def test_a_result_is_not_copied(mode):
    program = dmlrun.compile("R = matrix(1, n, n); parfor (i in 1:8) R[i,] = matrix(i, 1, ncol(R))", ["n"], ["R"])
    program.run({"n": 8})
    tracemalloc.start()
    size = program.run({"n": 1000})["R"].nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * size


@pytest.mark.skipif("processes" not in MODES, reason="needs fork")
def test_the_plain_loop_takes_over_from_a_lost_process(monkeypatch):
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", "processes")
    condensed = sharing.Sharing._condensed

    def dies_at_the_fifth(self, journal):
        return os._exit(1) if any(record[2] == 5 for record in journal) else condensed(self, journal)

    monkeypatch.setattr(sharing.Sharing, "_condensed", dies_at_the_fifth)
    assert_same(result("R = X; parfor (i in 1:12) R[i,] += X[i,]"), 2 * X)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupt_ends_the_workers(mode):
    script = "parfor (i in 1:9) { print(i); while (i > 1) {} }"
    command, settings = [sys.executable, "-um", "dmlrun", "-s", script], os.environ | {"DMLRUN_PARFOR": mode}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline() == "1\n"
        run.send_signal(signal.SIGINT)
        assert (run.communicate(timeout=60)[1], run.returncode) == ("dmlrun: interrupted\n", 130)


@pytest.mark.parametrize(
    ("seconds", "count", "can_fork", "allocation"),
    [
        (1e-6, 10**8, True, None),
        (1e-3, 3, True, None),
        (1e-4, 10**5, True, (True, 4)),
        (1e-4, 10**5, False, None),
        (1e-2, 15, True, (False, 4)),
        (1.0, 3, False, (False, 3)),
    ],
)
def test_timings_choose_the_workers(seconds, count, can_fork, allocation, monkeypatch):
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", "auto")
    monkeypatch.setattr(parallel, "cores", lambda: 4)
    monkeypatch.setattr(scheduler, "_can_fork", lambda: can_fork)
    timing, length = scheduler.ParforScheduler(None, may_fork=True), 1 if seconds > 1e-4 else 10**4
    for _ in range(2):
        timing.record(length, length * seconds, length * seconds)
    assert (timing.allocate(count, [X], [X]) if timing.wants_workers(count, starting=False) else None) == allocation
    if allocation:
        assert not timing.is_still_faster(scheduler.Allocation(*allocation), 10, 20 * seconds)
        assert timing.allocate(count, [X], [X]) != allocation
