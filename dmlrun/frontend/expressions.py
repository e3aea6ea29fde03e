"""Lowers expressions into the graph of a block."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import repeat
from typing import NamedTuple, Protocol

from dmlrun.frontend.binding import GivenArgument, bind
from dmlrun.frontend.builtins import Expander
from dmlrun.frontend.guards import guarded
from dmlrun.frontend.modules import Definition, Module, Modules
from dmlrun.frontend.scope import Scope, VariableFact
from dmlrun.ir import tree
from dmlrun.ir.control import Settle
from dmlrun.ir.graph import Apply, Argument, Block, Const, Node, SourcePosition, nodes_in
from dmlrun_generated.opcodes import OPCODES, TAGGED
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, DMLError, Place, StackEntry, UndefinedError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Scalar

_MOST_INLINED_STATEMENTS = 30
_DEEPEST_INLINING = 3
_CASTS = {kinds.FLOAT: "as.double", kinds.INT: "as.integer", kinds.BOOL: "as.logical"}
_HABITS = {"T": "TRUE", "F": "FALSE", "true": "TRUE", "false": "FALSE", "True": "TRUE", "False": "FALSE", "NA": "NaN"}


class LoopContext(NamedTuple):
    """What the function around a parfor knows at its head."""

    module: Module
    function: tree.Function
    in_worker: bool  # whether the loop is itself in the body of a worker
    facts: dict[str, VariableFact]
    is_shared: Callable[[str], bool]  # whether a variable is set before the loop
    constant: Callable[[tree.Expression], Scalar | None]


class Unit(Protocol):
    """The program that is being compiled."""

    modules: Modules
    arguments: Mapping[str, Scalar]
    optimise: bool
    holds_matrices: bool

    def declaration(self, definition: Definition) -> tree.Function: ...

    def analyse_parfor(self, loop: tree.For, around: LoopContext) -> Settle: ...


class Expressions:
    """Lowers expressions into one block. Variables that it has set are its nodes, and others come from `scope`."""

    def __init__(
        self, unit: Unit, module: Module, scope: Scope, block: Block, calls: tuple[StackEntry, ...] = ()
    ) -> None:
        self._unit = unit
        self._module = module
        self._scope = scope
        self._block = block
        self._calls = calls
        self._values: dict[str, Node] = {}
        self.spare: dict[str, DMLError] = {}  # the targets that a call had no result for, and the error of reading one

    @contextmanager
    def _at(self, place: Place) -> Iterator[Expander]:
        try:
            yield Expander(self._block, SourcePosition(place, self._calls))
        except DMLError as error:
            if error.place is None or error.place.source.name == "<spec>":
                error.place = place
            error.calls = error.calls or list(self._calls)
            raise

    def assign(self, statement: tree.Assign) -> dict[str, Node]:
        """Gives the variables that the statement sets."""
        targets, value = statement.targets, statement.value
        if isinstance(value, tree.Call):
            # Old scripts write `ignored = f()` for a function with no result. That sets nothing.
            is_plain = len(targets) == 1 and isinstance(targets[0], tree.Name) and not statement.accumulates
            results = self._call(value, wanted=len(targets), may_give_none=is_plain)
            for target in targets[len(results) :] if results else ():
                name = tree.variable_of(target)
                self._values.pop(name, None)
                problem = f"{name} is used later, but {value.name}() gives only {_results_text(len(results))}"
                self.spare[name] = ArgumentError(problem, place=target.place)
                if isinstance(target, tree.Index):
                    raise self.spare[name]
        else:
            results = [self.node(value)]
        changed = {}
        for target, result in zip(targets, results, strict=False):
            name = tree.variable_of(target)
            self._values[name] = changed[name] = self._written(target, result, statement.accumulates)
            self.spare.pop(name, None)
        return changed

    def _written(self, target: tree.Name | tree.Index, value: Node, accumulates: bool) -> Node:
        """Returns what the whole variable holds after an assignment to `target`."""
        with self._at(target.place) as builtins:
            if isinstance(target, tree.Name):
                return builtins.positional("+", self.node(target), value) if accumulates else value
            whole = self.node(target.target)
            bounds = [*self._bounds(builtins, whole, target)]  # once, as they may be random or print
            if accumulates:
                value = builtins.positional("+", builtins.positional("[]", whole, *bounds), value)
            return builtins.positional("[]=", whole, value, *bounds)

    def node(self, expression: tree.Expression) -> Node:
        match expression:
            case tree.Literal():
                return self._block.const(expression.value)
            case tree.Call():
                return self._call(expression, wanted=1)[0]
            case tree.Name() if expression.name in self._values:
                return self._values[expression.name]
            case tree.Operation():
                operands = [self.node(operand) for operand in expression.operands]
                with self._at(expression.place) as builtins:
                    return builtins.positional(expression.symbol, *operands)
        with self._at(expression.place) as builtins:
            if isinstance(expression, tree.Name):
                return self._variable(expression.name)
            if isinstance(expression, tree.CommandArgument):
                return self._command_argument(expression.name)
            if isinstance(expression, tree.Vector):
                return builtins.positional("list", *map(self.node, expression.items))
            whole = self.node(expression.target)
            return builtins.positional("[]", whole, *self._bounds(builtins, whole, expression))

    def _variable(self, name: str) -> Node:
        if name in self.spare:
            raise self.spare[name]
        if (fact := self._scope.facts.get(name)) is None:
            known = [*self._values, *self._scope.facts]
            hint = f"did you mean {_HABITS[name]}?" if name in _HABITS else did_you_mean(name, known)
            raise UndefinedError(f"the variable {name} is not defined", hint)
        return self._block.read(name, fact.kinds) if fact.value is None else self._block.const(fact.value)

    def _command_argument(self, name: str) -> Node:
        if name not in self._unit.arguments:
            flag = "-args" if name.isdigit() else f"-nvargs {name}=VALUE"
            hint = f"pass {flag} (args= in Python), or write ifdef(${name}, default)"
            near = did_you_mean(name, self._unit.arguments)
            raise UndefinedError(f"the argument ${name} was not given", near or hint)
        return self._block.const(self._unit.arguments[name])

    def _bounds(self, builtins: Expander, whole: Node, index: tree.Index) -> Iterator[Node]:
        for span, size in ((index.rows, "nrow"), (index.cols, "ncol")):
            first = self.node(span.first) if span else self._block.const(1)
            yield first
            yield builtins.positional(size, whole) if span is None else self.node(span.last) if span.last else first

    def _call(self, call: tree.Call, wanted: int, may_give_none: bool = False) -> list[Node]:
        with self._at(call.place) as builtins:
            if special := self._special_form(builtins, call):
                return [special]
            given = [GivenArgument(each.name, self.node(each.value), each.place) for each in call.arguments]
            if call.namespace == tree.OPCODES:
                return builtins.opcode(OPCODES[call.name], given).values
            first = given[0].value.kinds if given else 0
            if definition := self._unit.modules.find(self._module, call.namespace, call.name, first):
                results = self._function_call(builtins, call, definition, given)
                if results or may_give_none:  # a statement may have more targets than these, or fewer
                    return results
            elif call.name == "eval" and (result := self._direct_eval(builtins, call, given)):
                results = [result]
            elif call.name == "ifelse" and (chosen := guarded(builtins, self._block, call, given)):
                results = [chosen]
            else:
                node = builtins.call(call.name, given)
                results = node.values
                self._unit.holds_matrices |= kinds.within(node.kinds & kinds.MATRIX, kinds.HELD)
                if not results and wanted == 1:
                    results = [self._block.const(False)]  # as in `x = stop(...)`
            # Of several results a statement may take the first few, but one value cannot stand for them all.
            if wanted > len(results) or wanted == 1 < len(results):
                gives = _results_text(len(results))
                hint = f"write [{', '.join('abcde'[: len(results)])}] = {call.name}(...)" * (len(results) > 1)
                raise ArgumentError(f"{call.name}() gives {gives}, but this line takes {wanted}", hint)
            return results

    def _special_form(self, builtins: Expander, call: tree.Call) -> Node | None:
        """Lowers the two calls that take a name, and not its value."""
        if call.namespace or call.name in self._module.script.functions:
            return None
        match call.name, [argument.value for argument in call.arguments]:
            case "ifdef", [tree.CommandArgument(name=name) as argument, default]:
                return self.node(argument if name in self._unit.arguments else default)
            case "ifdef", _:
                raise ArgumentError("ifdef() takes a $argument and its default", "write ifdef($name, default)")
            case "exists", [tree.Name(name=name)]:
                return builtins.positional(call.name, self._block.const(name))
        return None

    def _direct_eval(self, builtins: Expander, call: tree.Call, given: list[GivenArgument[Node]]) -> Node | None:
        """Lowers `eval` of a constant name to a call, if the script has that function and the arguments are plain."""
        main, name = self._unit.modules.main, given[0].value if given else None
        function = main.script.functions.get(str(name.value)) if isinstance(name, Const) else None
        if not (function and function.results and self._unit.optimise) or any(each.name for each in given):
            return None
        arguments = _spread(given[1:]) if [each.kinds for each in function.parameters] != [kinds.LIST] else given[1:]
        if arguments is None or not kinds.within(function.results[0].kinds, kinds.MATRIX | kinds.SCALAR):
            return None
        checkpoint, named = self._block.checkpoint(), call._replace(name=function.name)
        try:
            result = self._function_call(builtins, named, Definition(main, function), arguments)[0]
        except DMLError:  # it is raised again if the line runs
            self._block.restore(checkpoint)
            return None
        return result if result.kinds == kinds.BLOCK else builtins.positional("as.matrix", result)

    def _function_call(
        self, builtins: Expander, call: tree.Call, definition: Definition, given: list[GivenArgument[Node]]
    ) -> list[Node]:
        function = definition.function
        names = [parameter.name for parameter in function.parameters]
        required = [parameter.name for parameter in function.parameters if parameter.default is None]
        bound = bind(call.name, names, required, given)
        if self._can_inline(definition) and (results := self._inlined(builtins, call, definition, bound)) is not None:
            return results
        const, declared = self._block.const, self._unit.declaration(definition).results
        arguments: dict[str, Argument] = {
            "namespace": const(definition.module.namespace),
            "function": const(function.name),
            "argument_count": const(len(bound)),
            "result_count": const(len(function.results)),
            "arguments": {name: bound[name] for name in names if name in bound},
        }
        position = SourcePosition(call.place, self._calls)
        return self._block.apply(OPCODES["fcall"], arguments, position, tuple(each.kinds for each in declared)).values

    def _can_inline(self, definition: Definition) -> bool:
        """A function of matrices may have branches, which its arguments must then decide."""
        function = definition.function
        has_matrices = any(each.kinds & kinds.MATRIX for each in function.parameters)
        allowed = tree.Assign | tree.If if has_matrices else tree.Assign
        return (
            self._unit.optimise
            and len(self._calls) < _DEEPEST_INLINING
            and len(function.body) <= _MOST_INLINED_STATEMENTS
            and all(isinstance(each, allowed) and not tree.asks_for_variables(each) for each in function.body)
        )

    def _inline(self, body: tree.Body) -> None:
        for statement in body:
            if not isinstance(statement, tree.Assign | tree.If) or tree.asks_for_variables(statement):
                raise _DoesNotFit
            if isinstance(statement, tree.Assign):
                self.assign(statement)
            else:
                taken = (branch for test, branch in statement.branches if self._holds(test))
                self._inline(next(taken, statement.otherwise))

    def _holds(self, test: tree.Expression) -> bool:
        value = self.node(test)
        if not (isinstance(value, Const) and value.kinds == kinds.BOOL):
            raise _DoesNotFit
        return bool(value.value)

    def _inlined(
        self, builtins: Expander, call: tree.Call, definition: Definition, bound: dict[str, Node]
    ) -> list[Node] | None:
        """Inlines a call. It gives None and undoes its work if a value may not fit its type, or a test is open."""
        function, checkpoint = definition.function, self._block.checkpoint()
        inner = Expressions(
            self._unit, definition.module, Scope(), self._block, (StackEntry(function.name, call.place), *self._calls)
        )
        if has_branches := any(isinstance(each, tree.If) for each in function.body):
            self._unit.declaration(definition)  # so that a mistake in any branch is still found
        try:
            for parameter in sorted(function.parameters, key=lambda each: each.name not in bound):  # defaults last
                value = bound.get(parameter.name) or (parameter.default and inner.node(parameter.default))
                inner._values[parameter.name] = _as_declared(builtins, value, parameter.kinds)
            inner._inline(function.body)
            return [_as_declared(builtins, inner._values.get(each.name), each.kinds) for each in function.results]
        except (_DoesNotFit, DMLError) as error:
            if isinstance(error, DMLError) and not has_branches:
                raise
            self._block.restore(checkpoint)  # a variable that another branch sets is no mistake until the call runs
            return None


class _DoesNotFit(Exception):
    pass


def _spread(given: list[GivenArgument[Node]]) -> list[GivenArgument[Node]] | None:
    """Returns the arguments that `eval` passes on, or None if they are in a list that this block does not spell out."""
    if len(given) != 1 or not (packed := given[0].value).kinds & kinds.LIST:
        return given
    if not (isinstance(packed, Apply) and packed.op.name in TAGGED["spells_list"]):
        return None
    (items,) = packed.arguments.values()
    pairs = items.items() if isinstance(items, dict) else zip(repeat(None), nodes_in(items))
    return [GivenArgument(name, node) for name, node in pairs]


def _results_text(count: int) -> str:
    return f"{count} result{'s' * (count != 1)}"


def _as_declared(builtins: Expander, value: Node | None, declared: Kinds) -> Node:
    if value is not None and not value.kinds & ~declared:
        return value
    if value is not None and declared in _CASTS and kinds.within(value.kinds, kinds.SCALAR):
        return builtins.positional(_CASTS[declared], value)
    raise _DoesNotFit
