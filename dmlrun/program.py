"""Compiles and runs DML scripts."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from dmlrun import plan
from dmlrun.compiler.binding import Given, bind
from dmlrun.compiler.modules import Modules
from dmlrun.compiler.unit import Compilation
from dmlrun.exchange import from_python
from dmlrun.explain import explain
from dmlrun.lineage import scripts_ask_for_lineage
from dmlrun.link.failures import deep_recursion
from dmlrun.link.linker import Linker
from dmlrun.link.profile import Profile
from dmlrun.link.running import run_linked
from dmlrun.link.shortcut import Shortcut, only_computes
from dmlrun.link.support import as_declared
from dmlrun_runtime import kinds
from dmlrun_runtime.errors import ArgumentError, KindError, Source, did_you_mean
from dmlrun_runtime.kinds import Kinds
from dmlrun_runtime.placement import Places
from dmlrun_runtime.session import Session, UserFunction
from dmlrun_runtime.sources import read_source
from dmlrun_runtime.values import Scalar, Value, kind_of

Script = str | os.PathLike[str]
Arguments = Mapping[str, Any] | Sequence[Any]

_DIALECT = "3.4"
_IN_MEMORY_FIRST = ("hybrid", "singlenode")


class Executable:
    """A compiled script, linked."""

    def __init__(self, compilation: Compilation, profile: Profile | None = None, tracing: bool = False) -> None:
        self.compilation = compilation
        self.profile = profile
        tracing = tracing or scripts_ask_for_lineage(compilation.modules.own_sources)
        self._linker = Linker(
            _DIALECT,
            scripted=True,
            find=compilation.function,
            profile=profile,
            tracing=tracing,
            compiles_loops=compilation.optimise,
        )

    def run(
        self,
        inputs: Sequence[Value],
        seed: int | None,
        places: Places,
        output: Callable[[str], object] | None = None,
        function: plan.Function | None = None,
    ) -> dict[str, Any]:
        """Runs the script, or one of its functions."""
        session = Session(seed, self._find_function, places, output)
        return run_linked(self._linker, function or self.compilation.main, inputs, session)

    @cached_property
    def shortcut(self) -> Shortcut | None:
        main = self.compilation.main
        return Shortcut(main, self._linker.link(main)) if only_computes(main) and not self._linker.tracing else None

    def explain(self) -> str:
        compilation = self.compilation
        with deep_recursion():
            compilation.compile_reached(library_too=True)
            return explain(compilation.main, compilation.functions.values(), compilation.rewrites)

    def draw(self) -> Any:
        """With the script's own functions, and those of the library that a profile has seen run."""
        from dmlrun.drawing import draw

        compilation = self.compilation
        ran = {id(counter.step) for counter in self.profile.counters} if self.profile else set()
        functions = [
            function
            for function in compilation.functions.values()
            if not compilation.modules[function.namespace].in_library or ran & {*map(id, plan.steps(function.body))}
        ]
        with deep_recursion():
            return draw([compilation.main, *functions], self.profile)

    def _find_function(self, text: str, arguments: Sequence[Value]) -> UserFunction:
        function = self.compilation.function_by_text(text, kind_of(arguments[0]) if arguments else 0)
        slots = function.parameters
        names = tuple(slot.name for slot in slots)
        required = [slot.name for slot in slots if slot.default is None]

        def call(positional: Sequence[Value], named: dict[str, Value]) -> tuple[Value, ...]:
            given = [*(Given(None, value) for value in positional), *(Given(*item) for item in named.items())]
            bound = bind(text, names, required, given)
            values = [
                as_declared(bound[s.name], s.declared, f"the argument {s.name} of {text}()")
                if s.name in bound
                else None
                for s in slots
            ]
            return self._linker.link(function)(*values)  # type: ignore[no-any-return]

        results = tuple(slot.name for slot in function.results)
        return UserFunction(function.name, names, tuple(slot.declared for slot in slots), results, call)


class Timed(NamedTuple):
    """What `Program.profile` gives."""

    outputs: dict[str, Any]
    report: str  # as the command's -stats
    draw: Callable[[], Any]  # gives the plan, with the times, as a graphviz.Digraph


