import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from codegen.spec import ROOT
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.thread_pool import ThreadPool
from dmlrun_runtime.jit.parallel_loop import Merge, PerPart, parallel_loop
from tests.runtime.core.parallel.threads import on_threads

MUCH = 1e12  # work

PRELUDE = """
import os, signal, sys, threading, time
from codegen.spec import ROOT
from dmlrun_runtime.core import parallel
parallel.cores = lambda: 8
"""
WITH_LOOPS = PRELUDE + "from tests.runtime.core.parallel.test_pool import both_kinds_cover\n"


@parallel_loop
def count_visits(first, last, visits, amount) -> None:
    for at in range(first, last):
        visits[at] += amount


@parallel_loop
def note_ends(first, last, ends) -> None:
    ends[0], ends[1] = first, last


def both_kinds_cover(length):
    visits = np.zeros(length)
    count_visits(parallel.split(length, MUCH), visits, 0.5)
    parallel.map_ranges(lambda start, stop: np.add(visits[start:stop], 2, visits[start:stop]), length, MUCH)
    count_visits(parallel.split(length, MUCH), visits, 4)
    return (visits == 6.5).all()


def output_of(code):
    root = str(ROOT)
    result = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_each_item_is_visited_once_whether_workers_spin_or_sleep(threads):
    for length in range(150):
        assert both_kinds_cover(length)
        time.sleep(0.005 if length % 20 == 0 else 0)


def test_jobs_that_follow_at_once_do_not_mix(threads):
    visits = np.zeros(100, np.int64)
    for number in range(3000):
        count_visits(parallel.split(100, MUCH, most_threads=1 + number % 16), visits, number)
    assert (visits == sum(range(3000))).all()


def test_parts_depend_on_sizes_alone(threads):
    split = parallel.split(1001, MUCH)
    ends = PerPart(split, 2)
    note_ends(split, ends)
    assert split.threads == threads
    bounds = [1001 * part // split.parts for part in range(split.parts + 1)]
    assert [ends.of(part).tolist() for part in range(split.parts)] == [bounds[at : at + 2] for at in range(split.parts)]


def test_several_threads_may_bring_jobs(threads):
    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(both_kinds_cover, range(200)))


def test_parts_run_at_the_same_time_and_start_no_more():
    barrier = threading.Barrier(4, timeout=60)

    def part(start, stop):
        barrier.wait()
        return start, parallel.split(100, MUCH).threads, np.geterr()["divide"]

    with on_threads(4), np.errstate(divide="raise"):
        assert both_kinds_cover(9)
        assert parallel.map_ranges(part, 4, MUCH) == [(start, 1, "raise") for start in range(4)]


def test_the_first_error_is_raised_once_all_parts_have_ended():
    barrier, ended = threading.Barrier(4, timeout=60), []

    def part(start, stop):
        barrier.wait()
        time.sleep(0.01 * (4 - start))
        ended.append(start)
        if start > 1:
            raise ValueError(start)

    with on_threads(4), pytest.raises(ValueError, match="2"):
        parallel.map_ranges(part, 4, MUCH)
    assert len(ended) == 4


def test_no_worker_keeps_an_array_which_would_look_shared(threads):
    x = np.zeros(100)
    before = sys.getrefcount(x)
    for _ in range(100):
        parallel.map_ranges(lambda start, stop, x=x: x[start:stop], 100, MUCH)
        count_visits(parallel.split(100, MUCH), x, 1.0)
        assert sys.getrefcount(x) == before


def test_a_job_is_done_though_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert ThreadPool().map(range, [0, 2, 5, 6]) == [range(2), range(2, 5), range(5, 6)]


@pytest.mark.parametrize("how", Merge)
def test_merging(how, threads):
    split = parallel.split(100, MUCH)
    space, cells = PerPart.zeros(split, 2, 22), np.random.default_rng(1).integers(-9, 9, (split.parts, 22)) * 1.0
    is_exact = how in (Merge.COMPENSATED, Merge.PAIRS)
    sums = slice(0, 44, 2) if how is Merge.PAIRS else slice(22)
    for part, row in enumerate(cells):
        space.of(part)[sums] = row + (2.0**52 if is_exact else 0)
    merged = space.merged(how, 0, 44 if how is Merge.PAIRS else 22)
    if is_exact:
        totals, lost = merged.reshape(22, 2).T if how is Merge.PAIRS else merged.reshape(2, 22)
        merged = totals - split.parts * 2.0**52 + lost
    assert merged.tolist() == {Merge.MIN: np.min, Merge.MAX: np.max}.get(how, np.sum)(cells, 0).tolist()


def test_parts_in_python_load_no_compiler():
    code = PRELUDE + "print(len(parallel.map_ranges(max, 8, 1e12)), 'llvmlite' in sys.modules)"
    assert output_of(code) == "8 False\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it forks, and reads the threads' states")
def test_the_pool_survives_interrupts_and_a_fork_and_then_sleeps():
    code = """
assert both_kinds_cover(99)
signal.signal(signal.SIGALRM, signal.default_int_handler)
for attempt in range(1, 200):
    try:
        signal.setitimer(signal.ITIMER_REAL, attempt * 1e-5)
        for _ in range(20):
            assert both_kinds_cover(99)
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        pass
if (child := os.fork()) == 0:
    os._exit(7 if both_kinds_cover(99) and threading.active_count() == 8 else 1)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), both_kinds_cover(99), threading.active_count())
def running():
    return sum("running" in open(f"/proc/self/task/{each.native_id}/status").read() for each in threading.enumerate())
while running() > 1:
    time.sleep(0.01)
both_kinds_cover(99)  # the interpreter ends while they spin
"""
    assert output_of(WITH_LOOPS + code) == "7 True 8\n"


def test_a_stream_keeps_its_order_and_takes_few_calls_ahead():
    taken = []
    calls = (taken.append(at) or (lambda at=at: 12 // (9 - at)) for at in range(100))
    results = ThreadPool().stream(calls, 2)
    assert [next(results) for _ in range(9)] == [12 // (9 - at) for at in range(9)]
    with pytest.raises(ZeroDivisionError):
        next(results)
    assert len(taken) == 12
