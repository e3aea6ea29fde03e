"""A call of a DML function from Python: its arguments in, and its results out."""

from __future__ import annotations

import os
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from dmlrun.api.executable import Executable
from dmlrun.api.functions.describing import python_name, signature_of
from dmlrun.execution.exchange import from_python
from dmlrun.execution.link.failures import deep_recursion
from dmlrun.execution.link.support import as_declared
from dmlrun.frontend.modules import Definition, Modules
from dmlrun.ir import plan
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, DMLError, KindError, did_you_mean
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Scalar, Value, kind_of
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session


class CallError(ArgumentError, TypeError):
    """Arguments that do not fit a function's signature."""


def named_results(names: tuple[str, ...], *values: Any) -> tuple[Any, ...]:
    return _results_type(names)(*values)


@cache
def _results_type(names: tuple[str, ...]) -> Callable[..., tuple[Any, ...]]:
    """A named tuple that can be pickled, as by a pool of processes, although no module has its class."""
    plain = namedtuple("Results", names, rename=True)  # type: ignore[misc]
    return type("Results", (plain,), {"__slots__": (), "__reduce__": lambda self: (named_results, (names, *self))})


class Overload:
    """One DML function. It is compiled when it is first called."""

    def __init__(self, modules: Modules, definition: Definition, arguments: Mapping[str, Scalar]) -> None:
        self.function = function = definition.function
        self.signature = signature_of(function)
        self._modules = modules
        self._namespace = definition.module.namespace
        self._arguments = arguments
        names = zip((each.name for each in function.parameters), self.signature.parameters, strict=True)
        self._positions = {name: at for at, both in enumerate(names) for name in both}
        self._result_names = tuple(python_name(each.name) for each in function.results)

    @cached_property
    def _compiled(self) -> tuple[Executable, plan.Function]:
        with deep_recursion():
            compilation = Compilation(self._modules, {}, (), self._arguments)
            function = compilation.function(self._namespace, self.function.name)
            compilation.compile_reached(library_too=False)
        return Executable(compilation), function

    def bind(self, name: str, positional: Sequence[Any], named: Mapping[str, Any]) -> list[Any]:
        """Returns an argument for each parameter, with None for one that is left to its default."""
        count = len(self.function.parameters)
        if len(positional) > count:
            raise CallError(f"{name}() takes {count} argument{'s' * (count != 1)}, but is given {len(positional)}")
        given = [*positional, *[None] * (count - len(positional))]
        for key, value in named.items():
            if (at := self._positions.get(key)) is None:
                known = self.signature.parameters
                hint = did_you_mean(key, known) or f"it takes {', '.join(known) or 'none'}"
                raise CallError(f"{name}() has no parameter {key}", hint)
            if given[at] is not None:
                raise CallError(f"{name}() is given {key} twice")
            given[at] = value
        return given

    def call(self, name: str, given: list[Any], session: Session) -> Any:
        executable, function = self._compiled
        for at, slot in enumerate(function.parameters):
            if given[at] is not None:
                given[at] = _argument(given[at], slot, name)
            elif slot.default is None:
                raise CallError(f"{name}() needs the argument {python_name(slot.name)}")
        results = executable.run(given, session, function).values()
        return named_results(self._result_names, *results) if len(results) > 1 else next(iter(results), None)


class DMLFunction:
    """A function written in DML. `using` gives it other options."""

    def __init__(
        self, name: str, module: str, doc: str, variants: Sequence[Overload], find: Callable[[], DMLFunction]
    ) -> None:
        others = [f"Also: {name}{other.signature}" for other in variants[1:]]
        self.__name__ = self.__qualname__ = python_name(name)
        self.__module__ = module
        self.__doc__ = "\n\n".join([doc, *others]).strip() or None
        self.__signature__ = variants[0].signature
        self._name = name
        self._variants = variants
        self._find = find  # gives the same function in another process, which compiles it again
        self._options: dict[str, Any] = {"seed": None, "gpu": False, "exec": "hybrid"}

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        name, variants, options = self._name, self._variants, self._options
        variant = _choose(name, variants, positional, named) if len(variants) > 1 else variants[0]
        session = Session(options["seed"], Places(options["gpu"], options["exec"]))
        return variant.call(name, variant.bind(name, positional, named), session)

    def using(self, **options: Any) -> DMLFunction:
        """The same function, run with these options of `dmlrun.run`: `seed`, `gpu` and `exec`."""
        if unknown := options.keys() - self._options.keys():
            raise CallError(f"using() has no option {min(unknown)}", f"it takes {', '.join(self._options)}")
        other = object.__new__(DMLFunction)
        vars(other).update(vars(self), _options=self._options | options)
        return other

    def __get__(self, *_: object) -> DMLFunction:
        """Makes help() and `inspect` take this object for a function, and show its signature."""
        return self

    def __repr__(self) -> str:
        return f"<DML function {self.__module__}.{self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _found_again, (self._find, self._options)


def _found_again(find: Callable[[], DMLFunction], options: Mapping[str, Any]) -> DMLFunction:
    return find().using(**options)


def _choose(name: str, variants: Sequence[Overload], positional: Sequence[Any], named: Mapping[str, Any]) -> Overload:
    """Chooses an overload by the kind of the first argument, as a script does."""
    for variant in variants:
        with suppress(DMLError):
            leading = variant.function.parameters[0]
            kind = kind_of(from_python(leading.name, variant.bind(name, positional, named)[0]))
            if leading.kinds & (kinds.SCALAR if kind & kinds.SCALAR else kind):
                return variant
    return variants[0]


def _argument(given: Any, slot: plan.Slot, function: str) -> Value:
    """Converts an argument. Its declared type says what a table, an array or a Python list is meant as."""
    if type(given) is np.ndarray and given.ndim and slot.declared & kinds.BLOCK:
        return from_python(slot.name, given)
    what = f"the argument {slot.name} of {function}()"
    if isinstance(given, list | tuple) and slot.declared & kinds.BLOCK:
        try:
            given = np.array(given, np.float64)
        except (TypeError, ValueError):
            raise KindError(f"{what} must be a matrix, found a list that is not rows of numbers") from None
    elif slot.declared == kinds.FRAME and isinstance(given, np.ndarray) and given.ndim in (1, 2):
        import pandas as pd

        given = pd.DataFrame(given)
    elif slot.declared == kinds.STR and isinstance(given, os.PathLike):
        given = os.fspath(given)
    value = from_python(slot.name, given)
    if kind_of(value) == kinds.FRAME and slot.declared & kinds.BLOCK:
        from dmlrun_runtime.kernels.frames.casts import to_matrix

        try:
            return to_matrix(value)
        except DMLError as error:
            raise KindError(f"{what} must be a matrix: {error.message}", "encode text columns first") from None
    try:
        return as_declared(value, slot.declared, what)
    except ArgumentError as error:  # text that is no number
        raise ArgumentError(f"{what}: {error.message}", error.hint) from None
