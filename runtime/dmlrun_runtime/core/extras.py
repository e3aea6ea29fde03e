"""Packages that may not be installed, or not yet imported."""

import sys
from importlib import import_module
from types import ModuleType


def if_imported(name: str) -> ModuleType | None:
    """No value can be of a module's types until it is. If another thread is importing it, this waits for that."""
    return import_module(name) if sys.modules.get(name) else None


def install_hint(extra: str) -> str:
    """dmlrun is installed from its source, and not by name from an index, so the command needs that folder."""
    return f'in a clone of dmlrun, run pip install ".[{extra}]"'
