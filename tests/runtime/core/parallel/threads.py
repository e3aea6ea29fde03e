"""Runs kernels as a machine with some number of cores would."""

from contextlib import contextmanager
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from dmlrun_runtime.core import parallel
from dmlrun_runtime.kernels.layout import copies, sparse_building
from dmlrun_runtime.kernels.matmul import dense_products, sparse_tiles
from dmlrun_runtime.numerics import ordering, selection, sorting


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
        patch.object(sparse_building, "NATIVE_FROM", 1),
        patch.multiple(sparse_tiles, _BAND_CELLS=256, _PANEL_CELLS=64, _CACHED_CELLS=2, _BANDS_PER_CORE=1),
        patch.multiple(ordering, _PACKED_FROM=4, _BLOCK=1000),
        patch.object(selection, "_BRACKETED_FROM", 100),
        patch.object(sorting, "_NATIVE_FROM", 1),
    ):
        yield
