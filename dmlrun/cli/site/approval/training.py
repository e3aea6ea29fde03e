"""The workers of `paramserv` at a site. They run the allowed script's own functions, which the site has compiled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from dmlrun.api.executable import Executable
from dmlrun.cli.site.approval.matching import refusal
from dmlrun.cli.site.exchange import Exchange
from dmlrun.cli.site.log import log
from dmlrun.execution.link.failures import deep_recursion, raise_placed
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import PrivacyError
from dmlrun_runtime.core.values import DMLList, Value, kind_of
from dmlrun_runtime.kernels.paramserv import shares
from dmlrun_runtime.kernels.paramserv.balancing import TrainingOptions
from dmlrun_runtime.kernels.paramserv.workers import TrainingTask, TrainingWorker
from dmlrun_runtime.sites.traces import FREE
from dmlrun_runtime.sites.twins.training import Placement, WorkerData, with_blocks
from dmlrun_runtime.state.session import Session

_executable = lru_cache(16)(partial(Executable, reuses=False))  # results kept for reuse would be outside the budget
_SHARE_ROWS = "its owner can allow that with --share-rows"


def workers_for(
    exchange: Exchange,
    scripts: Sequence[tuple[str, Compilation]],
    arguments: Mapping[str, Value],
    placement: Placement,
    own: Sequence[WorkerData],
    told: Value,
) -> dict[str, SiteWorker]:
    """Makes this site's workers, by their names. `arguments` fit each of `scripts`, at the line beside it."""
    digest, seed, session_seeds = told
    options = TrainingOptions(*(arguments[name] for name in TrainingOptions._fields))
    seed = int(seed) if arguments["seed"] == -1 else arguments["seed"] % 2**64
    workers = {}
    for data in own:
        blocks = (exchange.workspace.variables[part.name].value for part in data.blocks)
        line, task = _task(scripts, options, with_blocks(arguments["hyperparams"] or DMLList(), blocks), digest)
        worker = SiteWorker(exchange, task, data, options.schedule(placement.sizes, data.at, seed))
        worker.line, worker.turns = line, range(options.epochs * len(worker.schedule))
        worker.sizes = Counter(filter(None, map(_size, arguments["model"].items)))
        # Its session finds no function by name, so nothing that the coordinator supplies can choose one.
        worker.session = Session(int(session_seeds[data.at]), output=lambda text: log(f"paramserv: {text.rstrip()}"))
        workers[data.name.name] = worker
    return workers


def _task(
    scripts: Sequence[tuple[str, Compilation]], options: TrainingOptions, hyperparams: DMLList, digest: str
) -> tuple[str, TrainingTask]:
    """The digest only chooses among the allowed scripts, so that none trains with functions that it did not expect."""
    for line, compilation in scripts:
        finding = Session()
        with finding.active(), deep_recursion():
            finding.find_function = _executable(compilation).find_function
            task = TrainingTask.of(options.upd, options.agg, hyperparams, options.model_avg)
            if task.digest() == digest:
                return line, task
    raise refusal(f"no allowed script has this {options.upd}() and {options.agg}(), with all that they call")


class SiteWorker(TrainingWorker):
    line: str
    turns: range  # that it has yet to take
    sizes: Counter[tuple[int, int]]  # of the items of the model that the training began with

    def __init__(self, exchange: Exchange, task: TrainingTask, data: WorkerData, schedule: shares.Schedule) -> None:
        self._exchange = exchange
        self._rows = [exchange.workspace.variables[tile.part.name] for tile in (data.features, data.labels)]
        self.names = {part.name for part in (data.name, data.features.part, data.labels.part, *data.blocks)}
        super().__init__(task, self._rows[0].value, self._rows[1].value, schedule)

    def gradients(self, model: DMLList, rows: shares.Rows) -> DMLList:
        self._exchange.check_wanted()
        return super().gradients(model, rows)

    def checked_turn(self, number: int, model: DMLList) -> DMLList:
        """Gives what may leave the site."""
        if number not in self.turns:
            raise refusal("the script's epochs have no such turn, or it has been taken")
        self.turns = range(number + 1, self.turns.stop)
        workspace = self._exchange.workspace
        if least := workspace.terms.least_rows:
            self._require_rows(self.schedule.turn(number), least)
        with workspace.discreetly("paramserv failed on its rows", True), deep_recursion():
            try:
                result = self.take_turn(number, model)
            except MemoryError:  # which has no place here, so that it is told as the site's limit
                raise
            except Exception as error:
                raise_placed(error)
        if least and (None in (sizes := [*map(_size, result.items)]) or not self._fits_model(sizes)):
            problem = "only gradients or a model may leave, and these items do not have the sizes of the model's"
            raise PrivacyError(problem, _SHARE_ROWS)
        return result

    def _fits_model(self, sizes: Sequence[tuple[int, int] | None]) -> bool:
        return Counter(sizes) <= self.sizes + Counter([(1, 1)])  # with a loss, say

    def _require_rows(self, turn: shares.Turn, least: int) -> None:
        """A short last batch is hidden by a full one in the same turn."""
        most = max(len(rows if isinstance(rows, range) else np.unique(rows)) for rows in turn)
        for each in self._rows:
            if each.trace != FREE and (each.trace.across or each.trace.down - (each.length(0) - most) < least):
                problem = f"this batch would reveal single rows, and only aggregates of at least {least} may leave"
                raise PrivacyError(problem, "each turn needs a batch that large, so choose another batchsize")


def _size(item: Value) -> tuple[int, int] | None:
    kind = kind_of(item)
    return (1, 1) if kind & kinds.NUMBER else item.shape if kind & kinds.MATRIX else None
