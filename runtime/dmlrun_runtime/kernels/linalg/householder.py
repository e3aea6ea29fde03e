"""QR decomposition by Householder reflections, in SystemDS's form."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.linalg.checks import require_cells


def qr(x: Dense) -> tuple[Dense, Dense]:
    """Householder vectors, each divided by minus its diagonal cell of R, and R. Both have the size of `x`."""
    require_cells("qr", x)
    # To LAPACK a column that begins with zero begins with a positive cell, and to SystemDS with a negative one.
    # The reflections of -x are those of x, but for that.
    transposed, scales = np.linalg.qr(0.0 - x, mode="raw")
    packed, steps = transposed.T, np.arange(len(scales))
    is_below = np.arange(len(x))[:, None] > np.arange(x.shape[1])
    r, vectors = np.where(is_below, 0.0, 0.0 - packed), np.where(is_below, packed, 0.0)
    vectors[:, : len(scales)] *= scales
    skipped = (scales == 0) & (r.diagonal() != 0)  # LAPACK leaves a column that lies on the axis already
    vectors[steps, steps] = scales + 2.0 * skipped
    r[steps[skipped]] = 0.0 - r[steps[skipped]]
    return vectors, r
