"""A frame as `toString` and `print` show it."""

from __future__ import annotations

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import describe
from dmlrun_runtime.kernels.frames.columns import Column
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.numerics.decimal_format import cell_writer


def text(
    target: Frame, rows: int = 100, cols: int = 100, decimal: int = 3, sep: str = " ", linesep: str = "\n",
    dialect: str = "3.4",
) -> str:  # fmt: skip
    """A negative `rows` or `cols` shows them all."""
    shown_rows, shown_cols = (slice(count if count >= 0 else None) for count in (rows, cols))
    columns = [column.take(shown_rows) for column in target.columns[shown_cols]]
    memory.require(sum(map(len, columns)) * 64, f"the text of {describe(target)}")
    writers = {"FP64": cell_writer(decimal, dialect), "BOOLEAN": scalar_text}

    def words(column: Column) -> list[str]:
        write = writers.get(column.type, str)
        cells = column.cells() if column.type in writers else column.texts()
        return ["null" if cell is None else write(cell) for cell in cells]  # type: ignore[arg-type,unused-ignore]

    lines = [
        f"# FRAME: nrow = {target.rows}, ncol = {target.shape[1]}",
        *("#" + sep + sep.join(heads[shown_cols]) for heads in (target.names, target.schema)),
        *map(sep.join, zip(*map(words, columns), strict=True)),
    ]
    return linesep.join(lines) + linesep
