import pytest

from tests.runtime.core.parallel.threads import on_threads, sharing_small_work


@pytest.fixture(params=[1, 4, 7, 16], ids="{} threads".format)
def threads(request):
    with on_threads(request.param), sharing_small_work():
        yield request.param
