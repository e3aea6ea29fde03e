"""`transformencode`, `transformapply` and `transformdecode`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, compress, groupby
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, kinds, memory, parallel, storage
from dmlrun_runtime.core.convert import to_dense
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, describe, is_sparse, kind_of
from dmlrun_runtime.kernels.frames import java
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.transform import metadata
from dmlrun_runtime.kernels.frames.transform.encoders import BagOfWords, Hash, Recode, WordEmbedding
from dmlrun_runtime.kernels.frames.transform.mean import total_of
from dmlrun_runtime.kernels.frames.transform.plan import ColumnPlan, read_plans
from dmlrun_runtime.state import session

_BLOCK_ROWS = 2**14  # whose cells stay in the cache
_FEW_CODES = 16  # so many are quicker to compare with than to scatter


def encode(target: Frame, spec: str, dialect: str) -> tuple[Matrix, Frame]:
    plans = read_plans(spec, target.names, dialect)

    def fitted(at: int, column: Column) -> Any:
        plan = plans[at]
        values = plan.encoder.fit(column)
        if plan.impute == "global_mean":
            plan.replacement = total_of(column.numbers()).mean()
        elif plan.impute == "global_mode":
            plan.replacement = mode(word_counts(column))
        if plan.replacement is not None and isinstance(plan.encoder, Recode):
            plan.encoder.learn([plan.replacement])
        return _imputed(plan, values, column)

    return _assembled(target, plans, target.per_column(fitted)), metadata.of_plans(plans, target.given_names)


def apply(target: Frame, spec: str, meta: Frame, dialect: str, embedding: Dense | None = None) -> Matrix:
    return by_plans(target, metadata.loaded_plans(spec, meta, dialect, target), embedding)


def by_plans(target: Frame, plans: Sequence[ColumnPlan], embedding: Dense | None) -> Matrix:
    def applied(at: int, column: Column) -> Any:
        plan = plans[at]
        if isinstance(plan.encoder, WordEmbedding):
            plan.encoder.vectors = embedding
        if plan.impute and plan.replacement is None:
            raise ArgumentError("the metadata has no value to impute", "encode with the same spec")
        return _imputed(plan, plan.encoder.apply(column), column)

    return _assembled(target, plans, target.per_column(applied))


def word_counts(column: Column) -> dict[str, int]:
    """Counts each word, in the order of their first rows. A word that stands for a missing cell counts 0."""
    codes, words = column.words()
    return dict(zip(words, np.bincount(codes[~_gaps_or_nan(column)], minlength=len(words)).tolist(), strict=True))


def mode(counts: dict[str, int]) -> str:
    words = list(counts)
    return max((words[at] for at in java.hash_order(words)), key=counts.__getitem__, default="NaN")


def _gaps_or_nan(column: Column) -> Array:
    return column.gaps() | np.isnan(column.values) if isinstance(column, NumberColumn) else column.gaps()


def _imputed(plan: ColumnPlan, values: Any, column: Column) -> Any:
    """Rows with no code, be they missing or unseen, get the code of the replacement."""
    if plan.replacement is None:
        return values
    replacement = column_of([plan.replacement])
    hashed = isinstance(plan.encoder, Hash)  # a number's hash depends on its type
    return np.where(values == values, values, plan.encoder.apply(replacement.cast(column.type if hashed else "STRING")))


def _assembled(target: Frame, plans: Sequence[ColumnPlan], parts: list[Any]) -> Matrix:
    """The parts side by side. A dummycoded one is still a vector of codes."""
    rows = target.rows
    for at, plan in enumerate(plans):
        if plan.function:
            parts[at] = _through_function(plan, parts[at], rows)
    if any(plan.omit for plan in plans):
        kept = np.flatnonzero(~omitted(target, [plan.omit for plan in plans]))
        parts, rows = [part[kept] for part in parts], len(kept)
    offsets = [0, *accumulate(plan.width for plan in plans)]
    memory.require_shape(rows, offsets[-1])
    if storage.prefers_sparse(rows, offsets[-1], sum(part.size for part in parts)):
        return _sparse(plans, parts)
    memory.require_dense(rows, offsets[-1])
    result = buffers.empty((rows, offsets[-1]), order="F")

    def fill(band: slice) -> None:
        for plan, part, offset in zip(plans, parts, offsets, strict=False):
            _write(result[band, offset : offset + plan.width], plan, part[band])

    parallel.map_blocks(fill, rows, _BLOCK_ROWS, result.size)
    return result


def omitted(target: Frame, marks: Sequence[bool]) -> Any:
    """The rows with a gap in any of the marked columns."""
    return np.any([_gaps_or_nan(column) for column in compress(target.columns, marks)], axis=0)


def _ones(plan: ColumnPlan, codes: Array) -> tuple[Array, Array]:
    """Marks the rows that have a code, and gives the column of each."""
    known = codes == codes
    return known, codes[known].astype(np.int32) - plan.encoder.first_code


def _write(block: Dense, plan: ColumnPlan, part: Any) -> None:
    if part.ndim > 1:
        block[...] = storage.dense(part)
    elif plan.dummycode and plan.width <= _FEW_CODES:
        np.equal(part[:, None], np.arange(plan.width) + float(plan.encoder.first_code), out=block, casting="unsafe")
    elif plan.dummycode:
        block[...] = 0.0
        known, columns = _ones(plan, part)
        block[np.flatnonzero(known), columns] = 1.0
    else:
        block[:, 0] = part


def _sparse(plans: Sequence[ColumnPlan], parts: list[Any]) -> Sparse:
    blocks = []
    for is_vector, pairs in groupby(zip(plans, parts, strict=True), lambda pair: pair[1].ndim == 1):
        run = [*pairs]
        blocks += [_sparse_vectors(run)] if is_vector else [storage.sparse(part) for _, part in run]
    from scipy.sparse import hstack

    return blocks[0] if len(blocks) == 1 else storage.sparse(hstack(blocks, format="csr"))


def _sparse_vectors(run: list[tuple[ColumnPlan, Array]]) -> Sparse:
    """Each part has at most one cell in a row. So every row gets one from each, and the zeros then go."""
    rows, offsets = len(run[0][1]), [0, *accumulate(plan.width for plan, _ in run)]
    index_type = np.int32 if max(rows * len(run), offsets[-1]) < 2**31 else np.int64
    values, columns = np.empty((rows, len(run))), np.empty((rows, len(run)), index_type)

    def fill(band: slice) -> bool:
        for at, (plan, part) in enumerate(run):
            cells, first = part[band], plan.encoder.first_code
            values[band, at] = cells == cells if plan.dummycode else cells
            columns[band, at] = np.fmax(cells, first) + (offsets[at] - first) if plan.dummycode else offsets[at]
        return bool((values[band] != 0).all())

    is_full = all(parallel.map_blocks(fill, rows, _BLOCK_ROWS, 2 * values.size))
    starts = np.arange(0, values.size + 1, len(run), dtype=index_type)
    result = storage.sparse((values.ravel(), columns.ravel(), starts), (rows, offsets[-1]))
    if not is_full:
        result.eliminate_zeros()
    return result


def _through_function(plan: ColumnPlan, part: Any, rows: int) -> Dense:
    memory.require_dense(rows, plan.width)
    block = np.empty((rows, plan.width))
    _write(block, plan, part)
    return to_dense(called(plan.function, block))


def called(function: str, block: Matrix) -> Matrix:
    """Calls a udf on a column's encoded matrix, wherever that lives."""
    results = session.current().find_function(function, [block]).call([block], {})
    result = results[0] if results else np.empty((0, 0))
    result = result if kind_of(result) == kinds.BLOCK else to_dense(result)
    if result.shape != block.shape:
        raise ShapeError(f"the udf {function} was given {describe(block)}, and returned {describe(result)}")
    return result


