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


def systemds_with_spark_jars(*java_flags: str) -> list[str] | None:
    """Its Spark back end needs those of Spark 3.5, and so does -ooc. None without them."""
    java, pyspark = java_command(*java_flags), find_spec("pyspark")
    jars = Path(pyspark.origin).with_name("jars") if pyspark and pyspark.origin else None
    if not (java and jars and any(jars.glob("spark-core_2.12-3.5.*.jar"))):
        return None
    return [*java[:-1], f"{java[-1]}{os.pathsep}{jars / '*'}", "org.apache.sysds.api.DMLScript"]
