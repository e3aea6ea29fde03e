"""The nodes, clusters and edges of a drawing."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeAlias

import graphviz

from dmlrun.execution.loops.usage import Usage
from dmlrun.inspection.drawing.times import Times, is_drawn
from dmlrun.ir import plan
from dmlrun_runtime.core import passwords
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.instructions.operands import Operand

Makers: TypeAlias = dict[str, frozenset[str]]  # for each variable, the nodes that may have made its value

_LONGEST_LITERAL = 20
_MOST_LITERALS = 4


class Drawing:
    """A graph being drawn. A value that comes round a loop enters through a point, which keeps the work linear."""

    def __init__(self, graph: Any, times: Times) -> None:
        self._root = self._graph = graph
        self._times = times
        self._numbers = count()
        self._flags: set[str] = set()  # that mark a first iteration, and are not drawn
        self._edges: dict[tuple[str, str, bool], list[str]] = defaultdict(list)

    def function(self, function: plan.Function) -> None:
        self._flags = {item.flag for item in plan.items(function.body) if isinstance(item, plan.Once)}
        with self._cluster(f"{function.name}()" if function.name else "script"):
            makers = {slot.name: self._node(slot.name, shape="ellipse") for slot in function.parameters}
            for slot in function.parameters:
                makers = _either([makers, self._body(slot.default or (), makers)])
            makers = self._body(function.body, makers)
            for slot in function.results:
                self._read([slot.name], makers, self._node(slot.name, shape="ellipse"))

    def finish(self) -> None:
        """Adds the edges. They come last, as an edge pulls its nodes into the cluster that it is written in."""
        for (tail, head, comes_round), names in self._edges.items():
            label = ", ".join(name for name in dict.fromkeys(names) if not name.startswith("_"))
            looks = {"style": "dashed", "constraint": "false"} if comes_round else {}
            self._root.edge(tail, head, label or None, **looks)

    def _body(self, body: plan.Body, before: Makers) -> Makers:
        makers = dict(before)
        for item in body:
            if isinstance(item, plan.Step):
                self._step(item, makers)
            elif isinstance(item, plan.Once):
                with self._cluster("first iteration"):
                    makers = self._body(item.branches[0][1], makers)
            elif isinstance(item, plan.If):
                makers = self._if(item, makers)
            else:
                makers = self._loop(item, makers)
        return makers

    def _step(self, step: plan.Step, makers: Makers) -> None:
        if is_drawn(step) and self._flags.isdisjoint(step.outputs):
            seconds, runs = self._times.of.get(id(step), (0.0, 0))
            lines = [_operation(step), _line(step.place), *([f"{seconds * 1000:,.3f} ms, {runs:,}x"] if runs else [])]
            made = self._node(*lines, fillcolor=f"0.02 {0.7 * seconds / (self._times.longest or 1):.3f} 1")
            self._read(step.kinds, makers, made)
        else:
            made = frozenset().union(*(makers.get(name, ()) for name in step.kinds))
        makers |= dict.fromkeys(step.outputs, made)

    def _test(self, keyword: str, test: plan.Test, makers: Makers) -> Makers:
        makers = self._body(test.steps, makers)
        self._read([] if test.value.is_literal else [test.value.name], makers, self._node(keyword, shape="diamond"))
        return makers

    def _if(self, item: plan.If, makers: Makers) -> Makers:
        outcomes = []
        for at, (test, body) in enumerate(item.branches):
            with self._cluster(f"{'else ' * (at > 0)}if, {_line(test.place)}"):
                makers = self._test("if", test, makers)
                outcomes.append(self._body(body, makers))
        with self._cluster("else") if item.otherwise else nullcontext():
            return _either([*outcomes, self._body(item.otherwise, makers)])

    def _loop(self, loop: plan.While | plan.For, before: Makers) -> Makers:
        keyword = "while" if isinstance(loop, plan.While) else "parfor" if loop.parallel else "for"
        place = loop.test.place if isinstance(loop, plan.While) else loop.place
        seconds, runs = self._times.of.get(place, (0.0, 0))
        usage = Usage((loop,))
        with self._cluster(f"{keyword}, {_line(place)}" + f": {seconds * 1000:,.3f} ms compiled" * bool(runs)):
            coming_round = (name for name in usage.inputs if name in usage.assigned and name not in self._flags)
            points = {name: self._node(shape="point", fillcolor="black") for name in coming_round}
            makers = before | points
            if isinstance(loop, plan.While):
                makers = self._test(keyword, loop.test, makers)
            else:
                makers[loop.variable] = counter = self._node(f"{keyword} {loop.variable}", shape="diamond")
                self._read((bound.name for bound in loop.bounds if not bound.is_literal), before, counter)
            after = self._body(loop.body, makers)
        for name, point in points.items():
            self._read([name], before, point)
            self._read([name], {name: after[name] - point}, point, comes_round=True)
        return _either([before, after]) | points

    def _node(self, *lines: str, **looks: str) -> frozenset[str]:
        name = f"n{next(self._numbers)}"
        self._graph.node(name, _label(*lines), **looks)
        return frozenset([name])

    def _read(self, names: Iterable[str], makers: Makers, reader: frozenset[str], comes_round: bool = False) -> None:
        (head,) = reader
        for name in names:
            for tail in sorted(makers.get(name, ())):
                self._edges[tail, head, comes_round].append(name)

    @contextmanager
    def _cluster(self, title: str) -> Iterator[None]:
        around, looks = self._graph, {"label": _label(title), "color": "gray60"}
        self._graph = graphviz.Digraph(f"cluster{next(self._numbers)}", graph_attr=looks)
        yield
        around.subgraph(self._graph)
        self._graph = around


def _either(outcomes: list[Makers]) -> Makers:
    names = {name for makers in outcomes for name in makers}
    return {name: frozenset().union(*(makers.get(name, ()) for makers in outcomes)) for name in names}


def _label(*lines: str) -> Any:
    return graphviz.nohtml("\\n".join(map(graphviz.escape, lines)))


def _line(place: Place) -> str:
    return f"{Path(place.source.name).name}:{place.line}"


def _short(text: str) -> str:
    return passwords.masked_file_urls(text)[:_LONGEST_LITERAL]


def _operation(step: plan.Step) -> str:
    """The opcode with its literals, unless one of those may be a password."""
    instruction = step.instruction
    if step.parts:
        opcodes = " ".join(part.op.name for part in step.nested() if is_drawn(part) and not part.parts)
        return f"fused: {textwrap.shorten(opcodes, 3 * _LONGEST_LITERAL, placeholder=' ...')}"
    if instruction.op.link == "call":
        return f"{instruction.fields.function}()"
    if passwords.may_be_in(step.place.source.text):
        return instruction.op.name
    operands = (each for field, value in instruction.present() for each in (value if field.many else (value,)))
    literals = (each.value() for each in operands if isinstance(each, Operand) and each.is_literal)
    texts = (repr(_short(each)) if isinstance(each, str) else str(each) for each in literals)
    return " ".join([instruction.op.name, *islice(texts, _MOST_LITERALS)])
