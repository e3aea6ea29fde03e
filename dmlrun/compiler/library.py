"""SystemDS's algorithms in DML. They are read from its jar, or from SYSTEMDS_ROOT, and never copied."""

from __future__ import annotations

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

INSTALL_HINT = "SystemDS's library is not installed: in dmlrun's folder, run pip install \".[library]\""
_CORRECTED = Path(__file__).parents[1] / "corrected"  # our own versions of the functions that are wrong there


@cache
def _scripts() -> Traversable | None:
    if root := os.environ.get("SYSTEMDS_ROOT"):
        if Path(root, "scripts", "builtin").is_dir():
            return Path(root, "scripts")
        folders = [Path(root)]
    else:
        package = find_spec("systemds")
        folders = [Path(folder) for folder in (package and package.submodule_search_locations) or ()]
    for folder in folders:
        if (folder / "SystemDS.jar").is_file():
            import zipfile

            return zipfile.Path(folder / "SystemDS.jar", "scripts/")
    return None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_scripts.cache_clear)  # or the processes would share one position in the jar


def is_installed() -> bool:
    return _scripts() is not None


def find(path: str) -> tuple[str, str] | None:
    """The name and text of a script, given its path with or without `scripts/`."""
    inner = _inner(path)
    for root in (_CORRECTED, _scripts()):
        if root and not inner.startswith("/") and (file := root.joinpath(inner)).is_file():
            return f"scripts/{inner}", file.read_text(encoding="utf-8")
    return None


def names_in(folder: str) -> list[str]:
    scripts, inner = _scripts(), _inner(folder)
    if not scripts or inner[:1] in ("", "/") or not (found := scripts.joinpath(f"{inner}/")).is_dir():
        return []
    return [file.name for file in found.iterdir()]


def function_names() -> list[str]:
    return [name.removesuffix(".dml") for name in names_in("builtin")]


def _inner(path: str) -> str:
    return path.removeprefix("./").removeprefix("scripts/")
