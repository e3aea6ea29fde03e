"""A graph of values for each straight run of statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from dmlrun.ir import selection
from dmlrun.ir.dataflow import input_key
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, Place, StackEntry
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Scalar, kind_of
from dmlrun_runtime.instructions.model import Opcode


class SourcePosition(NamedTuple):
    place: Place
    calls: tuple[StackEntry, ...] = ()  # the inlined functions around it, innermost first


class Node:
    """A value. Its kinds are 0 while a loop is being analysed and nothing has reached it yet."""

    __slots__ = ("kinds",)
    kinds: Kinds

    @property
    def values(self) -> list[Node]:
        """Returns all the results of the operation that this node stands for."""
        return [self]


class Const(Node):
    __slots__ = ("value",)

    def __init__(self, value: Scalar) -> None:
        self.value = value
        self.kinds = kind_of(value)


class Read(Node):
    """What a variable holds when the block starts."""

    __slots__ = ("name",)

    def __init__(self, name: str, known: Kinds) -> None:
        self.name = name
        self.kinds = known


Argument: TypeAlias = Node | list[Node] | dict[str, Node]


class Apply(Node):
    """An opcode on its arguments, which go by the names of its fields or keys. It stands for its first result."""

    __slots__ = ("arguments", "epoch", "is_repeated", "op", "others", "position", "results")

    def __init__(
        self,
        op: Opcode,
        arguments: dict[str, Argument],
        results: tuple[Kinds, ...],
        position: SourcePosition,
        epoch: int,
    ) -> None:
        self.op = op
        self.arguments = arguments
        self.results = results
        self.kinds = results[0] if results else 0
        self.others = [ExtraResult(self, each) for each in results[1:]]
        self.position = position
        self.epoch = epoch  # how many updates and effects come before it in the block
        self.is_repeated = False  # whether the script asks for it again after one of those

    @property
    def values(self) -> list[Node]:
        return [self, *self.others] if self.results else []

    def operands(self) -> Iterator[Node]:
        for argument in self.arguments.values():
            yield from nodes_in(argument)


class ExtraResult(Node):
    """A result after the first."""

    __slots__ = ("of",)

    def __init__(self, of: Apply, known: Kinds) -> None:
        self.of = of
        self.kinds = known


class Group(NamedTuple):
    """Operations that run as one fused instruction."""

    parts: list[Apply]
    inputs: list[Node]
    outputs: list[Node]
    run: Callable[..., Any] | None = None  # once the shapes are known: gives the outputs, or None if it cannot
    home: str = ""  # the back end that `run` uses
    fallback: Sequence[Apply | Group] = ()  # of a wide group: the same work, in groups that any device can run
    idiom: str = ""  # the spec's name for it, if `run` is an idiom's kernel

    @property
    def is_wide(self) -> bool:
        """Whether some part can be fused only on the CPU."""
        return any(part.op.cpu_fusion for part in self.parts)


def nodes_in(argument: Argument) -> list[Node]:
    if isinstance(argument, Node):
        return [argument]
    return argument if isinstance(argument, list) else list(argument.values())


def producer(node: Node) -> Node:
    """Returns the node whose operation gives this value."""
    return node.of if isinstance(node, ExtraResult) else node


def substituted(arguments: Mapping[str, Argument], new: Callable[[Node], Node]) -> dict[str, Argument]:
    """Returns the arguments with `new(node)` in place of each node."""

    def one(argument: Argument) -> Argument:
        if isinstance(argument, Node):
            return new(argument)
        return [*map(new, argument)] if isinstance(argument, list) else {k: new(v) for k, v in argument.items()}

    return {name: one(argument) for name, argument in arguments.items()}


def updates_in_place(op: Opcode) -> bool:
    return any("owned" in kernel.context for kernel in op.kernels)


class Block:
    """Statements with no control flow among them. Constants are folded and equal work is shared as it is built."""

    def __init__(self, optimise: bool = True) -> None:
        self.optimise = optimise
        self.applies: list[Apply] = []  # in the order of the script, which is an order that they can run in
        self.reads: dict[str, Read] = {}
        self.assigns: dict[str, tuple[Node, SourcePosition]] = {}
        self.spare: dict[str, DMLError] = {}  # variables that it leaves with no value, and the error if one is live
        self.outs: list[Node] = []  # for the control flow that follows
        self.epoch = 0
        self._shared: dict[object, Node] = {}

    @property
    def has_effects(self) -> bool:
        return any(node.op.effects for node in self.applies)

    def const(self, value: Scalar) -> Node:
        key = repr(value)
        return self._shared.get(key) or self._shared.setdefault(key, Const(value))

    def read(self, name: str, known: Kinds) -> Node:
        return self.reads.get(name) or self.reads.setdefault(name, Read(name, known))

    def apply(
        self,
        op: Opcode,
        arguments: dict[str, Argument],
        position: SourcePosition,
        results: tuple[Kinds, ...] | None = None,
    ) -> Node:
        """Applies an opcode. `results` stands in for the kinds that its kernels declare."""
        for field in op.layout.fields:
            if field.default is not None and field.name not in arguments:
                arguments[field.name] = self.const(field.default)
        if (folded := self._folded(op, arguments)) is not None:
            return folded
        results = _result_kinds(op, arguments) if results is None else results
        key = None if op.effects or not self.optimise else (op.name, results, *map(_identity, arguments.items()))
        if isinstance(shared := self._shared.get(key), Apply):
            shared.is_repeated |= shared.epoch < self.epoch
            return shared
        node = Apply(op, arguments, results, position, self.epoch)
        self.applies.append(node)
        self.epoch += op.effects or updates_in_place(op)
        if key:
            self._shared[key] = node
        return node

    def _folded(self, op: Opcode, arguments: dict[str, Argument]) -> Node | None:
        values = {name: argument.value for name, argument in arguments.items() if isinstance(argument, Const)}
        if not op.kernels or len(values) < len(arguments):
            return None
        kernel = selection.candidates(op, _given(arguments))[0]
        if not (cell := selection.scalar_cell_op(kernel)):
            return None
        try:
            return self.const(kernel.load()(cell, *(values[each.name] for each in kernel.inputs)))
        except DMLError:
            return None  # it is raised again if the line runs

    def checkpoint(self) -> tuple[int, int, int]:
        return len(self.applies), len(self._shared), self.epoch

    def restore(self, checkpoint: tuple[int, int, int]) -> None:
        applies, shared, self.epoch = checkpoint
        del self.applies[applies:]
        while len(self._shared) > shared:
            self._shared.popitem()

    def needed(self, live: Callable[[str], bool]) -> list[Apply]:
        """Returns the work that effects, control flow and the variables that are read later depend on."""
        wanted = {producer(node) for node in self.kept(live)}
        for node in reversed(self.applies):
            if node in wanted or node.op.effects:
                wanted.add(node)
                wanted.update(map(producer, node.operands()))
        return [node for node in self.applies if node in wanted]

    def kept(self, live: Callable[[str], bool]) -> list[Node]:
        """Returns the values that are needed after the block."""
        return [*self.outs, *(node for name, (node, _) in self.assigns.items() if live(name))]


def _identity(item: tuple[str, Argument]) -> object:
    name, argument = item
    if isinstance(argument, Node):
        return item
    return (name, *(argument.items() if isinstance(argument, dict) else argument))


def _given(arguments: Mapping[str, Argument]) -> selection.Given:
    return tuple(
        (input_key(name), tuple(node.kinds or kinds.ANY for node in nodes_in(argument)))
        for name, argument in arguments.items()
    )


def _result_kinds(op: Opcode, arguments: Mapping[str, Argument]) -> tuple[Kinds, ...]:
    if op.link == "exists":
        return (kinds.BOOL,)
    results = selection.result_kinds(op, _given(arguments))
    unreached = any(node.kinds == 0 for argument in arguments.values() for node in nodes_in(argument))
    return (0,) * len(results) if unreached else results
