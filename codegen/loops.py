"""The functions by which compiled loops and the GPU's recorded loops stand in for kernels."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from pathlib import Path

from codegen.entries import Entry
from codegen.kernels import KernelSpec, find_function, functions_in

_ROOT = Path(__file__).resolve().parents[1]
_MODULES = {"writer": "dmlrun.execution.loops.writers", "recorder": "dmlrun.execution.loops.gpu.recorders"}


def read_loops(entries: dict[str, Entry], kernels: Iterable[KernelSpec]) -> dict[str, dict[str, tuple[str, str]]]:
    """Gives a table for each role, which maps a kernel's full name to the module and the name of its stand-in."""
    used = {kernel.name for kernel in kernels}
    tables: dict[str, dict[str, tuple[str, str]]] = {role: {} for role in _MODULES}
    for name, entry in entries.items():
        entry.allow(*_MODULES)
        module, kernel = find_function(entry, name)
        if (full := f"{module}.{kernel.name}") not in used:
            raise entry.fail(f"{name} is no opcode's kernel")
        for role in entry:
            tables[role][full] = _stand_in(entry, role, kernel)
    return tables


def _stand_in(entry: Entry, role: str, kernel: ast.FunctionDef) -> tuple[str, str]:
    text = entry.take(role, str)
    module, _, function = f"{_MODULES[role]}.{text}".rpartition(".")
    path = _ROOT / f"{module.replace('.', '/')}.py"
    if not path.exists() or function not in functions_in(path):
        raise entry.fail(f"there is no function {text} in {_MODULES[role]}")
    signature, offered = functions_in(path)[function].args, {each.arg for each in kernel.args.args}
    required = signature.args[1 : len(signature.args) - len(signature.defaults)]
    if stray := [each.arg for each in required if each.arg not in offered]:
        raise entry.fail(f"{text} needs {stray[0]!r}, which the kernel {kernel.name} does not take")
    return module, function
