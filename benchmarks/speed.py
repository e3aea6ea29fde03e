"""Times the workloads on dmlrun, on SystemDS 3.4.0 and, where there is a version, as hand-written NumPy.

    python -m benchmarks.speed [--runs 3] [NAME ...]

A workload times its own work, without making its data. SystemDS runs with its operator fusion off and on, and its
better time counts. The engines take turns, and the median is shown. The results must agree to 1e-6.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from math import isclose
from pathlib import Path
from statistics import geometric_mean

from benchmarks.processes import Run, measure
from benchmarks.reference import MISSING, systemds_command

WORKLOADS = Path(__file__).with_name("workloads")
_FUSION = "<root><sysds.codegen.enabled>true</sysds.codegen.enabled></root>"


def _write_table(path: Path, count: int) -> None:
    pick = random.Random(1).randrange
    rows = (
        f"city{pick(500)},item{pick(20000)},c{pick(6)},{pick(18, 90)},{pick(100, 50000) / 100}\n" for _ in range(count)
    )
    with path.open("w") as table:
        table.write("city,product,channel,age,amount\n")
        table.writelines(rows)


def arguments_for(workload: Path, folder: Path, table_rows: int = 10**6) -> list[object]:
    if "$table" not in workload.read_text():
        return ["-f", workload]
    _write_table(folder / "table.csv", table_rows)
    return ["-f", workload, "-nvargs", "table=table.csv"]


def compare(name: str, reference: list[str], count: int, folder: Path) -> dict[str, Run | None]:
    script = arguments_for(WORKLOADS / f"{name}.dml", folder)
    (folder / "fusion.xml").write_text(_FUSION)
    commands = {
        "plain": [*reference, *script],
        "fused": [*reference, "-config", "fusion.xml", *script],
        "numpy": [sys.executable, WORKLOADS / "by_hand.py", name],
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
    options = parser.parse_args()
    if not (reference := systemds_command("-Xmx16g", "-Xms4g")):
        sys.exit(MISSING)
    print(
        "| Workload | SystemDS s | NumPy s | dmlrun s | First run s | Speed-up | Peak MB, SystemDS | Peak MB, dmlrun |"
    )
    print("| --- " * 8 + "|")
    speed_ups, over_numpy = [], []
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            runs = compare(name, reference, options.runs, Path(folder))
        ours, plain, first, numpy = runs["ours"], runs["plain"], runs["first"], runs["numpy"]
        if not (ours and plain and first and isclose(ours.result or 0, plain.result or 0, rel_tol=1e-6)):
            sys.exit(f"{name}: dmlrun gives {ours}, and SystemDS {plain}")
        theirs = min(plain, runs["fused"] or plain)
        speed_ups.append(theirs.seconds / ours.seconds)
        over_numpy += [numpy.seconds / ours.seconds] if numpy else []
        times = " | ".join(f"{run.seconds:.3f}" if run else "-" for run in (theirs, numpy, ours, first))
        print(
            f"| {name} | {times} | {speed_ups[-1]:.1f}x | {theirs.peak / 1e6:.0f} | {ours.peak / 1e6:.0f} |", flush=True
        )
    beside_numpy = f", {geometric_mean(over_numpy):.1f}x NumPy" if over_numpy else ""
    print(f"\nGeometric mean: {geometric_mean(speed_ups):.1f}x SystemDS{beside_numpy}. Least: {min(speed_ups):.1f}x.")


if __name__ == "__main__":
    main()
