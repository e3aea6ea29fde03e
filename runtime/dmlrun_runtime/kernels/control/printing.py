"""Prints to standard output, and turns values into text."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.core import convert, kinds, memory, storage
from dmlrun_runtime.core.errors import KindError
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import DMLList, Matrix, Scalar, Value, describe, is_sparse, kind_of
from dmlrun_runtime.numerics.decimal_format import cell_writer
from dmlrun_runtime.state import session


def line(x: str) -> str:
    session.current().write(x + "\n")
    return x


def formatted_line(inputs: Sequence[Scalar]) -> str:
    from dmlrun_runtime.numerics.java_format import formatted

    if not inputs or not isinstance(inputs[0], str):
        found = describe(inputs[0]) if inputs else "nothing"
        raise KindError(f"print with several arguments needs a format first, found {found}", "+ joins text")
    return line(formatted(inputs[0], inputs[1:]))


def matrix_text(
    target: Matrix, rows: int = 100, cols: int = 100, decimal: int = 3, sparse: bool = False, sep: str = " ",
    linesep: str = "\n", dialect: str = "3.4",
) -> str:  # fmt: skip
    """A negative `rows` or `cols` shows them all."""
    shown = target[: rows if rows >= 0 else None, : cols if cols >= 0 else None]
    write = cell_writer(decimal, dialect)
    if not sparse:
        memory.require(shown.shape[0] * shown.shape[1] * 48, f"the text of {describe(shown)}")
        return "".join([sep.join(map(write, row)) + linesep for row in storage.dense(shown).tolist()])
    at_rows, at_cols = shown.nonzero()
    values = shown.data[shown.data != 0] if is_sparse(shown) else shown[at_rows, at_cols]
    cells = zip(at_rows.tolist(), at_cols.tolist(), values.tolist(), strict=True)
    return "".join([f"{row + 1}{sep}{col + 1}{sep}{write(value)}{linesep}" for row, col, value in cells])


def list_text(
    target: DMLList, rows: int = 100, cols: int = 100, decimal: int = 3, sparse: bool = False, sep: str = " ",
    linesep: str = "\n", dialect: str = "3.4",
) -> str:  # fmt: skip
    options = rows, cols, decimal, sparse, sep, linesep, dialect

    def item_text(item: Value) -> str:
        kind = kind_of(item)
        if kind & kinds.SCALAR:
            return scalar_text(item)
        if kind == kinds.LIST:
            return list_text(item, *options)
        if kind == kinds.FRAME:
            from dmlrun_runtime.kernels.frames import display

            return "\n" + display.text(item, rows, cols, decimal, sep, linesep, dialect)
        return "\nMatrix:\n" + matrix_text(convert.to_matrix(item), *options)

    opening = "\n[" if target.items else ""  # as in SystemDS
    return f"List containing:{opening}{', '.join(map(item_text, target.items))}]"


def plain_text(target: Scalar) -> str:
    return scalar_text(target)
