"""Where an instruction should run. The estimates come from sizes alone, so a program is placed alike on every run.

They take the CPU at its best, which errs on its side.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.gpu.residence import OnGpu, seconds_to_move
from dmlrun_runtime.gpu.work import READING, stored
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
    """Gives the seconds that the GPU saves on a loop whose body is recorded."""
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


def work_of(call: Call, matrices: list[Any]) -> Work | None:
    """Estimates a call, with the reading of its inputs. Gives None for a view, which costs nothing."""
    work = call.estimate(matrices=matrices, **call.arguments) if call.estimate else READING
    return work and Work(work.cells + sum(map(stored, matrices)), *work[1:])
