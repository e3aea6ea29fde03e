"""A compiled script, linked. Programs, functions, cells and the drop-in context all run through one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import Any

from dmlrun.execution.link.failures import deep_recursion
from dmlrun.execution.link.linker import Linker
from dmlrun.execution.link.profile import Profile
from dmlrun.execution.link.reusing import DEFAULT_REUSE, EAGER_REUSE
from dmlrun.execution.link.running import run_linked
from dmlrun.execution.link.shortcut import Shortcut, link_shortcut, only_computes
from dmlrun.execution.link.support import as_declared
from dmlrun.frontend.binding import GivenArgument, bind
from dmlrun.inspection.explain import explain
from dmlrun.ir import plan, reach
from dmlrun.passes.compilation import Compilation
from dmlrun_generated.opcodes import TAGGED
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.state.session import Session, UserFunction

_DIALECT = "3.4"


class Executable:
    def __init__(
        self,
        compilation: Compilation,
        profile: Profile | None = None,
        tracing: bool = False,
        reuses: bool | None = None,
    ) -> None:
        """`reuses` asks for results to be reused eagerly or not at all, in place of the default."""
        self.compilation = compilation
        self.profile = profile
        self._by_text: dict[tuple[str, Kinds], UserFunction] = {}
        self._own_functions = dict(compilation.functions)  # the library's are compiled when they are called
        tracing = tracing or compilation.modules.calls_any(TAGGED["needs_tracer"])  # builtins have those names too
        reuse = EAGER_REUSE if reuses else DEFAULT_REUSE if reuses is None and compilation.optimise else None
        self._new_linker = partial(
            Linker, _DIALECT, True, compilation.function, compiles_loops=compilation.optimise, reuse=reuse
        )
        self._linker = self._new_linker(profile, tracing)
        main = compilation.main
        inputs = {slot.name: slot.declared for slot in main.parameters}
        self._interface = inputs, [slot.name for slot in main.results]

    def run(self, inputs: Sequence[Value], session: Session, function: plan.Function | None = None) -> dict[str, Any]:
        """Runs the script, or one of its functions."""
        session.find_function, session.interface = self.find_function, self._interface
        return run_linked(self._linker, function or self.compilation.main, inputs, session)

    @cached_property
    def shortcut(self) -> Shortcut | None:
        compilation = self.compilation
        with deep_recursion():
            if self._linker.tracing or not only_computes(compilation.main, self._own_functions):
                return None
            return link_shortcut(self._new_linker(stays_here=True), compilation.main)

    def explain(self) -> str:
        compilation = self.compilation
        with deep_recursion():
            compilation.compile_reached(library_too=True)
            return explain(compilation.main, compilation.functions.values(), compilation.rewrites)

    def draw(self) -> Any:
        """Draws the plan, with the script's own functions and those of the library that a profile has seen run."""
        from dmlrun.inspection.drawing import draw

        compilation = self.compilation
        ran = {id(counter.step) for counter in self.profile.counters} if self.profile else set()
        functions = [
            function
            for function in compilation.functions.values()
            if not compilation.modules[function.namespace].in_library or ran & {*map(id, plan.steps(function.body))}
        ]
        with deep_recursion():
            return draw([compilation.main, *functions], self.profile)

    def find_function(self, text: str, arguments: Sequence[Value]) -> UserFunction:
        key = text, kind_of(arguments[0]) if arguments else 0
        return self._by_text.get(key) or self._by_text.setdefault(key, self._user_function(*key))

    def _user_function(self, text: str, first_argument: Kinds) -> UserFunction:
        function, linker = self.compilation.function_by_text(text, first_argument), self._linker
        slots = function.parameters
        names, declared = tuple(slot.name for slot in slots), tuple(slot.declared for slot in slots)
        required = [slot.name for slot in slots if slot.default is None]
        titles = [f"the argument {name} of {text}()" for name in names]

        def call(positional: Sequence[Value], named: dict[str, Value]) -> tuple[Value, ...]:
            if len(positional) == len(names) and not named:
                return linker.link(function)(*map(as_declared, positional, declared, titles))  # type: ignore[no-any-return]
            if positional or tuple(named) != names:
                given = [GivenArgument(*pair) for pair in (*zip(repeat(None), positional), *named.items())]
                named = bind(text, names, required, given)
            values = [
                as_declared(named[s.name], s.declared, title) if s.name in named else None
                for s, title in zip(slots, titles, strict=True)
            ]
            return linker.link(function)(*values)  # type: ignore[no-any-return]

        results = tuple(slot.name for slot in function.results)
        digest = partial(reach.digest, function, self.compilation.function)
        return UserFunction(function.name, names, declared, results, call, digest)
