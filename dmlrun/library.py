"""The library's algorithms as Python functions: `from dmlrun.library import lm`. `dir()` lists them."""

from __future__ import annotations

from typing import Any as _Any

from dmlrun.api.functions import library_function as _library_function
from dmlrun.frontend import library as _files
from dmlrun_generated.builtins import BUILTINS as _BUILTINS
from dmlrun_runtime.core.errors import did_you_mean as _did_you_mean


def __getattr__(name: str) -> _Any:
    if name == "__all__":
        return __dir__()
    if not name.startswith("_") and (function := _library_function(name)):
        return globals().setdefault(name, function)
    if not name.startswith("_") and not _files.is_installed():
        raise ImportError(_files.INSTALL_HINT)  # `from ... import` would hide the text of an AttributeError
    if name in _BUILTINS:
        raise AttributeError(f"{name} is built into DML, and is not in the library; call it with dmlrun.run")
    raise AttributeError(f"the library has no function {name}; {_did_you_mean(name, __dir__())}".rstrip("; "))


def __dir__() -> list[str]:
    """Lists the functions, but not the few files that define no function of their own name."""
    texts = {name: _files.find(f"builtin/{name}.dml") for name in _files.function_names()}
    return sorted(name for name, found in texts.items() if found and f"_{name}" in found.text)
