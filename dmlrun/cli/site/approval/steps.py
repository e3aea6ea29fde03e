"""What one call of a kernel makes of what is known of its operands."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, reduce
from inspect import signature
from itertools import product
from math import prod
from pkgutil import resolve_name
from typing import Any

from dmlrun.cli.site.approval.facts import (
    MOST_CHOICES,
    UNKNOWN,
    Fact,
    Recipe,
    SiteStep,
    Size,
    constants,
    joined,
    list_of,
)
from dmlrun.cli.site.approval.sizes import Operands, record_axes, result_sizes
from dmlrun.cli.site.instructions import CONTEXT
from dmlrun.ir import plan
from dmlrun.ir.dataflow import Constant, InputSource, Variable, input_key, kinds_of, outputs_of, untyped_value
from dmlrun_generated.sites import FLOWS
from dmlrun_generated.twins import ANYWHERE, TWINS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import DMLList, kind_of
from dmlrun_runtime.instructions.model import Kernel, KernelInput
from dmlrun_runtime.kernels.control import lists, sizes
from dmlrun_runtime.state.placement import FED
from dmlrun_runtime.tiled import rules

Variables = dict[str, Fact]

# What a step can take from a site.
ROWS, SUMMARIES, RESULT, SHARES, RANKS, POWERS = "rows", "summaries", "result", "shares", "ranks", "powers"
_OF_RULES = {rules.ranks: RANKS, rules.moments: POWERS}

_MOST_CONSTANT_CELLS = 10**6
_LENGTHS = {sizes.rows: (0,), sizes.cols: (1,), sizes.length: (0, 1)}


def fact_of(source: InputSource, variables: Variables, parameter: KernelInput | None = None) -> Fact:
    """Gives an operand as a kernel's parameter receives it."""
    if isinstance(source, dict):
        return list_of((fact_of(each, variables, parameter) for each in source.values()), source)
    if isinstance(source, list):
        return list_of(fact_of(each, variables, parameter) for each in source)
    if isinstance(source, Constant):
        is_text = parameter and not source.typed
        fact = constants([untyped_value(str(source.value), parameter.types) if parameter and is_text else source.value])
    else:
        fact = variables.get(source.name, UNKNOWN) if isinstance(source, Variable) else UNKNOWN
    if fact.choices and parameter and (convert := union(parameter.types).convert):
        return converted(fact, convert)
    return fact


def converted(fact: Fact, convert: Any) -> Fact:
    values = []
    for value in fact.scalars:
        with suppress(DMLError):  # the run ends there
            values.append(convert(value))
    return constants(values) if all(kind_of(value) & kinds.SCALAR for value in values) else Fact(size=(1, 1))


def has_twin(kernel: Kernel) -> bool:
    return FED in TWINS.get(kernel.name, {})


def context_of(step: plan.Step, kernel: Kernel) -> dict[str, Any]:
    """The arguments that the spec and the linker give a kernel."""
    output = next(iter(outputs_of(step.instruction)), None)
    types = {name: getattr(output, name, "UNKNOWN") for name in ("data_type", "value_type")}
    known = CONTEXT | types | {"scripted": True}
    return {**kernel.constants, **{name: known[name] for name in kernel.context}}


