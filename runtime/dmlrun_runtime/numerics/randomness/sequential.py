"""Loops that NumPy cannot vectorise, since each draw decides how many follow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.jit.loop import native


class Sequential:
    """A function that means the same to Python and to the native compiler: its integers never rely on wrapping."""

    def __init__(self, function: Callable[..., None]) -> None:
        self._interpreted = function
        self._compiled = native(function)
        self.should_compile = self._compiled.should_compile

    def run(self, seconds_interpreted: float, *arguments: Any) -> None:
        if self.should_compile(seconds_interpreted):
            self._compiled(*arguments)
        else:
            self._interpreted(*(each.ravel().data if type(each) is np.ndarray else each for each in arguments))
