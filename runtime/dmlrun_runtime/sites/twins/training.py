"""`paramserv` on federated rows. The server is here, and each part has a worker whose batches stay at its site."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import DMLList, Value
from dmlrun_runtime.kernels.paramserv import shares
from dmlrun_runtime.kernels.paramserv.balancing import TrainingOptions
from dmlrun_runtime.kernels.paramserv.training import RowsAtSites
from dmlrun_runtime.kernels.paramserv.workers import TrainingTask, TrainingWorker
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.tiles import DOWN, AnyMatrix, Federated, FederatedMatrix, Tile, piece
from dmlrun_runtime.state.placement import Call, local


def train(call: Call, features: AnyMatrix, labels: AnyMatrix) -> Value:
    """The validation data may be federated too, since `val` runs here like any other function."""
    arguments = {**call.arguments, **{name: local(call.arguments[name]) for name in ("model", "hyperparams")}}
    if isinstance(features, Federated) or isinstance(labels, Federated):
        arguments["features"] = _Parts(features, labels)
    return call.kernel(**arguments)


class _Parts(RowsAtSites):
    def __init__(self, features: AnyMatrix, labels: AnyMatrix) -> None:
        lead = next(each for each in (features, labels) if isinstance(each, Federated))
        firsts = [tile for tile in lead.tiles if tile.cols.start == 0]
        whole_rows = {(tile.rows, tile.link) for tile in firsts}
        if any((tile.rows, tile.link) not in whole_rows for tile in lead.tiles):
            raise ShapeError("paramserv needs each row at one site, but the columns are split among sites")
        self.shape, self.sizes = features.shape, [len(tile.rows) for tile in firsts]
        self._firsts, self._features, self._labels = firsts, features, labels

    def workers(self, task: TrainingTask, options: TrainingOptions, seed: int) -> Sequence[TrainingWorker]:
        workers = []
        for at, tile in enumerate(self._firsts):
            features, labels = _share(self._features, tile), _share(self._labels, tile)
            workers.append(_QueryingWorker(task, features, labels, options.schedule(self.sizes, at, seed)))
        return workers


def _share(x: AnyMatrix, tile: Tile) -> Tile:
    cols = range(x.shape[1])
    return Tile(range(len(tile.rows)), cols, piece(x, tile.rows, cols, tile.link))


class _QueryingWorker(TrainingWorker):
    """It runs the update function here, on a federated batch. The site gets no DML, only the usual instructions."""

    is_worth_a_thread = True  # it waits for its site

    def gradients(self, model: DMLList, rows: shares.Rows) -> DMLList:
        features, labels = _batch(self.features, rows), _batch(self.labels, rows)
        gradients: DMLList = local(self.task.update.list_for(model=model, features=features, labels=labels))
        return gradients


def _batch(share: Tile, rows: shares.Rows) -> FederatedMatrix:
    tile = share.cut(rows, share.cols) if isinstance(rows, range) else share.run(summaries.rows_at, rows[:, None] + 1.0)
    return FederatedMatrix([tile.over(0, range(len(rows)))], DOWN)
