"""Workers, and the threads that run their turns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from time import thread_time
from typing import NamedTuple

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.thread_pool import Stopped, ThreadWorkers
from dmlrun_runtime.core.values import DMLList, Value
from dmlrun_runtime.kernels.paramserv import shares
from dmlrun_runtime.kernels.paramserv.functions import Callback, total
from dmlrun_runtime.state import session

_TIME_TO_STOP = 0.2  # seconds that a thread has to end its batch, before it is interrupted


class TrainingTask(NamedTuple):
    """What all the workers share."""

    update: Callback
    aggregate: Callback
    averaging: bool  # workers send their models, and not their gradients

    @staticmethod
    def of(upd: str, agg: str, hyperparams: DMLList, averaging: bool) -> TrainingTask:
        update = Callback("upd", upd, ("model", "features", "labels"), hyperparams)
        return TrainingTask(update, Callback("agg", agg, ("model", "gradients"), hyperparams), averaging)

    def digest(self) -> str:
        return f"{self.update.function.digest()} {self.aggregate.function.digest()}"


def untraced_branch() -> session.Session:
    """Lineage holds the trained model, and not the steps of training, whose order may differ from run to run."""
    branch = session.current().branch()
    branch.tracer = None
    return branch


class TrainingWorker:
    def __init__(self, task: TrainingTask, features: Value, labels: Value, schedule: shares.Schedule) -> None:
        self.task = task
        self.features, self.labels = features, labels
        self.schedule = schedule
        self.stopped = False
        self.session = untraced_branch()
        self._seconds_a_batch = float("inf")

    @property
    def is_worth_a_thread(self) -> bool:
        return self._seconds_a_batch >= rates.THREADED_STEP

    def gradients(self, model: DMLList, rows: shares.Rows) -> DMLList:
        features, labels = shares.taken(self.features, rows), shares.taken(self.labels, rows)
        return self.task.update.list_for(model=model, features=features, labels=labels)

    def take_turn(self, number: int, model: DMLList) -> DMLList:
        """Trains its own copy of the model from batch to batch. Gives that model, or the sum of the gradients."""
        task, turn, started = self.task, self.schedule.turn(number), thread_time()
        summed = None
        with self.session.active():
            for done, rows in enumerate(turn, 1):
                if self.stopped:
                    raise Stopped
                gradients = self.gradients(model, rows)
                if task.averaging or done < len(turn):
                    model = task.aggregate.list_for(model=model, gradients=gradients)
                if not task.averaging:
                    summed = gradients if summed is None else total([summed, gradients])
        self._seconds_a_batch = (thread_time() - started) / len(turn)
        return model if summed is None else summed


_Order = tuple[int, int, DMLList]  # a worker's position, the number of its turn, and the model to start from
_Result = tuple[int, DMLList | Exception]


class WorkerGroup:
    """Runs the workers' turns for the length of a `with`, with a thread for each worker."""

    def __init__(self, workers: Sequence[TrainingWorker]) -> None:
        self.workers = workers
        self._threads = ThreadWorkers[_Order, _Result](_TIME_TO_STOP)

    def __enter__(self) -> WorkerGroup:
        with ExitStack() as stack:
            if (size := len(self.workers)) > 1:
                for each in (parallel.serial_blas, parallel.alone(), self._threads):
                    stack.enter_context(each)
                if (started := self._threads.start(size, self._serve)) < size:
                    raise LimitError(f"the system allows only {started} of paramserv's threads", "lower k")
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self.workers:
            worker.stopped = True
        self._exit.close()

    def start_turn(self, at: int, number: int, model: DMLList) -> None:
        worker = self.workers[at]
        if len(self.workers) > 1 and worker.is_worth_a_thread:
            self._threads.send((at, number, model))
        else:
            self._threads.add_result((at, worker.take_turn(number, model)))

    def next_result(self) -> tuple[int, DMLList]:
        """Waits for any worker. Its error is raised here, with the traceback that tells the place in the script."""
        received = self._threads.receive()
        assert received, "no turn has been started"
        at, result = received
        if isinstance(result, Exception):
            raise result
        return at, result

    def _serve(self, take: Callable[[], _Order | None], give: Callable[[_Result], None]) -> None:
        for at, number, model in iter(take, None):
            try:
                give((at, self.workers[at].take_turn(number, model)))
            except Exception as error:
                give((at, error))
