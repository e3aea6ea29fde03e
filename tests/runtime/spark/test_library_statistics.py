"""The library's metrics and statistics on Spark. Models wrote these tests."""

import pytest

import dmlrun
from tests.runtime.sites.test_library_statistics import CALLS, INPUTS
from tests.support import assert_same

ON_SPARK = {
    **CALLS,
    "auc": "R = auc(y, round(X[, 1]))",
    "stratstats": "R = stratstats(X, Xcid=matrix('3 1', 1, 2), Ycid=as.matrix(2), Scid=5)",
    "cox": "[R, S, T, COV, RT, XO] = cox(cbind(X, y - 1), matrix('3 6', 2, 1), matrix('1 2', 2, 1))",
    "km": "[O, R, T, G] = km(cbind(X, y - 1), matrix('3 6', 2, 1), as.matrix(4), as.matrix(5))",
    "series": """x = X[, 1]
        R = list(ses(x), statsNA(sqrt(x), verbose=FALSE), arima(x, p=1), sum(outlierByArima(x, 2, p=2)))""",
}


@pytest.mark.xdist_group("spark")
@pytest.mark.parametrize("name", ON_SPARK)
def test_on_spark(name):
    assert_same(*(dmlrun.run(ON_SPARK[name], INPUTS, ["R"], exec=place) for place in ("spark", "singlenode")))
