"""Where work runs, what crosses to the device and back, and who may write to what."""

import gc
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from math import inf
from unittest.mock import DEFAULT, Mock, call

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun.cli import main
from dmlrun.execution.parfor import scheduler
from dmlrun_runtime.jit.loop import JitPolicy
from tests.runtime.gpu.support import ON_DEVICE, on_double, same_error, same_on_both
from tests.support import assert_same

X = np.random.default_rng(1).random((20_000, 8))
SMALL = X[:50].copy()


def test_small_work_stays_on_the_cpu(ran):
    same_on_both("R = X; for (i in 1:50) R = cumsum(R) / 50", {"X": SMALL}, gpu=True)
    assert not ran.gpu


def test_one_pass_does_not_pay_for_a_copy_but_a_loop_does(ran):
    same_on_both("R = sum(X)", {"X": X}, gpu=True)
    assert not ran.gpu
    same_on_both("R = 0; for (i in 1:20) R = R + max(cummax(X)) + i", {"X": X}, gpu=True, optimise=False)
    assert 0 < ran.cpu.count("ucummax") < 5


@pytest.mark.parametrize(("expression", "opcode"), [("X %*% X", "ba+*"), ("inv(X)", "inverse")])
def test_much_arithmetic_pays_at_once(expression, opcode, ran):
    same_on_both(f"R = {expression}", {"X": X.reshape(400, 400) + 99 * np.eye(400)}, gpu=True)
    assert ran.gpu == [opcode]


def test_a_loop_over_cells_brings_its_matrix_home(ran):
    same_on_both(
        "R = rand(rows=1000, cols=500, seed=1); for (i in 2:1000) R[i,1] = as.scalar(R[i - 1,2]) + i", gpu=True
    )
    assert 1 < len(ran.gpu) < 50


@on_double
def test_the_small_steps_of_a_large_group_fetch_nothing(device):
    script = """
    X = rand(rows=20000, cols=20, seed=1); C = rand(rows=3, cols=20, seed=2); W = rand(rows=3, cols=3, seed=3)
    for (i in 1:3) { P = X %*% t(C); C = (t(P) %*% X) / t(colSums(P)); C = W %*% C / sum(W) }
    R = C
    """
    same_on_both(script, gpu=True)
    assert device.downloaded <= 8 * (3 * 20 + 3)


@on_double
def test_large_zeros_are_made_where_they_are_used(device):
    same_on_both("S = matrix(0, 2e5, 1); X = rand(rows=2e5, cols=1, seed=1); R = sum(S * X + X)", gpu=True)
    assert device.uploaded < 2e4


@on_double
def test_an_input_crosses_once_and_values_stay_between_instructions(device):
    script = "R = X[1,]; for (i in 1:5) R = colMeans(cumsum(X) * R) / 1e4"
    same_on_both(script, {"X": SMALL})
    assert (device.uploaded, device.downloaded) == (SMALL.nbytes, 8 * 8)


def test_a_host_matrix_that_changes_crosses_again():
    x = SMALL.copy()
    program = dmlrun.compile("R = sum(X)", ["X"], ["R"])
    program.run({"X": x}, gpu="force")
    x[:] = 1
    assert program.run({"X": x}, gpu="force") == program.run({"X": x}) == {"R": 400.0}
    script = (
        "Y = lower.tri(target=X, values=TRUE); R = 0; for (i in 1:4) { R = R + sum(Y %*% Y + 1); Y[i,i] = 100 * i }"
    )
    same_on_both(script, {"X": X.reshape(400, 400)}, gpu=True)


@pytest.mark.parametrize(
    "holder", ["B = A", "B = t(A)", "B = A[1:40,]", "L = list(A)", "s = median(A[,1]); B = rev(A)"]
)
def test_an_update_changes_no_other_value(holder):
    script = f"B = X; L = list(X); A = X + 1; {holder}; while (FALSE) {{}} A[2,2] = 7; A[3,] = A[4,]"
    same_on_both(f"{script}; o = order(target=A, by=2); C = as.matrix(L[1])", {"X": SMALL}, [*"ABCXo"])


def test_an_update_drops_the_copy_on_the_host():
    same_on_both(
        "A = X + 1; R = 0; for (i in 1:3) { R = R + sum(table(ceil(A), 1) ^ 2); A[i,1] = 9 }", {"X": SMALL[:, :1]}
    )


