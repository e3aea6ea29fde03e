"""The catalogue of the library in spec/library: what each function does, and what it is tested against."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from codegen.entries import Entry, load
from dmlrun.frontend import library


@dataclass(frozen=True)
class FunctionSpec:
    name: str  # of a function, or the path of a module without its extension, such as nn/layers/relu
    does: str
    oracle: str
    differs: str  # from SystemDS's

    @property
    def path(self) -> str:
        return f"{self.name}.dml" if "/" in self.name else f"builtin/{self.name}.dml"

    @property
    def author(self) -> str:
        return "dmlrun" if library.is_own(self.path) else "SystemDS"


@dataclass(frozen=True)
class Family:
    name: str  # also of its tests, tests/library/test_NAME.py
    title: str
    functions: tuple[FunctionSpec, ...]


def read_families(folder: Path) -> tuple[Family, ...]:
    return tuple(
        _family(path.stem, load(path, f"spec/{folder.name}/{path.name}")) for path in sorted(folder.glob("*.yaml"))
    )


def _family(name: str, document: Entry) -> Family:
    document.allow("title", "functions")
    functions = tuple(_function(*named) for named in document.named_entries("functions").items())
    return Family(name, document.take("title", str), functions)


def _function(name: str, entry: Entry) -> FunctionSpec:
    entry.allow("does", "oracle", "differs")
    return FunctionSpec(name, entry.take("does", str), entry.take("oracle", str), entry.take("differs", str, ""))
