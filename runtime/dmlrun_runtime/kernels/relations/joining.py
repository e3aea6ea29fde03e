"""The inner join of two matrices on equal keys, in order of the key.

The smaller side's keys are sorted and put in a table. One pass over the larger side counts its matches, and a second
writes each straight to its place in the result, so the larger side is never sorted.
"""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, prefetch
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.kernels.layout.columns import Contiguous, column_of, require_column
from dmlrun_runtime.kernels.layout.reorganise import rows_at
from dmlrun_runtime.kernels.relations.keys import AHEAD, KeyTable
from dmlrun_runtime.kernels.relations.sets import sorted_distinct

_CACHED_GROUPS = 2**13
_BY_COLUMN_FROM = 2**14  # rows
_NARROW = 4  # columns of a matrix laid out by row, that a pass for each may read


def join(left: Matrix, left_column: int, right: Matrix, right_column: int) -> Matrix:
    """Rows with one key are in the order of `left`, and then of `right`. NaN equals nothing."""
    require_column(left, left_column, "join")
    require_column(right, right_column, "join")
    if not (is_sparse(left) or is_sparse(right)):
        return _join(left, left_column, right, right_column)
    pairs = _join(_numbered(left, left_column), 1, _numbered(right, right_column), 1)
    sides = [rows_at(x, pairs[:, at].astype(np.intp)) for x, at in ((left, 1), (right, 3))]
    return append.bind(sides, by_column=True)


def _numbered(x: Matrix, column: int) -> Dense:
    return np.column_stack([column_of(x, column), np.arange(x.shape[0])])


def _join(left: Dense, left_column: int, right: Dense, right_column: int) -> Dense:
    left_probes = len(left) >= len(right)
    sides = [(Contiguous.of(left), left_column, 0), (Contiguous.of(right), right_column, left.shape[1])]
    (probe, probe_column, probe_at), (build, build_column, build_at) = sides if left_probes else sides[::-1]
    keys = sorted_distinct(column_of(build.array, build_column))
    table = KeyTable(keys[: len(keys) - np.isnan(keys[-1:]).sum()])
    built, probed = table.label(build, build_column), table.label(probe, probe_column)
    starts, members = built.members()

    matches = built.sizes * probed.sizes
    rows, width = int(matches.sum()), left.shape[1] + right.shape[1]
    memory.require_dense(rows, width)
    if not rows:
        return np.empty((0, width))
    cursors, firsts = probed.before, np.cumsum(matches) - matches
    if left_probes:
        cursors[:, : len(matches)] *= built.sizes
    cursors[:, : len(matches)] += firsts
    chunks, count = probed.chunks, len(probed.groups)
    placing = chunks, chunks.length, count, probed.groups, cursors, cursors.shape[1]
    probing, building = (*probe, probe.array.shape[1], probe_at), (*build, build.array.shape[1], build_at)
    is_lookup = rows >= _BY_COLUMN_FROM and len(matches) <= _CACHED_GROUPS and built.sizes.max() == 1
    if is_lookup and (probe.row_step == 1 or probe.array.shape[1] <= _NARROW):
        # Only the larger side's other columns are scattered. The rest is a run of one value for each key.
        out, ends = buffers.empty((rows, width), order="F"), firsts + matches
        filled = parallel.split(rows, rows * (build.array.shape[1] + 1))
        keys_at = build_column - 1, probe_at + probe_column - 1
        _fill_runs.run(2 * out.size, filled, ends, starts, members, *building, *keys_at, out, rows)
        _scatter_columns.run(3 * out.size, *placing, np.empty_like(cursors), *probing, probe_column - 1, out, rows)
    else:
        out, runs = buffers.empty((rows, width)), (probed.sizes, left_probes, starts, members)
        _write_matches.run(3 * out.size + 5 * count, *placing, *runs, *probing, *building, out)
    return out


@parallel_loop
def _fill_runs(
    first: int, last: int, ends: Array, starts: Array, members: Array,
    build: Array, row_step: int, col_step: int, width: int, at: int, key: int, other_key_at: int, out: Array, rows: int,
) -> None:  # fmt: skip
    group, top = 0, first
    while top < last:
        while ends[group] <= top:
            group += 1
        bottom, source = min(ends[group], last), members[starts[group]] * row_step
        for col in range(width + 1):
            cell = build[source + (col if col < width else key) * col_step]
            target = (at + col if col < width else other_key_at) * rows
            for place in range(target + top, target + bottom):
                out[place] = cell
        top = bottom


@parallel_loop
def _scatter_columns(
    first: int, last: int, chunks: int, count: int, groups: Array, cursors: Array, stride: int, places: Array,
    probe: Array, row_step: int, col_step: int, width: int, at: int, key: int, out: Array, rows: int,
) -> None:  # fmt: skip
    for chunk in range(first, last):
        mine = chunk * stride
        for other in range(width - 1):
            col = other + int(other >= key)
            for group in range(mine, mine + stride):
                places[group] = cursors[group] + (at + col) * rows
            for row in range(count * chunk // chunks, count * (chunk + 1) // chunks):
                if groups[row] != 0:
                    place = places[mine + groups[row]]
                    places[mine + groups[row]] = place + 1
                    out[place] = probe[row * row_step + col * col_step]
                    prefetch(out, place + 8)


@parallel_loop
def _write_matches(
    first: int, last: int, chunks: int, rows: int, groups: Array, cursors: Array, stride: int,
    sizes: Array, left_probes: int, starts: Array, members: Array,
    probe: Array, probe_row: int, probe_col: int, probe_width: int, probe_at: int,
    build: Array, build_row: int, build_col: int, build_width: int, build_at: int, out: Array,
) -> None:  # fmt: skip
    width = probe_width + build_width
    for chunk in range(first, last):
        mine = chunk * stride
        for row in range(rows * chunk // chunks, rows * (chunk + 1) // chunks):
            if stride > _CACHED_GROUPS:
                soon, later = groups[min(row + AHEAD, rows - 1)], groups[min(row + 3 * AHEAD, rows - 1)]
                prefetch(cursors, mine + later)
                prefetch(starts, later)
                prefetch(members, starts[groups[min(row + 2 * AHEAD, rows - 1)]])
                prefetch(build, members[starts[soon]] * build_row)
                prefetch(out, cursors[mine + soon] * width)
                prefetch(out, (cursors[mine + soon] + 1) * width - 1)
            group = groups[row]
            target, start, stop = cursors[mine + group], starts[group], starts[group + 1]
            cursors[mine + group] = target + (stop - start if left_probes else 1)
            for member in range(start, stop):
                source = members[member] * build_row
                prefetch(out, (target + 2) * width + 8)  # for a later row of this group
                for col in range(probe_width):
                    out[target * width + probe_at + col] = probe[row * probe_row + col * probe_col]
                for col in range(build_width):
                    out[target * width + build_at + col] = build[source + col * build_col]
                if member + 1 < stop:
                    target += 1 if left_probes else sizes[group]
