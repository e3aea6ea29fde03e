"""What the tests of scaling, imputation and outliers share."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from dmlrun import library as lib
from tests.library.support import NAN, RELEASED, close, rng

TRUTH = rng(5).normal(3, 4, (40, 3))
ACTUAL, CALLED = rng(7).integers(1, 4, 80), rng(8).integers(1, 4, 80)
MOSTLY_ZERO = rng(2).normal(size=(400, 30)) * (rng(3).random((400, 30)) < 0.1)

stored = pytest.mark.parametrize("store", [np.asarray, sparse.csr_array], ids=["dense", "sparse"])


def with_holes(X, share=0.1):
    return np.where(rng(9).random(X.shape) < share, NAN, X)


def check_released(family, function):
    """An Apply function gives what it gave in version 0.3, from a model that version fitted."""
    case = json.loads((RELEASED / family / "models.json").read_text(encoding="utf-8"))[function]
    close(getattr(lib, function)(*map(_argument, case["arguments"])), case["result"], 1e-9)


def _argument(value):
    if isinstance(value, dict):
        return pd.DataFrame(value)
    if not isinstance(value, list):
        return value
    return [*map(np.array, value)] if isinstance(value[0][0], list) else np.array(value)
