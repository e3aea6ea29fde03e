"""The scalers, imputers and outlier functions on data that may not come to the driver."""

import pytest

from dmlrun_runtime.banded.sizes import Sizes
from tests.library.column_calls import CALLS, inputs
from tests.runtime.spark.support import same_on_spark
from tests.support import ON_SPARK

pytestmark = [ON_SPARK, pytest.mark.usefixtures("tiny")]


@pytest.mark.parametrize("name", CALLS)
def test_as_on_cp(monkeypatch, name):
    monkeypatch.setattr(Sizes, "band", 2500)  # few bands, as each function takes many jobs
    same_on_spark(CALLS[name], inputs(160), ["R", "M"])
