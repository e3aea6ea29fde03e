"""The opcodes by which a lineage trace repeats what its instructions alone would not."""

from __future__ import annotations

from base64 import b64decode

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.state import session


def plan_seed(x: int) -> int:
    session.current().planned_seeds += (x,)
    return x


def embedded_matrix(first: int, second: int, third: str) -> Matrix:
    memory.require_shape(first, second)
    try:
        cells = np.frombuffer(b64decode(third, validate=True), "<f8")
    except ValueError:
        raise ArgumentError("the cells of an embedded matrix must be doubles in Base64") from None
    if len(cells) != first * second:
        raise ShapeError(f"an embedded {first}x{second} matrix cannot have {len(cells)} cells")
    return cells.astype(np.float64).reshape(first, second)
