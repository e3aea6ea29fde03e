"""Twins: the functions by which a back end stands in for kernels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from codegen.entries import Entry
from codegen.kernels import KernelSpec, find_function
from codegen.opcodes import OpcodeSpec
from codegen.tiles import SplitSpec, read_expansion, read_split
from dmlrun_runtime.state.placement import FED, GPU, PRECEDENCE


@dataclass(frozen=True)
class Twins:
    """Kernels and twins go by their full names."""

    of_kernel: dict[str, dict[str, Any]]  # by back end: a function, or a rule with its method, operands and options
    splits: dict[str, SplitSpec]
    expansions: dict[str, dict[str, Any]]
    anywhere: list[str]
    growing: list[str]
    work: dict[str, str]  # the function that estimates it for the GPU

    def back_ends(self, kernels: Iterable[KernelSpec]) -> list[str]:
        found = {home for kernel in kernels for home in self.of_kernel.get(kernel.name, ())}
        return sorted(found)


def read_twins(documents: list[Entry], opcodes: dict[str, OpcodeSpec]) -> Twins:
    used = {kernel.name for opcode in opcodes.values() for kernel in opcode.kernels}

    def kernel_named(entry: Entry, name: str) -> tuple[str, list[str]]:
        full, parameters = _function(entry, name)
        if full not in used:
            raise entry.fail(f"{name} is no opcode's kernel")
        return full, parameters

    of_kernel: dict[str, dict[str, Any]] = {}
    work = {}
    for document in documents:
        section = document.take("twins", Entry, Entry())
        section.allow(*PRECEDENCE)
        for home, table in document.named_entries("twins").items():
            for name in table:
                full, parameters = kernel_named(table, name)
                entry = table[name] if isinstance(table[name], Entry) else table.with_items([("twin", table[name])])
                entry.allow(*(("twin", "work") if home == GPU else ("twin",)))
                if "work" in entry:
                    work[full] = _estimate(entry, name, parameters)
                text = entry.take("twin", str)
                twin, taken = _function(table, name if text == "shared" else text)
                if stray := [each for each in taken if each not in (*parameters, "call")]:
                    raise table.fail(f"the twin {text} takes {stray[0]!r}, which the kernel {name} does not")
                if home in of_kernel.setdefault(full, {}):
                    raise table.fail(f"{name} already has a twin on {home}")
                of_kernel[full][home] = twin

    def stated(key: str) -> Iterator[tuple[Entry, str, str, list[str]]]:
        tables = (document.take(key, Entry, Entry()) for document in documents)
        return ((table, name, *kernel_named(table, name)) for table in tables for name in table)

    splits = {full: read_split(table, name, parameters) for table, name, full, parameters in stated("split")}
    expansions = {
        full: read_expansion(table.take(name, Entry), parameters, opcodes, splits)
        for table, name, full, parameters in stated("expands_to")
    }
    for document in documents:
        document.take("tiles", Entry, Entry()).allow(*PRECEDENCE)
        for home, table in document.named_entries("tiles").items():
            for rule in table:
                method = _function(table, f"tiled.rules.{rule}")[0], _function(table, table.take(rule, str))[0]
                for full in (full for full, split in splits.items() if split.rule == rule):
                    of_kernel.setdefault(full, {}).setdefault(home, (*method, *splits[full][1:]))
            for full in expansions if home != FED else ():  # what runs at the sites is always listed
                of_kernel.setdefault(full, {}).setdefault(home, _function(table, "tiled.rules.expanded")[0])
    anywhere, growing = (
        sorted(kernel_named(document, name)[0] for document in documents for name in document.texts(key))
        for key in ("anywhere", "growing")
    )
    return Twins(dict(sorted(of_kernel.items())), splits, expansions, anywhere, growing, work)


def _estimate(entry: Entry, kernel: str, parameters: list[str]) -> str:
    estimate, taken = _function(entry, f"gpu.work.{entry.take('work', str)}")
    if stray := [each for each in taken if each not in (*parameters, "matrices")]:
        raise entry.fail(f"the estimate {entry['work']} takes {stray[0]!r}, which the kernel {kernel} does not")
    return estimate


def _function(entry: Entry, name: str) -> tuple[str, list[str]]:
    module, definition = find_function(entry, name)
    return f"{module}.{definition.name}", [parameter.arg for parameter in definition.args.args]
