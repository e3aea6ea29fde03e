"""How a plan meets a back end, shown with one that holds matrices in a box and can only add them."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import dmlrun
from dmlrun.execution.link import placed, switching
from dmlrun_runtime.core import memory
from dmlrun_runtime.state.placement import BackEnd, PlacedMatrix, local

KERNELS = "dmlrun_runtime.kernels"
EVENTS = []


class Boxed(PlacedMatrix):
    home = "SPARK"

    def __init__(self, cells):
        self.cells = cells

    @property
    def shape(self):
        return self.cells.shape

    def to_local(self):
        EVENTS.append("fetched")
        return self.cells


class Boxes(BackEnd):
    def close(self):
        EVENTS.append("closed")


def boxed_cells(op, left, right):
    EVENTS.append(op.opcode)
    return Boxed(op.array(*(getattr(each, "cells", each) for each in (left, right))))


def boxed_product(left, right):
    return Boxed(local(left) @ local(right))


@pytest.fixture(autouse=True)
def boxes(monkeypatch):
    EVENTS.clear()
    twins = {
        f"{KERNELS}.cells.cellwise.binary": {"SPARK": f"{__name__}.boxed_cells"},
        f"{KERNELS}.matmul.products.multiply": {"SPARK": f"{__name__}.boxed_product"},
    }
    monkeypatch.setattr(placed, "TWINS", twins)
    monkeypatch.setattr(placed, "_may_use_spark", lambda mode: mode != "singlenode")
    monkeypatch.setattr(placed, "_room_on", lambda home: float("inf") if home == "SPARK" else 0)
    monkeypatch.setenv("MASTER", "local")
    monkeypatch.setattr(switching, "GROWING", {f"{KERNELS}.matmul.products.multiply"})
    monkeypatch.setitem(sys.modules, "dmlrun_runtime.spark.back_end", SimpleNamespace(start=lambda places: Boxes()))


def test_a_value_stays_placed_through_functions_lists_and_sizes():
    script = """
    twice = function(matrix[double] A) return (matrix[double] B) { B = A; for (i in 1:1) { B = B + A } }
    L = list(twice(X))
    Y = as.matrix(L[1]) - nrow(X)
    s = sum(Y)
    """
    assert dmlrun.run(script, {"X": np.ones((3, 2))}, ["s"], exec="spark") == {"s": -6.0}
    assert EVENTS == ["+", "-", "fetched", "closed"]


def test_a_kernel_with_no_twin_gets_local_values_even_in_lists():
    result = dmlrun.run("Y = cbind(list(X + 1, X + 2))", {"X": np.ones((1, 1))}, ["Y"], exec="spark")
    assert result["Y"].tolist() == [[2.0, 3.0]]


def test_nothing_starts_unless_it_is_asked_for_or_needed():
    assert dmlrun.run("s = sum(X + 1)", {"X": np.ones((3, 2))}, ["s"]) == {"s": 12.0}
    assert not EVENTS


def test_a_result_too_large_for_memory_moves_the_running_program(monkeypatch):
    monkeypatch.setattr(memory, "fits", lambda size: size < 2**26)
    inputs = {"A": np.ones((3000, 1)), "B": np.ones((1, 3000))}
    script = "P = A %*% B; for (i in 1:2) { P = P + i }"
    assert dmlrun.run(script, inputs, ["P"])["P"][0, 0] == 4.0
    assert EVENTS == ["+", "+", "fetched", "closed"]
    with pytest.raises(dmlrun.DMLError, match="3000x3000 matrix needs"):
        dmlrun.run(script, inputs, ["P"], exec="singlenode")


@pytest.mark.parametrize("options", [{"gpu": "yes"}, {"exec": "hadoop"}])
def test_an_unknown_place_is_refused(options):
    with pytest.raises(dmlrun.DMLError, match="must be"):
        dmlrun.run("x = 1", **options)
