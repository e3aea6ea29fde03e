import pytest

from dmlrun_runtime.banded.sizes import Sizes


@pytest.fixture
def tiny(monkeypatch):
    """A matrix of a few hundred cells then has many bands, is shuffled and spilled, and is too large to broadcast."""
    for name, size in {"band": 400, "small": 0, "inline": 200, "broadcast": 1000, "collected": 20000}.items():
        monkeypatch.setattr(Sizes, name, size)
