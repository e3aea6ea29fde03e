"""The kernel of `paramserv`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, LimitError, ShapeError, UnavailableError, did_you_mean
from dmlrun_runtime.core.values import DMLList, Matrix, size_text
from dmlrun_runtime.kernels.paramserv import server, shares
from dmlrun_runtime.kernels.paramserv.functions import Callback, mean, total
from dmlrun_runtime.kernels.paramserv.workers import TrainingTask, TrainingWorker, WorkerGroup, untraced_branch
from dmlrun_runtime.state import session

MAX_WORKERS = 1024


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
) -> DMLList:
    k = parallel.cores() if k is None else k
    _require_positive(epochs=epochs, batchsize=batchsize, nbatches=nbatches, k=k)
    rows = _row_count(features, labels)
    batches_a_turn = {"BATCH": 1, "NBATCHES": nbatches, "EPOCH": rows}
    _require_choice("mode", mode, ("LOCAL", "REMOTE_SPARK", "FEDERATED"))
    _require_choice("utype", utype, ("BSP", "ASP", "SBP"))
    _require_choice("freq", freq, batches_a_turn)
    _require_choice("scheme", scheme, shares.SCHEMES)
    if mode == "FEDERATED":
        raise UnavailableError("paramserv cannot train at federated sites", 'use mode="LOCAL"')
    if model_avg and utype == "ASP":
        raise ArgumentError("paramserv cannot average the models of asynchronous workers", 'use utype="BSP"')
    if k > MAX_WORKERS:
        raise LimitError(f"paramserv takes at most {MAX_WORKERS:,} workers, found k={k}")

    hyperparams = hyperparams or DMLList()
    update = Callback("upd", upd, ("model", "features", "labels"), hyperparams)
    aggregate = Callback("agg", agg, ("model", "gradients"), hyperparams)
    validate = _validation(val, val_features, val_labels, hyperparams)
    task = TrainingTask(features, labels, update, aggregate, model_avg)
    random = np.random.default_rng(session.current().fresh_seed() if seed == -1 else seed % 2**64)
    workers = [
        TrainingWorker(task, shares.turns(share, batchsize, batches_a_turn[freq]))
        for share in shares.by_scheme(scheme, rows, k, random)
    ]
    backups = num_backup_workers if utype == "SBP" else 0
    if not 0 <= backups < len(workers):
        raise ArgumentError(f"paramserv cannot have {backups} backup workers among {len(workers)}")

    def merge(model: DMLList, sent: Sequence[DMLList]) -> DMLList:
        return mean(sent) if model_avg else aggregate.list_for(model=model, gradients=total(sent))

    with untraced_branch().active(), WorkerGroup(workers) as group:
        if utype == "ASP":
            return server.asynchronous(group, model, merge, epochs, validate)
        for _ in range(epochs):
            model = server.synchronous(group, model, merge, backups)
            validate(model)
    return model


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
