"""Random programs give the CPU's answers, wherever each of their instructions is placed."""

from random import Random

import pytest

from tests.differential.comparing import TOLERANCE, outcome, printed_difference
from tests.differential.programs import program
from tests.passes.ownership import test_programs as with_updates
from tests.runtime.gpu.support import MODE, use_in_every_run
from tests.support import assert_same


@pytest.mark.parametrize("style", ["small", "loops", "fusion"])
@pytest.mark.parametrize("seed", range(15 if MODE else 1))
def test_a_random_program(seed, style, monkeypatch):
    from dmlrun_runtime.gpu import replaying
    from dmlrun_runtime.gpu.serving import Gpu

    monkeypatch.setattr(Gpu, "runs_before_small_passes", 16 if seed % 3 < 2 else 0)
    script, outputs = program(seed, style)
    want_text, want = outcome(script, outputs)
    chance = Random(seed)
    monkeypatch.setattr(replaying, "CALLS_BEFORE_CAPTURE", 2)
    monkeypatch.setattr(replaying, "launches_saved", lambda recording: seed % 2 == 0)
    monkeypatch.setattr(Gpu, "declined_cells", lambda *_: -1)
    use_in_every_run(monkeypatch, True)
    for share, sparse, native in (1, False, "never"), (1, True, "never"), (0.5, seed % 2, "always"):
        monkeypatch.setattr(Gpu, "_prefers_gpu", lambda *_, share=share: chance.random() < share)
        text, got = outcome(script, outputs, sparse=sparse, native=native)
        assert printed_difference(text, want_text) is None
        assert_same(got, want, TOLERANCE)


@pytest.mark.parametrize("seed", range(200 if MODE else 20))
def test_a_random_program_of_views_and_updates(seed, monkeypatch):
    from dmlrun_runtime.gpu.serving import Gpu

    chance = Random(seed)
    monkeypatch.setattr(Gpu, "_prefers_gpu", lambda *_: chance.random() < 0.7)
    monkeypatch.setattr(Gpu, "declined_cells", lambda *_: -1)
    with_updates.check(seed, monkeypatch, gpu=True if seed % 2 else "force")
