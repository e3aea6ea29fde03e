"""Starts the back end, or says what it lacks."""

from __future__ import annotations

from dmlrun_runtime.errors import UnavailableError
from dmlrun_runtime.placement import BackEnd, Places

_INSTALL = 'pip install "dmlrun[cuda12]", or "dmlrun[cuda13]" if nvidia-smi shows CUDA 13'


def start(places: Places) -> BackEnd:
    try:
        import cupy
    except ImportError as error:
        problem = "is not installed" if error.name == "cupy" else f"does not load: {_first_line(error)}"
        raise UnavailableError(f"the GPU needs CuPy, which {problem}", _INSTALL) from None
    try:
        cupy.cuda.runtime.getDeviceCount()  # it raises if there is none
        cupy.cuda.nvrtc.getVersion()
    except (RuntimeError, ImportError, OSError) as error:
        hint = f"it needs an NVIDIA GPU with its driver, and then {_INSTALL}"
        raise UnavailableError(f"CuPy finds no GPU that it can use ({_first_line(error)})", hint) from None
    from dmlrun_runtime.gpu.serving import Gpu

    return Gpu(places)


def _first_line(error: Exception) -> str:
    return next((line.strip() for line in str(error).splitlines() if line.strip("= ")), type(error).__name__)
