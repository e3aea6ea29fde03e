"""Compiles CUDA source and launches its kernels."""

from __future__ import annotations

import signal
import sys
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import cupy

from dmlrun_runtime.gpu.driver import THREADS, Launcher

WARP = 32
BUSY_THREADS = 2**17  # about as many as fill a device
# A contracted a * b - c could turn an exact 0 into rounding error, and would undo a compensated sum.
# Products ask for fma() themselves.
OPTIONS = ("--fmad=false", "--std=c++17")
_REGISTERS = 2**16  # of a multiprocessor
_MOST_BLOCKS = 8  # that it holds at once
_LETTERS = {float: "d", int: "q", bool: "q"}


@cache
def source_of(name: str) -> str:
    return files(__package__).joinpath("cuda", name).read_text(encoding="utf-8")


@lru_cache(maxsize=4096)
def _module(source: str) -> Any:
    return cupy.RawModule(code=source_of("formulas.cuh") + source_of("folds.cuh") + source, options=OPTIONS)


@lru_cache(maxsize=4096)
def kernel(source: str, name: str) -> Any:
    """CuPy compiles it for each device that it runs on, and keeps the machine code on disk."""
    return _module(source).get_function(name)


def restore_interrupts() -> None:
    """NVRTC's first compilation reinstalls the handlers of these signals so that they no longer end a wait."""
    if sys.platform != "win32":
        for number in signal.SIGINT, signal.SIGTERM:
            signal.siginterrupt(number, True)


@lru_cache(maxsize=4096)
def _launcher(file: str, name: str, letters: str, device: int) -> Launcher:
    return Launcher(kernel(source_of(file), name), letters)


def launch(file: str, name: str, threads: int, *arguments: Any) -> None:
    """Runs a kernel of a file in `cuda/` on at least that many threads, with numbers and device arrays."""
    if threads:
        letters = "".join([_LETTERS.get(type(x), "P") for x in arguments])
        words = [x if type(x) in _LETTERS else x.data.ptr for x in arguments]
        _launcher(file, name, letters, cupy.cuda.runtime.getDevice()).launch(-(-threads // THREADS), *words)


def resident_blocks(compiled: Any) -> int:
    """How many blocks of a kernel run at once. A grid of that size leaves no multiprocessor waiting for another."""
    registers = -(-int(compiled.num_regs) // 8) * 8  # a thread gets them in eights
    each = _REGISTERS // (THREADS * registers)
    return _multiprocessors(cupy.cuda.Device().id) * max(1, min(each, _MOST_BLOCKS))


@cache
def _multiprocessors(device: int) -> int:
    return int(cupy.cuda.Device(device).attributes["MultiProcessorCount"])


def fold_type(reducer: str) -> str:
    """The name of a reducer's struct: SUM_PROD is SumProd."""
    return reducer.title().replace("_", "")


def lanes_for(cells: float) -> int:
    """The power of two, up to a warp, that leaves each lane at most four of that many cells."""
    return min(WARP, 1 << max(0, int(-(-cells // 4)) - 1).bit_length())


def steps_of(x: Any) -> list[int]:
    """Gives an array's strides, in cells."""
    return [stride // 8 for stride in x.strides]
