"""Times the workloads as commands, on dmlrun and on SystemDS 3.4.0.

    python -m benchmarks.speed [--runs 3] [--rows N] [NAME ...]

A workload times its own work, without making its data. SystemDS runs with its operator fusion off and on, and its
better time counts. The engines take turns, and the median is shown. The results must agree to 1e-6.
"""

from __future__ import annotations

import argparse
import random
import re
import sys
import tempfile
from math import isclose
from pathlib import Path
from statistics import geometric_mean

from benchmarks.processes import Run, measure
from benchmarks.reference import MISSING, systemds_command

WORKLOADS = Path(__file__).with_name("workloads")
_FUSION = "<root><sysds.codegen.enabled>true</sysds.codegen.enabled></root>"


def write_table(path: Path, count: int) -> None:
    pick = random.Random(1).randrange
    rows = (
        f"city{pick(500)},item{pick(20000)},c{pick(6)},{pick(18, 90)},{pick(100, 50000) / 100}\n" for _ in range(count)
    )
    with path.open("w") as table:
        table.write("city,product,channel,age,amount\n")
        table.writelines(rows)


def text_of(name: str, rows: int | None = None) -> str:
    """`rows` replaces those of the first matrix that it makes, and of any other as tall."""
    text = (WORKLOADS / f"{name}.dml").read_text()
    if rows is None:
        return text
    own = re.search(r"rows=\d+", text) or sys.exit(f"--rows does not apply to {name}")
    return re.sub(rf"{own[0]}\b", f"rows={rows}", text)


def arguments_for(text: str, folder: Path, table_rows: int = 10**6) -> list[object]:
    (folder / "timed.dml").write_text(text)
    if "$table" not in text:
        return ["-f", "timed.dml"]
    write_table(folder / "table.csv", table_rows)
    return ["-f", "timed.dml", "-nvargs", "table=table.csv"]


def compare(name: str, reference: list[str], count: int, rows: int | None, folder: Path) -> dict[str, Run | None]:
    script = arguments_for(text_of(name, rows), folder)
    (folder / "fusion.xml").write_text(_FUSION)
    commands = {
        "plain": [*reference, *script],
        "fused": [*reference, "-config", "fusion.xml", *script],
        "ours": [sys.executable, "-m", "dmlrun", *script],
    }
    cache = {"DMLRUN_CACHE_DIR": str(folder / "cache")}
    medians = {"first": measure(commands["ours"], folder, cache)}
    rounds = [{key: measure(command, folder, cache) for key, command in commands.items()} for _ in range(count)]
    for key in commands:
        runs = sorted(filter(None, (each[key] for each in rounds)))
        medians[key] = runs[count // 2] if len(runs) == count else None
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=sorted(path.stem for path in WORKLOADS.glob("*.dml")))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rows", type=int, help="in place of each workload's own")
    options = parser.parse_args()
    if not (reference := systemds_command("-Xmx16g", "-Xms4g")):
        sys.exit(MISSING)
    print("| Workload | SystemDS s | dmlrun s | First run s | Speed-up | Peak MB, SystemDS | Peak MB, dmlrun |")
    print("| --- " * 7 + "|")
    speed_ups = []
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            runs = compare(name, reference, options.runs, options.rows, Path(folder))
        ours, plain, first = runs["ours"], runs["plain"], runs["first"]
        if not (ours and plain and first and isclose(ours.result or 0, plain.result or 0, rel_tol=1e-6)):
            sys.exit(f"{name}: dmlrun gives {ours}, and SystemDS {plain}")
        theirs = min(plain, runs["fused"] or plain)
        speed_ups.append(theirs.seconds / ours.seconds)
        times = " | ".join(f"{run.seconds:.3f}" for run in (theirs, ours, first))
        print(
            f"| {name} | {times} | {speed_ups[-1]:.1f}x | {theirs.peak / 1e6:.0f} | {ours.peak / 1e6:.0f} |", flush=True
        )
    print(f"\nGeometric mean: {geometric_mean(speed_ups):.1f}x SystemDS. Least: {min(speed_ups):.1f}x.")


if __name__ == "__main__":
    main()
