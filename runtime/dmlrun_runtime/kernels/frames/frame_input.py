"""A caller's tables as frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dmlrun_runtime.core.extras import if_imported

if TYPE_CHECKING:
    from dmlrun_runtime.kernels.frames.frame import Frame


def frame_of(value: Any) -> Frame | None:
    """Converts a table or a column of pandas or Arrow to a frame, and gives None for anything else."""
    if (pandas := if_imported("pandas")) and isinstance(
        value, pandas.DataFrame | pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray
    ):
        from dmlrun_runtime.kernels.frames.dataframes import from_pandas

        return from_pandas(pandas.DataFrame(value) if value.ndim == 1 else value)
    if (table := _arrow_table(value)) is not None:
        from dmlrun_runtime.kernels.frames.frame import Frame

        return Frame.from_arrow(table)
    return None


def _arrow_table(value: Any) -> Any:
    """Arrow's own tables and columns, and those of any library that exports them, such as Polars."""
    if not hasattr(type(value), "__arrow_c_stream__") and not hasattr(type(value), "__arrow_c_array__"):
        return None
    import pyarrow as pa

    if isinstance(value, pa.Table | pa.RecordBatch):
        return value
    rows = pa.chunked_array(value if hasattr(value, "__arrow_c_stream__") else [pa.array(value)])
    return pa.Table.from_struct_array(rows) if pa.types.is_struct(rows.type) else pa.table({"C1": rows})
