"""Finds the steps of a script's plan that may reach a site, how they connect, their constants and how often they run.

It is an abstract interpretation. It follows calls, takes both sides of a branch unless constants decide it, and goes
round a loop until the facts settle.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial, reduce
from itertools import product
from math import inf, prod
from typing import Any, NamedTuple

from dmlrun.cli.site.approval import listings
from dmlrun.cli.site.approval.facts import (
    MOST_CHOICES,
    UNKNOWN,
    Fact,
    SiteStep,
    constants,
    joined,
    list_of,
)
from dmlrun.cli.site.approval.functions import require_computing, what_leaves
from dmlrun.cli.site.approval.iterations import IterationBound, outcomes
from dmlrun.cli.site.approval.steps import ROWS, SUMMARIES, KernelFacts, Variables, converted, fact_of, has_twin
from dmlrun.execution.link import support
from dmlrun.ir import plan
from dmlrun.ir.dataflow import operand_source, outputs_of, variables_in
from dmlrun.passes.compilation import Compilation
from dmlrun.passes.parfor.worker import TASKS
from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.twins import ANYWHERE
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, DMLError, Place
from dmlrun_runtime.instructions.model import Kernel
from dmlrun_runtime.io.files import kernels as files
from dmlrun_runtime.kernels.control import calls, sizes
from dmlrun_runtime.kernels.paramserv import training
from dmlrun_runtime.sites import opening
from dmlrun_runtime.sites.settings import parse_address

_MOST_UNROLLED = 64  # iterations of a loop that are followed one by one

# How the library asks where a matrix is, with the answer for one whose rows cannot leave this site.
_OF_KEPT_ROWS = {
    sizes.keeps_rows: True,
    sizes.is_federated: True,
    sizes.is_distributed: True,
    sizes.stays_on_cpu: False,
}


class _Frame(NamedTuple):
    """Where the analysis is."""

    callers: tuple[plan.Step, ...] = ()  # outermost first
    times: float = 1  # the most that this point is reached
    is_copy: bool = False

    def repeated(self, times: float) -> _Frame:
        return self._replace(times=self.times * times if times else 0)


class Analysis:
    def __init__(self, compilation: Compilation, shares_rows: bool) -> None:
        self.compilation = compilation
        self.taken: set[SiteStep] = set()  # those whose results the script brings to the coordinator whole
        self._shares_rows = shares_rows
        self._steps: dict[tuple[Any, ...], SiteStep] = {}
        self._parsed: dict[int, tuple[Any, ...]] = {}
        self._active: dict[int, _Recursion] = {}
        self._bounds: dict[int, IterationBound] = {}
        self._records: dict[str, list[Fact]] = {}  # what the worker of the innermost parfor records, by merge
        self._workers: dict[int, plan.Worker] = {}
        for result in self._function(compilation.main, {}, _Frame()):
            self.taken |= result.origins
        self.steps = [*self._steps.values()]

    def _function(self, function: plan.Function, given: Mapping[str, Fact], frame: _Frame) -> list[Fact]:
        variables: Variables = {}
        for slot in function.parameters:
            if slot.name in given or slot.default is None:
                variables[slot.name] = given.get(slot.name, UNKNOWN)
            else:
                self._body(slot.default, variables, frame)
            variables[slot.name] = _declared(variables[slot.name], slot)
        self._body(function.body, variables, frame)
        return [_declared(variables.get(slot.name, UNKNOWN), slot) for slot in function.results]

    def _call(self, function: plan.Function, given: Mapping[str, Fact], step: plan.Step, frame: _Frame) -> list[Fact]:
        """A function that calls itself is analysed again, with the arguments of all its calls, until they settle."""
        if recursion := self._active.get(id(function)):
            return recursion.enter(given)
        recursion = self._active[id(function)] = _Recursion(dict(given), len(function.results))
        frame = frame._replace(callers=(*frame.callers, step))
        while not recursion.settles(results := self._function(function, recursion.given, frame)):
            frame = frame.repeated(inf)
        del self._active[id(function)]
        return results

    def _body(self, body: plan.Body, variables: Variables, frame: _Frame) -> None:
        for item in body:
            match item:
                case plan.Step():
                    self._step(item, variables, frame)
                case plan.If():
                    self._if(item, variables, frame)
                case plan.While():
                    self._while(item, variables, frame)
                case plan.For():
                    self._for(item, variables, frame)

    def _outcomes(self, test: plan.Test, variables: Variables, frame: _Frame) -> set[Any]:
        self._body(test.steps, variables, frame)
        return outcomes(test, variables)

    def _if(self, item: plan.If, variables: Variables, frame: _Frame) -> None:
        ends = []
        for test, body in item.branches:
            possible = self._outcomes(test, variables, frame)
            if True in possible:
                ends.append(dict(variables))
                self._body(body, ends[-1], frame)
            if False not in possible:
                break
        else:
            ends.append(dict(variables))
            self._body(item.otherwise, ends[-1], frame)
        variables.clear()
        for end in ends:
            _merge(variables, end)

    def _while(self, item: plan.While, variables: Variables, frame: _Frame) -> None:
        if id(item) not in self._bounds:
            self._bounds[id(item)] = IterationBound(item, partial(self._step, frame=_Frame()))
        most = self._bounds[id(item)].most(variables)
        for rounds in range(1, 10**6):
            after = dict(variables)
            if True not in self._outcomes(item.test, after, frame.repeated(most + 1)):
                break
            self._body(item.body, after, frame.repeated(most))
            if not _merge(variables, after, widens=rounds > 1):
                break
        self._outcomes(item.test, variables, frame.repeated(most + 1))

    def _for(self, item: plan.For, variables: Variables, frame: _Frame) -> None:
        bounds = [fact_of(operand_source(bound), variables).scalars for bound in item.bounds]
        spans = []
        for chosen in product(*bounds) if prod(map(len, bounds)) <= MOST_CHOICES else ():
            with suppress(DMLError):
                spans.append(support.loop_range(*chosen))
        most = max((len(span[: 2**60]) for span in spans), default=inf)
        counter = constants(at for span in spans for at in span) if most <= MOST_CHOICES else UNKNOWN
        if item.parallel and item.parallel.is_worker:
            counter, most = variables[TASKS], 1  # the frame already counts the iterations
        inner = frame.repeated(most)
        if item.parallel and item.parallel.worker and most:
            self._parfor(item.parallel, counter, variables, inner)
        is_flat = all(isinstance(each, plan.Step) and each.op.link != "call" for each in item.body)
        if len(spans) == 1 and most <= _MOST_UNROLLED and is_flat and not item.parallel:
            for at in spans[0]:
                variables[item.variable] = constants([at])
                self._body(item.body, variables, inner)
            return
        for rounds in range(1, 10**6 if most else 0):
            after = variables | {item.variable: counter}
            self._body(item.body, after, inner)
            if not _merge(variables, after, widens=rounds > 1):
                break

    def _parfor(self, parallel: plan.Parallel, counter: Fact, variables: Variables, frame: _Frame) -> None:
        """Its workers run a plan of their own, and merges write what they record to the results."""
        assert parallel.worker
        if id(parallel) not in self._workers:
            self._workers[id(parallel)] = parallel.worker()
        worker, frame = self._workers[id(parallel)], frame._replace(is_copy=True)
        records: dict[str, list[Fact]] = {}
        while True:
            outer, self._records = self._records, records
            self._function(worker.function, {**variables, TASKS: counter}, frame)
            self._records, merged = outer, Variables()
            for number, merge in enumerate(worker.merges):
                if parts := records.get(str(number)):
                    target, *others = (slot.name for slot in merge.parameters)
                    given = {target: variables.get(target, UNKNOWN), **dict(zip(others, parts, strict=True))}
                    (result,) = self._function(merge, given, frame.repeated(inf))
                    merged[target] = joined(merged.get(target, result), result)
            if not _merge(variables, merged, widens=True):
                return

    def _step(self, step: plan.Step, variables: Variables, frame: _Frame) -> None:
        if id(step) not in self._parsed:
            kernels: tuple[Kernel, ...] = ()
            with suppress(DMLError):  # the run ends there
                kernels = step.candidates() if step.op.link in ("kernel", "declare") else ()
            self._parsed[id(step)] = step, step.sources, step.outputs, kernels
        _, sources, outputs, kernels = self._parsed[id(step)]
        results: list[Fact] = []
        match step.op.link:
            case "fused":
                self._body(step.parts, variables, frame)
                return
            case "remove":
                for name in variables_in(sources):
                    variables.pop(name, None)
            case "copy" | "move":
                results = [fact_of(sources["x"], variables)]
            case "call":
                fields = step.instruction.fields
                given = {each.parameter: fact_of(operand_source(each.operand), variables) for each in fields.arguments}
                results = self._call(self.compilation.function(fields.namespace, fields.function), given, step, frame)
            case _:
                found = [self._kernel(step, sources, kernel, kernels, variables, frame) for kernel in kernels]
                results = [reduce(joined, each) for each in zip(*filter(None, found), strict=False)]
        for at, name in enumerate(outputs):
            variables[name] = results[at] if at < len(results) else UNKNOWN

    def _kernel(
        self,
        step: plan.Step,
        sources: Any,
        kernel: Kernel,
        candidates: tuple[Kernel, ...],
        variables: Variables,
        frame: _Frame,
    ) -> list[Fact]:
        call, function = KernelFacts(step, sources, kernel, variables), kernel.load()
        if function is calls.evaluate:
            return [self._evaluated(step, call.operands["inputs"], frame)]
        if function is files.load and (listed := listings.as_opening(call.operands)):
            return [_opened(self._site_step(step, OPCODES["fedinit"].kernels[0], listed, frame))]
        if function is calls.defer:
            number, *parts = call.operands["inputs"].items or ()
            known = self._records.setdefault(str(number.scalars[0]), parts)
            known[:] = map(joined, known, parts)
            return []
        if function in _OF_KEPT_ROWS and not self._shares_rows:
            x = call.operands["x"]
            if any(x.records) and not x.is_local:
                return [constants([_OF_KEPT_ROWS[function]])]
        if len(candidates) > 1 and not call.accepts():
            return []
        results = call.local_results()
        if function is not opening.federate and (not call.origins or kernel.name in ANYWHERE):
            return results
        site_step = self._site_step(step, kernel, call.operands, frame)
        if function is opening.federate:
            return [_opened(site_step)]
        if function is files.save and listings.is_listing(call.operands):
            return results
        if function is training.train:
            self._training(site_step, frame)
            return results
        if has_twin(kernel) and not step.op.effects:
            return call.at_sites(site_step, results)
        if step.op.effects or not any(each.name in ANYWHERE or has_twin(each) for each in candidates):
            self.taken |= call.origins
            site_step.leaves = [(ROWS, fact.size) for fact in call.operands.values() if any(fact.records)]
        return results

    def _training(self, step: SiteStep, frame: _Frame) -> None:
        """The sites run `upd` and `agg`. The coordinator runs `val`, whose steps may reach them like any others."""
        operands = step.operands
        here = [operands[name] for name in ("model", "hyperparams") if name in operands]
        self.taken.update(*(fact.origins for fact in here))
        step.leaves = [(ROWS, None) for fact in here if any(fact.records)]
        if any(any(operands[name].records) for name in ("features", "labels")):
            require_computing(step, self.compilation)
            step.leaves.append((what_leaves(step), None))
        offered = {name: fact for name, fact in operands.items() if name.startswith("val_") or name == "hyperparams"}
        epochs = max(map(float, operands["epochs"].scalars), default=inf)
        for name in operands.get("val", UNKNOWN).scalars:
            function = self.compilation.function_by_text(str(name), 0)
            self._call(function, {"model": UNKNOWN, **offered}, step.step, frame.repeated(epochs))

    def _site_step(self, step: plan.Step, kernel: Kernel, operands: dict[str, Fact], frame: _Frame) -> SiteStep:
        key = (id(step), kernel.name, *map(id, frame.callers))
        if key not in self._steps:
            chain: list[Place] = [entry.place for entry in step.calls]
            for caller in reversed(frame.callers):
                chain += caller.place, *(entry.place for entry in caller.calls)
            self._steps[key] = SiteStep(step, kernel, (*chain,), operands, is_copy=frame.is_copy)
        found = self._steps[key]
        found.operands = {name: joined(fact, found.operands[name]) for name, fact in operands.items()}
        found.times = max(found.times, frame.times)
        return found

    def _evaluated(self, step: plan.Step, inputs: Fact, frame: _Frame) -> Fact:
        """Follows `eval` where the names are constants. Any other function's steps are not allowed."""
        name, *arguments = inputs.items or [UNKNOWN]
        found, names = [], None
        packed = arguments[0] if len(arguments) == 1 and arguments[0].items is not None else None
        for text in name.scalars:
            with suppress(DMLError):
                function = self.compilation.function_by_text(str(text), kinds.BLOCK)
                slots = function.parameters
                if packed and [slot.declared for slot in slots] != [kinds.LIST]:
                    arguments, names = [*(packed.items or ())], packed.names
                keys = [key or slot.name for key, slot in zip(names or [""] * len(arguments), slots, strict=False)]
                results = self._call(function, dict(zip(keys, arguments, strict=False)), step, frame)
                as_list = list_of(results, (slot.name for slot in function.results))
                first = results[0] if results and results[0].origins and results[0].items is None else UNKNOWN
                found.append(as_list if outputs_of(step.instruction)[0].data_type == "LIST" else first)
        return reduce(joined, found) if found else UNKNOWN


