"""Sorts the variables of a parfor into inputs, results and private ones, and refuses a dependency among iterations.

What is sure to be a dependency is refused. What might be one makes the loop serial.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import combinations

from dmlrun.frontend.expressions import LoopContext
from dmlrun.frontend.scope import VariableFact
from dmlrun.ir import plan, tree
from dmlrun.passes.parfor.accesses import Access, Accesses
from dmlrun.passes.parfor.subscripts import Iterations, collide
from dmlrun.passes.parfor.worker import TASKS, Compile, compile_worker
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.errors import ArgumentError, DependencyError, Place, did_you_mean

# Those after the first two tune SystemDS's own scheduler.
_OPTIONS = ("check", "par", "opt", "mode", "taskpartitioner", "tasksize", "datapartitioner", "resultmerge", "log",
            "profile")  # fmt: skip
_UNCHECKED = "use a for loop, or check=0 if the iterations are independent"


class ParforAnalysis:
    """The dependency analysis of one parfor. Only a script's own loops are refused, and never the library's."""

    def __init__(self, loop: tree.For, around: LoopContext, compile: Compile) -> None:
        self._loop = loop
        self._around = around
        self._compile = compile
        options = {} if around.in_worker else self._options()
        self._checked = options.get("check", 1) != 0 and not (around.in_worker or around.module.in_library)
        self._most_workers = options["par"] if options.get("par", 0) > 0 else None
        self._accesses = found = Accesses(loop, around.facts, around.module.script.functions)
        replaced = {*found.replaced, *found.counters} - {loop.variable}
        self._facts = {name: around.facts.get(name, VariableFact(0)) for name in (*found.inherited, *replaced)}
        written_into = [name for name in found.writes if name not in replaced and name != loop.variable]
        self._results = [name for name in written_into if not self._is_scalar(name)]
        self._replaced = replaced.union(written_into).difference(self._results)  # += replaces a scalar
        self._shared = {name for name in self._replaced - found.counters if around.is_shared(name)}
        self._carried = self._shared & found.inherited.keys()  # from one iteration to the next
        for name, place in found.inherited.items():
            if name in self._carried:
                hint = "write each iteration's part into its own cell, or use += on a matrix"
                self._refuse(f"each iteration uses the {name} that the one before it left", place, hint)
        iterations = self._iterations()
        self._entangled = [name for name in self._results if not self._keeps_apart(name, iterations)]

    def _options(self) -> dict[str, int]:
        options = {}
        for place, name, expression in self._loop.options:
            if name not in _OPTIONS:
                problem = f"parfor has no option {name}" if name else "an option of parfor is written name=value"
                raise ArgumentError(problem, did_you_mean(name or "", _OPTIONS), place)
            if name in _OPTIONS[:2]:
                if (value := self._around.constant(expression)) is None or isinstance(value, str):
                    raise ArgumentError(f"the option {name} must be a number that is known before the run", place=place)
                options[name] = to_int(value)
        return options

    def _iterations(self) -> Iterations:
        bounds = [self._around.constant(bound) for bound in tree.expressions_of(self._loop)]
        first, last, *given = (None if value is None or isinstance(value, str) else to_int(value) for value in bounds)
        step = given[0] if given else 1 if first is None or last is None or first <= last else -1
        if first is None or last is None or not step:
            return Iterations(step, None)
        return Iterations(step, range(first, last + (1 if step > 0 else -1), step))

    def _is_scalar(self, name: str) -> bool:
        return kinds.within(self._facts[name].kinds, kinds.SCALAR)

    def _refuse(self, problem: str, place: Place, hint: str = _UNCHECKED) -> None:
        if self._checked:
            raise DependencyError(f"the iterations of this parfor depend on each other: {problem}", hint, place)

    def _keeps_apart(self, name: str, iterations: Iterations) -> bool:
        """Whether no iteration can read what another writes. Writes alone may meet, as they are merged in order."""
        writes = self._accesses.writes[name]
        overwrites = [each for each in writes if not each.adds]
        pairs: list[tuple[Access, Access]] = [*combinations(overwrites, 2)]
        if kinds.within(self._facts[name].kinds, kinds.MATRIX):
            pairs += [(each, each) for each in overwrites if not any(axis and axis.slope for axis in each.region)]
        for one, other in pairs:
            if collide(one.region, other.region, iterations) and (one is other or one.region != other.region):
                self._refuse(f"several write to the same part of {name}", other.place)
        apart = True
        for read in self._accesses.reads.get(name, ()):
            verdicts = {collide(write.region, read.region, iterations) for write in writes}
            if True in verdicts and not read.in_header:
                self._refuse(f"one reads a part of {name} that another writes", read.place)
            apart &= verdicts == {False}
        return apart

    def settle(self, is_live: Callable[[str], bool]) -> plan.Parallel:
        """Decides how the loop runs. `is_live` says whether a variable is read after it."""
        found = self._accesses
        outlives = {name for name in self._shared if is_live(name)}
        for name, place in found.replaced.items():
            if name in outlives and not self._facts[name].kinds & (kinds.FRAME | kinds.LIST):
                hint = "give each iteration its own cell of a result, or use another name inside the loop"
                self._refuse(f"each sets {name}, which is read after the loop", place, hint)
        kept = {name for name in outlives | self._carried if not self._is_scalar(name)}
        private = self._replaced - kept
        reset = sorted(private.intersection(found.inherited) - self._carried)
        restored = sorted(name for name in private if is_live(name) or name in found.inherited)
        serial = plan.Parallel(tuple(reset), tuple(restored), most_workers=self._most_workers)
        inputs = tuple(name for name in found.inherited if self._facts[name].value is None)
        if any(option.name == TASKS for option in self._loop.options):
            return serial._replace(inputs=(TASKS, *inputs), is_worker=True)
        if self._around.in_worker or kept or self._carried or self._entangled or self._most_workers == 1:
            return serial
        if any(map(tree.asks_for_variables, tree.statements(self._loop.body))):
            return serial
        if is_live(self._loop.variable) and self._loop.variable in tree.assigned_in(self._loop.body):
            return serial  # workers do not send back what the body makes of it
        read_back = found.read_back.intersection(self._results)
        facts = {name: self._facts[name] for name in found.inherited}
        return serial._replace(
            inputs=inputs,
            results=tuple(self._results),
            unread=tuple(name for name in self._results if name not in found.reads),
            measured_sums=tuple(name for name in self._results if name in found.measured & found.summed),
            worker=cache(lambda: compile_worker(self._loop, facts, self._results, read_back, self._compile)),
        )
