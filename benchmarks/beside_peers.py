"""Times the workloads beside the same work in Numba, JAX, PyTorch, Polars and NumPy.

    python -m benchmarks.beside_peers [--runs 3] [--peers Numba ...] [NAME ...]

Each run is a new process. Numba and JAX compile in their first call, so every engine is timed on its second: for
dmlrun, a second `Program.run`. The engines take turns, and the median is shown. A speed-up is over the fastest peer.
"""

from __future__ import annotations

import argparse
import contextlib
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median
from timeit import timeit

from threadpoolctl import threadpool_limits

from benchmarks.peers import has_version
from benchmarks.speed import WORKLOADS
from benchmarks.timing import Workload, apart, chosen, print_header, print_row, unpin_blas

PEERS = {"Numba": "by_numba", "JAX": "by_jax", "PyTorch": "by_torch", "Polars": "by_polars", "NumPy": "by_numpy"}


def by_dmlrun(name: str) -> tuple[float, float]:
    workload = Workload(name, Path.cwd())
    return workload.seconds(), workload.seconds()


def by_peer(peer: str, name: str) -> float:
    version = getattr(import_module(f"benchmarks.peers.{PEERS[peer]}"), name)
    if peer == "NumPy":
        list(version())
        steps = version()
        next(steps)
        return timeit(partial(next, steps, None), number=1)
    run, data = version()
    if peer == "JAX":
        import jax

        compiled, data = jax.jit(run), jax.device_put(data)
        run = lambda *data: float(compiled(*data))  # noqa: E731 - it waits for the result
    if peer == "Numba":
        threadpool_limits(1, "blas")  # the cores are prange's
    run(*data)
    return timeit(partial(run, *data), number=1)


def compare(name: str, peers: list[str], runs: int) -> float:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rounds = [[*apart(by_dmlrun, name), *(apart(by_peer, peer, name) for peer in peers)] for _ in range(runs)]
    first, ours, *theirs = map(median, zip(*rounds, strict=True))
    best, peer = min(zip(theirs, peers, strict=True))
    print_row(name, peer, f"{best:.3f}", f"{ours:.3f}", f"{first:.3f}", f"{best / ours:.2f}x")
    return best / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=[*PEERS])
    options = parser.parse_args()
    unpin_blas()
    print_header("Workload", "Fastest peer", "Peer s", "dmlrun s", "First call s", "Speed-up")
    speed_ups = [
        compare(name, peers, options.runs)
        for name in chosen(options.names, sorted(path.stem for path in WORKLOADS.glob("*.dml")))
        if (peers := [peer for peer in options.peers if has_version(PEERS[peer], name)])
    ]
    slower = sum(each < 1 for each in speed_ups)
    print(f"\nGeometric mean: {geometric_mean(speed_ups):.2f}x. Slower on {slower} of {len(speed_ups)}.")


if __name__ == "__main__":
    main()
