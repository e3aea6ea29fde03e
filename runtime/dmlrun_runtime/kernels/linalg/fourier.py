"""Discrete Fourier transforms. A complex matrix is a real and an imaginary one."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.kernels.linalg.checks import require_cells


def transform(real: Dense, inverse: bool, by_row: bool, imaginary: Dense | None = None) -> tuple[Dense, Dense]:
    """Transforms in two dimensions, or each row on its own."""
    spectrum = _of_rows(_signal(real, imaginary), inverse)
    return _parts(spectrum if by_row else _of_rows(spectrum.T, inverse).T)


def short_time(real: Dense, window: int, overlap: int, imaginary: Dense | None = None) -> tuple[Dense, Dense]:
    """The transforms of each row's windows, side by side. The last window is filled up with zeros."""
    signal = _signal(real, imaginary)
    rows, cols = signal.shape
    if not 0 <= overlap < window:
        raise ArgumentError(f"stft needs an overlap from 0 to below the window size, found {overlap} and {window}")
    step = window - overlap
    count = max(1, -((overlap - cols) // step))
    memory.require_dense(rows, count * window)
    padded = np.pad(signal, ((0, 0), (0, count * step + overlap - cols)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, window, axis=1)[:, ::step]
    return _parts(_of_rows(windows.reshape(-1, window), inverse=False).reshape(rows, -1))


def _signal(real: Dense, imaginary: Dense | None) -> Any:
    require_cells("a Fourier transform", real)
    if imaginary is None:
        return real
    if imaginary.shape != real.shape:
        raise ShapeError(f"the real part is {size_text(real)}, but the imaginary part is {size_text(imaginary)}")
    signal = real.astype(np.complex128)
    signal.imag = imaginary
    return signal


def _of_rows(signal: Any, inverse: bool) -> Any:
    spectrum = np.empty_like(signal, dtype=np.complex128)
    function = np.fft.ifft if inverse else np.fft.fft
    parallel.map_ranges(
        lambda start, stop: function(signal[start:stop], out=spectrum[start:stop]), len(signal), 4 * signal.size
    )
    return spectrum


def _parts(spectrum: Any) -> tuple[Dense, Dense]:
    return spectrum.real.copy(), spectrum.imag.copy()
