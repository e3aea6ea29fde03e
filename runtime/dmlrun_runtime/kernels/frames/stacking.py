"""Puts columns one under another."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.kernels.frames.cells import INTEGER_LIMITS, common_type
from dmlrun_runtime.kernels.frames.columns import (
    ARROW_FROM,
    ArrowColumn,
    CodedColumn,
    Column,
    DecimalColumn,
    NumberColumn,
    TextColumn,
    joined_texts,
)
from dmlrun_runtime.kernels.layout import headroom

_FEW_ROWS = 64
_FP32_INTEGERS = 2**24  # FP32 holds every integer up to this one


def stacked(parts: Sequence[Column]) -> Column:
    """Puts one column under another, in a type that holds them all."""
    if len({(type(part), part.type) for part in parts}) > 1:
        parts = _in_one_type(parts)
    first = parts[0]
    if isinstance(first, NumberColumn):
        numbers: Sequence[Any] = parts
        has_gaps = any(part.absent is not None for part in parts)
        absent = headroom.joined([part.missing() for part in parts], 0) if has_gaps else None
        return type(first)(headroom.joined([part.values for part in numbers], 0), absent)
    held = sum([len(part) for part in parts if not isinstance(part, TextColumn)])  # with no Python strings
    if first.type == "STRING" and (held >= ARROW_FROM or (held >= _FEW_ROWS and 2 * held > sum(map(len, parts)))):
        return joined_texts(parts)
    arrays = [part.values if isinstance(part, TextColumn) else part.copy().values for part in parts]
    return TextColumn(headroom.joined(arrays, 0), first.type)


def _in_one_type(parts: Sequence[Column]) -> list[Column]:
    target = reduce(common_type, (part.type for part in parts))
    if target == "FP32" and any(map(too_long_for_fp32, parts)):
        target = "FP64"
    decimals = target == "FP32" and all(isinstance(part, DecimalColumn) or part.type != target for part in parts)
    first, *others = (part.cast(target) for part in parts)
    if isinstance(first, NumberColumn):
        first = (DecimalColumn if decimals else NumberColumn)(first.values, first.absent)
    return [first, *others]


def too_long_for_fp32(column: Column) -> bool:
    return column.type in INTEGER_LIMITS and bool((np.abs(column.numbers()) > _FP32_INTEGERS).any())


def rejoined(parts: Sequence[Column]) -> Column:
    """Joins the bands of one column. Unlike `stacked`, it leaves text coded, and short pieces of it in Arrow."""
    if len(parts) == 1:
        return parts[0]
    if len(coded := [part for part in parts if isinstance(part, CodedColumn)]) == len(parts):
        return _stacked_codes(coded)
    return joined_texts(parts) if any(isinstance(part, ArrowColumn) for part in parts) else stacked(parts)


def _stacked_codes(parts: Sequence[CodedColumn]) -> Column:
    """Each part's entries follow those of the one before, unless all have the same."""
    if all(part.entries is parts[0].entries for part in parts):
        return CodedColumn(np.concatenate([part.codes for part in parts]), parts[0].entries)
    codes, top = np.empty(sum(map(len, parts)), np.int32), 0
    for part, first in zip(parts, accumulate((len(part.entries) for part in parts), initial=0), strict=False):
        own = np.add(part.codes, first, out=codes[top : (top := top + len(part))], casting="unsafe")
        if part.codes.min(initial=0) < 0:
            own[part.codes < 0] += len(part.entries)
    return CodedColumn(codes, joined_texts([part.entries for part in parts]))
