"""How a family states its cases."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

# For a number of rows and a generator: the function's arguments, and the peer's work on the same data.
Maker = Callable[[int, np.random.Generator], tuple[dict[str, Any], Callable[[], object]]]


class Case(NamedTuple):
    function: str
    peer: str
    small: int
    large: int
    make: Maker


CASES: dict[str, Case] = {}


def case(
    function: str, peer: str = "scikit-learn", small: int = 1000, large: int = 200_000
) -> Callable[[Maker], Maker]:
    """Enrols a maker under its own name. `small` and `large` are numbers of rows."""

    def enrol(make: Maker) -> Maker:
        CASES[make.__name__] = Case(function, peer, small, large, make)
        return make

    return enrol


def blobs(rows: int, columns: int, centres: int, spread: float, random: np.random.Generator) -> np.ndarray:
    middles = random.uniform(-spread, spread, (centres, columns))
    return middles[random.integers(centres, size=rows)] + random.normal(size=(rows, columns))


def classes(X: Any, count: int, noise: float, random: np.random.Generator) -> np.ndarray:
    """Labels from 1, by noisy linear scores."""
    scores = X @ random.uniform(-1, 1, (X.shape[1], count)) + random.uniform(-noise, noise, (X.shape[0], count))
    return scores.argmax(1) + 1.0
