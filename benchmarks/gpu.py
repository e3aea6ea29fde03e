"""Times the workloads on a GPU, beside dmlrun's CPU path and hand-written CuPy, and fused kernels beside a copy.

    python -m benchmarks.gpu [--runs 3] [--cells N] [NAME ...]

A workload times its own work, without making its data. After a first run, which compiles, the median is shown.
The GPU's results must agree with the CPU's to 1e-6. A fused kernel and the copy are each run several times between
two waits, as in a loop.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import sys
from collections.abc import Callable
from functools import partial
from math import isclose
from statistics import geometric_mean, median
from time import perf_counter

import dmlrun
from benchmarks import gpu_by_hand
from benchmarks.speed import WORKLOADS

# The script, the columns of its inputs X and Y, and how many matrices of their size it must read or write.
KERNELS = [
    ("R = 2 * X * Y + X - Y", 1, 3),
    ("R = sum((X - Y) ^ 2 * X)", 1, 2),
    ("R = (X - Y[1,]) * 2 + Y", 100, 3),
    ("R = rowSums(X * Y + 1)", 100, 2),
    ("R = colSums(X * Y + 1)", 1000, 2),
    ("R = t(X) %*% (X %*% t(Y[1,]))", 100, 1),
]
_REPEATS = 10


def _wait() -> None:
    sys.modules["cupy"].cuda.runtime.deviceSynchronize()


def _timed(work: Callable[[], object]) -> float:
    _wait()
    start = perf_counter()
    work()
    _wait()
    return perf_counter() - start


def _by_hand(name: str) -> float:
    steps = gpu_by_hand.on_cupy(name)()
    next(steps)
    return _timed(partial(next, steps, None))


def _by_dmlrun(program: dmlrun.Program, gpu: bool | str, results: list[float]) -> float:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        program.run(gpu=gpu)
    figures = dict(line.split(": ") for line in printed.getvalue().splitlines())
    results.append(float(figures["result"]))
    return float(figures["seconds"])


def workloads(names: list[str], runs: int) -> list[str]:
    """Gives those whose results differ."""
    wrong = []
    print("| Workload | CPU s | CuPy s | -gpu s | -gpu force s | First -gpu s | CuPy / -gpu | CPU / -gpu |")
    print("| --- " * 8 + "|")
    over_cupy: dict[str, list[float]] = {"-gpu": [], "-gpu force": []}
    for name in names:
        program, results = dmlrun.compile(WORKLOADS / f"{name}.dml"), []
        ours = [partial(_by_dmlrun, program, gpu, results) for gpu in (False, True, "force")]
        rounds = [[engine() for engine in (ours[0], partial(_by_hand, name), *ours[1:])] for _ in range(1 + runs)]
        if not all(isclose(result, results[0], rel_tol=1e-6) for result in results):
            wrong.append(f"{name}: the results of the CPU and the GPU differ: {results}")
        cpu, cupy, gpu, forced = times = [*map(median, zip(*rounds[1:], strict=True))]
        over_cupy["-gpu"].append(cupy / gpu)
        over_cupy["-gpu force"].append(cupy / forced)
        cells = " | ".join(f"{seconds:.4f}" for seconds in (*times, rounds[0][2]))
        print(f"| {name} | {cells} | {cupy / gpu:.2f}x | {cpu / gpu:.1f}x |", flush=True)
    print("\nThe goal is 1.5x CuPy. CuPy's data starts on the device, and that of -gpu wherever it was made.")
    for flag, ratios in over_cupy.items():
        print(f"{flag}: the geometric mean is {geometric_mean(ratios):.2f}x CuPy, and the least {min(ratios):.2f}x.")
    return wrong


def kernels(cells: int) -> None:
    import cupy

    def seconds(work: Callable[[], object]) -> float:
        def repeatedly() -> None:
            for _ in range(_REPEATS):
                work()

        work()
        return _timed(repeatedly) / _REPEATS

    cells -= cells % 1000
    x, y = (
        dmlrun.run(f"R = rand(rows={cells}, cols=1, seed={seed})", {"on": cupy.zeros(1)}, ["R"], gpu="force")["R"]
        for seed in (1, 2)
    )
    copy_rate = 16 * cells / seconds(x.copy)
    print(f"| Fused kernel | Columns | GB/s | Of a copy's {copy_rate / 1e9:,.0f} GB/s |\n| --- | --- | --- | --- |")
    for script, cols, matrices in KERNELS:
        program, inputs = (
            dmlrun.compile(script, ["X", "Y"], ["R"]),
            {"X": x.reshape(-1, cols), "Y": y.reshape(-1, cols)},
        )
        rate = 8 * cells * matrices / seconds(partial(program.run, inputs, gpu="force"))
        print(f"| `{script}` | {cols} | {rate / 1e9:,.0f} | {rate / copy_rate:.0%} |", flush=True)
    print("\nThe goal is 70%.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(gpu_by_hand.WORKLOADS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cells", type=int, default=2**28, help="of each input of a fused kernel")
    options = parser.parse_args()
    if unknown := set(options.names) - gpu_by_hand.WORKLOADS.keys():
        parser.error(f"there is no workload {unknown.pop()}; choose from {', '.join(gpu_by_hand.WORKLOADS)}")
    try:
        dmlrun.run("", gpu=True)
    except dmlrun.DMLError as error:
        sys.exit(f"error: {error}")
    cuda = sys.modules["cupy"].cuda
    print(f"On {cuda.runtime.getDeviceProperties(cuda.Device().id)['name'].decode()}.\n")
    kernels(options.cells)
    print()
    if wrong := workloads(options.names, options.runs):
        sys.exit("\n".join(wrong))


if __name__ == "__main__":
    main()
