"""Runs kernels as a machine with some number of cores would."""

from contextlib import contextmanager
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from dmlrun_runtime.core import parallel
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.matmul import dense_products


@contextmanager
def on_threads(count):
    """BLAS only seems to have so many, as its own threads crawl if they outnumber the cores."""
    serial_blas = parallel.serial_blas

    class SerialBlas:
        def __enter__(self):
            serial_blas.__enter__()
            return count

        __exit__ = staticmethod(serial_blas.__exit__)

    with (
        threadpool_limits(min(count, parallel.cores()), "blas"),
        patch.object(parallel, "cores", lambda: count),
        patch.object(parallel, "serial_blas", SerialBlas()),
    ):
        yield


@contextmanager
def sharing_small_work():
    with (
        patch.object(parallel, "WORK_PER_THREAD", 512),
        patch.object(copies, "THREADED_FROM", 64),
        patch.object(dense_products, "THREADED_FROM", 512),
        patch.object(dense_products, "TILED_ABOVE", 1024),
    ):
        yield
