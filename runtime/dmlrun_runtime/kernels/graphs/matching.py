"""Stable matching by deferred acceptance (Gale and Shapley, 1962)."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, describe
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array


def stable_matching(wishes: Dense, scores: Dense, capacities: Dense) -> Dense:
    """For each proposer, its acceptor and that one's place among its wishes, or zeros.

    Of equal scores, the proposal of the earlier round wins, and within a round that of the later proposer.
    """
    (proposers, length), acceptors = wishes.shape, len(scores)
    if scores.shape[1] != proposers:
        raise ShapeError(f"the scores need a column for each of {proposers} proposers, found {describe(scores)}")
    if capacities.size != acceptors:
        raise ShapeError(f"each of {acceptors} acceptors needs a capacity, found {describe(capacities)}")
    if not ((wishes >= 0) & (wishes <= acceptors) & (wishes == np.floor(wishes))).all():
        raise ArgumentError(f"a wish must be a whole number from 1 to {acceptors}, or 0 for none")
    if not (capacities >= 0).all() or np.isnan(scores).any():
        raise ArgumentError("a capacity cannot be negative, and neither it nor a score can be NaN")
    starts = np.zeros(acceptors + 1, np.int64)
    np.cumsum(np.minimum(capacities.ravel(), proposers).astype(np.int64), out=starts[1:])
    seats = starts, np.zeros(acceptors, np.int64), np.empty(starts[-1], np.int32)
    progress = np.arange(proposers), np.zeros(proposers, np.int64), np.zeros(proposers, np.int64), np.empty(proposers)
    out, inputs = np.zeros((proposers, 2)), map(np.ascontiguousarray, (wishes, scores))
    _propose.run(10 * wishes.size, *inputs, proposers, length, *seats, *progress, out)
    return out


def _is_worse(one: int, other: int, merits: Array, rounds: Array) -> Any:
    is_later = rounds[one] > rounds[other] or (rounds[one] == rounds[other] and one < other)
    return merits[one] < merits[other] or (merits[one] == merits[other] and is_later)


def _seat(proposer: int, seats: Array, top: int, at: int, merits: Array, rounds: Array) -> None:
    """Adds to a heap whose first is the worst."""
    while at > 0 and _is_worse(proposer, seats[top + (at - 1) // 2], merits, rounds):
        seats[top + at] = seats[top + (at - 1) // 2]
        at = (at - 1) // 2
    seats[top + at] = proposer


def _replace_worst(proposer: int, seats: Array, top: int, size: int, merits: Array, rounds: Array) -> None:
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and _is_worse(seats[top + child + 1], seats[top + child], merits, rounds):
            child += 1
        if _is_worse(proposer, seats[top + child], merits, rounds):
            break
        seats[top + at] = seats[top + child]
        at = child
    seats[top + at] = proposer


@native
def _propose(
    wishes: Array, scores: Array, proposers: int, length: int, starts: Array, filled: Array, seats: Array,
    free: Array, tried: Array, rounds: Array, merits: Array, out: Array,
) -> None:  # fmt: skip
    count, now = proposers, 0
    while count > 0:
        rejections = 0
        for turn in range(count):
            proposer = free[turn]
            if tried[proposer] == length:
                continue
            acceptor, rejected = int(wishes[proposer * length + tried[proposer]]) - 1, proposer
            tried[proposer] += 1
            if acceptor >= 0 and scores[acceptor * proposers + proposer] != 0.0:
                merits[proposer], rounds[proposer] = scores[acceptor * proposers + proposer], now
                out[2 * proposer], out[2 * proposer + 1] = acceptor + 1.0, float(tried[proposer])
                top, size = starts[acceptor], filled[acceptor]
                if top + size < starts[acceptor + 1]:
                    _seat(proposer, seats, top, size, merits, rounds)
                    filled[acceptor] = size + 1
                    continue
                if size > 0 and _is_worse(seats[top], proposer, merits, rounds):
                    rejected = seats[top]
                    _replace_worst(proposer, seats, top, size, merits, rounds)
            out[2 * rejected], out[2 * rejected + 1] = 0.0, 0.0
            free[rejections] = rejected
            rejections += 1
        count, now = rejections, now + 1
