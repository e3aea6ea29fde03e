"""The functions by which compiled loops and the GPU's recorded loops stand in for kernels."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from pathlib import Path

from codegen.entries import Entry
from codegen.kernels import KernelSpec, find_function, functions_in

_PACKAGE = "dmlrun.execution.loops"
_ROOT = Path(__file__).resolve().parents[1]
_TABLES = ("writers", "recorders")


def read_loops(documents: list[Entry], kernels: Iterable[KernelSpec]) -> dict[str, dict[str, tuple[str, str]]]:
    """Each table maps a kernel's full name to the module and the name of its stand-in."""
    used = {kernel.name for kernel in kernels}
    tables: dict[str, dict[str, tuple[str, str]]] = {name: {} for name in _TABLES}
    for document in documents:
        document.take("loops", Entry, Entry()).allow(*_TABLES)
        for role, table in document.named_entries("loops").items():
            for name in table:
                module, kernel = find_function(table, name)
                if (full := f"{module}.{kernel.name}") not in used:
                    raise table.fail(f"{name} is no opcode's kernel")
                if full in tables[role]:
                    raise table.fail(f"{name} is already among the {role}")
                tables[role][full] = _stand_in(table, name, kernel)
    return tables


def _stand_in(table: Entry, name: str, kernel: ast.FunctionDef) -> tuple[str, str]:
    text = table.take(name, str)
    module, _, function = f"{_PACKAGE}.{text}".rpartition(".")
    path = _ROOT / f"{module.replace('.', '/')}.py"
    if not path.exists() or function not in functions_in(path):
        raise table.fail(f"there is no function {text} in {_PACKAGE}")
    signature, offered = functions_in(path)[function].args, {each.arg for each in kernel.args.args}
    required = signature.args[1 : len(signature.args) - len(signature.defaults)]
    if stray := [each.arg for each in required if each.arg not in offered]:
        raise table.fail(f"{text} needs {stray[0]!r}, which the kernel {name} does not take")
    return module, function
