"""Runs cells of DML. Variables, functions and sourced files last from one to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import suppress
from typing import Any, NamedTuple

from dmlrun.api.executable import Executable
from dmlrun.execution.exchange import from_python
from dmlrun.execution.link.failures import deep_recursion
from dmlrun.execution.link.profile import Profile
from dmlrun.frontend.modules import Modules
from dmlrun.frontend.syntax.statements import parse_cell
from dmlrun.ir import tree
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core import kinds, passwords
from dmlrun_runtime.core.errors import KindError, Source, UndefinedError, did_you_mean
from dmlrun_runtime.core.values import Scalar, Value, kind_of
from dmlrun_runtime.state.session import Session

_SHOWN = "shown:"  # starts the name of a result of the last expression, as no variable's can
_STATEMENTS = ("print", "write", "stop", "assert")  # calls whose value is of no interest


class CompiledCell(NamedTuple):
    """A cell that is ready to run."""

    executable: Executable
    inputs: list[Value]
    script: tree.Script


class Workspace:
    """The state that cells share. `variables` holds Python's values, perhaps some that DML has no kind for."""

    def __init__(self, variables: MutableMapping[str, Any], arguments: Mapping[str, Scalar] | None = None) -> None:
        self.variables = variables
        self.functions: dict[str, tree.Function] = {}
        self._imports: dict[str, tree.Import] = {}
        self._arguments = arguments or {}
        self._texts: list[str] = []

    def compile(self, text: str, profile: Profile | None = None, optimise: bool = True) -> CompiledCell:
        self._texts.append(text)
        passwords.note_scripts(self._texts)
        source = Source(f"<cell {len(self._texts)}>", text)
        with deep_recursion():
            script, last = parse_cell(source)
            script = tree.Script(self._imports | script.imports, self.functions | script.functions, script.body)
            if last:
                script = script._replace(body=(*script.body, _showing(last, Modules(source, script))))
            assigned = dict.fromkeys(map(tree.variable_of, tree.targets_in(script.body)))
            inputs = dict(self._inputs(script.body, assigned))
            input_kinds = {name: kind_of(value) for name, value in inputs.items()}
            try:
                compilation = Compilation(
                    Modules(source, script), input_kinds, [*assigned], self._arguments, optimise, needs_outputs=False
                )
            except UndefinedError as error:
                if error.place and error.place.source is source and error.message.startswith("the variable"):
                    error.hint = error.hint or did_you_mean(error.message.split()[2], self.variables)
                raise
        return CompiledCell(Executable(compilation, profile), [*inputs.values()], script)

    def run(self, cell: CompiledCell, session: Session) -> Any:
        """Gives the value of the last expression, or None. A cell that fails changes nothing."""
        results = cell.executable.run(cell.inputs, session)
        values = {name: value for name, value in results.items() if value is not None}
        shown = {name.removeprefix(_SHOWN): values.pop(name) for name in [*values] if name.startswith(_SHOWN)}
        self.variables.update(values)
        self.functions, self._imports = cell.script.functions, cell.script.imports
        return shown if len(shown) > 1 else next(iter(shown.values()), None)

    def sourced_function(self, namespace: str, name: str) -> tree.Function:
        modules = Modules(Source("", ""), tree.Script(self._imports, {}, ()))
        definition = modules.find(modules.main, namespace, name, kinds.MATRIX)
        assert definition
        return definition.function

    def _inputs(self, body: tree.Body, assigned: Mapping[str, None]) -> Iterator[tuple[str, Value]]:
        for name in dict.fromkeys(read_before_set(body, set())):
            if name in self.variables:
                try:
                    yield name, from_python(name, self.variables[name])
                except KindError:
                    if name not in assigned:
                        raise


def _showing(last: tree.Expression, modules: Modules) -> tree.Assign:
    names = [""]
    if isinstance(last, tree.Call):
        with suppress(UndefinedError):  # the compiler will say so, with the place
            if definition := modules.find(modules.main, last.namespace, last.name, kinds.MATRIX):
                names = [each.name for each in definition.function.results]
            elif last.name in _STATEMENTS:
                names = []
    return tree.Assign(last.place, tuple(tree.Name(last.place, _SHOWN + name) for name in names), last)


def read_before_set(body: tree.Body, is_set: set[str]) -> Iterator[str]:
    """The variables that may be read before the body has set them."""
    for statement in body:
        read = tree.expressions_of(statement)
        if isinstance(statement, tree.Assign) and not statement.accumulates:
            read = [statement.value, *(each for each in statement.targets if isinstance(each, tree.Index))]
        yield from (name for name in _names_in(read) if name not in is_set)
        if isinstance(statement, tree.Assign):
            is_set.update(map(tree.variable_of, statement.targets))
        counter = {statement.variable} if isinstance(statement, tree.For) else set()
        for inner in tree.bodies_of(statement):
            yield from read_before_set(inner, is_set | counter)


def _names_in(expressions: Iterable[tree.Expression]) -> Iterator[str]:
    for node in (node for expression in expressions for node in tree.walk(expression)):
        match node:
            case tree.Name(name=name) | tree.Call(_, _, "exists", [tree.Argument(value=tree.Literal(_, str(name)))]):
                yield name
