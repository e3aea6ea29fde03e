"""`transformencode`, `transformapply` and `transformdecode`."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.frames.transform import encode as transforms
from dmlrun_runtime.frames.transform import metadata
from dmlrun_runtime.frames.transform.plan import read_plans
from dmlrun_runtime.merging import encoders
from dmlrun_runtime.placement import local
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.graph import BlockedFrame, BlockedMatrix
from dmlrun_runtime.spark.moving import by_rows, restacked, whole
from dmlrun_runtime.spark.operators import COSTLY, checked, folded, mapped, node_of
from dmlrun_runtime.spark.twins import statistics
from dmlrun_runtime.spark.twins.frames import frame_of
from dmlrun_runtime.values import Dense, Matrix, Value


def decode(target: Matrix, spec: str, meta: Value, dialect: str) -> Value:
    operands = [by_rows(target), whole(meta)]
    return frame_of(lambda band, meta: transforms.decode(band, spec, meta, dialect), operands, meta.shape[1])


def apply(target: Value, spec: str, meta: Value, dialect: str, embedding: Matrix | None) -> Value:
    x, meta, embedding = by_rows(target), local(meta), storage.dense(local(embedding))
    plans = metadata.loaded_plans(spec, meta, dialect, x.head)
    if any(plan.function for plan in plans):
        return NotImplemented
    cols = transforms.apply(x.head, spec, meta, dialect, embedding).shape[1]
    stored = sum(1 if plan.dummycode else plan.width for plan in plans) if embedding is None else cols

    def band_of(span: slice, band: Frame, meta: Frame, embedding: Any) -> Matrix:
        return transforms.apply(band, spec, meta, dialect, embedding)

    row_bytes = min(8.0 * cols, bands.SPARSE_ROW + bands.SPARSE_CELL * stored)
    result = BlockedMatrix(node_of(band_of, [x, whole(meta), whole(embedding)], row_bytes, COSTLY), cols)
    if not any(plan.omit for plan in plans):
        return checked(result)
    return np.zeros((0, cols)) if (kept := restacked(result)) is None else kept


def encode(target: Value, spec: str, dialect: str) -> Value:
    """One job summarises the columns, the driver fits the encoders, and another job applies them."""
    x = by_rows(target)
    plans = read_plans(spec, x.names, dialect)
    summaries = folded(
        lambda band: band.per_column(lambda at, column: encoders.summary_of(plans[at], column)),
        [x],
        lambda earlier, later: [*map(encoders.Summary.joined, earlier, later)],
    )
    for at, (plan, summary) in enumerate(zip(plans, summaries, strict=True)):
        encoders.fit(plan, summary, partial(_at_ranks, x, at))
    meta = metadata.of_plans(plans, x.head.given_names)
    return apply(x, spec, meta, dialect, None), meta


def _at_ranks(x: BlockedFrame, at: int, ranks: Any) -> Dense:
    """NaN ranks last, so it does not disturb the ranks of the others."""
    return statistics.ranked(mapped(lambda band: band.columns[at].numbers().reshape(-1, 1), [x], 1)).at(ranks)
