"""`transformencode`, `transformapply` and `transformdecode`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.driver import takes_empty
from dmlrun_runtime.banded.graph import AnyMatrix, BlockedFrame, BlockedMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows, restacked
from dmlrun_runtime.banded.operators import COSTLY, checked, folded, mapped, node_of
from dmlrun_runtime.banded.runner import current_runner, unlocked
from dmlrun_runtime.banded.twins import indexing, reorganise, statistics
from dmlrun_runtime.banded.twins.frames import frame_of
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.frames.transform import encode as transforms
from dmlrun_runtime.kernels.frames.transform import metadata
from dmlrun_runtime.kernels.frames.transform.plan import ColumnPlan, read_plans
from dmlrun_runtime.state.placement import Call, local
from dmlrun_runtime.tiled import encoders
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


@takes_empty
def decode(call: Call, target: AnyMatrix, spec: str, meta: Value, dialect: str) -> Value:
    if 0 in target.shape or not meta.shape[1]:
        return NotImplemented
    meta = local(meta)
    try:
        transforms.decode(np.empty((0, target.shape[1])), spec, meta, dialect)
    except ShapeError:
        return raise_in_kernel(call._replace(arguments={**call.arguments, "meta": meta}))
    operands = [by_rows(target), broadcast(meta)]
    return frame_of(lambda band, meta: transforms.decode(band, spec, meta, dialect), operands, meta.shape[1])


@takes_empty
def apply(target: Value, spec: str, meta: Value, dialect: str, embedding: Matrix | None) -> Value:
    if 0 in target.shape:
        return NotImplemented
    x, meta, embedding = by_rows(target), local(meta), storage.dense(local(embedding))
    plans = metadata.loaded_plans(spec, meta, dialect, x.header)
    plain = [replace(plan, function="") for plan in plans]
    if not (cols := transforms.by_plans(x.header, plain, embedding).shape[1]):
        return np.zeros((folded(lambda band: transforms.by_plans(band, plain, None).shape[0], [x], int.__add__), 0))
    if not any(plan.function for plan in plans):
        return _encoded(x, plans, embedding, cols, bands.size_of(meta))
    result = _encoded(x, [replace(plan, omit=False) for plan in plain], embedding, cols, bands.size_of(meta))
    return _without_omitted(_through_functions(result, plans), x, [plan.omit for plan in plans])


def _encoded(x: BlockedFrame, plans: list[ColumnPlan], embedding: Dense | None, cols: int, size: float) -> Value:
    """`size` is that of the metadata."""
    stored = sum(1 if plan.dummycode else plan.width for plan in plans)
    shared = current_runner().shared((plans, embedding), size + (0 if embedding is None else embedding.nbytes))
    row_bytes = bands.matrix_row_bytes(cols, stored)
    node = node_of(lambda span, band, given: transforms.by_plans(band, *given), [x, shared], row_bytes, COSTLY)
    if not any(plan.omit for plan in plans):
        return checked(BlockedMatrix(node, cols))
    return np.zeros((0, cols)) if (kept := restacked(BlockedMatrix(node, cols))) is None else kept


def _through_functions(encoded: BlockedMatrix, plans: list[ColumnPlan]) -> Value:
    """A udf sees all the rows of its columns, as a matrix on Spark. So its operators run there like any others."""
    rows, result = slice(0, encoded.shape[0]), encoded
    for plan, start in zip(plans, accumulate((plan.width for plan in plans), initial=0), strict=False):
        if plan.function and plan.width:
            cols = slice(start, start + plan.width)
            block = indexing.part_of(encoded, rows, cols)
            with unlocked():
                changed = transforms.called(plan.function, block)
            result = indexing.written(result, changed, rows, cols)
    return result


def _without_omitted(encoded: BlockedMatrix, x: BlockedFrame, marks: list[bool]) -> Value:
    if not any(marks):
        return encoded
    kept = mapped(lambda band: 1.0 - transforms.omitted(band, marks).reshape(-1, 1), [x], 1)
    return np.zeros((0, encoded.width)) if (result := reorganise.without_rows(encoded, kept)) is None else result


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
    meta = metadata.of_plans(plans, x.header.given_names)
    return apply(x, spec, meta, dialect, None), meta


def _at_ranks(x: BlockedFrame, at: int, ranks: Any) -> Dense:
    """NaN ranks last, so it does not disturb the ranks of the others."""
    return statistics.ranked(mapped(lambda band: band.columns[at].numbers().reshape(-1, 1), [x], 1)).at(ranks)
