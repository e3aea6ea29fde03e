"""The library's DML: our own in `scripts/`, then SystemDS's, which is read from its jar or SYSTEMDS_ROOT."""

from __future__ import annotations

import io
import os
import posixpath
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dmlrun_runtime.core.errors import Source
from dmlrun_runtime.core.extras import install_hint

INSTALL_HINT = f"SystemDS's library is not installed: {install_hint('library')}"

Openers = dict[str, Callable[[], Any]]  # what opens each script, by its path under `scripts/`


def _in_folder(top: Path) -> Openers:
    return {path.relative_to(top).as_posix(): partial(open, path, "rb") for path in top.rglob("*.dml")}


_own_scripts = cache(partial(_in_folder, Path(__file__).parent / "scripts"))


@cache
def _scripts() -> Openers:
    """Lists SystemDS's scripts. `zipfile.Path` would first index all the jar's folders."""
    if root := os.environ.get("SYSTEMDS_ROOT"):
        if Path(root, "scripts", "builtin").is_dir():
            return _in_folder(Path(root, "scripts"))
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


def is_own(path: str) -> bool:
    return _inner(path) in _own_scripts()


def find(path: str, replaced: bool = False) -> Source | None:
    """Reads a script, whose path may start with `scripts/`. With `replaced`, it is SystemDS's even if we have one."""
    inner, own = _inner(path), is_own(path) and not replaced
    opener = (_own_scripts() if own else _scripts()).get(inner)
    return Source(f"{'SystemDS/' * replaced}scripts/{inner}", _text(opener)) if opener else None


def original_of(file: str, text: str) -> str | None:
    """The path in the library, if a file is an unchanged copy of SystemDS's, as in a checkout of its repository."""
    parts = Path(os.path.abspath(file)).parts
    for inner in ("/".join(parts[-depth:]) for depth in (2, 3)):
        if inner in _scripts() and _text(_scripts()[inner]).splitlines() == text.splitlines():
            return inner
    return None


def _text(opener: Callable[[], Any]) -> str:
    with io.TextIOWrapper(opener(), encoding="utf-8") as script:
        return script.read()


def names_in(folder: str) -> list[str]:
    inner, paths = _inner(folder), dict.fromkeys([*_scripts(), *_own_scripts()])
    return [name for parent, _, name in (path.rpartition("/") for path in paths) if parent == inner]


def function_names() -> list[str]:
    return [name.removesuffix(".dml") for name in names_in("builtin")]


def _inner(path: str) -> str:
    return posixpath.normpath(path).removeprefix("scripts/")
