"""Starts the SystemDS of the installed `systemds` package."""

from __future__ import annotations

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

MISSING = 'this needs Java 17 and SystemDS: pip install ".[library]"'


def java_command(*java_flags: str) -> list[str] | None:
    """Java with SystemDS on its class path. None without the package, or without Java."""
    package, java = find_spec("systemds"), shutil.which("java")
    if not (package and package.origin and java):
        return None
    home = Path(package.origin).parent
    jars = os.pathsep.join([str(home / "SystemDS.jar"), str(home / "lib" / "*")])
    return [java, "--add-modules=jdk.incubator.vector", "-Dfile.encoding=UTF-8", *java_flags, "-cp", jars]


def systemds_command(*java_flags: str) -> list[str] | None:
    java = java_command(*java_flags)
    return java and [*java, "org.apache.sysds.api.DMLScript", "-exec", "singlenode"]
