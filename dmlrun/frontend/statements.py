"""Lowers a function's statements into blocks and control flow, and works out the kinds of its variables."""

from __future__ import annotations

from dmlrun.frontend.expressions import Expressions, LoopContext, Unit
from dmlrun.frontend.modules import Module
from dmlrun.frontend.scope import Changes, Scope, VariableFact
from dmlrun.ir import control, tree
from dmlrun.ir.control import Regions
from dmlrun.ir.graph import Block, Const, SourcePosition
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_bool
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Scalar


class Statements:
    """Lowers the statements of a script's `function`, or with `fragment` those derived from a parfor of it."""

    def __init__(self, unit: Unit, module: Module, function: tree.Function, fragment: bool) -> None:
        self._function = function
        self._fragment = fragment
        self._unit = unit
        self._module = module
        self.scope = Scope()
        self.asks_for_variables = False
        self._at_loop_head: dict[int, dict[str, kinds.Kinds]] = {}  # kept, so that an inner loop settles once

    def lower(self, body: tree.Body) -> Regions:
        regions: Regions = []
        block: Block | None = None
        for statement in body:
            if tree.asks_for_variables(statement):
                self.asks_for_variables, block = True, None
            if not isinstance(statement, tree.Assign):
                block = None
                regions += self._if(statement) if isinstance(statement, tree.If) else [self._loop(statement)]
                continue
            if block is None:
                block, expressions = self._new_block()
                regions.append(block)
            changed, block.spare = expressions.assign(statement), expressions.spare
            for name in block.spare:
                self.scope.set(name, VariableFact(0))
            for name, node in changed.items():
                block.assigns[name] = (node, SourcePosition(statement.place))
                self.scope.set(name, VariableFact(node.kinds, node.value if isinstance(node, Const) else None))
        return regions

    def _new_block(self) -> tuple[Block, Expressions]:
        block = Block(self._unit.optimise)
        return block, Expressions(self._unit, self._module, self.scope, block)

    def _values(self, *expressions: tree.Expression | None) -> Block:
        block, lowering = self._new_block()
        block.outs = [lowering.node(expression) for expression in expressions if expression]
        return block

    def _attempt(self, body: tree.Body) -> tuple[Regions, Changes]:
        regions: Regions = []
        return regions, self.scope.attempt(lambda: regions.extend(self.lower(body)))

    def _if(self, statement: tree.If) -> Regions:
        """A branch that a constant rules out is not compiled, but its variables count as declared."""
        branches, outcomes, skipped = [], [], []
        otherwise, rest = statement.otherwise, list(statement.branches)
        for at, (condition, body) in enumerate(rest):
            test = control.Test(self._values(condition), condition.place)
            value = test.block.outs[0]
            if not isinstance(value, Const) or test.block.has_effects:
                regions, changes = self._attempt(body)
                branches.append((test, regions))
                outcomes.append(changes)
            elif to_bool(value.value):
                skipped += [otherwise, *(later for _, later in rest[at + 1 :])]
                otherwise = body
                break
            else:
                skipped.append(body)
        last, changes = self._attempt(otherwise)
        self.scope.join([*outcomes, changes])
        for body in skipped:
            self.scope.declare(tree.assigned_in(body))
        return [control.If(branches, last)] if branches else last

    def _loop(self, statement: tree.While | tree.For) -> control.While | control.For:
        """Lowers the body again until no variable comes round with a kind that it was not read with."""
        scope, head = self.scope, self._at_loop_head.setdefault(id(statement), {})
        assigned = tree.assigned_in((statement,))
        if isinstance(statement, tree.For):
            bounds = self._values(statement.first, statement.last, statement.step)
            head[statement.variable] = head.get(statement.variable, 0) | kinds.INT
        scope.declare(assigned)
        while True:
            for name in assigned:
                head[name] = head.get(name, 0) | scope.facts[name].kinds
                scope.set(name, VariableFact(head[name]))
            if isinstance(statement, tree.While):
                test = control.Test(self._values(statement.test), statement.test.place)
            else:
                scope.set(statement.variable, VariableFact(kinds.INT))
            body, changes = self._attempt(statement.body)
            grown = {name: fact.kinds for name, fact in changes.items() if fact.kinds & ~head[name]}
            if not grown:
                break
            head |= {name: head[name] | more for name, more in grown.items()}
        if isinstance(statement, tree.While):
            return control.While(test, body)
        scope.set(statement.variable, VariableFact(head[statement.variable]))
        return control.For(statement, bounds, body, self._parfor(statement) if statement.parallel else None)

    def _parfor(self, statement: tree.For) -> control.Settle:
        def is_shared(name: str) -> bool:
            return self._first_set.get(name, statement.place.offset) < statement.place.offset

        def constant(expression: tree.Expression) -> Scalar | None:
            (value,) = self._values(expression).outs
            return value.value if isinstance(value, Const) else None

        around = LoopContext(self._module, self._function, self._fragment, self.scope.facts, is_shared, constant)
        return self._unit.analyse_parfor(statement, around)

    @cached_property
    def _first_set(self) -> dict[str, int]:
        """Where in the text each variable is first assigned."""
        targets = reversed([*tree.targets_in(self._function.body)])
        offsets = {tree.variable_of(target): target.place.offset for target in targets}
        return offsets | {parameter.name: -1 for parameter in self._function.parameters}
