"""Gives LAPACK's eigenvectors the signs that SystemDS's have, since scripts print them and project on to them.

The signs fall out of the method: Householder reduction to a tridiagonal matrix, then implicit QL sweeps. Applying
those transformations to one probe vector, rather than to a whole basis, gives the probe's component along each
eigenvector for a fraction of the work. An eigenvector is flipped where its own component has the other sign.

A last bit can add a sweep, and so turn a sign. The order of each sum and the form of a rotation are therefore fixed.
"""

from __future__ import annotations

from functools import lru_cache
from math import copysign, frexp, sqrt
from typing import Any

import numpy as np

from dmlrun_runtime import sorting
from dmlrun_runtime.kernels.linalg.householder import mirror_image
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.values import Dense, array_module

MAX_ROWS = 256  # beyond this the signs would cost many times what the decomposition does
_MAX_SWEEPS = 30
_ROUNDING = 2.0**-53
_SECONDS_PER_REFLECTION, _SECONDS_PER_ROTATION = 10e-6, 1e-6


def flips(x: Dense, vectors: Dense) -> Dense:
    """1 or -1 for each of the eigenvectors of a symmetric matrix, which are in ascending order.

    Beyond `MAX_ROWS` they all lean toward the probe, so that the signs do not depend on the library that solved.
    """
    size = len(x)
    components = array_module(x).asarray(_probe(size)) @ vectors
    if size > MAX_ROWS:
        return 1.0 - 2.0 * (components < 0.0)  # type: ignore[no-any-return]
    largest = max(map(abs, sorting.extremes(x)))
    work = np.ldexp(x, -frexp(largest)[1], order="C")  # exactly scaled, so that no square overflows
    probe, beside = _probe(size).copy(), np.zeros(size)
    if _follow_natively.pays(size * (_SECONDS_PER_REFLECTION + size * _SECONDS_PER_ROTATION)):
        diagonal = np.empty(size)
        _follow_natively(work, diagonal, beside, probe, size)
    else:
        _reduce(work, beside, probe)
        lists = work.diagonal().tolist(), beside.tolist(), probe.tolist()
        _diagonalise(*lists, size)
        diagonal, _, probe = np.array(lists)
    return np.where(probe[diagonal.argsort(kind="stable")] * components < 0, -1.0, 1.0)


@lru_cache(maxsize=16)
def _probe(size: int) -> Dense:
    """It is irregular, so that no eigenvector is at right angles to it."""
    return np.sin(np.arange(1.0, size + 1) ** 2)


def _in_turn(terms: Dense) -> Any:
    """A sum from the first row down."""
    return np.add.accumulate(terms)[-1]


def _reduce(work: Dense, beside: Dense, probe: Dense) -> None:
    """Leaves the diagonal of the tridiagonal form in `work`, and the cells beside it. It reflects the probe.

    Only the upper triangle counts. A column is summed in two parts: above the diagonal, and from it on.
    """
    is_lower = np.tri(len(work), dtype=bool)
    for step in range(len(work) - 1):
        vector, rest, tail = work[step, step + 1 :], work[step + 1 :, step + 1 :], probe[step + 1 :]
        beside[step] = image = mirror_image(vector[0], sqrt(_in_turn(vector * vector)))
        if image != 0:
            vector[0] -= image
            scale = -1 / (image * vector[0])
            pulled = _in_turn(np.where(is_lower[step + 1 :, step + 1 :], vector[:, None] * rest.T, 0.0))
            pulled[1:] += np.add.accumulate(vector[:, None] * rest).diagonal(1)
            pulled *= scale
            pulled -= (scale * _in_turn(pulled * vector) / 2) * vector
            half = vector[:, None] * pulled
            rest -= half + half.T
            tail -= (scale * _in_turn(tail * vector)) * vector


@native
def _follow_natively(work: Array, diagonal: Array, beside: Array, probe: Array, size: int) -> None:
    """`_reduce`, with the same roundings, and then `_diagonalise`."""
    for step in range(size - 1):
        vector, first = step * size, step + 1
        length = sqrt(_dot(work, vector, work, vector, first, size))
        beside[step] = image = mirror_image(work[vector + first], length)
        if image != 0.0:
            work[vector + first] -= image
            _reflect(work, vector, -1.0 / (image * work[vector + first]), diagonal, probe, first, size)
    for at in range(size):
        diagonal[at] = work[at * size + at]
    _diagonalise(diagonal, beside, probe, size)


def _dot(a: Array, a_start: int, b: Array, b_start: int, first: int, stop: int) -> Any:
    total = -0.0
    for at in range(first, stop):
        total += a[a_start + at] * b[b_start + at]
    return total


def _reflect(work: Array, vector: int, scale: float, pulled: Array, probe: Array, first: int, size: int) -> None:
    """The rows and columns from `first` on, and the probe. The vector is the row of `work` that starts at `vector`."""
    for col in range(first, size):
        pulled[col] = -0.0
    for row in range(first, size):
        for col in range(row + 1, size):
            pulled[col] += work[vector + row] * work[row * size + col]
    for row in range(first, size):
        pulled[row] = scale * (pulled[row] + _dot(work, vector, work, row * size, row, size))
    along = scale * _dot(pulled, 0, work, vector, first, size) / 2.0
    probe_along = scale * _dot(probe, 0, work, vector, first, size)
    for col in range(first, size):
        pulled[col] -= along * work[vector + col]
        probe[col] -= probe_along * work[vector + col]
    for row in range(first, size):
        for col in range(row, size):
            work[row * size + col] -= work[vector + row] * pulled[col] + work[vector + col] * pulled[row]


def _diagonalise(diagonal: Array, beside: Array, probe: Array, size: int) -> None:
    negligible = 0.0
    for at in range(size):
        negligible = max(negligible, _ROUNDING * max(abs(diagonal[at]), abs(beside[at])))
    for at in range(size):
        diagonal[at] = 0.0 if abs(diagonal[at]) <= negligible else diagonal[at]
        beside[at] = 0.0 if abs(beside[at]) <= negligible else beside[at]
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
        is_steep = abs(bulge) >= abs(lead)
        larger = bulge if is_steep else lead
        if larger == 0.0:
            beside[row] = 0.0
            break
        ratio = (lead if is_steep else bulge) / larger
        stretch = sqrt(ratio * ratio + 1.0)
        beside[row] = larger * stretch
        major = 1.0 / stretch
        sine = major if is_steep else ratio * major
        cosine = ratio * major if is_steep else major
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
