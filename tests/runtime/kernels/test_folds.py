"""Every way of computing a fold gives `finish(reducer(term(cells)))`."""

import math
import statistics
from functools import partial

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dmlrun_generated import aggregates, cells
from dmlrun_runtime.core.aggregate_op import MAX, MEAN, MIN, PROD, SUM, VAR, AggregateOp, Fold
from dmlrun_runtime.kernels.aggregates import aggregate, partials
from dmlrun_runtime.kernels.compressed import aggregates as compressed
from dmlrun_runtime.kernels.compressed.matrix import ColumnGroup, CompressedMatrix
from tests.support import SPEC, assert_same

ORACLES = {
    SUM: math.fsum,
    MEAN: statistics.fmean,
    VAR: lambda terms: statistics.variance(terms) if len(terms) > 1 else 0.0,
    PROD: math.prod,
    MIN: min,
    MAX: max,
}
FOLDS = {name: getattr(aggregates, name.upper()) for name, fold in SPEC.folds.items() if fold.reducer in ORACLES}
# The spec has few formulas so far. These cover a term that is not 0 at 0, one that no pass takes, and a finish.
FOLDS |= {
    "log_sum_exp": Fold("", SUM, 2, "", cells.EXP, cells.LOG),
    "root_mean_abs": Fold("", MEAN, 3, "", cells.ABS, cells.SQRT),
    "var_abs": Fold("", VAR, 4, "", cells.ABS),
    "prod_cos": Fold("", PROD, 0, "", cells.COS),
    "exp_max_abs": Fold("", MAX, 1, "", cells.ABS, cells.EXP),
}
MATRICES = arrays(
    float, st.tuples(st.integers(2, 10), st.integers(1, 10)), elements=st.integers(-8, 8).map((0.25).__mul__)
)


def by_formulas(fold, line):
    total = ORACLES[fold.reducer]([fold.term.scalar(a) if fold.term else a for a in line.ravel().tolist()])
    return float(fold.finish.scalar(total) if fold.finish else total)


def by_kernel(op, x, module=aggregate):
    return getattr(module, f"of_{op.direction}")(op, x)


def by_pass(op, x):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aggregate, "_LARGE", 0)
        patch.setattr(aggregate, "_THREADED", 0)
        patch.setattr("dmlrun_runtime.jit.loop.JitPolicy.mode", "always")
        return by_kernel(op, np.ascontiguousarray(x))


def by_dictionary(op, x):
    """The last column stays plain, unless it is the only one."""
    coded = max(1, x.shape[1] - 1)
    dictionary, codes, counts = np.unique(x[:, :coded], axis=0, return_inverse=True, return_counts=True)
    group = ColumnGroup(np.arange(coded), dictionary, codes.ravel().astype(np.uint8), counts)
    return by_kernel(op, CompressedMatrix([group], x[:, coded:], np.arange(coded, x.shape[1])), compressed)


def by_blocks(op, x):
    in_rows = op.direction == "col"
    blocks = np.array_split(x, min(3, x.shape[op.direction == "row"]), int(op.direction == "row"))
    merged = partials.merge(op.fold, map(partial(partials.of_block, op), blocks), in_rows)
    result = partials.finish(op.fold, merged, in_rows)
    return result.item() if op.direction == "all" else result


PATHS = {
    "dense": by_kernel,
    "sparse": lambda op, x: by_kernel(op, scipy.sparse.csr_array(x)),
    "native": by_pass,
    "compressed": by_dictionary,
    "partial": by_blocks,
}


@pytest.mark.parametrize("name", FOLDS)
@pytest.mark.parametrize("path", PATHS)
@given(x=MATRICES, direction=st.sampled_from(["all", "row", "col"]))
def test_a_path_matches_the_formulas(name, path, x, direction):
    fold = FOLDS[name]
    x = x[:, :1].repeat(9, 1) + x[:, -1:] * np.arange(9) / 8 if path == "native" else x  # one width compiles once
    if direction == "all":
        want = by_formulas(fold, x)
    else:
        lines = np.array([[by_formulas(fold, line) for line in (x if direction == "row" else x.T)]])
        want = lines.T if direction == "row" else lines
    with np.errstate(all="ignore"):
        assert_same(PATHS[path](AggregateOp(name, fold, direction), x), want)
