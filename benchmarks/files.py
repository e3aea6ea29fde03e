"""Times reading and writing CSV and binary matrices, beside SystemDS 3.4.0.

    python -m benchmarks.files [--megabytes 100 1000] [--folder DIR] [--repeats 3]

Both engines run the same DML, each time in a new process, and time the one statement themselves: the JVM's start is
not counted. Both read the file that SystemDS wrote. Peak memory is that of dmlrun's whole process.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import Run, measure
from benchmarks.reference import MISSING, systemds_command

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
print("seconds: " + (time() - start) / 1e9)
"""
READ = """
start = time()
while (FALSE) {{}}
X = read("{name}")
print(as.scalar(X[{rows}, {cols}]))
while (FALSE) {{}}
print("seconds: " + (time() - start) / 1e9)
print(sum(X))
"""


def timed(command: list[str], script: str, folder: Path) -> Run:
    (folder / "timed.dml").write_text(script)
    return measure([*command, "-f", "timed.dml"], folder) or sys.exit(f"{command[0]} failed on:{script}")


def compare(reference: list[str], megabytes: float, repeats: int, folder: Path) -> dict[str, Run]:
    """Prints a row for each operation, and gives dmlrun's runs."""
    rows, runs = max(1, int(megabytes * 1e6 / 8 / COLUMNS)), {}
    for format in ("csv", "binary"):
        for verb, template in (("write", WRITE), ("read", READ)):

            def best(command: list[str], name: str, template: str = template, format: str = format) -> Run:
                script = template.format(rows=rows, cols=COLUMNS, name=name, format=format)
                return min(timed(command, script, folder) for _ in range(repeats))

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
        sys.exit(MISSING)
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
