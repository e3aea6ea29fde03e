"""The metadata frame: made from fitted encoders, loaded into others, and read from SystemML's folder of files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, FileError, ShapeError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Matrix, describe
from dmlrun_runtime.kernels.frames import cells, specs
from dmlrun_runtime.kernels.frames.columns import Column, blank_column, column_of
from dmlrun_runtime.kernels.frames.frame import Frame, require_cells
from dmlrun_runtime.kernels.frames.stacking import stacked
from dmlrun_runtime.kernels.frames.transform.encoders import Bin, Hash, PassThrough, Recode
from dmlrun_runtime.kernels.frames.transform.plan import ColumnPlan, read_plans
from dmlrun_runtime.kernels.frames.transform.vocabulary import SEPARATOR

_RECODE_LINE = re.compile(r'"(.*)",([0-9]+)(?:,.*)?')


def _frame(
    entries: Sequence[Column], names: Sequence[str] | None, distinct: list[int], missing: list[str | None]
) -> Frame:
    rows = max(map(len, entries), default=0)
    require_cells(rows, len(entries))
    columns = [stacked([each, blank_column(rows - len(each))]) for each in entries]
    imputes = any(value is not None for value in missing)
    return Frame(columns, names, distinct=distinct if any(distinct) else None, missing=missing if imputes else None)


def of_plans(plans: Sequence[ColumnPlan], names: Sequence[str] | None) -> Frame:
    distinct = [plan.encoder.size * plan.encoder.counts_distinct for plan in plans]
    return _frame([plan.encoder.entries() for plan in plans], names, distinct, [plan.replacement for plan in plans])


def loaded_plans(spec: str, meta: Frame, dialect: str, target: Frame | None = None) -> list[ColumnPlan]:
    """Loads a plan for each column of `target`, or else of `meta`. If the spec goes by names, so does the metadata."""
    names = (meta if target is None else target).names
    plans = read_plans(spec, names, dialect)
    if names != meta.names and not specs.parse(spec).flag("ids"):
        if unknown := [name for name in names if name not in meta.names]:
            hint = f"it has {', '.join(meta.names[:20])}"
            raise ArgumentError(f"the metadata has no column {unknown[0]!r}", hint)
        meta = meta.select([*map(meta.names.index, names)])
    if any(plan.impute or not isinstance(plan.encoder, PassThrough) for plan in plans[meta.shape[1] :]):
        raise ShapeError(f"the metadata for {len(names)} columns is {describe(meta)}")

    def load(at: int, column: Column) -> None:
        if at >= len(plans):
            return
        plan = plans[at]
        if not isinstance(plan.encoder, PassThrough):
            plan.encoder.load(column)
        if plan.impute and meta.missing and meta.missing[at] is not None:
            plan.replacement = meta.missing[at]

    meta.per_column(load, in_turn=True)  # one column mostly has far more entries than the rest
    return plans


def column_map(target: Frame, spec: str, dialect: str) -> Matrix:
    widths = [plan.width for plan in loaded_plans(spec, target, dialect)]
    spans = zip(widths, accumulate(widths), strict=True)
    rows = [(at, last - width + 1, last) for at, (width, last) in enumerate(spans, 1)]
    return np.array(rows, np.float64).reshape(-1, 3)


def categorical_mask(left: Frame, right: str, dialect: str) -> Matrix:
    plans = loaded_plans(right, left, dialect)
    flags = [float(plan.dummycode or type(plan.encoder) in (Recode, Hash, Bin)) for plan in plans]
    return np.repeat(flags, [plan.width for plan in plans]).reshape(1, -1)


def read_folder(spec: str, transform_path: str, dialect: str, sep: str = ",") -> Frame:
    folder = Path(transform_path)
    names = _text(folder / "column.names").strip().split(sep or ",")
    entries, missing = [], []
    for name, plan in zip(names, read_plans(spec, names, dialect), strict=True):
        if isinstance(plan.encoder, Bin):
            entries.append(_bins(folder / "Bin" / f"{name}.bin"))
        else:
            entries.append(_recode_map(folder / "Recode" / f"{name}.map") if isinstance(plan.encoder, Recode) else [])
        impute = folder / "Impute" / f"{name}.impute"
        missing.append(_fields(impute, 2)[1].strip('"') if impute.is_file() else None)
    return _frame([*map(column_of, entries)], names, [*map(len, entries)], missing)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read the transform metadata {path}: {error}") from None


def _fields(path: Path, count: int) -> list[str]:
    fields = _text(path).strip().split(",")
    if len(fields) < count:
        raise FileError(f"{path} has {len(fields)} fields, and needs {count}")
    return fields


def _recode_map(path: Path) -> list[str]:
    entries = []
    for number, line in enumerate(_text(path).splitlines(), 1):
        if match := _RECODE_LINE.fullmatch(line):
            entries.append(match[1] + SEPARATOR + match[2])
        elif line:
            raise FileError(f'{path}, line {number}: expected "value",code,count, found {line[:60]!r}')
    return entries


def _bins(path: Path) -> list[str]:
    _, low, _, width, count, *_ = _fields(path, 5)
    size = specs.positive(count, f"the number of bins in {path}")
    require_cells(size, 16)
    edges = cells.number_in(low) + np.arange(size + 1) * cells.number_in(width)
    return [*map(SEPARATOR.join, pairwise(map(double_text, edges.tolist())))]
