"""A script that an owner allows, compiled by the site itself with the owner's arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from dmlrun.api.interactive.workspace import read_before_set
from dmlrun.cli.site.approval.analysis import Analysis
from dmlrun.cli.site.approval.facts import SiteStep
from dmlrun.execution.link.failures import deep_recursion
from dmlrun.frontend.modules import Modules
from dmlrun.ir import tree
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core import kinds, locks
from dmlrun_runtime.core.errors import DMLError, UndefinedError
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.sources import read_source
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.sites.announcing import kernel_name

_MOST_PLANS = 16  # of one script


class AllowedPlan:
    def __init__(self, script: AllowedScript, analysis: Analysis) -> None:
        self.script = script
        self.compilation = analysis.compilation
        self.steps = analysis.steps
        self.taken = analysis.taken
        self.by_kernel: dict[str, list[SiteStep]] = defaultdict(list)
        for step in self.steps:
            self.by_kernel[kernel_name(step.function)].append(step)


class AllowedScript:
    """It and all that it sources are read once, as the site starts.

    A coordinator may run it from Python. Any variable that it sets may then be an output, and any that it reads
    without setting is an input. Those choices change the plan, so the site compiles the one that is asked for.
    """

    def __init__(self, path: Path, arguments: Mapping[str, Scalar], shares_rows: bool, optimise: bool) -> None:
        self.name = str(path)
        self.shares_rows = shares_rows
        self._arguments = arguments
        self._optimise = optimise  # the owner's choice, since rewrites change what leaves
        with deep_recursion():
            self._modules = Modules(read_source(path))
        body = self._modules.main.script.body
        self._variables = [*dict.fromkeys(map(tree.variable_of, tree.targets_in(body)))]
        self._plan = lru_cache(_MOST_PLANS)(self._compiled)
        self.inputs: list[str] = []
        unset = {*read_before_set(body, set())}
        while True:
            try:
                self.widest = self._with_any_inputs(self._variables)
                break
            except UndefinedError as error:
                found = (name for name in unset if error.message == f"the variable {name} is not defined")
                if (name := next(found, None)) is None or name in self.inputs:
                    raise
                self.inputs.append(name)

    def plain(self) -> AllowedPlan:
        """As the command runs it, with no outputs."""
        return self._with_any_inputs(())

    def _with_any_inputs(self, outputs: Sequence[str]) -> AllowedPlan:
        return self._plan_for(dict.fromkeys(self.inputs, kinds.ANY & ~kinds.HELD), outputs)

    def plans_for(self, inputs: Mapping[str, Kinds], outputs: Sequence[str]) -> list[AllowedPlan]:
        """A copy with other names for its inputs or outputs, as the drop-in writes, may still fit the widest plan."""
        try:
            plan = self._plan_for(inputs, outputs)
        except DMLError:
            return [self.widest]
        return [plan] if plan is self.widest or {*outputs} <= {*self._variables} else [plan, self.widest]

    def _plan_for(self, inputs: Mapping[str, Kinds], outputs: Sequence[str]) -> AllowedPlan:
        """Names that mean nothing to the script are ignored."""
        known = tuple((name, int(inputs[name]) & kinds.ANY) for name in self.inputs if name in inputs)
        return self._plan(known, tuple(name for name in outputs if name in self._variables))

    def _compiled(self, inputs: tuple[tuple[str, Kinds], ...], outputs: tuple[str, ...]) -> AllowedPlan:
        with locks.linking, deep_recursion():
            compilation = Compilation(self._modules, dict(inputs), outputs, self._arguments, self._optimise, False)
            return AllowedPlan(self, Analysis(compilation, self.shares_rows))
