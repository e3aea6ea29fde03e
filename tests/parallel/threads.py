"""Runs kernels as a machine with some number of cores would."""

from contextlib import contextmanager
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from dmlrun_runtime import parallel
from dmlrun_runtime.kernels import copies, dense_products


@contextmanager
def on_threads(count):
    with patch.object(parallel, "cores", lambda: count), threadpool_limits(count, "blas"):
        yield


@contextmanager
def sharing_small_work():
    with (
        patch.object(parallel, "WORK_PER_THREAD", 512),
        patch.object(copies, "THREADED_FROM", 64),
        patch.object(dense_products, "THREADED_FROM", 512),
    ):
        yield
