"""Spark DataFrames in and out. Their rows cross as Arrow batches on the executors, and never through the driver.

The back end calls these functions inside its `working()`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, zip_longest
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import BandNode, Blocked, BlockedFrame, blocked
from dmlrun_runtime.banded.moving import addressed, assembled, by_rows
from dmlrun_runtime.banded.operators import layout_for, node_of
from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.errors import ArgumentError, KindError, ShapeError, UnavailableError
from dmlrun_runtime.core.values import DMLList, Value, kind_of
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.columns import NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.spark import context, executor
from dmlrun_runtime.spark.jobs import Jobs
from dmlrun_runtime.state.placement import SPARK, Placed, placed_in

_BATCHES = "batch binary, rows long, width long"


class _Handed(Placed):
    """An output that the caller gets as a DataFrame."""

    home = SPARK

    def __init__(self, dataframe: Any) -> None:
        self._dataframe = dataframe

    def to_python(self) -> Any:
        return self._dataframe


def _as_bytes(batch: Any) -> bytes:
    import pyarrow as pa

    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write(batch)
    return sink.getvalue().to_pybytes()  # type: ignore[no-any-return]


def _as_table(data: bytes) -> Any:
    import pyarrow as pa

    return pa.ipc.open_stream(data).read_all()


def _positions(count: int) -> list[str]:
    """Names columns by position while they cross, since `mapInArrow` fails on a dot or a repeated name."""
    return [*map(str, range(count))]


def _as_arrays(name: str, dataframe: Any) -> Any:
    """Its one column of arrays or ML vectors as arrays of doubles, or None if it is a frame."""
    from pyspark.sql import functions, types

    flat = types.AtomicType | types.NullType
    if not (nested := [field for field in dataframe.schema if not isinstance(field.dataType, flat)]):
        return None
    kind, column = nested[0].dataType, functions.col("cells")
    if type(kind).__name__ == "VectorUDT":
        from pyspark.ml.functions import vector_to_array

        column = vector_to_array(column)
    elif not (isinstance(kind, types.ArrayType) and isinstance(kind.elementType, types.NumericType)):
        raise KindError(f"DML has no kind for the column {nested[0].name!r} of {name}, of {kind.simpleString()}")
    if len(dataframe.columns) > 1:
        hint = "select that column alone to pass it as a matrix"
        raise KindError(f"a frame cannot hold the column {nested[0].name!r} of the input {name}", hint)
    return dataframe.toDF("cells").select(column.cast("array<double>").alias("cells"))


def _header_of(name: str, dataframe: Any) -> Frame:
    from pyspark.sql.pandas.types import to_arrow_schema

    with context.reported(f"cannot take the input {name}"):
        return Frame.from_arrow(to_arrow_schema(dataframe.schema).empty_table())


class _Batch(NamedTuple):
    rows: int
    width: int
    size: int  # in bytes
    checksum: int


def from_dataframe(name: str, dataframe: Any) -> Value:
    """A frame, or a matrix if its one column holds arrays or ML vectors. The rows keep their order."""
    import pyarrow as pa
    from pyspark import StorageLevel

    if "connect" in type(dataframe).__module__:
        raise UnavailableError(f"the input {name} belongs to Spark Connect, and dmlrun needs a classic session")
    if is_matrix := (arrays := _as_arrays(name, dataframe)) is not None:
        dataframe = arrays
    header, names = None if is_matrix else _header_of(name, dataframe), dataframe.columns
    dataframe = dataframe.toDF(*_positions(len(names)))

    def described(batches: Iterable[Any]) -> Iterator[Any]:
        for batch in filter(len, batches):
            width = len(batch.column(0)[0].as_py() or ()) if is_matrix else batch.num_columns
            yield pa.RecordBatch.from_pydict({"batch": [_as_bytes(batch)], "rows": [len(batch)], "width": [width]})

    with context.reported(f"cannot take the input {name}"):
        # Kept, as the rows must be in the same partitions when they are counted and when they are sent.
        batches = dataframe.mapInArrow(described, _BATCHES).rdd.persist(StorageLevel.DISK_ONLY)
        surveyed = batches.map(lambda row: _Batch(row.rows, row.width, len(row.batch), crc32(row.batch)))
        partitions: list[list[_Batch]] = surveyed.glom().collect()
        *tops, rows = accumulate((sum(batch.rows for batch in each) for each in partitions), initial=0)
        cols = next((batch.width for each in partitions for batch in each), 0)
        if not rows * cols:
            return np.zeros((rows, 0)) if header is None else Frame(header.columns, header.given_names, rows=rows)
        size = sum(batch.size for each in partitions for batch in each)
        row_bytes = 8.0 * cols if is_matrix else max(bands.FRAME_CELL * cols, size / rows)
        node = BandNode(partial(assembled, cols), [], layout_for(rows, row_bytes), row_bytes)
        post = Jobs.running().post(node)

        def send(partition: int, records: Iterator[Any]) -> Iterator[bytes]:
            def pieces() -> Iterator[Any]:
                top = tops[partition]
                for record, seen in zip_longest(records, partitions[partition]):
                    if not (record and seen and crc32(record.batch) == seen.checksum):
                        problem = f"Spark lost rows of the input {name}, and they came out differently the second time"
                        raise ArgumentError(problem, "checkpoint the DataFrame, or write it to a file, first")
                    table = _as_table(record.batch).rename_columns(names)
                    band = _matrix_of(name, table.column(0), cols) if is_matrix else Frame.from_arrow(table)
                    for piece in addressed(post.layout, np.arange(top, top := top + record.rows), band):
                        yield partition, top, *piece

            return post.records(executor.guarded(pieces, records))

        Jobs.running().deliver(node, [batches.mapPartitionsWithIndex(send)])
        Jobs.running().spill(node)
        value = blocked(node, cols if header is None else header)
    value.is_callers = True
    return value


def _matrix_of(name: str, arrays: Any, cols: int) -> Any:
    import pyarrow.compute as pc

    if arrays.null_count or (arrow.values_of(pc.list_value_length(arrays).cast("int64"), np.int64) != cols).any():
        raise ShapeError(f"every row of the input {name} must have as many cells as the first, which has {cols}")
    cells = pc.list_flatten(arrays)
    return NumberColumn(arrow.values_of(cells, np.float64), arrow.null_mask(cells)).numbers().reshape(-1, cols)


def as_output(value: Value, inputs: Iterable[Value]) -> Value:
    """A DataFrame for what has as many rows as one that came in."""
    if isinstance(value, DMLList):
        return DMLList((as_output(item, inputs) for item in value.items), value.names)
    if not kind_of(value) & (kinds.BLOCK | kinds.FRAME) or 0 in value.shape:
        return value
    if isinstance(value, Placed) and value.home != SPARK:
        return value
    heights = {each.shape[0] for each in placed_in((*inputs,)) if isinstance(each, Blocked) and each.is_callers}
    return _Handed(to_dataframe(value)) if value.shape[0] in heights else value


def to_dataframe(value: Value) -> Any:
    with context.reported():
        return _to_dataframe(by_rows(value))


def _to_dataframe(x: Blocked) -> Any:
    from pyspark import StorageLevel
    from pyspark.sql import SparkSession
    from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

    def table_of(band: Any) -> Any:
        frame = band if isinstance(band, Frame) else Frame(map(NumberColumn, storage.dense(band).T))
        return frame.to_arrow().rename_columns(_positions(frame.shape[1]))

    header = x.header if isinstance(x, BlockedFrame) else Frame(map(NumberColumn, np.empty((x.width, 0))))
    schema = from_arrow_schema(table_of(header).schema)
    wanted = to_arrow_schema(schema)

    def unpacked(batches: Iterable[Any]) -> Iterator[Any]:
        for batch in batches:
            for data in batch.column(0):
                yield from _as_table(data.as_py()).cast(wanted).to_batches()

    final = node_of(lambda span, band: (_as_bytes(table_of(band)),), [x], 8.0 * x.width)
    batches = Jobs.running().rdd_of(final).persist(StorageLevel.DISK_ONLY)
    if failures := batches.filter(lambda each: isinstance(each, executor.Failure)).collect():
        raise failures[0].error
    spark = SparkSession.getActiveSession() or SparkSession(Jobs.running().spark)
    packed = spark.createDataFrame(batches, "batch binary", verifySchema=False)
    return packed.mapInArrow(unpacked, schema).toDF(*header.names)
