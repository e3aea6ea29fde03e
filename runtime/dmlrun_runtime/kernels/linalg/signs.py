"""The sign of an eigenvector or a singular vector, which the mathematics leaves open: its largest cell is positive."""

from __future__ import annotations

from dmlrun_runtime.core.values import Dense, array_module

_TIED = 1e-6  # relative; cells that are equal by symmetry differ by far less, whichever library rounded them


def of_columns(vectors: Dense) -> Dense:
    """1 or -1 to multiply each column by. Of cells that tie for the largest, the first counts."""
    xp, sizes = array_module(vectors), abs(vectors)
    leading = (sizes >= (1 - _TIED) * sizes.max(axis=0)).argmax(axis=0)
    return xp.where(vectors[leading, xp.arange(len(leading))] < 0.0, -1.0, 1.0)  # type: ignore[no-any-return]
