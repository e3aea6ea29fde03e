import pytest

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.kernels.frames import columns, stacking


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    """Runs a test as it is, and again on the paths for large frames: Arrow, threads and sparse results."""
    if request.param == "large":
        monkeypatch.setattr(columns, "ARROW_FROM", 2)
        monkeypatch.setattr(stacking, "ARROW_FROM", 2)
        monkeypatch.setattr(parallel, "WORK_PER_THREAD", 1)
        monkeypatch.setattr(storage, "prefers_sparse", lambda rows, cols, nonzeros: cols > 1)
