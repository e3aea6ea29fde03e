"""Compiles and runs DML scripts."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dmlrun.api.executable import Executable
from dmlrun.execution.exchange import by_name, from_python
from dmlrun.execution.link.failures import deep_recursion, raise_placed
from dmlrun.execution.link.profile import Profile
from dmlrun.execution.link.shortcut import Shortcut
from dmlrun.frontend.modules import Modules
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, KindError, Source, TooLargeError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.sources import read_source
from dmlrun_runtime.core.values import Composite, Scalar, Value, kind_of
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session

Script = str | os.PathLike[str]
Arguments = Mapping[str, Any] | Sequence[Any]

_FILE_NAME = re.compile(r"[^=<(#\n]+\.dml")
_IN_MEMORY_FIRST = ("hybrid", "singlenode")


class Timed(NamedTuple):
    """The result of `Program.profile`."""

    outputs: dict[str, Any]
    report: str  # as the command's -stats
    draw: Callable[[], Any]  # gives the plan, with the times, as a graphviz.Digraph


class Program:
    """A script that can be run many times, from several threads. `compile` makes one."""

    def __init__(
        self, script: Script, inputs: Iterable[str], outputs: Iterable[str], args: Arguments, optimise: bool
    ) -> None:
        self._script = script
        self.source = _source_of(script)
        self.inputs = _names(inputs)
        self._input_names = frozenset(self.inputs)
        self.outputs = _names(outputs)
        self._arguments = scalar_arguments(args)
        self._optimise = optimise
        self._executables: dict[tuple[Kinds, ...], Executable] = {}
        self._shortcut: Shortcut = lambda inputs: None

    def __repr__(self) -> str:
        return f"<dmlrun.Program {self.source.name}: ({', '.join(self.inputs)}) -> ({', '.join(self.outputs)})>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the script, which another process compiles again."""
        script = self._script if isinstance(self._script, str) else Path(self._script).absolute()
        return partial(compile, args=self._arguments, optimise=self._optimise), (script, self.inputs, self.outputs)

    def run(
        self,
        inputs: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        gpu: bool | str = False,
        exec: str = "hybrid",
    ) -> dict[str, Any]:
        """Gives the outputs by name. The inputs do not change. `seed` fixes every call that has no seed of its own."""
        if seed is not None or gpu is not False or exec not in _IN_MEMORY_FIRST:
            return self._run(inputs, seed, Places(gpu, exec))
        shortcut = self._shortcut  # Python calls a local sooner than an attribute that is no method
        try:
            outputs = shortcut(inputs)
        except Exception as error:
            _raise_unless_outgrown(error)
        else:
            return self._run(inputs, None, Places(False, exec), tries_shortcut=True) if outputs is None else outputs
        return self._run(inputs, None, Places(False, exec))

    def _run(
        self, inputs: Mapping[str, Any] | None, seed: int | None, places: Places, tries_shortcut: bool = False
    ) -> dict[str, Any]:
        """Runs the plan for these kinds of input. Its shortcut, if it has one, also serves the next call."""
        values, input_kinds = self._values(inputs)
        executable = self.executable(input_kinds)
        if tries_shortcut and not any(isinstance(value, Composite) for value in values) and executable.shortcut:
            self._shortcut = shortcut = executable.shortcut
            try:
                if (outputs := shortcut(dict(zip(self.inputs, values, strict=True)))) is not None:
                    return outputs
            except Exception as error:
                _raise_unless_outgrown(error)
        return executable.run(values, Session(seed, places))

    def _values(self, inputs: Mapping[str, Any] | None) -> tuple[list[Value], tuple[Kinds, ...]]:
        if type(inputs) is not dict:
            inputs = by_name(inputs)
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
        """Returns the plan for the kinds of input that were last compiled for."""
        return next(reversed(self._executables.values())).explain()

    def draw(self) -> Any:
        """Draws the plan that `explain` describes, as a `graphviz.Digraph`."""
        return next(reversed(self._executables.values())).draw()

    def profile(
        self,
        inputs: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        gpu: bool | str = False,
        exec: str = "hybrid",
    ) -> Timed:
        """Runs the program as `run` does, and times each instruction."""
        (values, input_kinds), places, profile = self._values(inputs), Places(gpu, exec), Profile()
        executable = Executable(self.compilation(input_kinds), profile)
        return Timed(executable.run(values, Session(seed, places)), profile.report(places), executable.draw)

    def executable(self, input_kinds: tuple[Kinds, ...]) -> Executable:
        """Returns the plan for some kinds of input, which serves every shape and sparsity."""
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
    """Compiles `script`, DML text or the path of a file. `args` gives its $arguments, by name or by position."""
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
    return Program(script, by_name(inputs), outputs, args, optimise)._run(inputs, seed, Places(gpu, exec))


def _raise_unless_outgrown(error: Exception) -> None:
    """Raises a shortcut's error unless a full run may succeed: that can turn to Spark, and has a deeper stack."""
    if not isinstance(error, TooLargeError | RecursionError):
        raise_placed(error)


def _source_of(script: Script) -> Source:
    if isinstance(script, os.PathLike):
        return read_source(Path(script))
    if not isinstance(script, str):
        raise ArgumentError(f"a script is DML text or a Path, found {type(script).__name__}")
    if _FILE_NAME.fullmatch(script):
        raise ArgumentError(f"{script!r} is taken as DML text, and is no script", f"for a file, pass Path({script!r})")
    return Source("<script>", script)


def _names(names: Iterable[str] | None) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else [] if names is None else list(names)
    for name in listed:
        if not isinstance(name, str):
            raise ArgumentError(f"inputs and outputs have strings as names, found {type(name).__name__}")
    return tuple(dict.fromkeys(listed))


def scalar_arguments(args: Arguments | None) -> dict[str, Scalar]:
    """Converts `args` to the values of a script's $arguments."""
    if isinstance(args, str):
        raise ArgumentError("args is a mapping for $name, or a list for $1, $2...", f"for one text, pass [{args!r}]")
    scalars = {}
    for key, value in args.items() if isinstance(args, Mapping) else enumerate(() if args is None else args, 1):
        name = str(key).removeprefix("$")
        scalars[name] = from_python(f"${name}", os.fspath(value) if isinstance(value, os.PathLike) else value)
        if not kind_of(scalars[name]) & kinds.SCALAR:
            raise KindError(f"the argument ${name} must be a scalar", "pass data as an input")
    return scalars
