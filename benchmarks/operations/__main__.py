"""Times single DML operations and short idioms on dmlrun, beside the best of NumPy, SciPy, pandas and Polars.

    python -m benchmarks.operations [NAME ...]

A NAME picks the operations whose names contain it. Each is a script that sets `r`, and one or more peers, whose results
must equal it. Inputs are those of `Data` that a script mentions or a peer has as parameters, so each tool starts from
its own kind of value. A time is the least of repeated calls, and a ratio above 1 means that dmlrun is slower. Growth is
the time over that for a tenth of the data and of the loop's steps: about 10 is linear and 100 quadratic, and `!` marks
one over 50 that is also twice the peer's. The exit status is 1 if a result differs or a call fails.
"""

import inspect
import re
import sys
import time
from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
import polars as pl
import scipy.sparse as sp

import dmlrun
from benchmarks.operations.cases import CASES
from benchmarks.operations.data import Data
from benchmarks.timing import print_header, print_row


def plain(value):
    """As a sparse array, an array of numbers with no axis of length 1, or a list of a table's columns."""
    if isinstance(value, pd.DataFrame | pd.Series):
        value = pl.from_pandas(value)
    if isinstance(value, pl.DataFrame | pl.Series):
        value = pl.DataFrame(value)
        if pl.String in value.dtypes:
            return value.get_columns()
    return value if sp.issparse(value) or isinstance(value, str) else np.asarray(value, float).squeeze()


def equal(a, b):
    if isinstance(a, str):
        return a == b
    if isinstance(a, list):
        return len(a) == len(b) and all(map(pl.Series.equals, a, b))
    if sp.issparse(a) or sp.issparse(b):
        return a.shape == b.shape and abs(a - b).max() < 1e-9
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-8, atol=1e-10)


def seconds(call, budget):
    """The least time of at least two calls. dmlrun needs repeats too, as it compiles only what proves hot."""
    times = []
    while len(times) < 2 or sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(script, peers, by, full, tenth):
    """dmlrun's seconds and growth, and the best peer's."""

    def inputs(names, data):
        return {name: getattr(data, name) for name in names}

    def bound(peer, data):
        return partial(peer, **inputs(inspect.signature(peer).parameters, data))

    mentioned = set(re.findall(r"\w+", re.sub(r'"[^"]*"', "", script)))
    names = sorted(mentioned & {"n", "out", *vars(Data)})
    program = dmlrun.compile(script, names, ["r"])
    ours, ours_small = (partial(program.run, inputs(names, data)) for data in (full, tenth))
    result = plain(by(ours()["r"]))
    if not all(equal(result, plain(by(bound(peer, full)()))) for peer in peers):
        raise ValueError("the results differ")
    del result
    own, own_small = seconds(ours, 0.2), seconds(ours_small, 0.05)
    best, at = min((seconds(bound(peer, full), 0.2), at) for at, peer in enumerate(peers))
    return own, own / own_small, best, best / seconds(bound(peers[at], tenth), 0.05)


def main(wanted):
    full, tenth, rows, failed = Data(1), Data(0.1), {}, False
    for name, (script, peers, by) in CASES.items():
        if not wanted or any(part in name for part in wanted):
            try:
                rows[name] = compare(script, peers, by, full, tenth)
            except Exception as error:
                print(f"{name}: {type(error).__name__}: {error}", file=sys.stderr)
                failed = True
    ratios = {name: own / best for name, (own, _, best, _) in rows.items()}
    print_header("Operation", "Ratio", "dmlrun ms", "Peer ms", "Growth", "The peer's")
    for name in sorted(rows, key=ratios.get, reverse=True):
        own, growth, best, peer_growth = rows[name]
        mark = " !" * (growth > max(50, 2 * peer_growth))
        times = (f"{ratios[name]:.2f}", f"{own * 1e3:.2f}", f"{best * 1e3:.2f}")
        print_row(name, *times, f"{growth:.0f}{mark}", f"{peer_growth:.0f}")
    if ratios:
        slower, much = (sum(ratio > bound for ratio in ratios.values()) for bound in (1, 2))
        print(f"geometric mean: {geometric_mean(ratios.values()):.2f} times the peer's time")
        print(f"slower than the peer: {slower} of {len(ratios)}, and {much} by over 2 times")
    return failed or not rows


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
