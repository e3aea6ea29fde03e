"""What kernels do besides reading their inputs. `work` in spec/gpu.yaml gives each kernel its estimate.

An estimate takes any of the kernel's arguments, and `matrices`, which lists those that are matrices. Time that the
device spends on steps that cannot run side by side, as for each row of an elimination, counts as launches.
"""

from __future__ import annotations

from typing import Any

from dmlrun_runtime.gpu.residence import OnGpu
from dmlrun_runtime.kernels.layout.reorganise import DENSE_DIAGONAL
from dmlrun_runtime.state.placement import Work

READING = Work(0, 0, 2)  # of a kernel with no estimate, which does too little else to count


def stored(x: Any) -> int:
    """Counts the cells of a matrix, or if it is sparse those that it stores."""
    return int(x.stored if type(x) is OnGpu else x.size)


def _is_sparse(x: Any) -> bool:
    return bool(stored(x) < x.shape[0] * x.shape[1])


def view(**_: Any) -> None:
    """The kernel always gives a view. An estimate of None says that it costs nothing, wherever its input is."""


def range_view(**_: Any) -> None:
    """The kernel gives a view of a range of rows and columns, which may be cheaper to move than the whole."""


def part(matrices: list[Any], **_: Any) -> Work:
    """The kernel touches only a part of its first input, so reading that does not count."""
    return Work(-sum(map(stored, matrices[:1])), 0, 2)


def product(left: Any, right: Any, transpose_left: bool, transpose_right: bool, **_: Any) -> Work:
    rows, cols = left.shape[transpose_left], right.shape[not transpose_right]
    count = min(stored(left) * cols, stored(right) * rows)
    return Work(rows * cols + count, 0, 4) if _is_sparse(left) or _is_sparse(right) else Work(rows * cols, count, 3)


def plain_product(left: Any, right: Any, **_: Any) -> Work:
    return product(left, right, False, False)


def batch_product(left: Any, right: Any, inner: int, **_: Any) -> Work:
    cells = stored(left) * right.shape[1] / max(1, inner) ** 2
    return Work(cells, cells * inner, 6)


def self_product(x: Any, side: str, **_: Any) -> Work:
    return product(x, x, side == "LEFT", side != "LEFT")._replace(launches=12)


def chain(x: Any, v: Any, **_: Any) -> Work:
    return Work(0, 2 * stored(x) * v.shape[1], 2)


def sampled_product(x: Any, u: Any, **_: Any) -> Work:
    count = stored(x) * int(u.shape[1])
    return Work(count, 0, 12) if _is_sparse(x) else Work(stored(x), count, 12)


def outer(left: Any, right: Any, **_: Any) -> Work:
    return Work(left.shape[0] * right.shape[1])


def solve(left: Any, right: Any, **_: Any) -> Work:
    return Work(0, stored(left) * (left.shape[1] / 2 + right.shape[1]), 10 + left.shape[1] / 2, False)


def inverse(x: Any, **_: Any) -> Work:
    return Work(0, stored(x) * x.shape[0], 40 + x.shape[0] / 2, False)


def eigen(x: Any, **_: Any) -> Work:
    return Work(0, 4 * stored(x) * x.shape[0], 40 + 2.2 * x.shape[0], False)


def convolution(images: int, channels: int, height: int, width: int, filters: int, **sizes: Any) -> Work:
    stops = images * height * width / max(1, sizes["stride_h"] * sizes["stride_w"])
    window = sizes["filter_h"] * sizes["filter_w"]
    return Work(stops * filters, stops * channels * filters * window, 20 + 3 * window)


def recurrence(x: Any, weights: Any, out0: Any, **_: Any) -> Work:
    steps = x.shape[1] / max(1, weights.shape[0] - out0.shape[1])
    return Work(10 * steps * stored(out0), steps * x.shape[0] * stored(weights), 60 * steps)


def fill(rows: int, cols: int, **_: Any) -> Work:
    """Zeros count too, as the host pays for their pages when they are first used."""
    return Work(rows * cols, 0, 3)


def view_or_fill(matrices: list[Any], rows: int, cols: int, **_: Any) -> Work | None:
    return None if matrices else fill(rows, cols)


def draw(rows: int, cols: int, **_: Any) -> Work:
    return Work(4 * rows * cols, 0, 4)


def sequence(first: float, last: float, step: float | None, **_: Any) -> Work:
    return Work(abs((last - first) / (step or 1.0)), 0, 3, False)


def diagonal(x: Any, **_: Any) -> Work:
    return Work(x.shape[0] ** 2 if x.shape[0] <= DENSE_DIAGONAL else 0, 0, 8)


def compaction(target: Any, **_: Any) -> Work:
    return Work(stored(target), 0, 30)


def sort(matrices: list[Any], **_: Any) -> Work:
    return Work(12 * matrices[0].shape[0] if matrices else 0, 0, 40)


def quantile(matrices: list[Any], **_: Any) -> Work:
    return sort(matrices)._replace(launches=14)


def table(matrices: list[Any], **_: Any) -> Work:
    return sort(matrices)._replace(launches=80)
