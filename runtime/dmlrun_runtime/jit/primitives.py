"""What native loops can call. The translator knows each by name. A body runs only where a loop is interpreted.

A value is an int (64 bits, wrapping), a float or a bool, or `LANES` of one of these. Operators work lane by lane,
and a single value stands for all lanes. Loops may also call `abs`, `min`, `max`, `int`, `float`, the trigonometric
functions, `sinh`, `cosh`, and any plain function of the subset, which is inlined.
"""

from typing import Any, Final

import numpy as np

LANES: Final = 8
CELLS_FIELD = object.__basicsize__  # in NumPy's C interface, the address of an array's cells is its first field

Array = Any  # the cells of a contiguous array, by flat index, with no check of bounds


def lanes(value: Any) -> Any:
    """The value in every lane."""
    return np.full(LANES, value)


def lane_numbers() -> Any:
    """0, 1, 2..."""
    return np.arange(LANES)


def lane(values: Any, number: int) -> Any:
    """One lane."""
    return values[number].item()


def load(array: Array, start: int, count: int = LANES) -> Any:
    """Neighbouring cells. Lanes from `count` on are not read, and are zero."""
    return gather(array, start + lane_numbers(), count)


def gather(array: Array, positions: Any, count: int = LANES) -> Any:
    """The cell at each lane's position."""
    cells = np.asarray(array)[positions[: max(count, 0)]]
    values = np.zeros(LANES, np.float64 if cells.dtype.kind == "f" else np.int64)
    values[: len(cells)] = cells
    return values


def store(array: Array, start: int, values: Any, count: int = LANES) -> None:
    """Writes the lanes before `count`."""
    count = min(max(count, 0), LANES)
    np.asarray(array)[start : start + count] = np.broadcast_to(values, LANES)[:count]


def load_word(array: Array, start: int) -> int:
    """Eight bytes as an int, of which the first is the lowest."""
    return int.from_bytes(array[start : start + 8], "little", signed=True)


def store_word(array: Array, start: int, word: int) -> None:
    """Writes what `load_word` reads."""
    array[start : start + 8] = word.to_bytes(8, "little", signed=True)


def lane_bits(flags: Any) -> int:
    """An int with a bit for each lane that is true, from the lowest."""


def trailing_zeros(x: int) -> int:
    """Counts the bits below the lowest that is set, or gives 64."""


def leading_zeros(x: int) -> int:
    """Counts the bits above the highest that is set, or gives 64."""


def product_high(a: int, b: int) -> int:
    """The upper 64 bits of the product of two ints, which are read as unsigned."""


def add_pair(array: Array, start: int, first: float, second: float) -> None:
    """Adds to two neighbouring doubles, with one load and one store."""
    array[start] += first
    array[start + 1] += second


def shuffle(first: Any, second: Any, *numbers: int) -> Any:
    """Lanes chosen by constant numbers, which count on from `first` into `second`."""


def lane_sum(values: Any) -> Any:
    """Adds the lanes, in any order."""
    return values.sum().item()


def prefetch(array: Array, position: int) -> None:
    """Starts to bring a cell into the cache. The position may be outside the array."""


def address(array: Array, position: int) -> int:
    """Where a cell is in memory, for `call_back`."""


def cells_from(array: Array, position: int) -> Array:
    """The rest of an array."""
    return array[position:]


def likely(test: Any) -> Any:
    """Gives the test, and has the compiler keep it as a branch whose other side is out of the way."""
    return test


unlikely = likely


def assume(test: Any) -> None:
    """Tells the compiler something that is sure to hold."""


def keep_apart() -> None:
    """Does nothing, but keeps the compiler from merging the place where two branches meet with a later one."""


def quotient(a: int, b: int) -> int:
    """Divides ints of any sign, towards zero."""
    return a // b if a * b >= 0 else -(-a // b)


def remainder(a: int, b: int) -> int:
    return a - quotient(a, b) * b


def call_back(function: int, *arguments: Any) -> None:
    """Calls the C function at an address, with ints of 64 bits and doubles."""


def atomic_load(array: Array, position: int) -> int:
    """Reads an int of 64 bits. All threads see all atomic operations in one order."""
    return int(array[position])


def atomic_add(array: Array, position: int, amount: int) -> int:
    """Gives the cell as it was before."""


def atomic_swap(array: Array, position: int, value: int) -> int:
    """Gives the cell as it was before."""
    before, array[position] = int(array[position]), value
    return before


def pause() -> None:
    """Tells the processor that this thread is spinning."""


def scratch(cells: int) -> Array:
    """A constant number of floats on the stack, not yet set."""
    return np.empty(cells).data


def fma(a: Any, b: Any, c: Any) -> Any:
    """a * b + c, with one rounding where the processor can. Plain operators are never fused."""
    return a * b + c


def bits(x: Any) -> Any:
    """The int with a float's bits."""
    return np.float64(x).view(np.int64)


def from_bits(x: Any) -> Any:
    """The float with an int's bits."""
    return np.int64(x).view(np.float64)


sqrt: Any = np.sqrt
floor: Any = np.floor
ceil: Any = np.ceil
rint: Any = np.rint
copysign: Any = np.copysign
# These call the C library, a lane at a time, as `sin` and `cos` do.
c_pow: Any = np.float_power
c_exp: Any = np.exp
c_log: Any = np.log