def decode(target: Matrix, spec: str, meta: Frame, dialect: str) -> Frame:
    plans = metadata.loaded_plans(spec, meta, dialect)
    if not any(plan.dummycode for plan in plans):
        plans = plans[: target.shape[1]]
    offsets = [0, *accumulate(plan.width for plan in plans)]
    if offsets[-1] > target.shape[1]:
        raise ShapeError(f"the metadata describes {offsets[-1]} encoded columns, and the target is {describe(target)}")
    source = target.tocsc() if is_sparse(target) else target

    def decoded(at: int, _: Column) -> Column:
        plan, block = plans[at], source[:, offsets[at] : offsets[at + 1]]
        if plan.dummycode:
            column = plan.encoder.decode(_first_nonzero(block) + plan.encoder.first_code)
            return column.cast("STRING") if isinstance(plan.encoder, Hash) else column
        if isinstance(plan.encoder, BagOfWords):
            raise ArgumentError("counts of words cannot be decoded")
        return plan.encoder.decode(storage.dense(block)[:, 0])

    described = meta.select(range(len(plans)))
    described.rows = target.shape[0]  # by which its columns are worth threads
    return Frame(described.per_column(decoded), described.given_names, rows=target.shape[0])


def _first_nonzero(block: Any) -> Array:
    """The column of each row's first value that is not zero, or NaN."""
    if not is_sparse(block):
        filled = block != 0
        return np.where(filled.any(axis=1), filled.argmax(axis=1), np.nan)
    filled = storage.sparse(block != 0)  # type: ignore[comparison-overlap]
    return np.where(np.diff(filled.indptr), np.pad(filled.indices, (0, 1))[filled.indptr[:-1]], np.nan)
