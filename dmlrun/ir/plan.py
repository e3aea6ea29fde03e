"""A plan: instructions under structured control flow. It is what `-explain` prints and what the linker runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from dmlrun.ir import selection
from dmlrun.ir.dataflow import InputSource, inputs_of, outputs_of
from dmlrun.ir.graph import Group
from dmlrun_runtime.core.errors import Place, StackEntry
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.instructions.model import Instruction, Kernel, Opcode
from dmlrun_runtime.instructions.operands import Operand


class Step(NamedTuple):
    """An instruction, with what the compiler knows at its place."""

    instruction: Instruction
    place: Place
    kinds: Mapping[str, Kinds]  # of each variable that it reads
    last_use: frozenset[str] = frozenset()  # variables whose present value nothing reads afterwards
    calls: tuple[StackEntry, ...] = ()  # the inlined functions that it came from, innermost first
    parts: tuple[Step, ...] = ()  # of a fused instruction: the same work, unfused
    group: Group | None = None  # ...and as a graph

    @property
    def op(self) -> Opcode:
        return self.instruction.op

    def nested(self) -> Iterator[Step]:
        """Yields itself and its parts, which may be fused in turn."""
        yield self
        for part in self.parts:
            yield from part.nested()

    @property
    def sources(self) -> dict[str, InputSource]:
        return inputs_of(self.instruction, self.kinds)

    @property
    def outputs(self) -> list[str]:
        return [output.name for output in outputs_of(self.instruction)]

    def candidates(self) -> tuple[Kernel, ...]:
        """Returns the kernels that may run it, in the order that they are tried."""
        return selection.candidates(self.op, selection.given_by(self.sources, self.kinds))


class Test(NamedTuple):
    """A value that control flow reads, after the steps that compute it."""

    steps: Body
    value: Operand
    kinds: Kinds
    place: Place


class If(NamedTuple):
    branches: tuple[tuple[Test, Body], ...]
    otherwise: Body


class Once(If):
    """Work in a loop's body that only the first iteration does. It then clears the flag that it tests."""

    __slots__ = ()

    @property
    def flag(self) -> str:
        return self.branches[0][0].value.name


class While(NamedTuple):
    test: Test
    body: Body


class Worker(NamedTuple):
    """The body of a parfor as its workers run it: it records each write to a result under the number of a merge."""

    function: Function
    merges: tuple[Function, ...]
    sums: frozenset[int]  # the merges that only add, to a result that is only added to


class Parallel(NamedTuple):
    """What a parfor has besides a plain loop."""

    reset: tuple[str, ...]  # private variables that each iteration finds as they were before the loop
    restored: tuple[str, ...]  # those that are so again after the loop
    worker: Callable[[], Worker] | None = None  # compiles it. With none, the loop is serial
    inputs: tuple[str, ...] = ()  # of the worker
    results: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # results of which the body reads at most the size
    measured_sums: tuple[str, ...] = ()  # results whose size the body reads, and that += could make larger
    most_workers: int | None = None
    is_worker: bool = False  # this is the worker's own loop, and its first input gives the iterations


class For(NamedTuple):
    variable: str
    bounds: tuple[Operand, ...]  # first, last and perhaps step, which the steps before it computed
    body: Body
    place: Place
    parallel: Parallel | None = None


Item: TypeAlias = Step | If | While | For
Body: TypeAlias = tuple[Item, ...]


class Slot(NamedTuple):
    """A parameter or result."""

    name: str
    declared: Kinds
    place: Place | None = None
    default: Body | None = None  # of a parameter: sets it
    found: Kinds = 0  # of a result: what the body leaves in it
    optional: bool = False  # of a result: it is None if the body has not set it


class Function(NamedTuple):
    namespace: str
    name: str
    parameters: tuple[Slot, ...]
    results: tuple[Slot, ...]
    body: Body

    def bodies(self) -> list[Body]:
        """Returns the code of its defaults, and then its own body."""
        return [*(slot.default for slot in self.parameters if slot.default), self.body]


def items(body: Body) -> Iterator[Item]:
    """Yields every item of a body, at any depth."""
    for item in body:
        yield item
        if isinstance(item, If):
            for test, branch in item.branches:
                yield from items(test.steps + branch)
            yield from items(item.otherwise)
        elif isinstance(item, While):
            yield from items(item.test.steps + item.body)
        elif isinstance(item, For):
            yield from items(item.body)


def steps(body: Body) -> Iterator[Step]:
    return (item for item in items(body) if isinstance(item, Step))
