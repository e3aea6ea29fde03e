"""What a search keeps of the rows that it meets. The k-d tree and the blocked products both offer rows to it."""

from __future__ import annotations

from typing import Any, NamedTuple

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.primitives import Array, atomic_load, atomic_swap

# The jobs, by what `found` holds for a query.
NEAREST = 0  # a heap of k rows with the farthest on top, whose squared distances are in `bounds`
COUNT = 1  # how many rows are within its bound, up to `limits`
FIRST = 2  # the lowest row within its bound
LINK = 3  # its parent in a union-find forest. The queries are the rows themselves


class Search(NamedTuple):
    """Each query has k cells of `bounds` and of `found`. No row beyond its first bound matters to it."""

    job: int
    k: int
    bounds: Dense
    found: Any
    limits: Any  # for each query: the row that NEAREST leaves out, or the count at which COUNT stops


def overflow() -> ArgumentError:
    return ArgumentError("the rows are too far apart for their squared distances to be numbers", "scale them first")


def is_wanted(job: int, found: Array, query: int, lowest: int) -> Any:
    """Whether rows from number `lowest` on can still change the query's result."""
    wanted = True
    if job == FIRST:
        wanted = lowest < found[query]
    elif job == LINK:
        wanted = lowest < query
    return wanted


def offer(job: int, k: int, bounds: Array, found: Array, limits: Array, query: int, row: int, squared: float) -> None:
    top = query * k
    if squared <= bounds[top]:
        if job == NEAREST:
            if (squared < bounds[top] or row < found[top]) and row != limits[query]:
                sift_down(bounds, found, top, k, squared, row)
        elif job == COUNT:
            found[query] += 1
            if found[query] >= limits[query]:
                bounds[query] = -1.0
        elif job == FIRST:
            found[query] = min(found[query], row)
        elif row < query:
            _unite(found, query, row)


def is_farther(squared: float, row: int, other_squared: float, other_row: int) -> Any:
    return (squared > other_squared) | ((squared == other_squared) & (row > other_row))


def sift_down(bounds: Array, found: Array, top: int, size: int, squared: float, row: int) -> None:
    """Replaces the top of a heap."""
    at, end = top, top + size
    child = top + 1
    while child < end:
        sibling = min(child + 1, end - 1)
        child += int(is_farther(bounds[sibling], found[sibling], bounds[child], found[child]))
        if not is_farther(bounds[child], found[child], squared, row):
            break
        bounds[at], found[at] = bounds[child], found[child]
        at = child
        child = 2 * at - top + 1
    bounds[at], found[at] = squared, row


def root_of(parents: Array, row: int) -> Any:
    parent = atomic_load(parents, row)
    while parent != row:
        above = atomic_load(parents, parent)
        if above != parent:
            parents[row] = above
        row, parent = parent, above
    return row


def _unite(parents: Array, one: int, other: int) -> None:
    """Safe among threads: a parent is always lower than its child, and one that is displaced is united in turn."""
    one, other = root_of(parents, one), root_of(parents, other)
    while one != other:
        high, low = max(one, other), min(one, other)
        displaced = atomic_swap(parents, high, low)
        if displaced == high:
            break
        one, other = root_of(parents, displaced), root_of(parents, low)
