"""A native loop as a Python callable, and the rule for when to compile it."""

from __future__ import annotations

import ctypes
import mmap
import os
import sys
import threading
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from dmlrun_runtime.core import locks, rates
from dmlrun_runtime.jit.primitives import CELLS_FIELD

if TYPE_CHECKING:
    from dmlrun_runtime.jit.loop_ir import Function

C = TypeVar("C", bound="Compiled")


MOST_GENERATED = 128  # loops of each kind that stay loaded when no program holds them
MOST_VARIANTS = 64  # of one loop or fused operator, for other shapes and sizes, that a program holds
_LLVM_BYTES = 2**28  # of address space, for the library and for its work
_MACHINE = "dmlrun_runtime.jit.machine"
_ARRAY = np.ndarray
_POINTER_AT = ctypes.c_size_t.from_address
NOT_CONTIGUOUS = "a native loop needs contiguous arrays"


def address_of(x: Any) -> int:
    """Gives `x.ctypes.data`, in a fifth of the time."""
    return _POINTER_AT(id(x) + CELLS_FIELD).value


class JitPolicy:
    """`mode` is "auto", or for tests and measurements "always" or "never". DMLRUN_NATIVE sets it."""

    mode = os.environ.get("DMLRUN_NATIVE") or "auto"
    seconds_lost = 0.0  # by all loops together


@cache
def load_ahead() -> None:
    """Has another core map LLVM's library, for a caller that has work to do before it asks `can_compile`."""

    def load(path: bytes) -> None:
        with locks.compiling:
            ctypes.CDLL(None).dlopen(path, os.RTLD_NOW)  # `CDLL(path)` would keep the interpreter lock

    with suppress(OSError, MemoryError, RuntimeError):
        if sys.platform == "linux" and _MACHINE not in sys.modules and (spec := find_spec("llvmlite")) and spec.origin:
            mmap.mmap(-1, 2 * _LLVM_BYTES).close()  # the thread takes room too
            path = os.path.join(os.path.dirname(spec.origin), "binding", "libllvmlite.so")
            threading.Thread(target=load, args=[os.fsencode(path)]).start()


@cache
def can_compile() -> bool:
    """Whether LLVM loads and has room, as it would end the process if it ran out of memory."""
    with locks.compiling:
        try:
            mmap.mmap(-1, _LLVM_BYTES).close()
            from dmlrun_runtime.jit import machine

            machine.check()
        except (ImportError, OSError, MemoryError):
            return False
    return True


_is_repeatable = ContextVar("is_repeatable", default=False)


@contextmanager
def repeatable() -> Iterator[None]:
    """Work done here gives the same bits each time. Native loops round unlike NumPy, so they run from the first."""
    token = _is_repeatable.set(True)
    try:
        yield
    finally:
        _is_repeatable.reset(token)


class Tier:
    """A loop is compiled once the time lost without it covers the compiler's, so small work never waits."""

    def __init__(self) -> None:
        self._seconds_lost = 0.0

    def should_compile(self, seconds_saved: float) -> bool:
        """Whether to run natively this time. The argument is an estimate from sizes, so that runs repeat."""
        if JitPolicy.mode != "auto":
            return JitPolicy.mode == "always" and can_compile()
        if _is_repeatable.get():
            return can_compile()
        self._seconds_lost += seconds_saved
        JitPolicy.seconds_lost += seconds_saved
        may_load = JitPolicy.seconds_lost > rates.LOAD_LLVM or _MACHINE in sys.modules
        return self._seconds_lost > rates.COMPILE and may_load and can_compile()


