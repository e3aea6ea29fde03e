"""The compiler's code and files stay few, a fork waits for it, and a run needs none."""

import gc
import os
import subprocess
import sys

import numpy as np
import pytest

import dmlrun
from dmlrun.execution.fusion.native_pass import NativePass
from dmlrun.execution.loops.compiled import CompiledLoop
from dmlrun_runtime.jit import code_cache, machine
from dmlrun_runtime.jit.loop import JitPolicy, Loop
from dmlrun_runtime.jit.loop_ir import Assign, Function, Name

X = Name("x")
HOT_LOOP = "s = 0; for (i in 1:300000) s = s + i * $k"
SUM = 300000 * 300001 / 2
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it forks, or limits the address space")


def python(source, **environment):
    done = subprocess.run(
        [sys.executable, "-c", source], env=os.environ | environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def adding(number):
    return Loop(Function([X], [Assign(X[0], X[0] + number)]), {})


def test_one_compiled_loop_serves_a_sweep_over_a_fraction(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(JitPolicy, "mode", "always")
    for k in np.arange(1, 9) + 0.25:
        assert dmlrun.run(HOT_LOOP + " + 0 * 7919", {}, ["s"], args={"k": float(k)}) == {"s": SUM * k}
    assert len([*tmp_path.iterdir()]) == 1


def test_code_is_freed_with_its_last_user_and_no_sooner(tmp_path, monkeypatch, request):
    gc.freeze()  # or each collection would walk all that the earlier tests left
    request.addfinalizer(gc.unfreeze)
    monkeypatch.setenv("DMLRUN_CACHE_DIR", str(tmp_path))
    x, kept = np.zeros(1), adding(1000).for_types(np.dtype(float))
    before = len(machine._loaded)
    for number in range(20):
        adding(number)(x)
        gc.collect()
    kept(x)
    assert x == 1190
    assert len(machine._loaded) <= before + 1


def test_the_cache_keeps_the_files_used_last_and_those_of_others(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(code_cache, "MOST_FILES", 300)
    (tmp_path / "notes.o").write_text("mine")
    keys = [f"{number:040x}" for number in range(400)]
    for age, key in enumerate(keys):
        code_cache.write(key, key.encode())
        os.utime(tmp_path / f"{key}.o", (age, age))
        assert code_cache.read(keys[0]) == keys[0].encode()
    assert len([*tmp_path.iterdir()]) <= 301
    assert (tmp_path / "notes.o").exists()
    assert [bool(code_cache.read(key)) for key in (keys[1], keys[-1])] == [False, True]


@pytest.mark.parametrize("mode", ["auto", "always"])
def test_a_script_runs_where_llvm_cannot_load(mode):
    script = HOT_LOOP + "; X = matrix(1, 2000, 500); t = 0; for (i in 1:30) t = t + sum((X + i) * X)"
    source = f"""
import sys; sys.modules["llvmlite"] = None
import dmlrun
print(*dmlrun.run({script!r}, {{}}, ["s", "t"], args={{"k": 2}}).values())"""
    assert [*map(float, python(source, DMLRUN_NATIVE=mode).split())] == [2 * SUM, 495e6]


@on_linux
def test_a_script_runs_with_no_address_space_for_llvm():
    source = f"""
import dmlrun, resource, sys
dmlrun.run("s = 0; for (i in 1:2) s = s + i")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**27, -1))
print(dmlrun.run({HOT_LOOP!r}, {{}}, ["s"], args={{"k": 2}})["s"], "llvmlite" in sys.modules)"""
    assert python(source).split() == [str(int(2 * SUM)), "False"]


@on_linux
def test_a_child_forked_beside_a_compiling_thread_runs(tmp_path):
    source = f"""
import dmlrun, itertools, os, signal, threading, time
def run(k):
    return dmlrun.run({HOT_LOOP!r}, {{}}, ["s"], args={{"k": k}})["s"] == {SUM} * k
run(2)
threading.Thread(target=lambda: all(map(run, itertools.count(100))), daemon=True).start()
for k in range(3, 11):
    time.sleep(0.037)
    if not os.fork():
        signal.alarm(30)
        os._exit(not run(k))
    print(os.wait()[1], flush=True)
os._exit(0)"""
    assert python(source, DMLRUN_CACHE_DIR=str(tmp_path)).split() == ["0"] * 8


@on_linux
def test_a_child_forked_beside_an_importing_thread_runs(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import __main__, logging, time; __main__.begun.set(); time.sleep(0.5); logging.getLogger('slow'); done = 0"
    )
    source = f"""
import dmlrun, os, signal, sys, threading
from dmlrun_runtime.core import locks
sys.path.append({str(tmp_path)!r})
begun = threading.Event()
threading.Thread(target=exec, args=("import slow", {{"__name__": "dmlrun_runtime.kernel"}})).start()
begun.wait()
signal.alarm(20)
if not os.fork():
    signal.alarm(10)
    import slow
    os._exit(slow.done)
print(os.wait()[1])"""
    assert python(source) == "0\n"


@pytest.mark.parametrize(
    ("script", "module", "variant"),
    [
        ("s = 0; for (i in 1:3) s = s + sum(X[1:2,] * i)", "dmlrun.execution.loops.hot", CompiledLoop),
        ("s = sum(exp(X) * X)", "dmlrun.execution.link.fused", NativePass),
    ],
)
def test_a_program_keeps_code_for_few_shapes(script, module, variant, monkeypatch):
    def count():
        gc.collect()
        return sum(type(each) is variant for each in gc.get_objects())

    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(f"{module}.MOST_VARIANTS", 2)
    monkeypatch.setattr("dmlrun.execution.link.fused._RECENT_SHAPES", 1)
    program, before = dmlrun.compile(script, ["X"], ["s"]), count()
    for cols in (2, 3, 4, 5, 6, 2):
        assert program.run({"X": np.zeros((3000, cols))}) == {"s": 0}
    assert count() - before == 2


@on_linux
def test_compiling_leaves_no_memory_behind(tmp_path):
    source = """
import gc, numpy
from dmlrun_runtime.jit.loop import Loop
from dmlrun_runtime.jit.loop_ir import Assign, Function, Name
X = Name("x")
def kilobytes_after(numbers):
    for number in numbers:
        Loop(Function([X], [Assign(X[0], X[0] + number)]), {})(numpy.zeros(1))
        gc.collect()
    return int(open("/proc/self/statm").read().split()[1]) * 4
before = kilobytes_after(range(20))
print(kilobytes_after(range(20, 70)) - before)"""
    assert int(python(source, DMLRUN_CACHE_DIR=str(tmp_path))) < 1500


def test_no_address_space_for_a_library_is_no_internal_error(monkeypatch):
    def load():
        raise ImportError("libscipy_openblas.so: failed to map segment from shared object")

    monkeypatch.setattr("dmlrun_runtime.kernels.statistics.distributions._special", load)
    with pytest.raises(dmlrun.DMLError, match=r"out of memory.*libscipy_openblas"):
        dmlrun.run("p = cdf(target=x, dist='t', df=3)", {"x": 1.0}, ["p"])
