"""Copies arrays between the host and the device.

The driver copies ordinary memory on one thread. A large array instead goes through two pinned buffers: all cores fill
or empty one while the other crosses.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.core import parallel

STAGED_FROM = 2**22  # bytes
BUFFER = 2**24


@cache
def _buffers(size: int) -> Any:
    return np.frombuffer(cupy.cuda.alloc_pinned_memory(2 * size), np.uint8, 2 * size).reshape(2, size)


def _pieces(host: Any, device: Any) -> list[tuple[Any, Any, Any]]:
    """Cuts contiguous arrays of one layout into pieces, each on the host, in a buffer and on the device."""
    host, device = ((x if host.flags.c_contiguous else x.T).reshape(-1) for x in (host, device))
    buffers = _buffers(BUFFER).view(host.dtype)
    step = min(buffers.shape[1], -(-len(host) // 2))
    spans = (slice(start, min(start + step, len(host))) for start in range(0, len(host), step))
    return [(host[span], buffers[n % 2, : span.stop - span.start], device[span]) for n, span in enumerate(spans)]


def _copy(target: Any, source: Any) -> None:
    parallel.map_ranges(lambda start, stop: np.copyto(target[start:stop], source[start:stop]), len(target), len(target))


def upload(x: Any, dtype: type) -> Any:
    """Not `cupy.asarray`, which would keep a pinned buffer of the same size on the host."""
    order: Any = "F" if x.flags.f_contiguous and not x.flags.c_contiguous else "C"
    out, x = cupy.empty(x.shape, dtype, order), np.asarray(x, dtype, order)
    if x.nbytes >= STAGED_FROM:
        stream = cupy.cuda.get_current_stream()
        for host, buffer, device in _pieces(x, out):
            _copy(buffer, host)
            stream.synchronize()  # the other buffer is then free for the next piece
            device.set(buffer)
        stream.synchronize()
    elif x.size:
        out.set(x)
    return out


def download(x: Any) -> Any:
    if x.nbytes < STAGED_FROM:
        return x.get(order="A")
    if not (x.flags.c_contiguous or x.flags.f_contiguous):
        x = cupy.ascontiguousarray(x)
    out, stream = np.empty(x.shape, x.dtype, "C" if x.flags.c_contiguous else "F"), cupy.cuda.get_current_stream()
    arrived = None
    for host, buffer, device in _pieces(out, x):
        device.get(out=buffer, blocking=False)
        if arrived:
            _copy(*arrived)
        stream.synchronize()
        arrived = host, buffer
    _copy(host, buffer)
    return out
