"""Compiles IR for this processor and loads it. Compiled code is kept in a cache for each user."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
from llvmlite import binding as llvm

SYMBOL = "dmlrun_loop"  # replaced by a name of its own for each function
_DIGEST_BYTES = sha256().digest_size

_loaded: dict[str, int] = {}


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("DMLRUN_CACHE_DIR") or Path(caches, "dmlrun"))


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target_machine() -> Any:
    name, features = _processor()
    return llvm.Target.from_default_triple().create_target_machine(name, features, opt=2, jit=True)


@cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())


@cache
def _digest_of(filename: str) -> str:
    return sha256(Path(filename).read_bytes()).hexdigest()


@cache
def _toolchain() -> str:
    """All that decides the code of a loop, besides the loop itself."""
    sources = sorted(map(str, Path(__file__).parent.glob("*.py")))
    return repr(([*map(_digest_of, sources)], llvm.get_default_triple(), _processor(), llvmlite.__version__))


def identity_of(code: Callable[..., Any] | str, names: Mapping[str, Any]) -> str:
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

    if isinstance(code, str):
        facts.append(code)
        add_names(dict.fromkeys(re.findall(r"\w+", code)), names)
    else:
        add_function(code, names)
    return repr(facts)


def address_of(identity: str, ir: Callable[[], str]) -> int:
    """The entry point of the function that `ir` defines as SYMBOL. For one thread at a time."""
    key = sha256((_toolchain() + identity).encode()).hexdigest()[:40]
    if key not in _loaded:
        symbol, path = f"{SYMBOL}_{key}", cache_folder() / f"{key}.o"
        code = _cached(path) or _saved(path, _compiled(ir().replace(SYMBOL, symbol)))
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
        _engine().finalize_object()
        _loaded[key] = _engine().get_function_address(symbol)
    return _loaded[key]


def _compiled(ir: str) -> bytes:
    machine = _target_machine()
    module = llvm.parse_assembly(ir)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return machine.emit_object(module)  # type: ignore[no-any-return]


def _cached(path: Path) -> bytes | None:
    """Nothing if the file is missing or damaged, or if another user could have written it."""
    with suppress(OSError), path.open("rb") as file:
        status, content = os.fstat(file.fileno()), file.read()
        trusted = not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
        digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        if trusted and digest == sha256(path.name.encode() + code).digest():
            return code
    return None


def _saved(path: Path, code: bytes) -> bytes:
    """A cache that cannot be written only costs time."""
    from tempfile import NamedTemporaryFile

    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
            file.write(sha256(path.name.encode() + code).digest() + code)
        os.replace(file.name, path)
    return code
