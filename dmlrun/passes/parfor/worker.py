"""The body of a parfor for its workers: a write to a result becomes a record, which a small function merges."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TypeAlias

from dmlrun.frontend.scope import VariableFact
from dmlrun.ir import plan, tree
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.text import LONG_MAX

TASKS = "_tasks"  # a worker's first parameter: the chunks of iterations that it is to run
PARTS = ("_value", "_first_row", "_last_row", "_first_col", "_last_col")  # of a record, after its number

Compile: TypeAlias = Callable[[tree.Function], plan.Function]


def compile_worker(
    loop: tree.For,
    inputs: Mapping[str, VariableFact],
    results: Collection[str],
    read_back: Collection[str],
    compile: Compile,
) -> plan.Worker:
    """Compiles a worker. It also makes its writes to a copy of its own, but only for the results in `read_back`."""
    place, recorder = loop.place, _Recorder(results, read_back)
    parameters = [tree.Parameter(place, name, fact.kinds) for name, fact in inputs.items() if fact.value is None]
    constants = [
        tree.Assign(place, (tree.Name(place, name),), tree.Literal(place, fact.value))
        for name, fact in inputs.items()
        if fact.value is not None
    ]
    first, last = tree.Literal(place, 1), tree.Literal(place, LONG_MAX)  # the tasks give the real bounds
    mark = tree.Argument(place, TASKS, first)
    work = loop._replace(first=first, last=last, step=None, options=(mark,), body=recorder.body(loop.body))
    function = tree.Function(place, "", (tree.Parameter(place, TASKS, kinds.ANY), *parameters), (), (*constants, work))
    targets = [write.targets[0] for write in recorder.writes]
    indexed = {tree.variable_of(target) for target in targets if isinstance(target, tree.Index)}
    sums = frozenset(number for number, target in enumerate(targets) if tree.variable_of(target) not in indexed)
    merges = (_merge(write, inputs[tree.variable_of(write.targets[0])].kinds) for write in recorder.writes)
    return plan.Worker(compile(function), tuple(map(compile, merges)), sums)


def _merge(write: tree.Assign, known: kinds.Kinds) -> tree.Function:
    place, name = write.place, tree.variable_of(write.targets[0])
    parameters = (tree.Parameter(place, name, known), *(tree.Parameter(place, part, kinds.ANY) for part in PARTS))
    return tree.Function(place, "", parameters, (tree.Parameter(place, name, kinds.ANY),), (write,))


class _Recorder:
    def __init__(self, results: Collection[str], read_back: Collection[str]) -> None:
        self._results = results
        self._read_back = read_back
        self.writes: list[tree.Assign] = []  # by the number of their records, in terms of PARTS

    def body(self, body: tree.Body) -> tree.Body:
        return tuple(new for statement in body for new in self._statement(statement))

    def _statement(self, statement: tree.Statement) -> Iterator[tree.Statement]:
        if isinstance(statement, tree.If):
            branches = tuple((test, self.body(body)) for test, body in statement.branches)
            yield statement._replace(branches=branches, otherwise=self.body(statement.otherwise))
        elif not isinstance(statement, tree.Assign):
            yield statement._replace(body=self.body(statement.body))
        elif not any(tree.variable_of(target) in self._results for target in statement.targets):
            yield statement
        else:
            values = [tree.Name(target.place, f"_result{at}") for at, target in enumerate(statement.targets)]
            yield tree.Assign(statement.place, tuple(values), statement.value)
            for target, value in zip(statement.targets, values, strict=True):
                write = tree.Assign(target.place, (target,), value, statement.accumulates)
                yield from self._recorded(write) if tree.variable_of(target) in self._results else (write,)

    def _recorded(self, write: tree.Assign) -> Iterator[tree.Assign]:
        place, (target,) = write.place, write.targets
        parts: dict[str, tree.Expression] = {PARTS[0]: write.value}

        def named(span: tree.Span | None, first: str, last: str) -> tree.Span | None:
            if span is None:
                return None
            parts.update({name: bound for name, bound in zip((first, last), span, strict=True) if bound})
            return tree.Span(tree.Name(place, first), span.last and tree.Name(place, last))

        if isinstance(target, tree.Index):
            target = target._replace(rows=named(target.rows, *PARTS[1:3]), cols=named(target.cols, *PARTS[3:]))
        for name, expression in parts.items():
            yield tree.Assign(place, (tree.Name(place, name),), expression)
        record: list[tree.Expression] = [tree.Literal(place, len(self.writes))]
        record += (tree.Name(place, name) if name in parts else tree.Literal(place, 0) for name in PARTS)
        arguments = tuple(tree.Argument(place, None, each) for each in record)
        yield tree.Assign(place, (), tree.Call(place, tree.OPCODES, "defer", arguments))
        self.writes.append(write._replace(targets=(target,), value=tree.Name(place, PARTS[0])))
        if tree.variable_of(target) in self._read_back:
            yield self.writes[-1]
