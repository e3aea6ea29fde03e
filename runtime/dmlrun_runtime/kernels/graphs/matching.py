"""Stable matching by deferred acceptance (Gale and Shapley, 1962)."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, describe
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.neighbours.search import is_farther, sift_down

_VACANT = 2**62  # the ticket of an empty seat, which loses every tie


def stable_matching(wishes: Dense, scores: Dense, capacities: Dense) -> Dense:
    """Gives each proposer its acceptor and that one's place among its wishes, or zeros.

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
    seats = starts, np.full(starts[-1], np.inf), np.full(starts[-1], _VACANT)
    progress = np.arange(proposers), np.zeros(proposers, np.int64)
    out, inputs = np.zeros((proposers, 2)), map(np.ascontiguousarray, (wishes, scores))
    _propose.run(10 * wishes.size, *inputs, proposers, length, *seats, *progress, out)
    return out


@native
def _propose(
    wishes: Array, scores: Array, proposers: int, length: int, starts: Array, costs: Array, tickets: Array,
    free: Array, tried: Array, out: Array,
) -> None:  # fmt: skip
    """An acceptor's seats are a heap with the worst on top. A cost is a negated score. The lower ticket wins a tie."""
    count, last_ticket = proposers, proposers - 1
    while count > 0:
        rejections = 0
        for turn in range(count):
            proposer = free[turn]
            if tried[proposer] == length:
                continue
            acceptor, rejected = int(wishes[proposer * length + tried[proposer]]) - 1, proposer
            tried[proposer] += 1
            if acceptor >= 0 and scores[acceptor * proposers + proposer] != 0.0:
                cost, ticket = -scores[acceptor * proposers + proposer], last_ticket - proposer
                top, size = starts[acceptor], starts[acceptor + 1] - starts[acceptor]
                if size > 0 and is_farther(costs[top], tickets[top], cost, ticket):
                    displaced = tickets[top]
                    sift_down(costs, tickets, top, size, cost, ticket)
                    out[2 * proposer], out[2 * proposer + 1] = acceptor + 1.0, float(tried[proposer])
                    if displaced == _VACANT:
                        continue
                    rejected = proposers - 1 - displaced % proposers
            out[2 * rejected], out[2 * rejected + 1] = 0.0, 0.0
            free[rejections] = rejected
            rejections += 1
        count, last_ticket = rejections, last_ticket + proposers
