"""Holds the GPU's entries in the spec, its recorders and its estimates of work, to their kernels."""

from math import isfinite

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import dmlrun
from dmlrun_generated.loops import RECORDERS
from dmlrun_generated.twins import WORK
from tests.arguments import arguments, example_of, results_of
from tests.runtime.gpu.support import MODE
from tests.stand_ins import Consulted, cases, fitted, in_a_loop
from tests.support import assert_same

# What the recorders need and the examples lack.
RECORDABLE = {"uarimax": {"picks": 1}, "rand": {"pdf": "uniform"}, "wdivmm": {"x": scipy.sparse.csr_array([[8.0, 0]])}}


def one_for_each_kernel(table):
    """Each formula is a kernel to compile, and test_properties.py has them all."""
    return cases(table) if MODE else [*{case.values[1].name: case for case in reversed(cases(table))}.values()]


@pytest.mark.parametrize(("opcode", "kernel"), one_for_each_kernel(RECORDERS))
def test_a_recorder_matches_its_kernel(opcode, kernel, ran, monkeypatch):
    from dmlrun.execution.loops.gpu import tracing

    monkeypatch.setattr(tracing, "RECORDERS", table := Consulted(RECORDERS))

    def compare(fields):
        fields = fitted(fields | RECORDABLE.get(opcode, {}), kernel)
        assert_same(in_a_loop(opcode, fields, gpu="force"), in_a_loop(opcode, fields))

    @settings(max_examples=25 if MODE else 3)
    @given(data=st.data())
    def check(data):
        compare(data.draw(arguments(opcode, resize=bool(MODE), cells=[0.0, -1.5, 3.0])))

    compare(example_of(opcode))
    assert ran.loops and kernel.name in table.taken
    check()


@pytest.mark.parametrize(("opcode", "kernel"), cases(WORK))
def test_an_estimate_fits_its_kernel(opcode, kernel, monkeypatch):
    """It is asked before the kernel has checked anything, so it must also answer for arguments that do not fit."""
    from dmlrun_runtime.gpu import costs, serving
    from dmlrun_runtime.gpu.arguments import matrices_in

    estimates, execute = [], dmlrun.execute

    def declined(self, call):
        matrices = matrices_in(call.arguments.values())
        if call.kernel is kernel.load() and all(x.size for x in matrices):
            estimates.append((costs.work_of(call, matrices), matrices))
        return NotImplemented

    monkeypatch.setattr(serving.Gpu, "run", declined)
    monkeypatch.setattr(dmlrun, "execute", lambda *given, **more: execute(*given, **more, gpu="force"))

    @settings(max_examples=15)
    @given(data=st.data())
    def check(data):
        count = len(estimates)
        results = results_of(opcode, fitted(data.draw(arguments(opcode)), kernel))
        for work, matrices in estimates[count:]:
            if work is not None:
                assert all(isfinite(amount) and amount >= 0 for amount in work[:3])
            elif results and results[0].size:
                assert np.may_share_memory(results[0], matrices[0]) or estimate_may_copy

    estimate_may_copy = WORK[kernel.name].endswith("view_or_fill")  # a reshape by column does
    check()
    assert estimates


@pytest.mark.parametrize("table", [RECORDERS, WORK], ids=["recorders", "work"])
def test_every_entry_is_tested(table):
    assert {case.values[1].name for case in cases(table)} == table.keys()