@pytest.fixture
def room(cupy):
    """Limits the memory that is still free on the device."""
    gc.collect()
    if ON_DEVICE:
        pool = cupy.cuda.MemoryPool()  # the default one has gaps between what earlier tests still hold
        with cupy.cuda.using_allocator(pool.malloc):
            yield lambda size: pool.set_limit(size=int(size))
    else:
        from tests.runtime.gpu.double.arrays import DEVICE

        yield lambda size: setattr(DEVICE, "capacity", DEVICE.used + size)
        DEVICE.capacity = inf


def test_updates_in_a_loop_copy_nothing(room, ran):
    room(1.5 * X.nbytes)
    same_on_both("R = matrix(1, 20000, 8); for (i in 1:5) { R[i,1] = i; R[i + 9,] = R[i,] }")
    assert not ran.cpu


def test_a_write_that_finds_no_room_leaves_no_stale_copy(room, ran):
    room(1.5 * X.nbytes)
    same_on_both(
        "R = lower.tri(target=X, values=TRUE); for (i in 1:3) { R[i,1] = i; R[i + 9,] = R[i,] }",
        {"X": X.reshape(400, 400)},
    )
    assert "setcell" in ran.cpu


@pytest.mark.parametrize("matrices", [0.5, 2.5, 4.5])
def test_a_run_goes_on_when_the_device_is_full(matrices, room, ran):
    room(matrices * X.nbytes)
    script = """
    L = list(); V = (X + 9)[2:19999,2:7]
    for (i in 1:6) L = append(L, X + i)
    R = sum(V)
    for (i in 1:6) { A = as.matrix(L[i]); R = R + sum(A * A + X) + max(cummax(A)) }
    """
    same_on_both(script, {"X": X})
    assert ("ucummax" in ran.cpu) == (matrices < 1)


def test_a_library_that_has_no_room_to_start_is_tried_again(cupy, monkeypatch, ran):
    failures = [RuntimeError("CUBLAS_STATUS_NOT_INITIALIZED"), DEFAULT]
    monkeypatch.setattr(cupy.linalg, "solve", Mock(wraps=cupy.linalg.solve, side_effect=failures))
    same_on_both("R = solve(X, X)", {"X": np.eye(70)})
    assert ran.gpu == ["solve"]


def test_cupy_arrays_pass_in_and_out_without_a_copy(cupy):
    from cupyx.scipy.sparse import csr_array

    host = scipy.sparse.random_array((50, 8), density=0.1, format="csr", rng=1)
    x, s = cupy.asarray(SMALL), csr_array(host)
    script = "A = t(X); B = S; C = S * X; D = order(target=X, by=1); L = list(X + H); h = H; s = sum(X); X[1,1] = 5"
    got = dmlrun.run(script, {"X": x, "S": s, "H": SMALL}, [*"ABCDLhsX"])
    assert got["A"].data.ptr == x.data.ptr and got["h"] is SMALL
    for name in ("data", "indices", "indptr"):
        assert getattr(got["B"], name).data.ptr == getattr(s, name).data.ptr
    got |= {name: got[name].get() for name in "ABCDX"} | {"L": [got["L"][0].get()]}
    assert_same(got, dmlrun.run(script, {"X": SMALL, "S": host, "H": SMALL}, [*"ABCDLhsX"]))
    assert_same(x.get(), SMALL, tolerance=0)


def test_other_cupy_input_is_converted_or_refused(cupy):
    from cupyx.scipy.sparse import csr_array

    twice = csr_array((cupy.full(2, 1.5), cupy.zeros(2, np.int32), cupy.arange(2, dtype=np.int32) * 2), shape=(1, 2))
    got = dmlrun.run(
        "R = v * s + max(S)", {"v": cupy.arange(3), "s": cupy.full((), 2.0), "S": twice}, ["R"], gpu="force"
    )
    assert got["R"].get().tolist() == [[3.0], [5.0], [7.0]] and twice.nnz == 2
    with pytest.raises(dmlrun.DMLError, match="3 dimensions"):
        dmlrun.run("R = X", {"X": cupy.zeros((1, 1, 1))})


def test_an_error_names_its_place_as_on_the_cpu():
    for script in ("R = X %*% X", "R = X + t(X)", "R = X[99,1]", "X[1,] = X; R = X", "R = cbind(X, t(X))"):
        same_error(f"X = X + 1; {script}", {"X": SMALL})


def test_the_threads_of_a_parfor_share_the_callers_stream(cupy, monkeypatch):
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", "threads")
    script = "R = matrix(0, 9, 8); S = R; parfor (i in 1:9) { R[i,] = colSums(X + i); S += matrix(i, 9, 8) }"
    with cupy.cuda.Stream(non_blocking=True):
        same_on_both(script, {"X": SMALL}, ["R", "S"])