class Program:
    """A script that can be run many times, from several threads. `compile` makes one."""

    def __init__(
        self, script: Script, inputs: Iterable[str], outputs: Iterable[str], args: Arguments, optimise: bool
    ) -> None:
        self.source = Source("<script>", script) if isinstance(script, str) else read_source(Path(script))
        self.inputs = _names(inputs)
        self._input_names = frozenset(self.inputs)
        self.outputs = _names(outputs)
        self._arguments = scalar_arguments(args)
        self._optimise = optimise
        self._executables: dict[tuple[Kinds, ...], Executable] = {}

    def run(
        self,
        inputs: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        gpu: bool | str = False,
        exec: str = "hybrid",
    ) -> dict[str, Any]:
        """Gives the outputs by name. The inputs do not change. `seed` fixes every call that has no seed of its own."""
        values, input_kinds = self._values(inputs or {})
        executable = self._executables.get(input_kinds)
        shortcut = executable.shortcut if executable and gpu is False and exec in _IN_MEMORY_FIRST else None
        if shortcut and (outputs := shortcut.run(values)) is not None:
            return outputs
        return self.executable(input_kinds).run(values, seed, Places(gpu, exec))

    def _values(self, inputs: Mapping[str, Any]) -> tuple[list[Value], tuple[Kinds, ...]]:
        if inputs.keys() != self._input_names:
            missing = ", ".join(name for name in self.inputs if name not in inputs)
            extra = ", ".join(str(name) for name in inputs if name not in self.inputs)
            problem = f"the program needs the input {missing}" if missing else f"the program has no input {extra}"
            raise ArgumentError(problem, did_you_mean(extra, self.inputs))
        values, input_kinds = [], []
        for name in self.inputs:
            values.append(value := from_python(name, inputs[name]))
            input_kinds.append(kind_of(value))
        return values, tuple(input_kinds)

    def explain(self) -> str:
        """The plan for the kinds of input that were last compiled for."""
        return next(reversed(self._executables.values())).explain()

    def draw(self) -> Any:
        """That plan as a `graphviz.Digraph`."""
        return next(reversed(self._executables.values())).draw()

    def profile(
        self,
        inputs: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        gpu: bool | str = False,
        exec: str = "hybrid",
    ) -> Timed:
        """As `run`, but it times each instruction."""
        (values, input_kinds), places, profile = self._values(inputs or {}), Places(gpu, exec), Profile()
        executable = Executable(self.compilation(input_kinds), profile)
        profile.start_run()
        return Timed(executable.run(values, seed, places), profile.report(places), executable.draw)

    def executable(self, input_kinds: tuple[Kinds, ...]) -> Executable:
        """A plan is for the kinds of its inputs, and serves every shape and sparsity."""
        if input_kinds not in self._executables:
            self._executables[input_kinds] = Executable(self.compilation(input_kinds))
        return self._executables[input_kinds]

    def compilation(self, input_kinds: tuple[Kinds, ...] = ()) -> Compilation:
        with deep_recursion():
            inputs = dict(zip(self.inputs, input_kinds, strict=True))
            return Compilation(Modules(self.source), inputs, self.outputs, self._arguments, self._optimise)


def compile(
    script: Script,
    inputs: Iterable[str] = (),
    outputs: Iterable[str] = (),
    *,
    args: Arguments = (),
    optimise: bool = True,
) -> Program:
    """`script` is DML text, or the path of a file. `args` gives its $arguments, by name or by position."""
    program = Program(script, inputs, outputs, args, optimise)
    program.executable((kinds.ANY & ~kinds.HELD,) * len(program.inputs))  # so that mistakes show now
    return program


def run(
    script: Script,
    inputs: Mapping[str, Any] | None = None,
    outputs: Iterable[str] = (),
    *,
    args: Arguments = (),
    seed: int | None = None,
    optimise: bool = True,
    gpu: bool | str = False,
    exec: str = "hybrid",
) -> dict[str, Any]:
    """Compiles a script and runs it once."""
    return Program(script, inputs or (), outputs, args, optimise).run(inputs, seed=seed, gpu=gpu, exec=exec)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))


def scalar_arguments(args: Arguments) -> dict[str, Scalar]:
    scalars = {}
    for key, value in args.items() if isinstance(args, Mapping) else enumerate(args, 1):
        name = str(key).removeprefix("$")
        scalars[name] = from_python(f"${name}", os.fspath(value) if isinstance(value, os.PathLike) else value)
        if not kind_of(scalars[name]) & kinds.SCALAR:
            raise KindError(f"the argument ${name} must be a scalar", "pass data as an input")
    return scalars
