"""Each writer of spec/loops.yaml gives what its kernel does, and leaves it to the kernel to refuse."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmlrun.execution.loops import writers
from dmlrun_generated.loops import WRITERS
from dmlrun_runtime.jit.loop import JitPolicy
from tests.arguments import EDGES, arguments, example_of
from tests.stand_ins import Consulted, cases, fitted, in_a_loop
from tests.support import assert_same


@pytest.mark.parametrize(("opcode", "kernel"), cases(WRITERS))
def test_a_writer_matches_its_kernel(opcode, kernel, monkeypatch):
    monkeypatch.setattr(writers, "WRITERS", table := Consulted(WRITERS))

    def compare(fields):
        monkeypatch.setattr(JitPolicy, "mode", "never")
        want = in_a_loop(opcode, fitted(fields, kernel))
        monkeypatch.setattr(JitPolicy, "mode", "always")
        assert_same(in_a_loop(opcode, fitted(fields, kernel)), want)

    # Each size is a loop to compile, and operators of one class share the handling of sizes.
    is_first = opcode == next(case.values[0] for case in cases([kernel.name]))

    @settings(max_examples=4 if is_first else 2)
    @given(data=st.data())
    def check(data):
        compare(data.draw(arguments(opcode, resize=is_first, cells=EDGES)))

    compare(example_of(opcode))
    assert kernel.name in table.taken
    check()


def test_every_writer_is_tested():
    assert {case.values[1].name for case in cases(WRITERS)} == WRITERS.keys()
