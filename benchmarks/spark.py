"""Times conjugate gradient, a Gram matrix and k-means under `-exec spark`, on dmlrun and on SystemDS 3.4.0.

    python -m benchmarks.spark [--runs 3] [--rows N] [NAME ...]

Both run on local[*] of the same Spark 3.5, from the pyspark wheel. A workload times its own work, without starting
Spark or making its data. The engines take turns, and the median is shown. The results must agree to 1e-6.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from math import isclose
from pathlib import Path

from benchmarks.processes import measure
from benchmarks.reference import MISSING, java_command, systemds_with_spark_jars
from benchmarks.speed import arguments_for, text_of

NAMES = ("conjugate_gradient", "normal_equations", "kmeans")
_OPENED = (
    "java.lang",
    "java.lang.invoke",
    "java.lang.ref",
    "java.io",
    "java.nio",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.net",
    "java.lang.reflect",
    "sun.nio.ch",
)
_PROPERTIES = (
    "master=local[*]",
    "app.name=reference",
    "ui.enabled=false",
    "driver.host=127.0.0.1",
    "driver.bindAddress=127.0.0.1",
)


def systemds_on_spark() -> list[str]:
    flags = [
        *(f"--add-opens=java.base/{each}=ALL-UNNAMED" for each in _OPENED),
        *(f"-Dspark.{each}" for each in _PROPERTIES),
    ]
    if not java_command():
        sys.exit(MISSING)
    if not (command := systemds_with_spark_jars("-Xmx16g", "-Xms4g", *flags)):
        sys.exit('SystemDS needs the jars of Spark 3.5: pip install "pyspark<4"')
    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rows", type=int, help="in place of each workload's own")
    options = parser.parse_args()
    engines = [systemds_on_spark(), [sys.executable, "-m", "dmlrun"]]
    print("| Workload | SystemDS s | dmlrun s | Speed-up | Whole process, SystemDS s | Whole process, dmlrun s |")
    print("| --- " * 6 + "|")
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            arguments = ["-exec", "spark", *arguments_for(text_of(name, options.rows), Path(folder))]
            settings = {"MASTER": "local[*]", "SPARK_LOCAL_IP": "127.0.0.1", "DMLRUN_CACHE_DIR": folder}
            rounds = [
                [measure([*each, *arguments], Path(folder), settings) for each in engines] for _ in range(options.runs)
            ]
        if not all(map(all, rounds)):
            sys.exit(f"{name} failed: {rounds}")
        theirs, ours = (sorted(runs)[options.runs // 2] for runs in zip(*rounds, strict=True))
        if not isclose(ours.result, theirs.result, rel_tol=1e-6):
            sys.exit(f"{name}: dmlrun gives {ours}, and SystemDS {theirs}")
        times = f"{theirs.seconds:.2f} | {ours.seconds:.2f} | {theirs.seconds / ours.seconds:.1f}x"
        print(f"| {name} | {times} | {theirs.process_seconds:.1f} | {ours.process_seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
