import gc

import pytest

from dmlrun_runtime.sites.link import KEPT
from tests.runtime.sites.support import TOKEN, Site


@pytest.fixture(autouse=True)
def coordinator(monkeypatch):
    monkeypatch.setenv("DMLRUN_TOKEN", TOKEN)
    monkeypatch.delenv("DMLRUN_SITES", raising=False)
    monkeypatch.delenv("DMLRUN_SITE_TIMEOUT", raising=False)
    yield
    if KEPT:  # so that the next test has exchanges of its own
        gc.collect()


@pytest.fixture(scope="session")
def guarded(tmp_path_factory):
    """Two sites that allow queries."""
    with Site(tmp_path_factory.mktemp("site")) as first, Site(tmp_path_factory.mktemp("site")) as second:
        yield first, second


@pytest.fixture(scope="session")
def sharing(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("site") for _ in range(2)]
    with Site(folders[0], "--share-rows") as first, Site(folders[1], "--share-rows") as second:
        yield first, second
