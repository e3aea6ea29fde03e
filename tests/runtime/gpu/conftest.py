import sys
from types import SimpleNamespace

import pytest

from dmlrun.execution.link.placed import PlacedKernel
from dmlrun.execution.loops.gpu import hand_over
from dmlrun_runtime.state.placement import GPU, Places
from tests.runtime.gpu.support import MODE, ON_DEVICE, use_in_every_run


@pytest.fixture(autouse=True)
def cupy(monkeypatch, pytestconfig):
    """CuPy, or the double in its place. The back end's modules keep the one that they first import."""
    if ON_DEVICE:
        Places(gpu=True).start(GPU)
        if MODE == "sanitizer":
            sys.modules["cupy"].cuda.set_allocator(None)
    else:
        if sys.platform != "linux":
            pytest.skip("the double needs CuPy and NVRTC, which are installed on Linux only")
        from tests.runtime.gpu.double import kernels, libraries, modules

        kernels.FOLDER = pytestconfig.cache.mkdir("cuda")
        for name, module in modules.MODULES.items():
            monkeypatch.setitem(sys.modules, name, module)
        libraries.install(monkeypatch)
    monkeypatch.setattr("dmlrun_runtime.gpu.costs.parallel", SimpleNamespace(cores=lambda: 2))  # placement follows them
    return sys.modules["cupy"]


@pytest.fixture
def device():
    """The double's counts, from zero."""
    from tests.runtime.gpu.double.arrays import DEVICE

    DEVICE.launches = DEVICE.waits = DEVICE.uploaded = DEVICE.downloaded = 0
    return DEVICE


@pytest.fixture
def forced(monkeypatch):
    """Every run is as with `-gpu force`."""
    use_in_every_run(monkeypatch, "force")


@pytest.fixture
def step_by_step(monkeypatch):
    """No loop is recorded."""
    monkeypatch.setattr(hand_over, "FEWEST_ITERATIONS", 2**40)


@pytest.fixture
def ran(monkeypatch):
    """The opcodes that the GPU has run by themselves, and those with a matrix that were left to the CPU in a run that
    has a GPU. Also how many passes and graphs have been recorded, and how often a recorded loop has run.
    """
    from dmlrun_runtime.gpu import graphs, iterating
    from dmlrun_runtime.gpu.passes import Pass
    from dmlrun_runtime.gpu.serving import Gpu
    from dmlrun_runtime.state import session

    record = SimpleNamespace(gpu=[], cpu=[], passes=0, graphs=0, loops=0)
    run, call = Gpu.run, PlacedKernel.run

    def counted(owner, method, name):
        def counting(*arguments, plain=getattr(owner, method)):  # noqa: B008
            setattr(record, name, getattr(record, name) + 1)
            return plain(*arguments)

        monkeypatch.setattr(owner, method, counting)

    counted(Pass, "record", "passes")
    counted(graphs.Graph, "__init__", "graphs")
    counted(iterating, "iterate", "loops")

    def watched_run(self, offer):
        if (result := run(self, offer)) is not NotImplemented:
            record.gpu.append(offer.instruction.op.name)
        return result

    def watched_call(self, *values):
        before, result = len(record.gpu), call(self, *values)
        if len(record.gpu) == before and GPU in session.current().places.started:
            record.cpu.append(self._instruction.op.name)
        return result

    monkeypatch.setattr(Gpu, "run", watched_run)
    monkeypatch.setattr(PlacedKernel, "run", watched_call)
    return record
