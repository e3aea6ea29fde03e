"""Fits the encoder of a column that lies in parts, from a summary of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from math import inf, nan

import numpy as np

from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn
from dmlrun_runtime.kernels.frames.transform.encode import mode, word_counts
from dmlrun_runtime.kernels.frames.transform.encoders import Bin, Recode
from dmlrun_runtime.kernels.frames.transform.mean import ExactTotal, total_of
from dmlrun_runtime.kernels.frames.transform.plan import ColumnPlan


@dataclass
class Summary:
    """What some rows of a column tell its encoder. Only the fields that its plan needs are filled."""

    words: dict[str, int] = field(default_factory=dict)  # to recode, as keys in the order of their first rows
    counts: Counter[str] = field(default_factory=Counter)  # for the mode
    total: ExactTotal = field(default_factory=ExactTotal)  # for the mean
    present: int = 0  # the numbers to bin
    low: float = inf
    high: float = -inf

    def joined(self, later: Summary) -> Summary:
        self.words |= later.words
        self.counts.update(later.counts)
        self.present, self.total = self.present + later.present, self.total.joined(later.total)
        self.low, self.high = min(self.low, later.low), max(self.high, later.high)
        return self


def summary_of(plan: ColumnPlan, column: Column) -> Summary:
    summary = Summary()
    if isinstance(plan.encoder, Recode):
        (encoder := deepcopy(plan.encoder)).fit(column)
        summary.words = encoder.codes
    if plan.impute == "global_mode":
        summary.counts.update(word_counts(column))
    if plan.impute == "global_mean":
        summary.total = total_of(column.numbers())
    if isinstance(plan.encoder, Bin):
        values = (values := column.numbers())[values == values]
        summary.present = len(values)
        summary.low, summary.high = values.min(initial=inf), values.max(initial=-inf)
    return summary


def fit(plan: ColumnPlan, summary: Summary, at_ranks: Callable[[Array], Array]) -> None:
    """`at_ranks` gives the column's numbers at ranks from 1, for bins of equal height."""
    encoder = plan.encoder
    if plan.impute == "global_mean":
        plan.replacement = summary.total.mean()
    elif plan.impute == "global_mode":
        plan.replacement = mode(summary.counts)
    if isinstance(encoder, Recode):
        encoder.learn([*summary.words])
        encoder.learn([plan.replacement or ""])
    elif isinstance(encoder, Bin):
        encoder.fit(NumberColumn(np.array([summary.low, summary.high] if summary.present else [nan])))
        if summary.present and not encoder.by_width:
            encoder.set_edges(at_ranks(encoder.edge_positions(summary.present) + 1))
