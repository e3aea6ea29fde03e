"""`transformencode` and `transformapply`. The encoders are fitted here from the sites' summaries, and applied there."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from math import inf, nan
from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, PrivacyError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.control import sizes
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.transform import encode as encoding
from dmlrun_runtime.kernels.frames.transform import metadata
from dmlrun_runtime.kernels.frames.transform.encoders import BagOfWords, Bin, Hash, Recode, WordEmbedding
from dmlrun_runtime.kernels.frames.transform.mean import ExactTotal
from dmlrun_runtime.kernels.frames.transform.plan import ColumnPlan, read_plans
from dmlrun_runtime.kernels.layout import filters
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.tiles import Federated, FederatedFrame, FederatedMatrix, Tile, checked, gathered
from dmlrun_runtime.sites.transcript import agreed, agreed_frame
from dmlrun_runtime.sites.twins import cells, frames
from dmlrun_runtime.sites.twins.aggregates import maxima, totals
from dmlrun_runtime.sites.twins.quantiles import MOST_RANKS, Sorted
from dmlrun_runtime.tiled import encoders
from dmlrun_runtime.tiled.shape_errors import stand_in

_DIALECT = "3.4"  # that of the sites
_KEYS = {Recode: "recode", Hash: "hash", BagOfWords: "bag_of_words"}


def encode(target: FederatedFrame, spec: str, dialect: str) -> Value:
    plans = read_plans(spec, target.names, dialect)
    if not _can_apply(target, plans, dialect) or not all(map(_can_fit, plans)):
        return NotImplemented
    worded = [at for at, plan in enumerate(plans) if isinstance(plan.encoder, Recode) or plan.impute == "global_mode"]
    counts = _word_counts(target, worded)
    for at, plan in enumerate(plans):
        _fit(plan, counts[at], target, at)
    return _applied(target, plans), metadata.of_plans(plans, target.header.given_names)


def apply(target: Value, spec: str, meta: Value, dialect: str) -> Value:
    if not isinstance(target, FederatedFrame) or isinstance(meta, Federated):
        return NotImplemented
    plans = metadata.loaded_plans(spec, agreed_frame(meta), dialect, stand_in(target))
    if any(plan.impute and plan.replacement is None for plan in plans):
        raise ArgumentError("the metadata has no value to impute", "encode with the same spec")
    return _applied(target, plans) if _can_apply(target, plans, dialect) else NotImplemented


def _can_apply(target: Federated, plans: Sequence[ColumnPlan], dialect: str) -> bool:
    """A site runs no function of the script's, and cannot omit a row for what another site lacks."""
    return dialect == _DIALECT and not any(
        plan.function or isinstance(plan.encoder, WordEmbedding) or (plan.omit and not target.is_whole_along(1))
        for plan in plans
    )


def _can_fit(plan: ColumnPlan) -> bool:
    encoder = plan.encoder
    by_rank = isinstance(encoder, Bin) and not encoder.by_width
    return not isinstance(encoder, BagOfWords) and not (by_rank and encoder.size >= MOST_RANKS)


def _word_counts(target: Federated, columns: list[int]) -> dict[int, Counter[str]]:
    asked = [(at, tile) for at in columns for tile in target.tiles if at in tile.cols]
    counted = [tile.cut(tile.rows, range(at, at + 1)).run(summaries.words) for at, tile in asked]
    try:
        tables = gathered(counted)
    except PrivacyError as error:
        error.hint = f"a column whose values mostly differ there can be hashed, but not recoded; or {error.hint}"
        raise

    def merged() -> list[Counter[str]]:
        counts = {at: Counter[str]() for at in columns}
        for (at, _), found in zip(asked, tables, strict=True):
            counts[at].update(dict(zip(*(column.cells() for column in found.columns), strict=True)))
        return [*counts.values()]

    return defaultdict(Counter, zip(columns, map(Counter, agreed(merged)), strict=True))


def _total(column: Federated) -> ExactTotal:
    def read(found: Frame) -> ExactTotal:
        present, finite, infinite = (each.cells()[0] for each in found.columns)
        return ExactTotal(int(present), Fraction(finite), float(infinite))

    def merged() -> list[str]:
        total = reduce(ExactTotal.joined, map(read, parts))
        return [*map(str, total)]

    parts = gathered(column.each(summaries.total))
    present, finite, infinite = agreed(merged)
    return ExactTotal(int(present), Fraction(finite), float(infinite))


def _column(target: FederatedFrame, at: int) -> FederatedFrame:
    return target.window(range(target.shape[0]), range(at, at + 1))


def _fit(plan: ColumnPlan, counts: Counter[str], target: FederatedFrame, at: int) -> None:
    """The sites are asked for no more than the plan needs."""
    summary, encoder = encoders.Summary(words=counts, counts=counts), plan.encoder
    if plan.impute == "global_mean":
        summary.total = _total(_column(target, at))
    if isinstance(encoder, Bin):
        x = frames.to_matrix(_column(target, at))
        summary.present = int(totals(cells.apply("==", x, x))[0])
        if encoder.by_width and summary.present:
            sides = (
                cells.mapped(filters.replace, each, pattern=nan, replacement=-inf)
                for each in (cells.apply("*", x, -1.0), x)
            )
            negated, summary.high = maxima(*sides)
            summary.low = 0.0 - negated
    encoders.fit(plan, summary, lambda ranks: Sorted(x).at(ranks))


def _applied(target: Federated, plans: Sequence[ColumnPlan]) -> Value:
    starts = [0, *accumulate(plan.width for plan in plans)]
    tiles = []
    for tile in target.tiles:
        own = plans[tile.cols.start : tile.cols.stop]
        part = tile.link.run(encoding.apply, tile.part, _spec(own), metadata.of_plans(own, None))
        if cols := range(starts[tile.cols.start], starts[tile.cols.stop]):
            tiles.append(Tile(tile.rows, cols, part))
    if not tiles:
        return NotImplemented
    if any(plan.omit for plan in plans):
        counted = agreed(gathered(tile.run(sizes.rows) for tile in tiles).copy)
        spans = map(range, accumulate(counted, initial=0), accumulate(counted))
        tiles = [tile.over(0, span) for tile, span in zip(tiles, spans, strict=True) if span]
    return checked(FederatedMatrix(tiles, target.records)) if tiles else np.zeros((0, starts[-1]))


def _spec(plans: Sequence[ColumnPlan]) -> str:
    """For the columns of one tile. The metadata has all that was fitted."""
    spec: dict[str, Any] = defaultdict(list, ids=True)
    for at, plan in enumerate(plans, 1):
        encoder = plan.encoder
        for key in filter(None, [_KEYS.get(type(encoder)), "dummycode" * plan.dummycode, "omit" * plan.omit]):
            spec[key].append(at)
        if isinstance(encoder, Hash):
            spec["K"] = encoder.size
        if isinstance(encoder, Bin):
            method = "equi-width" if encoder.by_width else "equi-height"
            spec["bin"].append({"id": at, "method": method, "numbins": encoder.size})
        if plan.impute:
            spec["impute"].append({"id": at, "method": "global_mode"})
    return json.dumps(spec)