class _Recursion:
    """The arguments and results of all the calls of a function from within itself."""

    def __init__(self, given: dict[str, Fact], results: int) -> None:
        self.given = given
        self._results: list[Fact] | None = None
        self._count = results
        self._is_entered = self._has_grown = False

    def enter(self, given: Mapping[str, Fact]) -> list[Fact]:
        self._has_grown |= not self._is_entered
        self._is_entered = True
        known = dict.fromkeys(self.given.keys() ^ given.keys(), UNKNOWN)  # a default on one side only
        self._has_grown |= _merge(self.given, {**given, **known}, widens=True)
        return self._results or [Fact(is_local=False)] * self._count

    def settles(self, results: list[Fact]) -> bool:
        if not self._is_entered:
            return True
        before, has_grown = self._results, self._has_grown
        self._results = [*map(partial(joined, widens=True), before or results, results)]
        self._has_grown = False
        return before == self._results and not has_grown


def _merge(variables: Variables, other: Mapping[str, Fact], widens: bool = False) -> bool:
    """Gives whether any fact has changed."""
    has_changed = False
    for name, fact in other.items():
        known = variables.get(name)
        variables[name] = fact if known is None else joined(known, fact, widens)
        has_changed |= variables[name] != known
    return has_changed


def _declared(fact: Fact, slot: plan.Slot) -> Fact:
    return converted(fact, partial(support.as_declared, declared=slot.declared, what="")) if fact.choices else fact


