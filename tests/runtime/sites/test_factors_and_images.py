"""The factorisations and the image functions give at sites what they give in memory."""

import numpy as np
import pytest

import dmlrun
from tests.runtime.sites.support import opening
from tests.support import assert_same

X = np.random.default_rng(0).random((200, 12)) * np.arange(1, 13) + 0.5


def check(sites, script):
    got = dmlrun.run(opening(sites, X=X) + script, outputs=["R"], seed=1)
    assert_same(got, dmlrun.run(script, {"X": X}, ["R"], seed=1))


@pytest.mark.parametrize(
    "script",
    [
        "[P, C, m, s] = pca(X + 1000, 2); R = colVars(pcaInverse(pcaTransform(X + 1000, C, m, s), C, m, s))",
        "[P, R] = ppca(X)",
        "[W, R] = gnmf(X, 2, maxi=3)",
        "[W, R] = pnmf(X, 2, maxi=3)",
        "R = colSums(img_rotate_linearized(X, 0.7, -1, 4, 3))",
        "R = colSums(img_crop_linearized(img_mirror_linearized(X, TRUE, 3, 4), 2, 2, 1, 1, 4, 3))",
        "R = colSums(img_cutout_linearized(X, 1, 1, 2, 1, 0, 4, 3))",
        "R = colSums(img_sample_pairing_linearized(X, matrix(1, 1, 12), 0.3))",
        "[U, R] = als(X, 2, reg=0.1, maxi=2)",
    ],
)
def test_no_row_leaves(guarded, script):
    check(guarded, script)


def test_direct_solves_need_the_rows(sharing):
    check(sharing, "[U, R] = alsDS(X, 2, reg=0.1, maxi=2)")
