"""Compiles IR for this processor, loads it, and frees it when nothing can call it any more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple
from weakref import ref

import llvmlite
from llvmlite import binding as llvm

from dmlrun_runtime.jit import code_cache
from dmlrun_runtime.jit.loop_ir import Function, names_in

SYMBOL = "dmlrun_loop"


class EntryPoint:
    """The address is good for as long as this object lives."""

    def __init__(self, address: int) -> None:
        self.address = address


class _Loaded(NamedTuple):
    entry: ref[EntryPoint]
    engine: Any  # one for each function, as LLVM frees no part of one


_loaded: dict[str, _Loaded] = {}


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target_machine() -> Any:
    name, features = _processor()
    return llvm.Target.from_default_triple().create_target_machine(name, features, opt=2, jit=True)


@cache
def _digest_of(filename: str) -> str:
    return sha256(Path(filename).read_bytes()).hexdigest()


@cache
def _toolchain() -> str:
    """All that decides the code of a loop, besides the loop itself."""
    sources = sorted(map(str, Path(__file__).parent.glob("*.py")))
    return repr(([*map(_digest_of, sources)], llvm.get_default_triple(), _processor(), llvmlite.__version__))


def identity_of(code: Callable[..., Any] | Function, names: Mapping[str, Any]) -> str:
    """Changes with the source of a loop or of any function that it inlines, and with each number that they name."""
    facts: list[object] = []
    seen: set[Callable[..., Any]] = set()

    def add_function(function: Callable[..., Any], scope: Mapping[str, Any]) -> None:
        facts.append((function.__name__, _digest_of(function.__code__.co_filename)))
        if function not in seen:
            seen.add(function)
            add_names(function.__code__.co_names, scope)

    def add_names(words: Iterable[str], scope: Mapping[str, Any]) -> None:
        for word in words:
            value = scope.get(word)
            if isinstance(value, FunctionType):
                add_function(value, value.__globals__)
            elif isinstance(value, int | float | tuple):
                facts.append((word, value))

    if isinstance(code, Function):
        facts.append(code.key)
        add_names(sorted(names_in(code)), names)
    else:
        add_function(code, names)
    return repr(facts)


def check() -> None:
    """Raises OSError where the system lets no process run code that it has made."""
    llvm.check_jit_execution()


def entry_of(identity: str, ir: Callable[[], str]) -> EntryPoint:
    """Loads the function that `ir` defines as SYMBOL. Only one thread may call it at a time."""
    key = sha256((_toolchain() + identity).encode()).hexdigest()[:40]
    if key in _loaded and (entry := _loaded[key].entry()):
        return entry
    for unused in [name for name, each in _loaded.items() if each.entry() is None]:
        _loaded.pop(unused).engine.close()
    code = code_cache.read(key) or code_cache.write(key, _compiled(ir()))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    entry = EntryPoint(engine.get_function_address(SYMBOL))
    _loaded[key] = _Loaded(ref(entry), engine)
    return entry


def _compiled(ir: str) -> bytes:
    # A context keeps each constant and type that it has seen.
    with _target_machine() as machine, llvm.create_context() as context, llvm.parse_assembly(ir, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization = True
        with llvm.create_pass_builder(machine, tuning) as builder, builder.getModulePassManager() as passes:
            passes.run(module, builder)
            llvm.NewPassManager._dispose(passes)  # closing it frees nothing, as another base class hides this method
            passes.detach()
        return machine.emit_object(module)  # type: ignore[no-any-return]
