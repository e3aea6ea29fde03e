"""A script, the files that it sources and the library: which function a name means."""

from __future__ import annotations

import os
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from dmlrun.frontend import library
from dmlrun.frontend.syntax.statements import parse_script
from dmlrun.frontend.syntax.tokens import Tokens
from dmlrun.ir import tree
from dmlrun_generated.builtins import BUILTINS
from dmlrun_runtime.core import kinds, passwords
from dmlrun_runtime.core.errors import DMLError, FileError, Source, UndefinedError, did_you_mean, nearest
from dmlrun_runtime.core.sources import read_source

MAIN = ".defaultNS"  # SystemDS's name for the script's own namespace
_VARIANTS = {"m_": kinds.MATRIX, "f_": kinds.FRAME, "s_": kinds.SCALAR | kinds.LIST}
_HABITS = {
    "c": 'matrix("1 2 3", rows=3, cols=1) makes a vector',
    "paste": "+ joins strings",
    "cat": "did you mean print?",
    "dim": "nrow() and ncol() give the sizes",
    "range": "min() and max() give the ends, and seq() counts",
}


class Module(NamedTuple):
    """A parsed file, under the name by which a plan calls its functions."""

    namespace: str
    script: tree.Script
    in_library: bool


class Definition(NamedTuple):
    module: Module
    function: tree.Function


