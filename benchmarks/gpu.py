"""Times work on a GPU, in three parts.

    python -m benchmarks.gpu kernels [--cells N]               fused kernels beside a copy
    python -m benchmarks.gpu peers [--runs 5] [NAME ...]       workloads beside hand-written CuPy and jax.jit
    python -m benchmarks.gpu placement [--runs 5] [NAME ...]   every workload with and without -gpu

A workload times its own work, without making its data. After two runs, which compile, the median is shown.
dmlrun's results must agree to 1e-6 wherever it runs. A fused kernel and the copy are each run several times between
two waits, as in a loop.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

import dmlrun
from benchmarks.peers import by_cupy
from benchmarks.speed import WORKLOADS
from benchmarks.timing import Workload, chosen, print_header, print_row
from dmlrun_runtime.core.heap import keep_freed_memory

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
_WARMING_RUNS = 2  # as a loop is compiled only once it has run long enough


def _wait() -> None:
    sys.modules["cupy"].cuda.runtime.deviceSynchronize()


def _timed(work: Callable[[], object]) -> float:
    _wait()
    start = perf_counter()
    work()
    _wait()
    return perf_counter() - start


def _by_cupy(name: str) -> float:
    steps = by_cupy.on_cupy(name)()
    next(steps)
    return _timed(partial(next, steps, None))


def _by_jax(name: str) -> Callable[[], float]:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or it takes most of the device
    import jax

    from benchmarks.peers import by_jax

    run, data = getattr(by_jax, name)()
    run, data = jax.jit(run), jax.device_put(data)
    return partial(_timed, lambda: float(run(*data)))


def _medians(engines: Sequence[Callable[[], float]], runs: int) -> list[float]:
    """The engines take turns."""
    rounds = [[engine() for engine in engines] for _ in range(_WARMING_RUNS + runs)]
    return [*map(median, zip(*rounds[_WARMING_RUNS:], strict=True))]


def peers(names: Sequence[str], runs: int, folder: Path) -> str:
    """The peers' data starts on the device, and dmlrun's wherever `-gpu` has made it."""
    print_header("Workload", "CuPy ms", "JAX ms", "dmlrun ms", "Over CuPy", "Over JAX")
    ratios, wrong = [], ""
    for name in names:
        workload = Workload(name, folder)
        times = _medians([partial(_by_cupy, name), _by_jax(name), partial(workload.seconds, True)], runs)
        ratios.append([theirs / times[2] for theirs in times[:2]])
        print_row(name, *(f"{1e3 * each:.1f}" for each in times), *(f"{each:.2f}x" for each in ratios[-1]))
        wrong += workload.disagreement()
    print_row("Geometric mean", "", "", "", *(f"{geometric_mean(each):.2f}x" for each in zip(*ratios, strict=True)))
    return wrong


def placement(names: Sequence[str], runs: int, folder: Path) -> str:
    """A whole run includes making the data. A matrix that is made on one side may cross in the timed part."""
    print_header("Workload", "CPU ms", "-gpu ms", "Speed-up", "Whole run, CPU ms", "-gpu ms", "Speed-up")
    wrong = ""
    for name in names:
        workload, whole, cells = Workload(name, folder), {False: [], True: []}, []

        def run(gpu: bool, workload: Workload = workload, whole: dict[bool, list[float]] = whole) -> float:
            start, seconds = perf_counter(), workload.seconds(gpu)
            whole[gpu].append(perf_counter() - start)
            return seconds

        timed = _medians([partial(run, False), partial(run, True)], runs)
        for cpu, gpu in timed, [median(times[-runs:]) for times in whole.values()]:
            cells += f"{1e3 * cpu:.1f}", f"{1e3 * gpu:.1f}", f"{cpu / gpu:.2f}x"
        print_row(name, *cells)
        wrong += workload.disagreement()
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
    print_header("Fused kernel", "Columns", "GB/s", f"Of a copy's {copy_rate / 1e9:,.0f} GB/s")
    for script, cols, matrices in KERNELS:
        program = dmlrun.compile(script, ["X", "Y"], ["R"])
        inputs = {"X": x.reshape(-1, cols), "Y": y.reshape(-1, cols)}
        rate = 8 * cells * matrices / seconds(partial(program.run, inputs, gpu="force"))
        print_row(f"`{script}`", cols, f"{rate / 1e9:,.0f}", f"{rate / copy_rate:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["kernels", "peers", "placement"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cells", type=int, default=2**28, help="of each input of a fused kernel")
    options = parser.parse_intermixed_args()
    keep_freed_memory()
    try:
        dmlrun.run("", gpu=True)
    except dmlrun.DMLError as error:
        sys.exit(f"error: {error}")
    cuda = sys.modules["cupy"].cuda
    print(f"On {cuda.runtime.getDeviceProperties(cuda.Device().id)['name'].decode()}.\n")
    if options.part == "kernels":
        return kernels(options.cells)
    every = sorted(path.stem for path in WORKLOADS.rglob("*.dml"))
    part, default = (peers, [*by_cupy.WORKLOADS]) if options.part == "peers" else (placement, every)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(part(chosen(options.names, default), options.runs, Path(folder)) or None)


if __name__ == "__main__":
    main()
