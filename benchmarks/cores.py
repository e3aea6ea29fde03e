"""Times the workloads on more and more threads, beside Numba and scikit-learn on as many.

    python -m benchmarks.cores [--threads 1 4 16] [--runs 3] [--no-peers] [NAME ...]

Each engine runs each workload in a process of its own, set up as the command sets up its own. After a first run, which
compiles, the best run counts. Runs on one number of threads stop early once they have taken a second.
dmlrun's results must agree to 1e-6 on any number of threads, and a time is NaN if more cores were busy than allowed.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib import import_module
from math import nan
from pathlib import Path
from time import perf_counter, process_time
from timeit import timeit

from threadpoolctl import threadpool_limits

from benchmarks.peers import has_version
from benchmarks.timing import Workload, apart, chosen, print_header, print_row, unpin_blas
from dmlrun.process import shorten_blas_spinning
from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.heap import keep_freed_memory

# The others are loops over scalars and small matrices, in which each step needs the last.
WORKLOADS = """bootstrap conjugate_gradient convolution encode_table glm_logit group_statistics heat_diffusion kmeans
library_clustering library_models line_search_svm monte_carlo msvm multilogreg nearest_neighbours nonnegative_factors
normal_equations option_pricing pagerank pca perceptron sparse_classifier sparse_factorization""".split()  # noqa: SIM905
_PEERS = {"Numba": "by_numba", "scikit-learn": "by_sklearn"}
_ENOUGH_SECONDS = 1.0
_SPARE_CORES = 0.5  # for threads that still spin after the runs on more of them


def _best(run: Callable[[], float], limit: Callable[[int], object], threads: Sequence[int], runs: int) -> list[float]:
    """From the most threads down, as some pools cannot grow past the size that they start with."""
    best = {}
    for count in sorted(threads, reverse=True):
        limit(count)
        if not best:
            run()
        started, used = perf_counter(), process_time()
        times = [run()]
        while len(times) < runs and perf_counter() - started < _ENOUGH_SECONDS:
            times.append(run())
        if (busy := (process_time() - used) / (perf_counter() - started)) > count + _SPARE_CORES:
            print(f"a run on {count} threads kept {busy:.1f} cores busy", file=sys.stderr)
            times = [nan]
        best[count] = min(times)
    return [best[count] for count in threads]


def _by_dmlrun(name: str, threads: Sequence[int], runs: int) -> tuple[list[float], str]:
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as folder:
        workload = Workload(name, Path(folder))
        return _best(workload.seconds, parallel.limit_cores, threads, runs), workload.disagreement()


def _by_peer(peer: str, name: str, threads: Sequence[int], runs: int) -> list[float]:
    keep_freed_memory()
    module = import_module(f"benchmarks.peers.{peer}")
    run, data = getattr(module, name)()
    limit = threadpool_limits
    if peer == "by_numba":
        threadpool_limits(1, "blas")  # the cores are prange's
        limit = sys.modules["numba"].set_num_threads
    return _best(lambda: timeit(lambda: run(*data), number=1), limit, threads, runs)


def _print(name: str, engine: str, times: Sequence[float]) -> None:
    print_row(name, engine, *(f"{each:.3f}" for each in times), f"{times[0] / times[-1]:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 4, 16])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    names, wrong = chosen(options.names, WORKLOADS), ""
    threads = sorted({min(count, parallel.cores()) for count in options.threads})
    unpin_blas()
    shorten_blas_spinning()
    print_header("Workload", "Engine", *(f"{count} s" for count in threads), f"{threads[-1]} over {threads[0]}")
    for name in names:
        times, disagreement = apart(_by_dmlrun, name, threads, options.runs)
        _print(name, "dmlrun", times)
        wrong += disagreement
        for title, peer in () if options.no_peers else _PEERS.items():
            if has_version(peer, name):
                _print("", title, apart(_by_peer, peer, name, threads, options.runs))
    sys.exit(wrong or None)


if __name__ == "__main__":
    main()
