"""A large matrix's memory is reused only once nothing can reach its cells."""

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.core import buffers, memory
from dmlrun_runtime.core.ownership import is_private, lend

SHAPE = (2**11, 2**11)


@pytest.fixture(autouse=True)
def none_kept(monkeypatch):
    monkeypatch.setattr(buffers, "_kept", [])
    monkeypatch.setattr(memory, "capacity", lambda: 2**32)


def test_a_dropped_matrix_gives_its_memory_to_the_next():
    buffers.empty(SHAPE)[:] = 7
    again = buffers.empty((2**10, 2**12), "F")
    assert (again == 7).all() and again.flags.f_contiguous and is_private(again)


@pytest.mark.parametrize("keep", [lambda x: x, lambda x: x[3:5].T, lambda x: np.asarray(x.data)])
def test_a_view_keeps_its_memory(keep):
    kept = keep(buffers.empty(SHAPE))
    assert not np.may_share_memory(kept, buffers.empty(SHAPE))


def test_memory_that_a_cache_knows_is_not_reused():
    lend(buffers.empty(SHAPE))
    assert is_private(buffers.empty(SHAPE))


def test_memory_that_cannot_be_reused_is_freed():
    for _ in range(3):
        lend(buffers.empty(SHAPE))
    assert len(buffers._kept) == 1


def test_it_keeps_a_small_share_of_the_memory():
    held = [buffers.empty(SHAPE) for _ in range(6)]
    assert sum(each[buffers._LINE :].nbytes for each in buffers._kept) == 2**27 < sum(each.nbytes for each in held)


def test_a_matrix_of_a_megabyte_is_reused_and_starts_on_a_cache_line():
    address = buffers.empty((2**9, 2**8)).ctypes.data
    assert buffers.empty((2**8, 2**9)).ctypes.data == address and address % 64 == 0 and len(buffers._kept) == 1


def test_a_later_run_leaves_an_earlier_result_alone():
    program = dmlrun.compile("Y = X + k", ["X", "k"], ["Y"])
    results = [program.run({"X": np.zeros(SHAPE), "k": k})["Y"] for k in (1.0, 2.0, 3.0)]
    assert [each.mean() for each in results] == [1, 2, 3]
