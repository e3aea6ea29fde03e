"""Writes the look-up of a step's results among those that the run has kept."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.profile import Counter
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.state.reuse import Lookup, cache_of_run, cells_of


class Reuse(NamedTuple):
    """When a run reuses results."""

    least_cells: int  # of a step's operands
    is_eager: bool  # whether it keeps every result at once, and never gives up on a step


DEFAULT_REUSE = Reuse(2**18, is_eager=False)  # a look-up then takes a few hundredths of the quickest step's time
EAGER_REUSE = Reuse(2**10, is_eager=True)


class _ReusableStep:
    def __init__(self, lasting: tuple[bool, ...], eager: bool, counter: Counter | None) -> None:
        self._lasting, self._eager, self._counter = lasting, eager, counter

    def look_up(self, *operands: Value) -> Lookup | None:
        started = perf_counter()
        lookup = cache_of_run().look_up(self, operands, self._lasting, self._eager)
        if self._counter and lookup and lookup.results:
            self._counter.add(started)
        return lookup


@contextmanager
def unless_reused(
    code: Code, step: plan.Step, lasting: frozenset[str], reuse: Reuse, counter: Counter | None
) -> Iterator[None]:
    """The lines of the step, which the caller writes inside, run only if its results were not kept."""
    reusable = _ReusableStep(tuple(name in lasting for name in step.kinds), reuse.is_eager, counter)
    sizes = (
        f"{code.local(name)}.size" if found == kinds.BLOCK else code.call(cells_of, code.local(name))
        for name, found in step.kinds.items()
        if found & ~kinds.SCALAR
    )
    outputs = "".join(f"{code.local(name)}, " for name in step.outputs)
    look_up = code.call(reusable.look_up, *map(code.local, step.kinds))
    with code.block(f"if (kept := {' + '.join(sizes)} >= {reuse.least_cells} and {look_up}) and kept.results"):
        code.line(f"{outputs} = kept.results")
        code.line("kept = None")
    with code.block("else"):
        yield
        code.line(f"if kept: kept = kept.offer({outputs})")
