"""Times conjugate gradient over two sites on loopback, and SystemDS 3.4.0 with two workers of its own.

    python -m benchmarks.sites [--runs 3] [--cols 100] [--steps 100] [ROWS ...]

Both read the same binary files. The servers stay up between runs, and each engine has one run that does not count.
"Loop" is the time of the iterations, and "whole" that of the coordinator's process. The results must agree to 1e-6.
"""

from __future__ import annotations

import argparse
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import isclose
from pathlib import Path

import dmlrun
from benchmarks.processes import Run, measure
from benchmarks.reference import MISSING, java_command, systemds_command

HERE = Path(__file__).resolve().parent
DMLRUN = [sys.executable, "-m", "dmlrun"]
# The columns' scales differ, so that the residual does not fall to zero before the last step.
_DATA = """
X = rand(rows=$rows, cols=$cols, min=-1, max=1, seed=$seed) * t(1 + 3 * seq(1, $cols) / $cols)
write(X, $root + "/X", format="binary")
write(rowSums(X) + rand(rows=$rows, cols=1, seed=$seed + 2), $root + "/y", format="binary")
"""


@contextmanager
def server(command: Sequence[object], root: Path) -> Iterator[str]:
    """Gives its address."""
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen([*map(str, command)], cwd=root, stdout=log, stderr=log)
        try:
            while not (found := re.search(r"listening on (127\.0\.0\.1:\d+)", text := Path(log.name).read_text())):
                if process.poll() is not None:
                    sys.exit(f"a server did not start:\n{text}")
                time.sleep(0.05)
            yield found[1]
        finally:
            process.kill()
            process.wait()


@contextmanager
def coordinator(
    engine: Sequence[object], site: Sequence[object], roots: list[Path], sizes: list[str]
) -> Iterator[list[object]]:
    """Gives the command that runs the script, while its two servers are up."""
    with ExitStack() as servers:
        first, second = (servers.enter_context(server(site, root)) for root in roots)
        yield [*engine, "-f", HERE / "sites.dml", "-nvargs", f"first={first}", f"second={second}", *sizes]


def median_run(command: list[object], folder: Path, count: int) -> Run:
    runs = [measure(command, folder) for _ in range(count + 1)]
    if None in runs:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return sorted(filter(None, runs[1:]))[count // 2]


def traffic(command: list[object]) -> tuple[int, int]:
    """The bytes to and from both sites in a whole run, without gRPC's framing."""
    report = subprocess.run([*map(str, command), "-stats"], capture_output=True, text=True, check=True).stderr
    lines = re.findall(r"([\d,]+) +([\d,]+) +127\.0\.0\.1:\d+$", report, re.MULTILINE)
    sent, received = (sum(int(number.replace(",", "")) for number in column) for column in zip(*lines, strict=True))
    return sent, received


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--cols", type=int, default=100)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    systemds, java = systemds_command("-Xmx2g"), java_command("-Xmx6g")
    if not (systemds and java):
        sys.exit(MISSING)
    os.environ["DMLRUN_TOKEN"] = secrets.token_hex()
    print("| Rows | Loop s, SystemDS | dmlrun | Speed-up | Whole s, SystemDS | dmlrun | Bytes sent | Bytes received |")
    print("| --- " * 8 + "|")
    for rows in options.rows:
        half = rows // 2
        sizes = [f"rows={2 * half}", f"cols={options.cols}", f"steps={options.steps}"]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            roots = [folder / "first", folder / "second"]
            for seed, root in enumerate(roots):
                dmlrun.run(_DATA, args={"rows": half, "cols": options.cols, "seed": seed, "root": root})
            allowed = ["--allow", HERE / "sites.dml", "-nvargs", "first=first", "second=second", *sizes]
            with coordinator(DMLRUN, [*DMLRUN, "-w", 0, "--root", ".", *allowed], roots, sizes) as command:
                ours, (sent, received) = median_run(command, folder, options.runs), traffic(command)
            with coordinator(systemds, [*java, HERE / "LoopbackWorker.java"], roots, sizes) as command:
                theirs = median_run(command, folder, options.runs)
        if not isclose(ours.result or 0, theirs.result or 1, rel_tol=1e-6):
            sys.exit(f"dmlrun gives {ours.result}, and SystemDS {theirs.result}")
        loop = f"{theirs.seconds:.3f} | {ours.seconds:.3f} | {theirs.seconds / ours.seconds:.1f}x"
        whole = f"{theirs.process_seconds:.2f} | {ours.process_seconds:.2f}"
        print(f"| {2 * half:,} | {loop} | {whole} | {sent:,} | {received:,} |", flush=True)


if __name__ == "__main__":
    main()
