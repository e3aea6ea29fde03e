"""Packages that may not be installed, or not yet imported."""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType

_NUMPY_TOOLS = ("f2py", "testing")


def if_imported(name: str) -> ModuleType | None:
    """Returns a module only if it is imported, as no value has its types before.

    It waits for another thread's import.
    """
    return import_module(name) if sys.modules.get(name) else None


@cache
def scipy_sparse() -> ModuleType:
    """Imports it in about half the time. SciPy looks up every name in NumPy, which would load tools that neither uses.

    Those are left to load at their first use.
    """
    from importlib.util import LazyLoader, find_spec, module_from_spec

    for name in _NUMPY_TOOLS:
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            spec.loader.exec_module(module := module_from_spec(spec))
            setattr(sys.modules["numpy"], name, sys.modules.setdefault(spec.name, module))
    return import_module("scipy.sparse")


def install_hint(extra: str) -> str:
    """dmlrun is installed from its source, and not by name from an index, so the command needs that folder."""
    return f'in a clone of dmlrun, run pip install ".[{extra}]"'
