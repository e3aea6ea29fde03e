"""The workloads of `benchmarks.disk` in Dask Array: python by_dask.py WORKLOAD FILE.npy"""

from __future__ import annotations

import sys
from typing import Any

import dask.array as da
import numpy as np

_CHUNK_ROWS = 20_000


def lm_cg(x: Any) -> Any:
    truth = np.arange(1, x.shape[1] + 1) / 100
    w, r = np.zeros(x.shape[1]), -(x.T @ (x @ truth)).compute()
    p = -r
    for _ in range(3):
        q = (x.T @ (x @ p)).compute() + 1e-7 * p
        step = (before := r @ r) / (p @ q)
        w, r = w + step * p, r + step * q
        p = -r + (r @ r) / before * p
    return w.sum()


def kmeans(x: Any) -> Any:
    centres = x[:8].compute()
    for _ in range(5):
        distances = (centres**2).sum(1) - 2 * (x @ centres.T)
        members = (distances <= distances.min(1, keepdims=True)).astype(float)
        sums, counts = da.compute(members.T @ x, members.sum(0))
        centres = sums / counts[:, None]
    return centres.sum()


def sort(x: Any) -> Any:
    """Dask Array has no sort, so NumPy orders the keys, and Dask moves the rows."""
    rows = x[np.argsort(x[:, 2].compute(), kind="stable")]
    return (rows * da.arange(1, len(x) + 1, chunks=rows.chunks[0])[:, None]).sum().compute() / len(x)


if __name__ == "__main__":
    matrix = da.from_array(np.load(sys.argv[2], mmap_mode="r"), (_CHUNK_ROWS, -1), name=False)
    print("result:", {"lmCG": lm_cg, "kmeans": kmeans, "sort": sort}[sys.argv[1]](matrix))
