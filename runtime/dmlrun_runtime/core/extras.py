"""Packages that may not be installed, or not yet imported."""

import sys
from importlib import import_module
from types import ModuleType


def if_imported(name: str) -> ModuleType | None:
    """Returns a module only if it is imported, as no value has its types before.

    It waits for another thread's import.
    """
    return import_module(name) if sys.modules.get(name) else None


def install_hint(extra: str) -> str:
    """dmlrun is installed from its source, and not by name from an index, so the command needs that folder."""
    return f'in a clone of dmlrun, run pip install ".[{extra}]"'
