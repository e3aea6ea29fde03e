"""Gives LAPACK's eigenvectors the signs that SystemDS's have, since scripts print them and project on to them.

The signs fall out of the method: Householder reduction to a tridiagonal matrix, then implicit QL sweeps. Applying
those transformations to one probe vector, rather than to a whole basis, gives the probe's component along each
eigenvector for a fraction of the work. An eigenvector is flipped where its own component has the other sign.
"""

from __future__ import annotations

from math import copysign, frexp, sqrt

import numpy as np

from dmlrun_runtime.kernels.linalg.householder import mirror_image
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.values import Dense, array_module

MAX_ROWS = 256  # beyond this the signs would cost many times what the decomposition does
_MAX_SWEEPS = 30
_SECONDS_PER_ROTATION = 1e-6


def flips(x: Dense, vectors: Dense) -> Dense:
    """1 or -1 for each of the eigenvectors of a symmetric matrix, which are in ascending order.

    Beyond `MAX_ROWS` they all lean toward the probe, so that the signs do not depend on the library that solved.
    """
    xp, size = array_module(x), len(x)
    probe = xp.sin(xp.arange(1.0, size + 1) ** 2)  # irregular, so that no eigenvector is at right angles to it
    components = probe @ vectors
    if size > MAX_ROWS:
        return 1.0 - 2.0 * (components < 0.0)  # type: ignore[no-any-return]
    diagonal, beside = _reduce(x, probe)
    if _diagonalise_natively.pays(size * size * _SECONDS_PER_ROTATION):
        _diagonalise_natively(diagonal, beside, probe, size)
    else:
        lists = diagonal.tolist(), beside.tolist(), probe.tolist()
        _diagonalise(*lists, size)
        diagonal[:], _, probe[:] = lists
    return np.where(probe[np.argsort(diagonal, kind="stable")] * components < 0, -1.0, 1.0)


def _reduce(x: Dense, probe: Dense) -> tuple[Dense, Dense]:
    """The diagonal of the tridiagonal form and the cells beside it. The probe is reflected in place."""
    work = np.ldexp(x, -frexp(np.abs(x).max())[1], order="C")  # exactly scaled, so that no square overflows
    beside = np.zeros(len(x))
    for step in range(len(x) - 1):
        vector, rest, tail = work[step, step + 1 :], work[step + 1 :, step + 1 :], probe[step + 1 :]
        beside[step] = image = mirror_image(vector, sqrt(vector @ vector))
        if image != 0:
            vector[0] -= image
            scale = -1 / (image * vector[0])
            pulled = scale * (rest @ vector)
            pulled -= (scale * (pulled @ vector) / 2) * vector
            rest -= np.array([vector, pulled]).T @ np.array([pulled, vector])
            tail -= (scale * (tail @ vector)) * vector
    bands = np.array([work.diagonal(), beside])
    bands[np.abs(bands) <= 2.0**-53 * np.abs(bands).max()] = 0.0
    return bands[0], bands[1]


def _diagonalise(diagonal: Array, beside: Array, probe: Array, size: int) -> None:
    for first in range(size):
        for _ in range(_MAX_SWEEPS):
            last = first
            while last < size - 1:
                neighbours = abs(diagonal[last]) + abs(diagonal[last + 1])
                if neighbours + abs(beside[last]) == neighbours:
                    break
                last += 1
            if last == first:
                break
            _sweep(diagonal, beside, probe, first, last)


def _sweep(diagonal: Array, beside: Array, probe: Array, first: int, last: int) -> None:
    """One QL step with Wilkinson's shift: plane rotations chase a bulge from `last` up to `first`."""
    gap = (diagonal[first + 1] - diagonal[first]) / (2.0 * beside[first])
    lead = diagonal[last] - diagonal[first] + beside[first] / (gap + copysign(sqrt(1.0 + gap * gap), gap + 0.0))
    sine = 1.0
    cosine = 1.0
    carried = 0.0
    row = last
    while row > first:
        bulge = sine * beside[row - 1]
        kept = cosine * beside[row - 1]
        radius = copysign(sqrt(bulge * bulge + lead * lead), bulge if abs(bulge) >= abs(lead) else lead)
        beside[row] = radius
        if radius == 0.0:
            break
        sine = bulge / radius
        cosine = lead / radius
        lower = diagonal[row] - carried
        mixed = (diagonal[row - 1] - lower) * sine + 2.0 * cosine * kept
        carried = sine * mixed
        diagonal[row] = lower + carried
        lead = cosine * mixed - kept
        component = probe[row]
        probe[row] = sine * probe[row - 1] + cosine * component
        probe[row - 1] = cosine * probe[row - 1] - sine * component
        row -= 1
    diagonal[row] = diagonal[row] - carried
    if row == first:
        beside[first] = lead
    beside[last] = 0.0


_diagonalise_natively = native(_diagonalise)
