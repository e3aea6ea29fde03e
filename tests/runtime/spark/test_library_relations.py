"""The library's joins, searches and text functions leave a large table on Spark."""

import numpy as np
import pandas as pd
import pytest

from tests.runtime.spark.support import same_on_spark
from tests.support import ON_SPARK

pytestmark = [ON_SPARK, pytest.mark.usefixtures("tiny")]

RANDOM = np.random.default_rng(0)
TABLE = np.c_[19920101.0 + RANDOM.integers(5, size=12), RANDOM.random((12, 30))]
TABLE[3, 4] = np.nan
ROADS = RANDOM.integers(1, 9, (16, 16)) * (RANDOM.random((16, 16)) < 0.15) * 1.0
TEXTS = pd.DataFrame({"n": RANDOM.random(48), "s": ["to be"] * 40 + ["to eb", "not to be"] * 4})
INPUTS = {"X": TABLE, "G": ROADS, "T": TEXTS}


@pytest.mark.parametrize(
    "script",
    [
        'R = raJoin(X, 1, raSelection(X, 2, ">", 0.5), 1, "hash")',
        'R = raGroupby(X, 1, "nested-loop")',
        "R = cbind(components(G + t(G)), shortestPath(G=G, sourceNode=1), pageRank(G=G, max_iter=3, seed=1))",
        'R = frameSort(T, matrix("0 1", 1, 2))',
        'R = wer(T[, 2], map(T[, 2], "s -> s.substring(1)"))',
        "[R, often, near, distances, words] = correctTypos(T[, 2], 0.2)",
        "[R, words] = cooccurrenceMatrix(T[, 2], 9, 2, TRUE, TRUE)",
    ],
)
def test_it_gives_what_one_machine_does(script):
    assert same_on_spark(script, {name: value for name, value in INPUTS.items() if name in script})["jobs"]
