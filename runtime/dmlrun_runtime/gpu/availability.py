"""Says why no GPU can be used. It does not need CuPy."""

from __future__ import annotations

from dmlrun_runtime.core.errors import UnavailableError
from dmlrun_runtime.core.extras import install_hint

_INSTALL = f'{install_hint("cuda12")}, or ".[cuda13]" if nvidia-smi shows CUDA 13'


def unavailable(error: Exception) -> UnavailableError:
    first_line = next((line.strip() for line in str(error).splitlines() if line.strip("= ")), type(error).__name__)
    cause = "CuPy is not installed" if getattr(error, "name", None) == "cupy" else f"CuPy says {first_line[:160]!r}"
    return UnavailableError(f"no GPU can be used: {cause}", f"with an NVIDIA GPU and its driver, {_INSTALL}")
