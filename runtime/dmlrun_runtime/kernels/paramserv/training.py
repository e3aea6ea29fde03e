"""The kernel of `paramserv`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, LimitError, ShapeError, UnavailableError, did_you_mean
from dmlrun_runtime.core.values import DMLList, Matrix, size_text
from dmlrun_runtime.kernels.paramserv import balancing, server, shares
from dmlrun_runtime.kernels.paramserv.balancing import TrainingOptions
from dmlrun_runtime.kernels.paramserv.functions import Callback, mean, scaled, total
from dmlrun_runtime.kernels.paramserv.workers import TrainingTask, TrainingWorker, WorkerGroup, untraced_branch
from dmlrun_runtime.state import session

MAX_WORKERS = 1024


class RowsAtSites(ABC):
    """What the twin passes as `features`, if they or the labels are federated. Each part has a worker."""

    shape: tuple[int, int]
    sizes: Sequence[int]  # the rows of each part

    @abstractmethod
    def workers(self, task: TrainingTask, options: TrainingOptions, seed: int) -> Sequence[TrainingWorker]: ...


def train(
    model: DMLList,
    features: Matrix,
    labels: Matrix,
    upd: str,
    agg: str,
    epochs: int,
    hyperparams: DMLList | None = None,
    mode: str = "LOCAL",
    utype: str = "ASP",
    freq: str = "EPOCH",
    batchsize: int = 64,
    nbatches: int = 1,
    k: int | None = None,
    scheme: str = "DISJOINT_CONTIGUOUS",
    model_avg: bool = False,
    num_backup_workers: int = 1,
    val: str | None = None,
    val_features: Matrix | None = None,
    val_labels: Matrix | None = None,
    seed: int = -1,
    runtime_balancing: str = "NONE",
    weighting: bool = False,
    he: bool = False,
) -> DMLList:
    k = parallel.cores() if k is None else k
    _require_positive(epochs=epochs, batchsize=batchsize, nbatches=nbatches, k=k)
    rows = _row_count(features, labels)
    held: object = features
    sites = held if isinstance(held, RowsAtSites) else None
    _require_choice("mode", mode, ("LOCAL", "REMOTE_SPARK", "FEDERATED"))
    _require_choice("utype", utype, ("BSP", "ASP", "SBP"))
    _require_choice("freq", freq, ("BATCH", "NBATCHES", "EPOCH"))
    if sites:
        _require_site_options(scheme, runtime_balancing, he)
    elif mode == "FEDERATED":
        raise UnavailableError('paramserv needs federated features for mode="FEDERATED"', 'use mode="LOCAL"')
    else:
        _require_choice("scheme", scheme, shares.SCHEMES)
    if model_avg and utype == "ASP":
        raise ArgumentError("paramserv cannot average the models of asynchronous workers", 'use utype="BSP"')
    if k > MAX_WORKERS:
        raise LimitError(f"paramserv takes at most {MAX_WORKERS:,} workers, found k={k}")

    hyperparams = hyperparams or DMLList()
    task = TrainingTask.of(upd, agg, hyperparams, model_avg)
    validate = _validation(val, val_features, val_labels, hyperparams)
    seed = session.current().fresh_seed() if seed == -1 else seed % 2**64
    if sites:
        options = TrainingOptions(upd, agg, epochs, freq, batchsize, nbatches, scheme, runtime_balancing, model_avg)
        workers = sites.workers(task, options, seed)
    else:
        a_turn = shares.batches_a_turn(freq, nbatches)
        workers = [
            TrainingWorker(task, features, labels, shares.Schedule(share, batchsize, a_turn))
            for share in shares.by_scheme(scheme, rows, k, np.random.default_rng(seed))
        ]
    backups = num_backup_workers if utype == "SBP" else 0
    if not 0 <= backups < len(workers):
        raise ArgumentError(f"paramserv cannot have {backups} backup workers among {len(workers)}")

    merge = _merging(task, sites.sizes if sites and weighting else None)
    with untraced_branch().active(), WorkerGroup(workers) as group:
        if utype == "ASP":
            return server.asynchronous(group, model, merge, epochs, validate)
        for epoch in range(epochs):
            model = server.synchronous(group, model, merge, backups, epoch)
            validate(model)
    return model


def _merging(task: TrainingTask, weights: Sequence[int] | None) -> server.Merge:
    def merge(model: DMLList, sent: Mapping[int, DMLList]) -> DMLList:
        terms = [*sent.values()]
        if weights:
            # Those of the models that are averaged must have a mean of 1, whichever workers took part.
            average = np.mean([weights[at] for at in sent] if task.averaging else weights)
            terms = [scaled(each, float(weights[at] / average)) for at, each in sent.items()]
        return mean(terms) if task.averaging else task.aggregate.list_for(model=model, gradients=total(terms))

    return merge


def _require_site_options(scheme: str, runtime_balancing: str, he: bool) -> None:
    if he:
        problem = "paramserv has no homomorphic encryption, so the coordinator would see what each site sends"
        raise UnavailableError(problem, "if the owners accept that, leave out he")
    if scheme in shares.SCHEMES and scheme not in balancing.SCHEMES:
        hint = f"federated data takes {', '.join(balancing.SCHEMES)}"
        raise ArgumentError(f"paramserv's scheme {scheme} would move rows between sites", hint)
    _require_choice("scheme", scheme, balancing.SCHEMES)
    _require_choice("runtime_balancing", runtime_balancing, balancing.BALANCING)


def _validation(
    name: str | None, features: Matrix | None, labels: Matrix | None, hyperparams: DMLList
) -> Callable[[DMLList], None]:
    if name is None or features is None or labels is None:
        return lambda model: None
    function = Callback("val", name, ("model",), hyperparams, results=2)

    def validate(model: DMLList) -> None:
        function.call(model=model, val_features=features, val_labels=labels)

    return validate


def _row_count(features: Matrix, labels: Matrix) -> int:
    rows: int = features.shape[0]
    if rows != labels.shape[0] or rows == 0:
        found = f"{size_text(features)} features and {size_text(labels)} labels"
        raise ShapeError(f"paramserv needs one or more rows, and a label for each, found {found}")
    return rows


def _require_positive(**counts: int) -> None:
    for name, count in counts.items():
        if count < 1:
            raise ArgumentError(f"paramserv needs {name} to be at least 1, found {count}")


def _require_choice(name: str, choice: str, choices: Collection[str]) -> None:
    if choice not in choices:
        hint = did_you_mean(choice, choices) or f"it takes {', '.join(choices)}"
        raise ArgumentError(f"paramserv has no {name} {choice!r}", hint)
