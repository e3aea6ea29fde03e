"""Where Spark runs and how much it can hold, found without starting it."""

from __future__ import annotations

import math
import os
import re
import shlex
import shutil
import sys
import tempfile
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

_PROPERTY = re.compile(r"^[ \t]*(spark\.[^\s=]+)[ \t=]+(.*?)\s*$", re.M)
_MASTER = re.compile(r"local|yarn|(spark|k8s|mesos)://")  # other programs use the variable MASTER too


def folder() -> Path:
    """Where Spark looks for its files of settings."""
    home = os.environ.get("SPARK_HOME") or Path(getattr(find_spec("pyspark"), "origin", None) or "").parent
    return Path(os.environ.get("SPARK_CONF_DIR") or Path(home, "conf"))


def configured() -> dict[str, str]:
    """What spark-submit will be told, from the weakest source to the strongest."""
    found = {"spark.master": os.environ["MASTER"]} if os.environ.get("MASTER") else {}
    words = shlex.split(os.environ.get("PYSPARK_SUBMIT_ARGS", ""))
    flags = list(pairwise(words))
    defaults = Path(dict(flags).get("--properties-file", folder() / "spark-defaults.conf"))
    if defaults.is_file():
        found |= _PROPERTY.findall(defaults.read_text(encoding="utf-8", errors="replace"))
    for flag, value in flags:
        if flag in ("--conf", "-c"):
            found |= _PROPERTY.findall(value)
        elif flag in ("--master", "--driver-memory"):
            found["spark." + flag[2:].replace("-", ".")] = value
    return found


def is_submitted() -> bool:
    """Whether spark-submit started this process, and so has the JVM and its settings already."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_on_this_machine(master: str) -> bool:
    return master.startswith("local")


def _active() -> Any:
    return getattr(getattr(sys.modules.get("pyspark"), "SparkContext", None), "_active_spark_context", None)


def is_chosen() -> bool:
    """Whether the user has given a session or a master."""
    return bool(_active()) or is_submitted() or bool(_MASTER.match(configured().get("spark.master", "")))


def room() -> float:
    """The size of the largest matrix that Spark could hold: on this machine, the free space of its scratch disks."""
    if active := _active():
        settings = dict(active._conf.getAll())
    elif is_submitted():
        return math.inf
    else:
        settings = configured()
    if not is_on_this_machine(settings.get("spark.master", "local")):
        return math.inf
    folders = os.environ.get("SPARK_LOCAL_DIRS") or settings.get("spark.local.dir") or tempfile.gettempdir()
    existing = (
        next(each for each in (path, *path.parents) if each.exists())
        for path in (Path(name).absolute() for name in folders.split(","))
    )
    return sum({path.stat().st_dev: shutil.disk_usage(path).free for path in existing}.values())
