"""`transformencode`, `transformapply` and `transformdecode`."""

from __future__ import annotations

from collections import Counter
from copy import deepcopy
from itertools import pairwise
from typing import Any

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.frames.columns import Column, NumberColumn
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.frames.transform import encode as transforms
from dmlrun_runtime.frames.transform import metadata
from dmlrun_runtime.frames.transform.encoders import SEPARATOR, Bin, Recode
from dmlrun_runtime.frames.transform.plan import ColumnPlan, read_plans
from dmlrun_runtime.placement import local
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.graph import BlockedFrame, BlockedMatrix
from dmlrun_runtime.spark.moving import by_rows, restacked, whole
from dmlrun_runtime.spark.operators import COSTLY, checked, folded, mapped, node_of
from dmlrun_runtime.spark.twins import statistics
from dmlrun_runtime.spark.twins.frames import frame_of
from dmlrun_runtime.text import double_text
from dmlrun_runtime.values import Matrix, Value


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


class _Summary:
    """What some rows of a column tell its encoder. Words keep the order of their first rows."""

    def __init__(self, plan: ColumnPlan, column: Column) -> None:
        self.words: dict[str, int] = {}
        self.counts: Counter[str] = Counter()
        self.low, self.high, self.total, self.present = np.inf, -np.inf, 0.0, 0
        if isinstance(plan.encoder, Recode):
            (encoder := deepcopy(plan.encoder)).fit(column)
            self.words = encoder.codes
        if plan.impute == "global_mode":
            self.counts.update(transforms.word_counts(column))
        if isinstance(plan.encoder, Bin) or plan.impute == "global_mean":
            values = (values := column.numbers())[values == values]
            self.low, self.high = values.min(initial=np.inf), values.max(initial=-np.inf)
            self.total, self.present = float(values.sum()), len(values)

    def joined(self, later: _Summary) -> _Summary:
        self.words |= later.words
        self.counts.update(later.counts)
        self.low, self.high = min(self.low, later.low), max(self.high, later.high)
        self.total, self.present = self.total + later.total, self.present + later.present
        return self


def encode(target: Value, spec: str, dialect: str) -> Value:
    """One job summarises the columns, the driver fits the encoders, and another job applies them."""
    x = by_rows(target)
    plans = read_plans(spec, x.head.names, dialect)
    if any(plan.function for plan in plans):
        return NotImplemented
    summaries = folded(
        lambda band: band.per_column(lambda at, column: _Summary(plans[at], column)),
        [x],
        lambda earlier, later: [*map(_Summary.joined, earlier, later)],
    )
    for at, (plan, summary) in enumerate(zip(plans, summaries, strict=True)):
        if plan.impute == "global_mean":
            plan.replacement = double_text(summary.total / summary.present if summary.present else np.nan)
        elif plan.impute == "global_mode":
            plan.replacement = transforms.mode(summary.counts)
        if isinstance(plan.encoder, Recode):
            plan.encoder.learn([*summary.words])
            plan.encoder.learn([plan.replacement or ""])
        elif isinstance(plan.encoder, Bin):
            _fit_bins(plan.encoder, summary, x, at)
    meta = metadata.of_plans(plans, x.head.given_names)
    return apply(x, spec, meta, dialect, None), meta


def _fit_bins(encoder: Bin, summary: _Summary, x: BlockedFrame, at: int) -> None:
    if encoder.by_width or not summary.present:
        encoder.fit(NumberColumn(np.array([summary.low, summary.high] if summary.present else [np.nan])))
    else:  # NaN ranks last, so it does not disturb the ranks of the others
        column = mapped(lambda band: band.columns[at].numbers().reshape(-1, 1), [x], 1)
        edges = [*map(double_text, statistics.ranked(column).at(encoder.edge_positions(summary.present) + 1).tolist())]
        encoder.load([*map(SEPARATOR.join, pairwise(edges))])