class Modules:
    def __init__(self, main: Source, script: tree.Script | None = None) -> None:
        """Loads `main`, or takes `script` in place of what it parses to, with functions from any text."""
        self._folder = os.path.dirname(main.name)
        self._by_namespace: dict[str, Module] = {}
        self._by_path: dict[tuple[str, bool], Module | None] = {}
        self.own_sources: list[Source] = []
        self.main = self._add_script(MAIN, main, script)

    def __getitem__(self, namespace: str) -> Module:
        return self._by_namespace[namespace]

    def own(self) -> list[Module]:
        return [module for module in self._by_namespace.values() if not module.in_library]

    def calls_any(self, names: Collection[str]) -> bool:
        """Searches the user's text for calls, since a function that only eval calls is not compiled until then."""
        sources = (source for source in self.own_sources if any(name in source.text for name in names))
        pairs = (pair for source in sources for pair in pairwise(Tokens(source).all))
        return any(token.text in names and after.kind == "(" for token, after in pairs)

    def _add_script(self, namespace: str, source: Source, script: tree.Script | None = None) -> Module:
        others = (each.place.source for each in script.functions.values()) if script else ()
        self.own_sources += dict.fromkeys((source, *others))
        passwords.note_scripts([each.text for each in self.own_sources])
        module = self._by_namespace[namespace] = Module(namespace, script or parse_script(source), in_library=False)
        for imported in module.script.imports:
            self._imported(module, imported)
        return module

    def _from_file(self, file: str) -> Module | None:
        source = read_source(Path(file))
        if original := library.original_of(file, source.text):
            return self._from_library(original)
        return self._add_script(file, source)

    def _from_library(self, path: str, replaced: bool = False) -> Module | None:
        if (source := library.find(path, replaced)) is None:
            return None
        if (name := source.name) not in self._by_namespace:
            script = parse_script(source, opcodes=library.is_own(path) and not replaced)
            self._by_namespace[name] = Module(name, script, in_library=True)
        return self._by_namespace[name]

    def _load(self, path: str, library_first: bool) -> Module | None:
        """Loads a file from the working directory, or else from beside the script, or else from the library."""
        key = (path, library_first)
        if key not in self._by_path:
            places = () if library_first else (path, os.path.join("scripts", path), os.path.join(self._folder, path))
            if file := next((os.path.normpath(each) for each in places if os.path.isfile(each)), None):
                self._by_path[key] = self._by_namespace.get(file) or self._from_file(file)
            else:
                self._by_path[key] = self._from_library(path)
        return self._by_path[key]

    def file(self, path: str, library_first: bool) -> Module:
        if module := self._load(path, library_first):
            return module
        wants_library = path.removeprefix("./").startswith(("nn/", "scripts/")) and not library.is_installed()
        hint = library.INSTALL_HINT if wants_library else "a path starts at the working directory or the last setwd"
        folder, file = os.path.split(path)
        siblings = [*library.names_in(folder), *(each.name for each in Path(folder).glob("*.dml"))]
        raise FileError(
            f"there is no file {path}", did_you_mean(file, siblings) if nearest(file, siblings, 0.85) else hint
        )

    def _imported(self, importer: Module, namespace: str) -> Module:
        statement = importer.script.imports[namespace]
        try:
            return self.file(statement.file, library_first=importer.in_library)
        except DMLError as error:
            error.place = error.place or statement.place
            raise

    def find(self, caller: Module, namespace: str | None, name: str, first_argument: kinds.Kinds) -> Definition | None:
        """Finds a function, or None for a builtin. The script's own hides a builtin, which hides the library's."""
        if namespace is not None:
            if namespace not in (imports := caller.script.imports):
                hint = did_you_mean(namespace, imports) or f'add source("file.dml") as {namespace}'
                raise UndefinedError(f"there is no namespace {namespace}", hint)
            return self._member(self._imported(caller, namespace), name)
        if name in caller.script.functions:
            return Definition(caller, caller.script.functions[name])
        if name in BUILTINS:
            return None
        if definition := self.library_function(name, first_argument):
            return definition
        near = did_you_mean(name, [*caller.script.functions, *BUILTINS, *library.function_names()])
        hints = [_HABITS.get(name, near), "" if library.is_installed() else library.INSTALL_HINT]
        raise UndefinedError(f"there is no function {name}", " ".join(filter(None, hints)))

    def find_by_text(self, text: str, first_argument: kinds.Kinds) -> Definition:
        """Finds eval's `name`, `namespace::name` or `path::name`. A bare name may be that of any loaded function."""
        namespace, _, name = text.rpartition("::")
        if namespace in self.main.script.imports:
            return self._member(self._imported(self.main, namespace), name)
        if namespace and namespace != MAIN:
            module = self._load(namespace, library_first=False)
            if module is None:
                raise UndefinedError(f"there is no namespace or file {namespace}, for the function {name}")
            return self._member(module, name)
        if name not in self.main.script.functions and (definition := self.library_function(name, first_argument)):
            return definition
        for module in sorted(self._by_namespace.values(), key=_eval_rank):
            if name in module.script.functions:
                return Definition(module, module.script.functions[name])
        known = [*self.main.script.functions, *library.function_names()]
        hint = "a builtin cannot be called by name" if name in BUILTINS else did_you_mean(name, known)
        raise UndefinedError(f"there is no function {name}", hint)

    def _member(self, module: Module, name: str) -> Definition:
        """Finds a module's function. SystemDS's scripts source each other's helpers, which ours need not have."""
        functions = module.script.functions
        if name in functions:
            return Definition(module, functions[name])
        is_own = module.in_library and library.is_own(module.namespace)
        if is_own and (replaced := self._from_library(module.namespace, True)) and name in replaced.script.functions:
            return Definition(replaced, replaced.script.functions[name])
        raise UndefinedError(f"{module.namespace} has no function {name}", did_you_mean(name, functions))

    def library_function(self, name: str, first_argument: kinds.Kinds) -> Definition | None:
        module = self._load(f"builtin/{name}.dml", library_first=True) if name.isidentifier() else None
        if module is None:
            return None
        functions = module.script.functions
        prefixes = sorted(_VARIANTS, key=lambda prefix: not _VARIANTS[prefix] & first_argument)
        return next((Definition(module, functions[p + name]) for p in prefixes if p + name in functions), None)


def _eval_rank(module: Module) -> int:
    """The user's files come before the library's, so that none of its helpers hides a function of theirs."""
    if not module.in_library:
        return 0 if module.namespace == MAIN else 1
    return 2 if module.namespace.startswith(("scripts/builtin/", "scripts/common/")) else 3
