"""DML functions as Python functions: those of the library, and those of any file."""

from __future__ import annotations

import os
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from dmlrun.api.functions.calling import DMLFunction, Overload
from dmlrun.api.functions.describing import docstring_of, heading_of, python_name
from dmlrun.api.program import Arguments, scalar_arguments
from dmlrun.frontend.modules import Definition, Modules
from dmlrun.frontend.syntax.statements import parse_script
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import FileError, Source
from dmlrun_runtime.core.sources import read_source

_LIBRARY = "dmlrun.library"
_NO_SCRIPT = Source("<python>", "")


def source(path: str | os.PathLike[str], *, args: Arguments = ()) -> ModuleType:
    """A module with the functions of a DML file, which may be one of the library's, such as "nn/layers/relu.dml".

    As with DML's own `source`, the file's other statements do not run. `args` gives its $arguments.
    """
    path, arguments = os.fspath(path), scalar_arguments(args)
    from_anywhere = path
    if os.path.exists(path):
        from_anywhere = os.path.abspath(path)
        text = read_source(Path(path))
        modules = Modules(text, parse_script(text)._replace(body=()))
        home = modules.main
    else:
        modules = Modules(_NO_SCRIPT)
        home = modules.file(path, library_first=False)
    functions = home.script.functions
    if not functions:
        raise FileError(f"{path} defines no function", "dmlrun.run and dmlrun.compile take a whole script")
    module = ModuleType(Path(path).stem, heading_of(next(iter(functions.values())).place.source))
    module.__file__ = from_anywhere  # or help() calls it built-in
    for name, function in functions.items():
        variant = Overload(modules, Definition(home, function), arguments)
        find = partial(_find_in_file, from_anywhere, arguments, name)
        setattr(module, python_name(name), DMLFunction(name, module.__name__, docstring_of(function), [variant], find))
    module.__all__ = [*map(python_name, functions)]  # type: ignore[attr-defined]
    return module


def library_function(name: str) -> DMLFunction | None:
    """Finds a function of the library, which may have a variant for each kind of first argument."""
    modules = Modules(_NO_SCRIPT)
    found = (modules.library_function(name, kind) for kind in (kinds.MATRIX, kinds.FRAME, kinds.SCALAR))
    definitions = {each.function.name: each for each in found if each}
    variants = [Overload(modules, definition, {}) for definition in definitions.values()]
    if not variants:
        return None
    doc = heading_of(variants[0].function.place.source)
    return DMLFunction(name, _LIBRARY, doc, variants, partial(_find_in_library, name))


def _find_in_file(path: str, arguments: Arguments, name: str) -> DMLFunction:
    return getattr(source(path, args=arguments), python_name(name))  # type: ignore[no-any-return]


def _find_in_library(name: str) -> DMLFunction:
    return getattr(import_module(_LIBRARY), name)  # type: ignore[no-any-return]
