"""A tape: a list of launches on symbols, whose addresses are known only when it runs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from dmlrun_runtime.core import memory
from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.driver import Launcher
from dmlrun_runtime.gpu.views import StridedView, Unrecordable

_MOST_TEMPORARY = 2**28  # bytes; they all live to the end, and more work than this hides the host's time anyway


class TapeSlot:
    """An argument that is known only when the tape runs: an address, or with the letter d a number."""

    def __init__(self, letter: str = "P", base: TapeSlot | None = None, offset: int = 0) -> None:
        """An address may lie `offset` bytes past another."""
        self.letter = letter
        self.root: TapeSlot = base.root if base else self
        self.offset: int = base.offset + offset if base else 0


NOWHERE = TapeSlot()  # the null address


class Array(NamedTuple):
    address: TapeSlot
    view: StridedView
    is_turned: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.view[:2]

    @property
    def T(self) -> Array:
        return Array(self.address, self.view.T, not self.is_turned)

    def part(self, top: int, left: int, rows: int, cols: int) -> Array:
        """A view, which cannot be a result."""
        _, _, down, across = self.view
        address = TapeSlot(base=self.address, offset=8 * (top * down + left * across))
        return Array(address, StridedView.of((rows, cols), (8 * down, 8 * across)))


class SparseInput(NamedTuple):
    position: int
    shape: tuple[int, int]
    stored: int  # within a factor of two
    is_turned: bool = False

    @property
    def T(self) -> SparseInput:
        return SparseInput(self.position, self.shape[::-1], self.stored, not self.is_turned)


class Number(NamedTuple):
    """A kernel reads it at `address`, or where that is null takes `value`."""

    address: TapeSlot
    value: TapeSlot | float


Symbol: TypeAlias = Array | SparseInput | Number
Argument: TypeAlias = TapeSlot | float


class Launch(NamedTuple):
    """A launch has slots on a tape, and their values once bound. It reads and writes whole arrays, never parts."""

    function: Callable[..., None]
    arguments: Sequence[Any]
    reads: Sequence[Any]
    writes: Sequence[Any]
    is_product: bool  # cuBLAS's, which takes a workspace as one more argument


class Tape:
    """A dry one compiles nothing and cannot run. It tells whether work can be recorded, and in how many launches."""

    def __init__(self, is_dry: bool = False) -> None:
        self._is_dry = is_dry
        self.launches: list[Launch] = []
        self.arrays: dict[TapeSlot, tuple[tuple[int, int], str]] = {}  # the shape and the order
        self.spaces: dict[TapeSlot, int] = {}  # bytes
        self.reports: dict[TapeSlot, TapeSlot] = {}  # for a total's place on the device, its second one
        self.sparse: dict[tuple[int, bool], tuple[TapeSlot, ...]] = {}

    def array(self, rows: int, cols: int, order: str = "C") -> Array:
        memory.require_dense(rows, cols)
        self.arrays[address := TapeSlot()] = (rows, cols), order
        return Array(address, StridedView.packed(rows, cols, order))

    def space(self, cells: int) -> TapeSlot:
        self.spaces[address := TapeSlot()] = 8 * cells
        return address

    def total(self) -> tuple[Number, TapeSlot]:
        """A kernel writes it at both addresses. If it is a result, the second is on the host."""
        self.reports[address := self.space(1)] = report = TapeSlot()
        return Number(address, 0.0), report

    def parts_of(self, x: SparseInput) -> tuple[TapeSlot, ...]:
        """The addresses of its rows' starts, its columns and its values."""
        return self.sparse.setdefault((x.position, x.is_turned), (TapeSlot(), TapeSlot(), TapeSlot()))

    def temporaries(self, results: Collection[TapeSlot]) -> dict[TapeSlot, int]:
        """The bytes of each other array. Raises Unrecordable if they are too many."""
        sizes = {at: 8 * rows * cols for at, ((rows, cols), _) in self.arrays.items() if at not in results}
        if sum(sizes.values()) > _MOST_TEMPORARY:
            raise Unrecordable
        return sizes

    def kernel(self, source: str, name: str) -> Any:
        return None if self._is_dry else launching.kernel(source, name)

    def kernel_in(self, file: str, name: str) -> Any:
        return self.kernel(launching.source_of(file), name)

    def call(
        self,
        function: Callable[..., None],
        arguments: Sequence[Argument],
        writes: Sequence[TapeSlot],
        is_product: bool = False,
    ) -> None:
        reads = [
            each.root for each in arguments if isinstance(each, TapeSlot) and each.letter == "P" and each is not NOWHERE
        ]
        self.launches.append(Launch(function, arguments, reads, [each.root for each in writes], is_product))

    def launch(
        self, kernel: Any, blocks: int, arguments: Sequence[Argument], sizes: Sequence[int], writes: Sequence[TapeSlot]
    ) -> None:
        letters = "".join(each.letter if isinstance(each, TapeSlot) else "d" for each in arguments)
        self.call(kernel and partial(Launcher(kernel, letters, sizes).launch, blocks), arguments, writes)


def sparse_input(position: int, shape: tuple[int, int], stored_bits: int) -> SparseInput:
    return SparseInput(position, shape, 3 << stored_bits >> 2)
