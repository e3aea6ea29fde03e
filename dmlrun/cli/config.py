"""SystemDS's XML settings. Most tune the JVM, Hadoop or SystemDS's own optimiser, and have no effect here."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from dmlrun_runtime.core.errors import FileError

_BOOLEAN = ("(?i)true|false", "true or false")
_COUNT = ("[1-9][0-9]{0,8}", "a positive integer")
# Those that apply, each with the pattern of its values and that in words.
_FORMS = {
    "sysds.cp.parallel.ops": _BOOLEAN,
    "sysds.optlevel": ("[0-7]", "a level from 0 to 7"),
    "sysds.defaultblocksize": _COUNT,
    "sysds.localtmpdir": (".+", "a folder"),
    "sysds.federated.timeout": (f"-1|{_COUNT[0]}", "-1 or a positive number of seconds"),
    "sysds.local.spark": _BOOLEAN,
    "sysds.local.spark.number.threads": (rf"\*|{_COUNT[0]}", "* or a positive integer"),
    "sysds.gpu.availableGPUs": ("-1|[0-9]{1,3}-[0-9]{1,3}|[0-9]+(,[0-9]+)*", "-1, a range or a list of devices"),
}


class Settings(NamedTuple):
    threads: int | None
    optimise: bool
    blocksize: int
    environment: dict[str, str]  # the variables that a back end takes such a setting from
    unused: list[str]


def read_settings(path: Path) -> Settings:
    try:
        given = {setting.tag: (setting.text or "").strip() for setting in ElementTree.parse(path).getroot()}
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise FileError(f"{path} is not XML: {error}") from None
    for name, (pattern, words) in _FORMS.items():
        if name in given and not re.fullmatch(pattern, given[name]):
            raise FileError(f"{path}: {name} must be {words}, found {given[name]!r}")
    return Settings(
        1 if given.get("sysds.cp.parallel.ops", "").lower() == "false" else None,
        given.get("sysds.optlevel") not in ("0", "1"),
        int(given.get("sysds.defaultblocksize", 1000)),
        _environment(given),
        [name for name in given if name not in _FORMS and not name.startswith("spark.")],
    )


def _environment(given: dict[str, str]) -> dict[str, str]:
    variables = {}
    if folder := given.get("sysds.localtmpdir"):
        variables["SPARK_LOCAL_DIRS"] = variables["DMLRUN_SCRATCH"] = folder
    if seconds := given.get("sysds.federated.timeout"):
        variables["DMLRUN_SITE_TIMEOUT"] = "Infinity" if seconds == "-1" else seconds
    if given.get("sysds.local.spark", "").lower() == "true":
        variables["MASTER"] = f"local[{given.get('sysds.local.spark.number.threads', '*')}]"
    if properties := [f"{name}={value}" for name, value in given.items() if name.startswith("spark.")]:
        flags = shlex.join(word for each in properties for word in ("--conf", each))
        variables["PYSPARK_SUBMIT_ARGS"] = f"{flags} {os.environ.get('PYSPARK_SUBMIT_ARGS', 'pyspark-shell')}"
    if (devices := given.get("sysds.gpu.availableGPUs", "-1")) != "-1":
        first, is_range, last = devices.partition("-")
        variables["CUDA_VISIBLE_DEVICES"] = (
            ",".join(map(str, range(int(first), int(last) + 1))) if is_range else devices
        )
    return variables
