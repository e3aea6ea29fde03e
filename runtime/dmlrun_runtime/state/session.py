"""What belongs to one run of a program, for the few kernels that need more than their arguments."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Protocol, TypeAlias

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, UndefinedError
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import DMLList, Matrix, Value
from dmlrun_runtime.state.placement import Places

if TYPE_CHECKING:
    from random import Random


# What a parfor's worker has done, in order: the text that it printed, and its writes to results.
Journal: TypeAlias = list[str | tuple[Value, ...]]


class UserFunction(NamedTuple):
    """A DML function, for kernels that call one by name."""

    name: str
    parameters: tuple[str, ...]
    kinds: tuple[Kinds, ...]  # of the parameters
    results: tuple[str, ...]
    # Takes positional and named arguments, fills in defaults, casts scalars, and gives all the results.
    call: Callable[[Sequence[Value], dict[str, Value]], tuple[Value, ...]]
    digest: Callable[[], str]  # of its code and all that it calls


class Tracer(Protocol):
    """Keeps the lineage of a run's values."""

    drawn_seeds: list[int]

    def lineage_of(self, value: Value) -> str: ...

    def gradients(self, trace: str, upstream: Matrix) -> DMLList: ...


def no_function(name: str, arguments: Sequence[Value] = ()) -> NoReturn:
    raise UndefinedError(f"there is no function {name}: a list of instructions defines none")


def _whole(seed: object) -> int:
    if not isinstance(seed, int | np.integer):
        raise ArgumentError(f"seed must be an integer, found {type(seed).__name__}")
    return int(seed)


def _generator(seed: int | None) -> Random:
    from random import Random

    return Random(seed)


@cache
def _unseeded() -> Random:
    """All runs without a seed share it, since seeding one takes longer than drawing a small matrix."""
    return _generator(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unseeded.cache_clear)


class Session:
    tracer: Tracer | None = None
    kept_results: Any = None  # the `ResultCache` of a run that has looked for one
    notebook: Any = None  # of a run in which a kernel has made a note (notes.py)
    planned_seeds: tuple[int, ...] = ()  # what `fresh_seed` gives next, in a replay
    # What shapes a script's plan besides its text: the kinds of its inputs, and its outputs.
    interface: tuple[dict[str, Kinds], Sequence[str]] = ({}, ())

    def __init__(
        self, seed: int | None = None, places: Places | None = None, output: Callable[[str], object] | None = None
    ) -> None:
        """`output` takes what the program prints, in place of standard output."""
        self._output = output
        self.places = places or Places(exec="singlenode")
        self.seed = None if seed is None else _whole(seed)
        # A script's run sets this. The arguments choose among a library function's variants.
        self.find_function: Callable[[str, Sequence[Value]], UserFunction] = no_function
        self.journal: Journal | None = None
        self._seeds: Random | None = None

    def write(self, text: str) -> None:
        """To standard output, now or when the iterations before this one have been merged."""
        if self.journal is None:
            (self._output or sys.stdout.write)(text)
        else:
            self.journal.append(text)

    def fresh_seed(self) -> int:
        """A seed for a call that has none. The sequence repeats from run to run if the run has a seed."""
        if self.planned_seeds:
            seed, self.planned_seeds = self.planned_seeds[0], self.planned_seeds[1:]
        else:
            if self._seeds is None and self.seed is not None:
                self._seeds = _generator(self.seed)
            seed = (self._seeds or _unseeded()).getrandbits(62)
        if self.tracer:
            self.tracer.drawn_seeds.append(seed)
        return seed

    def branch(self) -> Session:
        """A session for a parallel worker, with seeds of its own."""
        return self.seeded(self.fresh_seed())

    def seeded(self, seed: int | None) -> Session:
        other = copy(self)
        other.reseed(seed)
        return other

    def reseed(self, seed: int | None) -> tuple[int | None, Random | None]:
        """Starts another sequence of seeds, and gives the present one for `resume`."""
        present, self.seed, self._seeds = (self.seed, self._seeds), seed, None
        return present

    def checkpoint(self) -> tuple[int | None, Random | None]:
        """The sequence of seeds as it is now, for `resume`."""
        return self.seed, copy(self._seeds)

    def resume(self, sequence: tuple[int | None, Random | None]) -> None:
        self.seed, self._seeds = sequence

    @contextmanager
    def active(self) -> Iterator[None]:
        token = ACTIVE.set(self)
        try:
            with np.errstate(all="ignore"):
                yield
        finally:
            ACTIVE.reset(token)


ACTIVE: ContextVar[Session] = ContextVar("session")
SHARED = Session()  # by all the runs that only compute, each in a context of its own


def current() -> Session:
    return ACTIVE.get(None) or Session()


def of_this_run() -> Session:
    """Returns the current session, or a new one in place of `SHARED`, for what must not outlive the run."""
    if (active := current()) is SHARED:
        ACTIVE.set(active := Session())
    return active