def _opened(step: SiteStep) -> Fact:
    """The result of `federated`. The script must fix the files, or the owner could not know what is allowed."""
    addresses, corners = step.operands["addresses"].items, step.operands["ranges"].items or ()
    if not addresses or not all(each.choices for each in addresses):
        problem = "a site allows a script only if its addresses follow from its constants and arguments"
        raise ArgumentError(problem, place=step.place)
    for address in _scalars(addresses):
        parse_address(str(address))
    ends = [[each.scalars for each in corner.items or ()] for corner in corners]
    is_known = bool(ends) and all(len(corner) == 2 and len(corner[0]) == len(corner[1]) == 1 for corner in ends)
    stated = step.operands.get("size")  # by a .mtd
    reach = [[each.scalars for each in stated.items or ()]] if stated else ends
    size = (int(max(end[0][0] for end in reach)), int(max(end[1][0] for end in reach))) if is_known else None
    is_split = not is_known or any(start[1][0] for start in ends[::2])
    step.leaves = [(SUMMARIES, None)] * ("frame" in map(str.lower, map(str, step.operands["data_type"].scalars)))
    return Fact(size=size, origins=frozenset({step}), is_local=False, records=(True, False), is_split=is_split)


def _scalars(facts: Iterable[Fact]) -> list[Any]:
    return [value for fact in facts for value in fact.scalars]
