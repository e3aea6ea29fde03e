"""The server's side of each update type. It runs on the calling thread, so the model needs no lock."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from dmlrun_runtime.core.values import DMLList
from dmlrun_runtime.kernels.paramserv.workers import WorkerGroup

Merge = Callable[[DMLList, Mapping[int, DMLList]], DMLList]  # the next model, from the last and what each worker sent


def synchronous(group: WorkerGroup, model: DMLList, merge: Merge, backups: int, epoch: int) -> DMLList:
    """One epoch, in rounds. A round waits for all its workers but `backups`, whose late results are dropped.

    A worker with fewer turns than the others sits out the last round.
    """
    late: set[int] = set()
    turns = [len(worker.schedule) for worker in group.workers]
    for number in range(max(turns)):
        members = {at for at, count in enumerate(turns) if number < count}
        for at in sorted(members - late):
            group.start_turn(at, epoch * turns[at] + number, model)
        results: dict[int, DMLList] = {}
        while len(results) < max(1, len(members) - backups):
            at, result = group.next_result()
            if at not in late:
                results[at] = result
            elif at in members:
                group.start_turn(at, epoch * turns[at] + number, model)
            late.discard(at)
        late |= members - results.keys()
        model = merge(model, {at: results[at] for at in sorted(results)})
    for _ in late:
        group.next_result()
    return model


def asynchronous(
    group: WorkerGroup, model: DMLList, merge: Merge, epochs: int, validate: Callable[[DMLList], None]
) -> DMLList:
    """Applies each result as it comes. An epoch ends when the workers together have sent an epoch's results."""
    started = [1] * len(group.workers)
    for at in range(len(group.workers)):
        group.start_turn(at, 0, model)
    for _ in range(epochs):
        for _ in range(sum(len(worker.schedule) for worker in group.workers)):
            at, result = group.next_result()
            model = merge(model, {at: result})
            if started[at] < epochs * len(group.workers[at].schedule):
                group.start_turn(at, started[at], model)
                started[at] += 1
        validate(model)
    return model
