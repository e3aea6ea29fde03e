"""Where an instruction should run. The estimates come from sizes alone, so a program is placed alike on every run.

They take the CPU at its best, which errs on its side.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.gpu.residence import OnGpu, seconds_to_move
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.dnn import convolution, lstm, tensors
from dmlrun_runtime.kernels.generators import draw, generate
from dmlrun_runtime.kernels.layout import filters, indexing, reorganise, tables
from dmlrun_runtime.kernels.linalg import eigen, solvers
from dmlrun_runtime.kernels.matmul import products, selection
from dmlrun_runtime.kernels.statistics import quantiles
from dmlrun_runtime.kernels.weighted import operators
from dmlrun_runtime.state.placement import Call, Work

_CELL = 0.7 * rates.CELL
_COMPILED_CELLS = 1000  # a loop over no more can be compiled, and then makes no calls of NumPy
_SHARED = 0.7  # of a core's speed, that each further one adds


def _on_cpu(work: Work) -> float:
    alone = work.cells * _CELL + work.multiplications * rates.MULTIPLICATION
    threads = min(parallel.cores(), alone / _CELL * rates.CELL / rates.START_PYTHON_PART) if work.is_threaded else 1
    return alone / (1 + _SHARED * max(0, threads - 1))


def _on_device(work: Work) -> float:
    return work.cells * rates.GPU_CELL + work.multiplications * rates.GPU_MULTIPLICATION


@lru_cache(maxsize=4096)
def gain(work: Work) -> float:
    """What the GPU saves, or if negative loses, when the inputs are in both places."""
    return _on_cpu(work) - rates.GPU_CALL - work.launches * rates.GPU_LAUNCH - _on_device(work)


def gain_of_loop(steps: Sequence[Work], launches: int, iterations: int) -> float:
    """As `gain`, for a loop whose body is recorded."""
    each = sum(
        _on_cpu(work) + rates.NUMPY_CALL * (work.cells > _COMPILED_CELLS) * work.launches - _on_device(work)
        for work in steps
    )
    return iterations * (each - launches * rates.GPU_LAUNCH / 2) - rates.GPU_ENTER_LOOP


def is_worth_copying(cells: int, iterations: int) -> bool:
    """A recorded loop updates a copy, which should cost less than calling on the device in each iteration would."""
    return 2 * cells * rates.GPU_CELL < iterations * rates.GPU_CALL


class Ledger:
    """Moves values once the time lost by leaving them has reached the cost of the move.

    One pass over a matrix takes less time than copying it, so only work that repeats pays for the copy. Losses on the
    host are booked to the instruction, so that a loop whose values are all new moves too. Losses on the device are
    booked to the values, so that a few small steps do not fetch the temporaries of a large computation.
    """

    def __init__(self) -> None:
        self._lost: dict[int, float] = {}
        self._patience: dict[int, float] = {}  # it doubles at each move, as one that comes again did not last

    def prefers_gpu(self, site: object, gained: float, on_host: list[Any], on_device: list[OnGpu]) -> bool:
        """`site` is the instruction or group, and the lists have those of its inputs that are in one place only."""
        move = sum(map(seconds_to_move, on_host)) - sum(map(seconds_to_move, on_device))
        if gained > 0:
            if gained >= move:
                return True
            lost, patience = self._lost.get(id(site), 0.0) + gained, self._patience.get(id(site), 1.0)
            is_due = lost >= move * patience
            self._lost[id(site)], self._patience[id(site)] = (0.0, 2 * patience) if is_due else (lost, patience)
            return is_due
        for value in on_device:
            value.lost -= gained / len(on_device)
        return sum(value.lost for value in on_device) < -move


def stored(x: Any) -> int:
    """Its cells, or if it is sparse those that it stores."""
    return int(x.stored if type(x) is OnGpu else x.size)


def _is_sparse(x: Any) -> bool:
    return bool(stored(x) < x.shape[0] * x.shape[1])


def _product(left: Any, right: Any, transpose_left: bool, transpose_right: bool, **_: Any) -> Work:
    rows, cols = left.shape[transpose_left], right.shape[not transpose_right]
    count = min(stored(left) * cols, stored(right) * rows)
    return Work(rows * cols + count, 0, 4) if _is_sparse(left) or _is_sparse(right) else Work(rows * cols, count, 3)


def _batch_product(left: Any, right: Any, inner: int, **_: Any) -> Work:
    cells = stored(left) * right.shape[1] / max(1, inner) ** 2
    return Work(cells, cells * inner, 6)


def _convolution(images: int, channels: int, height: int, width: int, filters: int, **sizes: Any) -> Work:
    stops = images * height * width / max(1, sizes["stride_h"] * sizes["stride_w"])
    window = sizes["filter_h"] * sizes["filter_w"]
    return Work(stops * filters, stops * channels * filters * window, 20 + 3 * window)


def _recurrence(x: Any, weights: Any, out0: Any, **_: Any) -> Work:
    steps = x.shape[1] / max(1, weights.shape[0] - out0.shape[1])
    return Work(10 * steps * stored(out0), steps * x.shape[0] * stored(weights), 60 * steps)


def _filling(rows: int, cols: int, **_: Any) -> Work:
    """Zeros too, as the host pays for their pages when they are first used."""
    return Work(rows * cols, 0, 3)


def _sampling(x: Any, u: Any, **_: Any) -> Work:
    count = stored(x) * int(u.shape[1])
    return Work(count, 0, 12) if _is_sparse(x) else Work(stored(x), count, 12)


def _sorting(launches: int) -> Callable[..., Work]:
    def work(**arguments: Any) -> Work:
        rows = next((x.shape[0] for x in arguments.values() if hasattr(x, "shape")), 0)
        return Work(12 * rows, 0, launches)

    return work


_CONVOLUTIONS = (
    convolution.forward,
    convolution.forward_with_bias,
    convolution.filter_gradient,
    convolution.input_gradient,
)
_WEIGHTED = operators.product, operators.squared_loss, operators.cross_entropy, operators.sigmoid, operators.unary
# What a kernel does besides reading its inputs. Most do too little to count. Time that the device spends on steps
# that cannot run side by side, as for each row of an elimination, counts as launches.
_ARITHMETIC: dict[object, Callable[..., Work]] = {
    products.multiply: _product,
    selection.product: lambda left, right: _product(left, right, False, False),
    tensors.batch_product: _batch_product,
    products.self_product: lambda x, side: _product(x, x, side == "LEFT", side != "LEFT")._replace(launches=12),
    products.chain: lambda x, v, **_: Work(0, 2 * stored(x) * v.shape[1], 2),
    cellwise.outer: lambda left, right, **_: Work(left.shape[0] * right.shape[1]),
    solvers.solve: lambda left, right: Work(
        0, stored(left) * (left.shape[1] / 2 + right.shape[1]), 10 + left.shape[1] / 2, False
    ),
    solvers.inverse: lambda x: Work(0, stored(x) * x.shape[0], 40 + x.shape[0] / 2, False),
    eigen.eigen: lambda x: Work(0, 4 * stored(x) * x.shape[0], 40 + 2.2 * x.shape[0], False),
    draw.rand: lambda rows, cols, **_: Work(4 * rows * cols, 0, 4),
    generate.sequence: lambda first, last, step: Work(abs((last - first) / (step or 1.0)), 0, 3, False),
    reorganise.diagonal: lambda x: Work(x.shape[0] ** 2 if x.shape[0] <= reorganise.DENSE_DIAGONAL else 0, 0, 8),
    filters.remove_empty: lambda target, **_: Work(stored(target), 0, 30),
    reorganise.order: _sorting(40),
    **dict.fromkeys([quantiles.median, quantiles.quantile], _sorting(14)),
    **dict.fromkeys([tables.table, tables.table_of_rows], _sorting(80)),
    **dict.fromkeys([generate.fill, generate.from_data], _filling),
    **dict.fromkeys([lstm.forward, lstm.gradient], _recurrence),
    **dict.fromkeys(_CONVOLUTIONS, _convolution),
    **dict.fromkeys(_WEIGHTED, _sampling),
}
_PARTIAL = {indexing.read_cell, indexing.write_cell, indexing.write}  # they touch only a part of their first input
_VIEWS = {products.transpose, indexing.read, reorganise.reshape, generate.from_data}


def work_of(call: Call, matrices: list[Any]) -> Work | None:
    """None for a view, which costs nothing wherever its input is."""
    if call.kernel in _VIEWS and matrices:
        return None
    reading = sum(map(stored, matrices[1:] if call.kernel in _PARTIAL else matrices))
    if not (arithmetic := _ARITHMETIC.get(call.kernel)):
        return Work(reading, 0, 2)
    cells, *rest = arithmetic(**call.arguments)
    return Work(reading + cells, *rest)  # type: ignore[arg-type]
