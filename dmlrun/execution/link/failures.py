"""Finds where in the script an exception came from. Linked code pays nothing for this until one is raised."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb
from typing import NoReturn

from dmlrun.execution.link.code import Listing, listing_of
from dmlrun_runtime.core import locks
from dmlrun_runtime.core.errors import DMLError, LimitError, StackEntry, UndefinedError, out_of_memory
from dmlrun_runtime.state import budget

MAX_CALL_DEPTH = 10_000
_PYTHON_FRAMES = 5 * MAX_CALL_DEPTH  # a call through eval takes four

_limits_before: list[int] = []


def raise_recursion_limit() -> None:
    """Lets DML calls nest deeply. The limit belongs to the process, so the last thread out restores it."""
    with locks.settings:
        _limits_before.append(limit := sys.getrecursionlimit())
        if limit < _PYTHON_FRAMES:
            sys.setrecursionlimit(_PYTHON_FRAMES)


def lower_recursion_limit() -> None:
    with locks.settings:
        sys.setrecursionlimit(_limits_before.pop())


@contextmanager
def deep_recursion() -> Iterator[None]:
    raise_recursion_limit()
    try:
        yield
    finally:
        lower_recursion_limit()


@contextmanager
def placed_errors() -> Iterator[None]:
    """Gives errors their place in the script, around a call of linked code."""
    try:
        with deep_recursion():
            yield
    except Exception as error:
        raise_placed(error)


def raise_placed(caught: Exception) -> NoReturn:
    """Gives an error of linked code its place and its chain of DML calls."""
    caught = budget.cause_of(caught)
    stack = [(listing_of(frame), line) for frame, line in walk_tb(caught.__traceback__)]
    frames = [(listing, listing.origins[line - 1]) for listing, line in reversed(stack) if listing]  # innermost first
    error = _as_dml_error(caught, frames[0][0]) if frames else caught
    if not frames or not isinstance(error, DMLError):
        if frames and (place := frames[0][1].place):
            caught.add_note("\n".join([f"while running {place}", *place.excerpt()]))
        raise caught
    chain: list[StackEntry] = []
    for (listing, origin), caller in zip(frames, [*frames[1:], None], strict=True):
        chain += origin.calls
        if caller and caller[1].place and listing.function:
            chain.append(StackEntry(listing.function, caller[1].place))
    error.place = error.place or frames[0][1].place
    error.calls += chain
    raise error.with_traceback(None) from None


def _as_dml_error(error: BaseException, listing: Listing) -> BaseException:
    if isinstance(error, RecursionError):
        problem = f"calls nest too deep in {listing.function or 'the script'}(): the limit is about {_PYTHON_FRAMES:,}"
        return LimitError(problem, "does the recursion ever stop?")
    if isinstance(error, NameError) and (local := re.search(r"'(v\d+)'", str(error))):
        name = next(name for name, each in listing.variables.items() if each == local[1])
        return UndefinedError(f"the variable {name} is not defined", "no line that sets it has run")
    return out_of_memory(error) or error
