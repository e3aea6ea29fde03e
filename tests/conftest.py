import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from dmlrun_runtime.native.loop import Policy

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_cache = tempfile.TemporaryDirectory(prefix="dmlrun-tests-")
os.environ["DMLRUN_CACHE_DIR"] = _cache.name


@pytest.fixture(params=["never", "always"], ids=["numpy", "native"])
def either_tier(request, monkeypatch):
    """Runs a test with native loops off, and again with them on at any size."""
    monkeypatch.setattr(Policy, "mode", request.param)