class Compiled(Tier):
    """A function of the subset, or of the loop IR. It is compiled for each combination of types that it meets."""

    def __init__(self, code: Callable[..., Any] | Function, names: Mapping[str, Any]) -> None:
        super().__init__()
        self._code = code
        self._names = names

    @np.errstate(all="ignore")
    def _interpret(self, *arguments: Any) -> Any:
        """Runs the loop as Python, so that one with no NumPy form is written once.

        Unlike machine code, Python raises on division by zero, on an index past the end and on a cell that does not
        fit its array, and its ints do not wrap. Such a loop avoids those, and does not compare or select lanes.
        """
        assert callable(self._code)
        return self._code(*map(_flat, arguments))

    def _function(self, prototype: Any, classes: Sequence[type | np.dtype[Any]], as_part: bool) -> Any:
        """Compiles for arrays of these dtypes and numbers of these types. Its `entry` keeps the code loaded."""
        code, types = self._code, [*map(type_name, classes)]

        def ir() -> str:
            from dmlrun_runtime.jit.reader import function_of
            from dmlrun_runtime.jit.translate import translate, translate_part

            function = function_of(code) if callable(code) else code
            return (translate_part if as_part else translate)(function, self._names, types, machine.SYMBOL)

        with locks.compiling:
            from dmlrun_runtime.jit import machine

            entry = machine.entry_of(machine.identity_of(code, self._names) + repr((types, as_part, CELLS_FIELD)), ir)
        function = prototype(entry.address)
        function.entry = entry
        return function


def _flat(argument: Any) -> Any:
    """A memoryview gives Python's own numbers, which are wide and quick."""
    if type(argument) is not _ARRAY:
        return argument
    if not argument.flags.forc:
        raise ValueError(NOT_CONTIGUOUS)
    return argument.ravel("K").data


class Loop(Compiled):
    """Takes ints, floats and contiguous NumPy arrays, and runs without the interpreter lock.

    Nothing checks its indexes, so its caller must check the shapes.
    """

    def __init__(self, code: Callable[..., Any] | Function, names: Mapping[str, Any]) -> None:
        super().__init__(code, names)
        self._compiled = cache(self.for_types)

    def __call__(self, *arguments: Any) -> Any:
        classes: list[Any] = []
        for argument in arguments:
            if type(argument) is not _ARRAY:
                classes.append(type(argument))
            elif argument.flags.forc:
                classes.append(argument.dtype)
            else:
                raise ValueError(NOT_CONTIGUOUS)
        return self._compiled(*classes)(*arguments)

    def run(self, steps: float, *arguments: Any) -> Any:
        """Runs in machine code if about this many simple statements are worth it, and otherwise as Python."""
        return self(*arguments) if self.should_compile(steps * rates.PYTHON_STEP) else self._interpret(*arguments)

    def for_types(self, *classes: type | np.dtype[Any]) -> Callable[..., Any]:
        """Gives the C function, which checks nothing, for arrays of these dtypes and numbers of these types."""
        annotation = self._code.__annotations__.get("return") if callable(self._code) else None
        returns = getattr(annotation, "__name__", str(annotation))
        c_types: dict[str, Any] = {"int": ctypes.c_int64, "bool": ctypes.c_int64, "float": ctypes.c_double}
        parameters = [
            _Truth if each is np.bool_ else c_types.get(type_name(each), ctypes.py_object) for each in classes
        ]
        prototype = ctypes.CFUNCTYPE(c_types.get(returns), *parameters)
        return self._function(prototype, classes, as_part=False)  # type: ignore[no-any-return]


class _Truth(ctypes.c_int64):
    """NumPy's booleans, unlike Python's, are no integers to ctypes."""

    @classmethod
    def from_param(cls, value: Any) -> _Truth:
        return cls(bool(value))


def type_name(of: type | np.dtype[Any]) -> str:
    return of.str[1:] if isinstance(of, np.dtype) else "float" if issubclass(of, float) else "int"


def native(function: Callable[..., Any], **names: Any) -> Loop:
    """Marks a function of the subset that `reader` describes. It returns None, an int or a float.

    `names` stand in for numbers or functions of its module, in the function itself but not in those that it calls.
    """
    return Loop(function, ChainMap(names, function.__globals__))


def generated(names: Mapping[str, Any], kind: Callable[[Function, Mapping[str, Any]], C]) -> Callable[[Function], C]:
    """Gives the loop for a function of the IR, which is never run as Python. It returns nothing."""
    return lru_cache(MOST_GENERATED)(lambda function: kind(function, names))


def aligned(cells: int) -> Any:
    """Floats that start on a cache line, and are not set. Lanes that straddle two lines take twice as long."""
    space = np.empty(cells + 8)
    start = -address_of(space) % 64 // 8
    return space[start : start + cells]
