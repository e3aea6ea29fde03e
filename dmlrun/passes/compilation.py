"""Compiles one script, and each function when it is first needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from dmlrun.frontend.expressions import LoopContext
from dmlrun.frontend.modules import MAIN, Definition, Module, Modules
from dmlrun.frontend.scope import Scope, VariableFact
from dmlrun.frontend.statements import Statements
from dmlrun.ir import plan, tree
from dmlrun.ir.control import Settle
from dmlrun.passes.emission import Emitter
from dmlrun_generated.opcodes import TAGGED
from dmlrun_runtime.core import kinds, locks
from dmlrun_runtime.core.errors import Place, UndefinedError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Scalar


class Compilation:
    def __init__(
        self,
        modules: Modules,
        inputs: Mapping[str, Kinds],
        outputs: Sequence[str],
        arguments: Mapping[str, Scalar],
        optimise: bool = True,
        needs_outputs: bool = True,
    ) -> None:
        """Compiles the script into `main`. Without `needs_outputs`, an output that the run does not set is None."""
        self.modules = modules
        self._needs_outputs = needs_outputs
        self.arguments = arguments
        # autoDiff reports on the operations as they are written, so none may be merged, moved or shared.
        self.optimise = optimise and not modules.calls_any(TAGGED["differentiates"])
        self.holds_matrices = False  # whether functions should expect compressed matrices and the like
        self.rewrites: Counter[str] = Counter()
        self.functions: dict[tuple[str, str], plan.Function] = {}
        self._declarations: dict[tuple[str, str], tree.Function] = {}
        self._reached: list[tuple[str, str]] = []
        self._numbers = count()
        source = modules.own_sources[0]
        end = Place(source, len(source.text.rstrip()))
        parameters = tuple(tree.Parameter(end, name, known) for name, known in inputs.items())
        results = tuple(tree.Parameter(end, name, kinds.ANY) for name in outputs)
        main = tree.Function(end, "", parameters, results, self.modules.main.script.body)
        self.main = self._compile(self.modules.main, main)
        self.compile_reached(library_too=False)

    def compile_reached(self, library_too: bool) -> None:
        """Compiles the functions that calls reach, so that a mistake in one shows before the run starts."""
        for namespace, name in self._reached:  # it grows meanwhile
            if library_too or not self.modules[namespace].in_library:
                self.function(namespace, name)

    def compile_all(self) -> None:
        for module in self.modules.own():
            for name in module.script.functions:
                self.function(module.namespace, name)

    def declaration(self, definition: Definition) -> tree.Function:
        """Returns a function with the kinds that this program gives its parameters and results, and notes its use."""
        function = definition.function
        key = (definition.module.namespace, function.name)
        if key not in self._declarations:
            self._reached.append(key)
            allowed = kinds.ANY if self.holds_matrices else kinds.ANY & ~kinds.HELD
            sides = function.parameters, function.results
            parameters, results = (tuple(each._replace(kinds=each.kinds & allowed) for each in side) for side in sides)
            self._declarations[key] = function._replace(parameters=parameters, results=results)
        return self._declarations[key]

    def function(self, namespace: str, name: str) -> plan.Function:
        with locks.linking:
            if (namespace, name) not in self.functions:
                module = self.modules[namespace]
                function = self.declaration(Definition(module, module.script.functions[name]))
                self.functions[namespace, name] = self._compile(module, function)
            return self.functions[namespace, name]

    def function_by_text(self, text: str, first_argument: Kinds) -> plan.Function:
        with locks.linking:
            module, function = self.modules.find_by_text(text, first_argument)
            return self.function(module.namespace, function.name)

    def analyse_parfor(self, loop: tree.For, around: LoopContext) -> Settle:
        from dmlrun.passes.parfor.analysis import ParforAnalysis

        def compile_fragment(function: tree.Function) -> plan.Function:
            with locks.linking:
                return self._compile(around.module, function, around.function)

        return ParforAnalysis(loop, around, compile_fragment).settle

    def _compile(self, module: Module, function: tree.Function, within: tree.Function | None = None) -> plan.Function:
        """With `within`, the compiler has made `function` of a parfor in that function."""
        statements = Statements(self, module, within or function, fragment=within is not None)
        scope = statements.scope
        declared = {each.name: each.kinds for each in function.parameters}
        for name, known in declared.items():
            scope.set(name, VariableFact(known))
        defaults = {}
        for each in function.parameters:
            if each.default is not None:
                setting = tree.Assign(each.place, (tree.Name(each.place, each.name),), each.default)
                defaults[each.name] = statements.lower((setting,)), scope.facts[each.name].kinds
                scope.set(each.name, VariableFact(declared[each.name]))
        regions = statements.lower(function.body)

        optional = not (self._needs_outputs or function.name or within)
        results = [_result_slot(function, each, scope, optional) for each in function.results]
        emitter = Emitter(self._numbers, self.rewrites, keep_all=statements.asks_for_variables)
        wanted = (each.name for each in results if each.found or not optional)  # a cell may have a spare target
        body, _ = emitter.body(regions, emitter.live_set(wanted))
        parameters = []
        for each in function.parameters:
            setting_regions, found = defaults.get(each.name, (None, 0))
            default = None if setting_regions is None else emitter.body(setting_regions, emitter.live_set(declared))[0]
            parameters.append(plan.Slot(each.name, declared[each.name], each.place, default, found))
        namespace = module.namespace if function.name else MAIN
        return plan.Function(namespace, function.name, tuple(parameters), tuple(results), body)


def _result_slot(function: tree.Function, result: tree.Parameter, at_end: Scope, optional: bool) -> plan.Slot:
    name = result.name
    if name not in at_end.facts and not optional:
        hint = did_you_mean(name, at_end.facts)
        if function.name:
            raise UndefinedError(f"{function.name}() never sets its result {name}", hint, result.place)
        raise UndefinedError(f"the script never sets the output {name}", hint)
    return plan.Slot(
        name, result.kinds, result.place, found=at_end.facts.get(name, VariableFact(0)).kinds, optional=optional
    )
