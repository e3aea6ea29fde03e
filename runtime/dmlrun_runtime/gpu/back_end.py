"""Starts the back end, or says what it lacks."""

from __future__ import annotations

from dmlrun_runtime.gpu.availability import unavailable
from dmlrun_runtime.state.placement import BackEnd, Places


def start(places: Places) -> BackEnd:
    try:
        import cupy

        cupy.cuda.runtime.getDeviceCount()  # it raises if there is none
        cupy.cuda.nvrtc.getVersion()
    except (ImportError, RuntimeError, OSError) as error:
        raise unavailable(error) from None
    from dmlrun_runtime.gpu.serving import Gpu

    return Gpu(places)
