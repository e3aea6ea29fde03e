"""Twins: the functions by which a back end stands in for kernels."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from codegen.entries import Entry
from codegen.kernels import KernelSpec, find_function
from dmlrun_runtime.state.placement import PRECEDENCE


@dataclass(frozen=True)
class Twins:
    """Kernels and twins go by their full names."""

    of_kernel: dict[str, dict[str, str]]  # by back end
    anywhere: list[str]
    growing: list[str]

    def back_ends(self, kernels: Iterable[KernelSpec]) -> list[str]:
        found = {home for kernel in kernels for home in self.of_kernel.get(kernel.name, ())}
        return sorted(found)


def read_twins(documents: list[Entry], kernels: Iterable[KernelSpec]) -> Twins:
    used = {kernel.name for kernel in kernels}

    def kernel_named(entry: Entry, name: str) -> tuple[str, list[str]]:
        full, parameters = _function(entry, name)
        if full not in used:
            raise entry.fail(f"{name} is no opcode's kernel")
        return full, parameters

    of_kernel: dict[str, dict[str, str]] = {}
    for document in documents:
        section = document.take("twins", Entry, Entry())
        section.allow(*PRECEDENCE)
        for home, table in document.named_entries("twins").items():
            for name in table:
                full, parameters = kernel_named(table, name)
                text = table.take(name, str)
                twin, taken = _function(table, name if text == "shared" else text)
                if stray := [each for each in taken if each not in (*parameters, "call")]:
                    raise table.fail(f"the twin {text} takes {stray[0]!r}, which the kernel {name} does not")
                if home in of_kernel.setdefault(full, {}):
                    raise table.fail(f"{name} already has a twin on {home}")
                of_kernel[full][home] = twin
    anywhere, growing = (
        sorted(kernel_named(document, name)[0] for document in documents for name in document.texts(key))
        for key in ("anywhere", "growing")
    )
    return Twins(dict(sorted(of_kernel.items())), anywhere, growing)


def _function(entry: Entry, name: str) -> tuple[str, list[str]]:
    module, definition = find_function(entry, name)
    return f"{module}.{definition.name}", [parameter.arg for parameter in definition.args.args]
