"""SystemDS's algorithms in DML. They are read from its jar, or from SYSTEMDS_ROOT, and never copied."""

from __future__ import annotations

import io
import os
import posixpath
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dmlrun_runtime.extras import install_hint

INSTALL_HINT = f"SystemDS's library is not installed: {install_hint('library')}"
_CORRECTED = Path(__file__).parents[1] / "corrected"  # our own versions of the functions that are wrong there


@cache
def _scripts() -> dict[str, Callable[[], Any]]:
    """What opens each script, by its path under `scripts/`. `zipfile.Path` would first index all the jar's folders."""
    if root := os.environ.get("SYSTEMDS_ROOT"):
        if Path(root, "scripts", "builtin").is_dir():
            found = (top := Path(root, "scripts")).rglob("*.dml")
            return {path.relative_to(top).as_posix(): partial(open, path, "rb") for path in found}
        folders = [Path(root)]
    else:
        package = find_spec("systemds")
        folders = [Path(folder) for folder in (package and package.submodule_search_locations) or ()]
    for folder in folders:
        if (folder / "SystemDS.jar").is_file():
            import zipfile

            jar = zipfile.ZipFile(folder / "SystemDS.jar")
            names = (name for name in jar.namelist() if name.startswith("scripts/") and name.endswith(".dml"))
            return {_inner(name): partial(jar.open, name) for name in names}
    return {}


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_scripts.cache_clear)  # or the processes would share one position in the jar


def is_installed() -> bool:
    return bool(_scripts())


def find(path: str) -> tuple[str, str] | None:
    """The name and text of a script, given its path with or without `scripts/`."""
    inner = _inner(path)
    if not inner.startswith(("/", "..")) and (_CORRECTED / inner).is_file():
        return f"scripts/{inner}", (_CORRECTED / inner).read_text(encoding="utf-8")
    if inner not in _scripts():
        return None
    with io.TextIOWrapper(_scripts()[inner](), encoding="utf-8") as script:
        return f"scripts/{inner}", script.read()


def names_in(folder: str) -> list[str]:
    inner = _inner(folder)
    return [name for parent, _, name in (path.rpartition("/") for path in _scripts()) if parent == inner]


def function_names() -> list[str]:
    return [name.removesuffix(".dml") for name in names_in("builtin")]


def _inner(path: str) -> str:
    return posixpath.normpath(path).removeprefix("scripts/")
