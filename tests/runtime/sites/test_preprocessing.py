"""The scalers, imputers and outlier functions on rows that may not leave their sites."""

import pytest

import dmlrun
from tests.library.column_calls import CALLS, inputs
from tests.runtime.sites.support import opening
from tests.support import assert_same

NEED_ROWS = {"splitBalanced", "na_locf", "mice"}


@pytest.mark.parametrize("name", [name for name in CALLS if name not in NEED_ROWS])
def test_no_row_leaves(guarded, name):
    script, data = f"{CALLS[name]}; R = colSums(replace(target=R, pattern=NaN, replacement=0))", inputs()
    assert_same(dmlrun.run(opening(guarded, **data) + script, outputs=["R", "M"]), dmlrun.run(script, data, ["R", "M"]))
