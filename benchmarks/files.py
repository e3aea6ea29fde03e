"""Times reading and writing CSV and binary matrices, beside SystemDS 3.4.0.

    python -m benchmarks.files [--megabytes 100 1000] [--folder DIR] [--repeats 3]

Both engines run the same DML, each time in a new process, and time the one statement themselves: the JVM's start is
not counted. Both read the file that SystemDS wrote. Peak memory is that of dmlrun's whole process.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

COLUMNS = 100

# The empty loops keep SystemDS from moving work across the readings of the clock.
WRITE = """
X = rand(rows={rows}, cols={cols}, seed=1)
while (FALSE) {{}}
print(sum(X))
while (FALSE) {{}}
start = time()
while (FALSE) {{}}
write(X, "{name}", format="{format}")
while (FALSE) {{}}
print("seconds " + (time() - start) / 1e9)
"""
READ = """
start = time()
while (FALSE) {{}}
X = read("{name}")
print(as.scalar(X[{rows}, {cols}]))
while (FALSE) {{}}
print("seconds " + (time() - start) / 1e9)
print(sum(X))
"""


class Run(NamedTuple):
    seconds: float
    peak: int  # bytes


def systemds_command(*java_flags: str) -> list[str] | None:
    """How to start the SystemDS of the installed `systemds` package. None without it, or without Java."""
    package, java = find_spec("systemds"), shutil.which("java")
    if not (package and package.origin and java):
        return None
    home = Path(package.origin).parent
    jars = os.pathsep.join([str(home / "SystemDS.jar"), str(home / "lib" / "*")])
    flags = ["--add-modules=jdk.incubator.vector", "-Dfile.encoding=UTF-8", *java_flags]
    return [java, *flags, "-cp", jars, "org.apache.sysds.api.DMLScript", "-exec", "singlenode"]


def measure(command: list[str], script: str, folder: Path) -> Run:
    (folder / "timed.dml").write_text(script)
    process = subprocess.Popen(
        [*command, "-f", "timed.dml"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert process.stdout
    output = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    if not (match := re.search(r"^seconds (\S+)", output, re.M)):
        sys.exit(f"{command[0]} failed:\n{output}")
    return Run(float(match[1]), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def compare(reference: list[str], megabytes: float, repeats: int, folder: Path) -> dict[str, Run]:
    """Prints a row for each operation, and gives dmlrun's runs."""
    rows, runs = max(1, int(megabytes * 1e6 / 8 / COLUMNS)), {}
    for format in ("csv", "binary"):
        for verb, template in (("write", WRITE), ("read", READ)):

            def best(command: list[str], name: str, template: str = template, format: str = format) -> Run:
                script = template.format(rows=rows, cols=COLUMNS, name=name, format=format)
                return min(measure(command, script, folder) for _ in range(repeats))

            theirs = best(reference, "theirs")
            ours = best([sys.executable, "-m", "dmlrun"], "ours" if verb == "write" else "theirs")
            runs[f"{verb} {format}"] = ours
            print(
                f"| {verb} {format} | {megabytes:g} MB | {theirs.seconds:.2f} s | {ours.seconds:.2f} s "
                f"| {theirs.seconds / ours.seconds:.1f}x | {ours.peak / 1e6:.0f} MB "
                f"| {ours.peak / (rows * COLUMNS * 8):.2f} |",
                flush=True,
            )
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[100, 1000], help="sizes of the matrix in memory")
    parser.add_argument("--folder", help="where the files go; it needs room for eight times the largest size")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    options = parser.parse_args()
    if not (reference := systemds_command("-Xmx16g", "-Xms4g")):
        sys.exit('this needs Java 17 and SystemDS: pip install ".[library]"')
    print("| Operation | Matrix | SystemDS | dmlrun | Speed-up | Peak memory | Peak / matrix |\n" + "| --- " * 7 + "|")
    results = []
    for megabytes in options.megabytes:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            results.append(compare(reference, megabytes, options.repeats, Path(folder)))
    if len(results) > 1:
        print(f"\nWith {options.megabytes[-1] / options.megabytes[0]:g} times the data:")
        for name, small in results[0].items():
            large = results[-1][name]
            print(f"- {name}: {large.seconds / small.seconds:.1f}x the time, {large.peak / small.peak:.1f}x the memory")


if __name__ == "__main__":
    main()
