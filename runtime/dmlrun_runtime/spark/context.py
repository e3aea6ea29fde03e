"""The caller's SparkContext, or else one of our own, and Spark's failures as dmlrun's errors."""

from __future__ import annotations

import logging
import os
import re
import shutil
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import LimitError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.spark import settings

_LOOPBACK = "127.0.0.1"
_LOGGING = Path(__file__).with_name("log4j2.properties")
_DEFAULTS = {
    "spark.master": "local[*]",
    "spark.app.name": "dmlrun",
    "spark.ui.showConsoleProgress": "false",
    "spark.cleaner.periodicGC.interval": "1min",  # only a collection in the JVM frees old shuffle files
    "spark.cleaner.referenceTracking.cleanCheckpoints": "true",
    # Otherwise glibc hands each freed band back to the system, and the next one pays for every page again.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(2**25),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(2**26),
}
_ON_THIS_MACHINE = {
    "spark.ui.enabled": "false",
    "spark.driver.host": _LOOPBACK,
    "spark.driver.bindAddress": _LOOPBACK,
    "spark.python.daemon.module": "dmlrun_runtime.spark.daemon",
    "spark.shuffle.compress": "false",
    "spark.broadcast.compress": "false",
}
# The JVM only schedules and passes bytes on, so its optimising compiler would take the cores for nothing.
_QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=128m"
_CAUSE = re.compile(r"^(?:: |Caused by: )?[\w.]*(?:Error|Exception): (.+)$", re.M)


def active() -> Any:
    from pyspark import SparkContext, __version__

    if sys.version_info >= (3, 14) and __version__.startswith(("3.", "4.0.")):
        raise UnavailableError(f"PySpark {__version__} does not run on Python 3.14 or later", install_hint("spark"))
    return SparkContext._active_spark_context


def start() -> Any:
    """Starts a SparkContext, which serves all later runs and ends with the process."""
    from pyspark import SparkConf, SparkContext

    # It warns at its first call into the JVM, though rows cross as Arrow batches and never through pandas.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)
    if settings.is_submitted():
        with reported("Spark did not start"):
            return SparkContext()
    if not (home := os.environ.get("JAVA_HOME")) and not shutil.which("java"):
        raise UnavailableError("Spark needs Java 17, and there is no java on the PATH", "install it, or set JAVA_HOME")
    if home and not shutil.which("java", path=Path(home, "bin")):
        raise UnavailableError(f"Spark needs Java 17, and JAVA_HOME is {home}, which has no bin/java")
    chosen = settings.configured()
    ours, environment = dict(_DEFAULTS), {}
    if parallel.cores() < (os.cpu_count() or 1):
        ours["spark.master"] = f"local[{parallel.cores()}]"
    master = chosen.get("spark.master", ours["spark.master"])
    if settings.is_on_this_machine(master):
        ours |= _ON_THIS_MACHINE
        environment = {"SPARK_LOCAL_IP": _LOOPBACK, "PYSPARK_PYTHON": os.environ.get("PYSPARK_PYTHON", sys.executable)}
    if settings.is_on_this_machine(master) and not master.startswith("local-cluster"):
        ours["spark.authenticate"] = "true"  # so that other users of the machine cannot connect
    options = {key: value for key, value in ours.items() if key not in chosen}
    own_java = f"{chosen.get('spark.driver.extraJavaOptions', '')} {os.environ.get('SPARK_SUBMIT_OPTS', '')}"
    environment["SPARK_SUBMIT_OPTS"] = " ".join(
        [
            "" if "-XX:" in own_java else _QUICK_JVM,
            "" if (settings.folder() / _LOGGING.name).exists() else f"-Dlog4j.configurationFile={_LOGGING.as_uri()}",
            os.environ.get("SPARK_SUBMIT_OPTS", ""),
        ]
    )
    with _environment(environment), _own_interrupts(), reported("Spark did not start"):
        return SparkContext(conf=SparkConf().setAll([*options.items()]))


@contextmanager
def _own_interrupts() -> Iterator[None]:
    """PySpark's handler of Ctrl-C would talk to the JVM in the middle of another exchange with it."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)


def _is_no_interrupt(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is KeyboardInterrupt)


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def reported(problem: str = "Spark failed") -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    logging.root.addFilter(_is_no_interrupt)  # Py4J logs a traceback for each
    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        text = str(error)
        if "No module named 'dmlrun" in text:
            hint = "install it on every machine, and name that Python in PYSPARK_PYTHON"
            raise UnavailableError("Spark's executors do not have dmlrun", hint) from None
        if "OutOfMemoryError" in text:
            raise LimitError("Spark ran out of memory", "raise spark.driver.memory or spark.executor.memory") from None
        cause = (_CAUSE.findall(text) or [text.strip().partition("\n")[0]])[-1]
        raise UnavailableError(f"{problem}: {cause[:500]}") from None