def test_a_value_that_another_run_evicts_leaves_by_its_own_stream(cupy):
    from dmlrun_runtime.gpu.residence import OnGpu, evict

    with cupy.cuda.Stream(non_blocking=True):
        value = OnGpu(cupy.full((2, 2), 3.0))
    with cupy.cuda.Stream(non_blocking=True):
        evict(1, ())
    assert value.cells is None and (value.host == 3).all()


def test_another_thread_waits_for_a_threads_own_default_stream(cupy):
    from dmlrun_runtime.gpu.residence import OnGpu

    with cupy.cuda.Stream(ptds=True):
        value = OnGpu(cupy.full((2, 2), 3.0))
    with ThreadPoolExecutor(1) as worker:
        assert (worker.submit(copy_context().run, value.to_local).result() == 3).all()


def test_a_value_dies_without_python_code_that_could_swallow_an_interrupt():
    from dmlrun_runtime.gpu.residence import OnGpu

    value, events, before = OnGpu(host=SMALL), [], sys.getprofile()
    gc.collect()
    sys.setprofile(lambda frame, event, argument: events.append(event))
    del value
    sys.setprofile(before)
    assert "call" not in events


@pytest.mark.skipif(sys.platform != "linux", reason="it uses signals")
def test_an_interrupt_still_ends_a_wait_after_a_compilation(cupy, monkeypatch):
    def solve(a, b):
        signal.siginterrupt(signal.SIGINT, False)  # as NVRTC leaves it
        time.sleep(0.01)
        return b

    monkeypatch.setattr(cupy.linalg, "solve", solve)
    monkeypatch.setattr(signal, "siginterrupt", restored := Mock(wraps=signal.siginterrupt))
    dmlrun.run("R = solve(X, X)", {"X": np.eye(70)}, ["R"], gpu="force")
    assert restored.call_args_list[-2:] == [call(signal.SIGINT, True), call(signal.SIGTERM, True)]


def test_a_compiled_loop_calls_on_the_gpu(monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    script = "R = 0; for (i in 1:3) { Y = X + i; for (j in 1:50) R = R + j / i + sum(solve(A + j, A)); R = R + sum(Y) }"
    same_on_both(script, {"X": SMALL, "A": SMALL[:2, :2]})


def test_stats_show_the_moves_and_what_ran_on_the_cpu(capsys):
    script = "X = rand(rows=100, cols=100, seed=1); print(sum(lower.tri(target=exp(X) * 2, values=TRUE)))"
    assert main(["-s", script, "-gpu", "force", "-stats", "20"]) == 0
    report = [" ".join(line.split()) for line in capsys.readouterr().err.splitlines()]
    assert {"1 0.080 to the GPU", "1 0.080 to the host", "0 0.000 evicted for lack of room"} <= set(report)
    for label in ("GPU rand", "GPU spoof", "GPU uak+", "lowertri, run on CP"):
        assert any(line.endswith(f" 1 {label}") for line in report)


def _command(before, *arguments):
    code = f"import sys, os; {before}; from dmlrun.cli import main; status = main({[*arguments]}); "
    code += "print(sys.modules.get('cupy') is not None); sys.exit(status)"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("before", "problem"),
    [("sys.modules['cupy'] = None", "not installed"), ("os.environ['CUDA_VISIBLE_DEVICES'] = ''", "CuPy says")],
)
def test_a_missing_package_or_device_is_one_clear_error(before, problem):
    done = _command(before, "-s", "print(1)", "-gpu")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and problem in line and "pip install" in line and "cuda12" in line


@pytest.mark.parametrize(
    "error", [ImportError('Failure finding "libcusolver.so"'), RuntimeError("Failed to find CUDA headers. Please")]
)
def test_a_missing_library_is_the_same_error(error, cupy, monkeypatch):
    monkeypatch.setattr(cupy.linalg, "solve", Mock(side_effect=error))
    with pytest.raises(dmlrun.DMLError, match=rf"(?s){error}.*pip install"):
        dmlrun.run("R = solve(X, X)", {"X": np.eye(70)}, ["R"], gpu="force")


def test_nothing_imports_cupy_unless_it_is_asked_for():
    assert _command("pass", "-s", "print(sum(matrix(1, 900, 900) * 2 + 1))").stdout == "2430000.0\nFalse\n"
