"""Runs Apache SystemDS's DML scripts and runtime instructions in Python, with no JVM."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dmlrun_runtime.core import locks as _locks  # noqa: F401  # so that a fork waits for the imports below
from dmlrun_runtime.core.errors import DMLError

if TYPE_CHECKING:
    from dmlrun.api.functions import source
    from dmlrun.api.instructions import execute, parse_instruction, parse_instructions
    from dmlrun.api.program import Program, compile, run
    from dmlrun.execution.lineage.replaying import replay
    from dmlrun_runtime.instructions.model import Instruction

__all__ = [
    "DMLError",
    "Instruction",
    "Program",
    "compile",
    "execute",
    "parse_instruction",
    "parse_instructions",
    "replay",
    "run",
    "source",
]

# Imported on first use: a script never needs the instruction parser, and the generator needs the DML parser alone.
_HOMES = {
    **dict.fromkeys(("Instruction", "execute", "parse_instruction", "parse_instructions"), "dmlrun.api.instructions"),
    **dict.fromkeys(("Program", "compile", "run"), "dmlrun.api.program"),
    "replay": "dmlrun.execution.lineage.replaying",
    "source": "dmlrun.api.functions",
    "library": "dmlrun.library",
    "operators": "dmlrun.operators",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("dmlrun")
    if name not in _HOMES:
        raise AttributeError(f"module 'dmlrun' has no attribute {name!r}")
    home = import_module(_HOMES[name])
    return globals().setdefault(name, getattr(home, name, home))


def __dir__() -> list[str]:
    return [*__all__, "library", "operators"]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext dmlrun` adds the `%%dml` magic."""
    from dmlrun.api.interactive.notebook import DMLMagics

    shell.register_magics(DMLMagics)