class KernelFacts:
    """One kernel that a step may call."""

    def __init__(
        self, step: plan.Step, sources: Mapping[str, InputSource], kernel: Kernel, variables: Variables
    ) -> None:
        self._step = step
        self._kernel = kernel
        self._sources = {each.name: sources[key] for each in kernel.inputs if (key := input_key(each.name)) in sources}
        self._inputs = [each for each in kernel.inputs if each.name in self._sources]
        self.operands = {each.name: fact_of(self._sources[each.name], variables, each) for each in self._inputs}
        self.origins = frozenset[SiteStep]().union(*(fact.origins for fact in self.operands.values()))

    def accepts(self) -> bool:
        """Whether the kernel can be the one that runs, among several for different kinds."""
        for each in self._inputs:
            fact, accepted = self.operands[each.name], union(each.types).accepts
            if not each.many and not accepted & (kinds.LIST if fact.items is not None else kinds.ANY):
                return False
            if fact.size and not accepted & ~kinds.SCALAR and not each.many:
                return False
        return True

    def local_results(self) -> list[Fact]:
        """The results, as far as they do not depend on where the step runs."""
        kernel, function = self._kernel, self._kernel.load()
        if function in _LENGTHS:
            return [_length(self.operands["x"], _LENGTHS[function])]
        if function.__module__ == lists.__name__ or (kernel.name in ANYWHERE and self._passes_on()):
            return self._of_lists()
        if all(kinds.within(each, kinds.SCALAR) for each in kernel.results):
            return [self._scalar()] * len(kernel.results)
        found = result_sizes(self._step.op.name, self._sized()) or []
        if len(found) != len(kernel.results) or any(each & kinds.LIST for each in kernel.results):
            return [UNKNOWN] * len(kernel.results)
        return [Fact(size=size, recipe=self._recipe(size) if len(found) == 1 else None) for size in found]

    def _passes_on(self) -> bool:
        return any(each & ~kinds.SCALAR for each in self._kernel.results)

    def _scalar(self) -> Fact:
        kernel = self._kernel
        unknown = constants([False, True]) if kernel.results == (kinds.BOOL,) or self._is_test() else UNKNOWN
        if self._step.op.effects or len(kernel.results) != 1 or kernel.name in ANYWHERE:
            return unknown
        choices = [_choices(self.operands[each.name], each.many) for each in self._inputs]
        if not 0 < prod(map(len, choices)) <= 4 * MOST_CHOICES:
            return unknown
        function, fixed, values = kernel.load(), context_of(self._step, kernel), []
        for chosen in product(*choices):
            with suppress(DMLError):  # the run ends there
                values.append(function(**fixed, **dict(zip(self.operands, chosen, strict=True))))
        return constants(values)

    def _is_test(self) -> bool:
        return self._kernel.results == (kinds.SCALAR,) and all(
            output.value_type == "BOOLEAN" for output in outputs_of(self._step.instruction)
        )

    def _recipe(self, size: Size) -> Recipe | None:
        """Only for kernels that give the same cells on any machine, unlike a decomposition."""
        is_plain = has_twin(self._kernel) or all(fact.choices for fact in self.operands.values())
        if (
            self._step.op.effects
            or not is_plain
            or None in size
            or (size[0] or 0) * (size[1] or 0) > _MOST_CONSTANT_CELLS
        ):
            return None
        arguments: list[tuple[str, Recipe | str]] = []
        for each in self._inputs:
            fact = self.operands[each.name]
            if len(fact.choices or ()) == 1 and not each.types[0].endswith("Op"):
                arguments.append((each.name, json.dumps(fact.scalars[0])))
            elif fact.recipe and "Dense" not in each.types:
                arguments.append((each.name, fact.recipe))
            else:
                return None
        return Recipe(self._kernel.load(), (*context_of(self._step, self._kernel).items(),), (*arguments,))

    def _sized(self) -> Operands:
        found = []
        for each in self._inputs:
            fact, accepts = self.operands[each.name], union(each.types).accepts
            have = kinds_of(self._sources[each.name], self._step.kinds)
            for item, kind in zip(fact.items or () if each.many else [fact], have, strict=False):
                is_matrix = bool(accepts & kind & ~kinds.SCALAR) and not item.choices
                # A list among them stands for its items, and what may be a scalar could be sized as a matrix.
                is_doubtful = is_matrix and (item.items is not None or kind & (kinds.LIST | kinds.SCALAR))
                item = item._replace(size=item.size if item.items is None else None) if is_doubtful else item
                found.append((each.name.rstrip("_"), item, is_matrix))
                found += [(each.name, UNKNOWN, True)] * bool(each.many and item.items is not None)
        return found

    def _of_lists(self) -> list[Fact]:
        """A list's kernel moves values without looking at them, so it can be run on the facts themselves."""
        function, count = self._kernel.load(), len(self._kernel.results)
        first, *_ = self.operands.values() if self.operands else [UNKNOWN]
        if function.__module__ != lists.__name__:
            return [first] * count if len(self.operands) == 1 and not self._inputs[0].many else [UNKNOWN] * count
        if function in (lists.make, lists.make_named):
            return [first if self.operands else list_of(())]
        if function is lists.append and first.items is not None and first.names is None:
            new = self.operands["right"]
            if new.items is None and not kinds_of(self._sources["right"], self._step.kinds)[0] & kinds.LIST:
                return [list_of([*first.items, new])]
            if new.items is not None and new.names is None:
                return [list_of([*first.items, new.items[0] if len(new.items) == 1 else new])]
        if function is lists.read and first.items is not None:
            bounds = [fact.scalars for fact in self.operands.values() if fact is not first]
            same = self._sources["first_row"] == self._sources["last_row"]
            found = []
            for span in zip(*bounds, strict=True) if same else product(*bounds):
                with suppress(DMLError):
                    part = lists.read(DMLList(first.items, first.names), *span)
                    found.append(list_of(part.items, part.names))
            if found:
                return [reduce(joined, found)]
        is_cast = function in (lists.to_scalar, lists.to_matrix, lists.to_list)
        if is_cast and first.items is not None and len(first.items) == 1:
            (item,) = first.items
            if function is lists.to_list:
                return [item if item.items is not None else first if item.size or item.choices else item.blurred()]
            if item.items is None and bool(item.choices) == (function is lists.to_scalar):
                return [item]
        carried = [fact for name, fact in self.operands.items() if not _is_scalar(self._kernel, name)]
        return [reduce(joined, carried).blurred()] * count if self._passes_on() else [UNKNOWN] * count

    def at_sites(self, step: SiteStep, results: list[Fact]) -> list[Fact]:
        """Gives the results of a twin, and notes on the step what it takes from the sites."""
        held = [fact for _, fact, _ in self._sized() if any(fact.records)]
        records, is_split, step.leaves = (False, False), any(fact.is_split for fact in held), []
        is_scalar = kinds.within(self._kernel.results[0], kinds.SCALAR)
        twin = TWINS[self._kernel.name][FED]
        if held and isinstance(twin, tuple) and (taken := _OF_RULES.get(resolve_name(twin[0]))):
            step.leaves = [(taken, None)]
        elif held and is_scalar:
            step.leaves = [(RESULT, None)]
        elif held:
            records = self._records(step, results[0].size, held, is_split)
        if is_scalar:
            return results
        takes_result = any(what != SUMMARIES for what, _ in step.leaves)
        is_local = takes_result or all(fact.is_local for fact in self._matrices())
        made = results[0]._replace(recipe=None, origins=frozenset({step}), is_local=is_local)
        return [made._replace(records=records, is_split=is_split and any(records)), *results[1:]]

    def _records(self, step: SiteStep, size: Size | None, held: list[Fact], is_split: bool) -> tuple[bool, bool]:
        records, depends_on_cells = record_axes(self._step.op.name, self._sized())
        own = reduce(joined, held).records
        aggregates = _aggregates(self._kernel.name)
        if aggregates is False or (aggregates is None and depends_on_cells):
            step.leaves = [(SUMMARIES, None)] * depends_on_cells
            return records if any(records) else own
        if not any(records) or (aggregates and is_split):
            step.leaves = [(SHARES if any(records) else RESULT, size)]
        # A table whose first operand numbers the rows is a one-hot code, which stays.
        return own if depends_on_cells and len(held) < len([*self._matrices()]) else records

    def _matrices(self) -> Iterator[Fact]:
        return (fact for _, fact, is_matrix in self._sized() if is_matrix)


@cache
def _aggregates(kernel: str) -> bool | None:
    """Whether the kernel folds rows together, by whether its rule of flow takes `least`. None if it has no rule."""
    return "least" in signature(resolve_name(FLOWS[kernel])).parameters if kernel in FLOWS else None


def _is_scalar(kernel: Kernel, name: str) -> bool:
    return any(each.name == name and kinds.within(union(each.types).accepts, kinds.SCALAR) for each in kernel.inputs)


def _choices(fact: Fact, many: bool) -> list[Any]:
    if not many:
        return fact.scalars
    each = [item.scalars for item in fact.items or ()]
    return [*product(*each)] if fact.names is None and prod(map(len, each)) <= MOST_CHOICES else []


def _length(x: Fact, axes: tuple[int, ...]) -> Fact:
    lengths = [x.size[axis] if x.size else None for axis in axes]
    if 0 in lengths or None not in lengths:
        return constants([prod(each or 0 for each in lengths)])
    return Fact(length_of=(axes[0], x.origins)) if len(axes) == 1 and not x.is_local and x.items is None else UNKNOWN
