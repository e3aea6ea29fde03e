"""Imports the `systemds` package without pandas and SciPy, which take longer to load than all the rest.

Three of its modules import them at the top, but use them only for frames, for sparse matrices and in annotations.
"""

from __future__ import annotations
import __future__

import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_EAGER_MODULES = ("systemds.context.systemds_context", "systemds.operator.nodes.frame", "systemds.utils.converters")
_SLOW_IMPORT = re.compile(r"^import (pandas|scipy\.sparse) as (\w+)$", re.MULTILINE)


class _OnFirstUse:
    """A module that is imported on first use. It is a global of those modules alone, and never in `sys.modules`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        """Runs the module without its slow imports. Lines keep their numbers, and no bytecode is read or written."""
        text = self.get_source(self.name) or ""
        vars(module).update({alias: _OnFirstUse(name) for name, alias in _SLOW_IMPORT.findall(text)})
        postponed = __future__.annotations.compiler_flag
        exec(compile(_SLOW_IMPORT.sub("", text), self.path, "exec", postponed), vars(module))


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _EAGER_MODULES else None
        if not (spec and type(spec.loader) is SourceFileLoader):
            return None
        spec.loader = _Loader(name, spec.loader.path)
        return spec


def import_systemds() -> None:
    finder, usual = _Finder(), sys.meta_path
    sys.meta_path = [finder, *usual]  # a new list, as another thread may be part of the way through the old one
    try:
        with redirect_stdout(io.StringIO()):  # it prints a warning about a part that has no use here
            import_module("systemds")
    finally:
        usual[:] = [each for each in sys.meta_path if each is not finder]
        sys.meta_path = usual
