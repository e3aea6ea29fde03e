"""A NumPy allocator that asks before it makes a large array. NumPy raises MemoryError if the answer is no."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_size_t, c_void_p
from typing import Any

from dmlrun_runtime.core import locks
from dmlrun_runtime.core.memory import LARGE
from dmlrun_runtime.core.numpy_handler import default_handler, set_handler
from dmlrun_runtime.jit.loop import JitPolicy, can_compile

# Each function takes a context and then so many words. The last `factors` of those multiply to the size.
_FUNCTIONS = {"malloc": (1, 1), "calloc": (2, 2), "realloc": (2, 1)}


class AskingAllocator:
    """It must outlive every array that it has made."""

    def __init__(self, has_room: Callable[[int], bool]) -> None:
        self._has_room = has_room
        self._code: list[Any] = []  # that the handler points to
        self._handler = default_handler()
        self._targets = (c_void_p * (2 * len(_FUNCTIONS)))()  # for each function: NumPy's own, and the one that asks
        self._handler.context = ctypes.addressof(self._targets)  # NumPy's own functions ignore it
        for at, (name, (words, factors)) in enumerate(_FUNCTIONS.items()):
            own = getattr(self._handler, name)
            self._targets[2 * at : 2 * at + 2] = [own, asking := self._asking(own, words, factors)]
            is_native = JitPolicy.mode != "never" and can_compile()
            setattr(self._handler, name, self._dispatcher(2 * at, words, factors) if is_native else asking)
        self._capsule = self._handler.capsule()

    def install(self) -> None:
        """It serves this thread's context, which the pool's threads take over with each job."""
        set_handler(self._capsule)

    def _asking(self, address: int, words: int, factors: int) -> int:
        types = (c_void_p, c_void_p, *[c_size_t] * words)
        allocate = PYFUNCTYPE(*types)(address)

        def ask(*arguments: int) -> Any:
            size = arguments[-1] * (arguments[-2] if factors == 2 else 1)
            try:
                with locks.settings:  # so that two threads are not promised the same room
                    return allocate(*arguments) if size < LARGE or self._has_room(size) else None
            except MemoryError:  # ctypes would return an arbitrary address
                return None

        self._code.append(callback := CFUNCTYPE(*types)(ask))
        return ctypes.cast(callback, c_void_p).value or 0

    def _dispatcher(self, target: int, words: int, factors: int) -> int:
        """Machine code that picks one of two targets by the size, so that a small array costs no call into Python."""
        from dmlrun_runtime.jit import machine

        parameters = ", ".join(["ptr %targets", *(f"i64 %word{at}" for at in range(words))])
        ir = f"""define ptr @{machine.SYMBOL}({parameters}) {{
            %size = mul i64 %word{words - 1}, {"%word0" if factors == 2 else 1}
            %is_small = icmp ult i64 %size, {LARGE}
            %at = select i1 %is_small, i64 {target}, i64 {target + 1}
            %slot = getelementptr ptr, ptr %targets, i64 %at
            %target = load ptr, ptr %slot
            %memory = call ptr %target({parameters})
            ret ptr %memory
        }}"""
        with locks.compiling:
            self._code.append(entry := machine.entry_of(ir, lambda: ir))
        return entry.address
