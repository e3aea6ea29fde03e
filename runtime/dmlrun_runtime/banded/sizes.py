"""The sizes that steer work on bands."""

from dmlrun_runtime.banded.working import at_work
from dmlrun_runtime.core import memory


class Sizes:
    """In bytes, unless they say otherwise."""

    band = 2**23  # large enough to hide a kernel's call, and small enough for malloc to reuse
    small = 2**20  # not worth a shuffle or a cached copy; a vector up to this size stays on the driver
    inline = 2**16  # travels within a task
    broadcast = 2**27  # an operand that every task gets whole
    collected = 2**27  # by one job, as it all passes through the heap of the driver's JVM
    lineage = 64  # operators in a row, after which their result is checkpointed


def band_limit() -> int:
    back_end = at_work.get(None)
    return int(min(Sizes.band, back_end.runner.band_bytes())) if back_end else Sizes.band


def broadcast_limit() -> int:
    return min(Sizes.broadcast, memory.capacity() // 8)
