"""A native loop over a range, whose parts run on all cores, and the space that each part has to itself."""

from __future__ import annotations

import ctypes
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from functools import cache
from math import prod
from struct import Struct
from typing import TYPE_CHECKING, Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit import fork_join
from dmlrun_runtime.jit.formulas import maximum, minimum
from dmlrun_runtime.jit.loop import NOT_CONTIGUOUS, Compiled, aligned, can_compile, type_name
from dmlrun_runtime.jit.primitives import LANES, Array, lanes, load, shuffle, store
from dmlrun_runtime.jit.two_sum import add_exactly

if TYPE_CHECKING:
    from dmlrun_runtime.jit.loop_ir import Function

_ARRAY = np.ndarray
_PART = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_char_p)
_WORK_PER_CELL = 0.25  # of clearing or merging


class ParallelLoop(Compiled):
    """A function of `first`, `last` and then arguments like a `Loop`'s. It is called with a `Split` for those two."""

    def __init__(self, code: Callable[..., Any] | Function, names: Mapping[str, Any]) -> None:
        super().__init__(code, names)
        self._compiled = cache(self._compile)

    def __call__(self, split: Split, *arguments: Any) -> None:
        classes: list[Any] = []
        words: list[Any] = []
        for argument in arguments:
            of = type(argument)
            if of is _ARRAY:
                if not argument.flags.forc:
                    raise ValueError(NOT_CONTIGUOUS)
                of, pair = argument.dtype, (id(argument), 0)
            elif of is PerPart:
                of, pair = argument.cells.dtype, (id(argument.cells), argument.stride * 8)
            else:
                pair = (bool(argument) if of is np.bool_ else argument), 0
            classes.append(of)
            words += pair
        address, function, pack = self._compiled(*classes)
        if split.threads == 1:
            function(0, 0, split.length, pack(*words))
        else:
            fork_join.run(address, pack(*words), split)

    def unchecked(self, *examples: Any) -> Callable[[Split, Iterable[Any]], None]:
        """Gives a quicker call, for arguments like these. A `PerPart` comes as its cells and its stride in bytes."""
        values = (x.cells if type(x) is PerPart else x for x in examples)
        classes: list[Any] = [x.dtype if type(x) is _ARRAY else type(x) for x in values]
        address, function, _ = self._compiled(*classes)
        pack = Struct("".join({PerPart: "qq", float: "d8x"}.get(type(x), "q8x") for x in examples)).pack

        def call(split: Split, arguments: Iterable[Any]) -> None:
            packed = pack(*[id(x) if type(x) is _ARRAY else x for x in arguments])
            if split.threads == 1:
                function(0, 0, split.length, packed)
            else:
                fork_join.run(address, packed, split)

        return call

    def run(self, steps: float, split: Split, *arguments: Any) -> None:
        """Runs in machine code if about this many simple statements are worth it, and otherwise as Python."""
        if self.should_compile(steps * rates.PYTHON_STEP):
            self(split, *arguments)
            return
        for part in range(split.parts):
            first, last = (split.length * end // split.parts for end in (part, part + 1))
            self._interpret(first, last, *(each.of(part) if type(each) is PerPart else each for each in arguments))

    def _compile(self, *classes: type | np.dtype[Any]) -> tuple[int, Callable[..., None], Callable[..., bytes]]:
        function = self._function(_PART, classes, as_part=True)
        return (
            function.entry.address,
            function,
            Struct("".join("dq" if type_name(of) == "float" else "qq" for of in classes)).pack,
        )


def parallel_loop(function: Callable[..., None], **names: Any) -> ParallelLoop:
    """Marks a function as `native` does."""
    return ParallelLoop(function, ChainMap(names, function.__globals__))


class Merge(IntEnum):
    SUM = 0
    COMPENSATED = 1  # the cells are followed by as many more, with what rounding lost
    PAIRS = 2  # each cell is followed by what rounding lost
    MIN = 3
    MAX = 4


_SUM, _COMPENSATED, _PAIRS, _MIN, _MAX = map(int, Merge)


class PerPart:
    """An argument that gives each part floats of its own, which start on a cache line and are not set."""

    def __init__(self, split: Split, size: int) -> None:
        self._parts, self._size = split.parts, size
        self.stride = (size // LANES + 2) * LANES  # with a line to spare, as processors fetch them in pairs
        self.cells = aligned(self._parts * self.stride)

    @classmethod
    def integers(cls, split: Split, size: int) -> PerPart:
        """Ints of 64 bits in place of the floats."""
        space = cls(split, size)
        space.cells = space.cells.view(np.int64)
        return space

    @classmethod
    def zeros(cls, split: Split, *shape: int) -> PerPart:
        space = cls(split, prod(shape))
        cleared = parallel.split(split.parts, len(space.cells) * _WORK_PER_CELL)
        if cleared.threads == 1 or not can_compile():
            space.cells.fill(0.0)
        else:
            _clear(cleared, space.cells, space.stride)
        return space

    def of(self, part: int) -> Any:
        return self.cells[part * self.stride : part * self.stride + self._size]

    def merged(self, how: Merge, start: int, count: int) -> Any:
        """Folds some cells of all the parts, in their order, into a vector."""
        size = count * (2 if how is Merge.COMPENSATED else 1)
        if self._parts == 1:
            return self.cells[start : start + size]
        out, split = np.empty(size), parallel.split(-(-count // LANES), size * self._parts * _WORK_PER_CELL)
        _merge(split, self.cells[start:], self._parts, self.stride, int(how), count, out)
        return out

    def total(self) -> Dense:
        parts = range(self._parts)
        total: Dense = self.merged(Merge.SUM, 0, self._size) if can_compile() else sum(map(self.of, parts))
        return total


@parallel_loop
def _clear(first: int, last: int, cells: Array, stride: int) -> None:
    for at in range(first * stride, last * stride, LANES):
        store(cells, at, lanes(0.0))


@parallel_loop
def _merge(first: int, last: int, cells: Array, parts: int, stride: int, how: int, count: int, out: Array) -> None:
    for at in range(first * LANES, last * LANES, LANES):
        some = count - at
        total, lost = load(cells, at, some), load(cells, at + count, some if how == _COMPENSATED else 0)
        for other in range(at + stride, at + parts * stride, stride):
            x = load(cells, other, some)
            if how == _COMPENSATED:
                total, lost = add_exactly(total, lost + load(cells, other + count, some), x)
            elif how == _PAIRS:
                total, lost = add_exactly(total, 0.0, x)
                total += shuffle(lanes(0.0), lost, 0, 8, 0, 10, 0, 12, 0, 14)
            else:
                total = total + x if how == _SUM else minimum(total, x) if how == _MIN else maximum(total, x)
        store(out, at, total, some)
        if how == _COMPENSATED:
            store(out, at + count, lost, some)
