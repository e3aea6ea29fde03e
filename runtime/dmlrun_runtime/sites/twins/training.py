"""`paramserv` on federated rows. The server is here, and each part has a worker whose batches stay at its site."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ShapeError, SiteError
from dmlrun_runtime.core.values import DMLList, Value, describe, kind_of
from dmlrun_runtime.kernels.paramserv import shares
from dmlrun_runtime.kernels.paramserv.balancing import TrainingOptions
from dmlrun_runtime.kernels.paramserv.training import RowsAtSites
from dmlrun_runtime.kernels.paramserv.workers import TrainingTask, TrainingWorker
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.announcing import announced_call
from dmlrun_runtime.sites.link import Link, Part, fetch
from dmlrun_runtime.sites.tiles import DOWN, AnyMatrix, Federated, FederatedMatrix, Tile, piece
from dmlrun_runtime.sites.transcript import TURN, agreed
from dmlrun_runtime.state.placement import Call, local


def train(call: Call, features: AnyMatrix, labels: AnyMatrix) -> Value:
    """The validation data may be federated too, since `val` runs here like any other function."""
    arguments = {**call.arguments, **{name: local(call.arguments[name]) for name in ("model", "hyperparams")}}
    if isinstance(features, Federated) or isinstance(labels, Federated):
        arguments["features"] = _Parts(call._replace(arguments={**arguments}), Placement(features, labels))
    return call.kernel(**arguments)


class WorkerData(NamedTuple):
    """What one worker has at its site."""

    at: int  # its position among the workers
    features: Tile
    labels: Tile
    blocks: list[Part]  # the matrices and frames in the hyperparameters
    name: Part


class Placement:
    """Where the workers are. A site that checks its requests works this out too."""

    def __init__(self, features: AnyMatrix, labels: AnyMatrix) -> None:
        lead = next(each for each in (features, labels) if isinstance(each, Federated))
        self._firsts = [tile for tile in lead.tiles if tile.cols.start == 0]
        whole_rows = {(tile.rows, tile.link) for tile in self._firsts}
        if any((tile.rows, tile.link) not in whole_rows for tile in lead.tiles):
            raise ShapeError("paramserv needs each row at one site, but the columns are split among sites")
        self.features, self.labels = features, labels
        self.sizes = [len(tile.rows) for tile in self._firsts]

    def links(self) -> list[Link]:
        return [link for x in (self.features, self.labels) if isinstance(x, Federated) for link in x.links()]

    def sent(self, hyperparams: DMLList) -> list[WorkerData]:
        """Gives each site what it lacks."""
        found = []
        for at, tile in enumerate(self._firsts):
            features, labels = _share(self.features, tile), _share(self.labels, tile)
            blocks = [*map(tile.link.put, _blocks(hyperparams))]
            found.append(WorkerData(at, features, labels, blocks, tile.link.new_part()))
        return found


def _blocks(value: Value) -> Iterator[Value]:
    if isinstance(value, DMLList):
        for item in value.items:
            yield from _blocks(item)
    elif not kind_of(value) & kinds.SCALAR:
        yield value


def with_blocks(value: Value, blocks: Iterator[Value]) -> Value:
    """Replaces the matrices and frames in a list, in the order that they are sent."""
    if isinstance(value, DMLList):
        return DMLList((with_blocks(item, blocks) for item in value.items), value.names)
    return value if kind_of(value) & kinds.SCALAR else next(blocks)


class _Parts(RowsAtSites):
    def __init__(self, call: Call, placement: Placement) -> None:
        self.shape, self.sizes = placement.features.shape, placement.sizes
        self._call, self._placement = call, placement

    def workers(self, task: TrainingTask, options: TrainingOptions, seed: int) -> Sequence[TrainingWorker]:
        """Only this much of the training is announced as the call. Each turn is announced by itself."""

        def begin() -> list[TrainingWorker]:
            workers: list[TrainingWorker] = []
            for data in self._placement.sent(task.update.hyperparams):
                kind = _RemoteWorker if data.name.link.is_checked else _QueryingWorker
                workers.append(kind(task, data, options.schedule(self.sizes, data.at, seed)))
            agreed(lambda: [task.digest(), seed, [worker.session.seed for worker in workers]])
            return workers

        call, links = self._call, self._placement.links()
        workers = announced_call(call.kernel, call.arguments, links, call.place, begin)
        fetch((), links)  # so that no site gives anything unless all of them agree to train
        return workers


def _share(x: AnyMatrix, tile: Tile) -> Tile:
    cols = range(x.shape[1])
    return Tile(range(len(tile.rows)), cols, piece(x, tile.rows, cols, tile.link))


class _WorkerOfSite(TrainingWorker):
    is_worth_a_thread = True  # it waits for its site

    def __init__(self, task: TrainingTask, data: WorkerData, schedule: shares.Schedule) -> None:
        super().__init__(task, data.features, data.labels, schedule)
        self.data = data


class _RemoteWorker(_WorkerOfSite):
    """Its site has the script, and takes each turn with its own copy of the functions."""

    def take_turn(self, number: int, model: DMLList) -> DMLList:
        link = self.data.name.link
        with link.lock:
            link.announce([TURN, self.data.name.name, number], None)
            sent, result = link.put(model), link.new_part()
            (answer,) = fetch([result])
        del sent  # the site has needed it until now
        if not isinstance(answer, DMLList):
            raise SiteError(f"the site {link.endpoint} gave paramserv {describe(answer)}, and no list")
        return answer


class _QueryingWorker(_WorkerOfSite):
    """It runs the update function here, on a federated batch. The site gets no DML, only the usual instructions."""

    def gradients(self, model: DMLList, rows: shares.Rows) -> DMLList:
        features, labels = _batch(self.features, rows), _batch(self.labels, rows)
        gradients: DMLList = local(self.task.update.list_for(model=model, features=features, labels=labels))
        return gradients


def _batch(share: Tile, rows: shares.Rows) -> FederatedMatrix:
    tile = share.cut(rows, share.cols) if isinstance(rows, range) else share.run(summaries.rows_at, rows[:, None] + 1.0)
    return FederatedMatrix([tile.over(0, range(len(rows)))], DOWN)
