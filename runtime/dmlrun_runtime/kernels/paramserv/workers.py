"""Workers, and the threads that run their turns."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from ctypes import c_ulong, py_object, pythonapi
from queue import SimpleQueue
from threading import Thread
from time import thread_time
from typing import NamedTuple

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.thread_pool import next_from
from dmlrun_runtime.core.values import DMLList, Matrix
from dmlrun_runtime.kernels.paramserv import shares
from dmlrun_runtime.kernels.paramserv.functions import Callback, total
from dmlrun_runtime.state import session

_TIME_TO_STOP = 0.2  # seconds that a thread has to end its batch, before it is interrupted


class Task(NamedTuple):
    """What all the workers share."""

    features: Matrix
    labels: Matrix
    update: Callback
    aggregate: Callback
    averaging: bool  # workers send their models, and not their gradients


def untraced_branch() -> session.Session:
    """Lineage holds the trained model, and not the steps of training, whose order may differ from run to run."""
    branch = session.current().branch()
    branch.tracer = None
    return branch


class Worker:
    def __init__(self, task: Task, turns: list[shares.Turn]) -> None:
        self.turns = turns  # of one epoch
        self.seconds_a_batch = float("inf")
        self.stopped = False
        self._task = task
        self._session = untraced_branch()

    def take_turn(self, number: int, model: DMLList) -> DMLList:
        """Trains its own copy of the model from batch to batch. Gives that model, or the sum of the gradients."""
        task, turn, started = self._task, self.turns[number % len(self.turns)], thread_time()
        summed = None
        with self._session.active():
            for done, rows in enumerate(shares.batches(turn), 1):
                if self.stopped:
                    raise _Stopped
                gradients = task.update.list_for(model=model, features=task.features[rows], labels=task.labels[rows])
                if task.averaging or done < len(turn):
                    model = task.aggregate.list_for(model=model, gradients=gradients)
                if not task.averaging:
                    summed = gradients if summed is None else total([summed, gradients])
        self.seconds_a_batch = (thread_time() - started) / len(turn)
        return model if summed is None else summed


class _Stopped(BaseException):
    """Ends a worker's thread."""


class Crew:
    """A thread for each worker, for the length of a `with`. However that ends, no thread outlives it."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self.workers = workers
        self._orders: list[SimpleQueue[tuple[int, DMLList] | None]] = [SimpleQueue() for _ in workers]
        self._results: SimpleQueue[tuple[int, DMLList | BaseException]] = SimpleQueue()
        self._threads: list[Thread] = []
        self._exit = ExitStack()

    def __enter__(self) -> Crew:
        with ExitStack() as stack:
            if len(self.workers) > 1:
                stack.enter_context(parallel.serial_blas)
                stack.enter_context(parallel.alone())
                stack.callback(self._stop)
                for at in range(len(self.workers)):
                    thread = Thread(target=self._serve, args=(at,), name=f"paramserv-{at + 1}", daemon=True)
                    try:
                        thread.start()
                    except RuntimeError:
                        raise LimitError(f"the system allows only {at} of paramserv's threads", "lower k") from None
                    self._threads.append(thread)
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def start_turn(self, at: int, number: int, model: DMLList) -> None:
        worker = self.workers[at]
        if self._threads and worker.seconds_a_batch >= rates.THREADED_STEP:
            self._orders[at].put((number, model))
        else:
            self._results.put((at, worker.take_turn(number, model)))

    def next_result(self) -> tuple[int, DMLList]:
        """Waits for any worker. Its error is raised here, with the traceback that tells the place in the script."""
        at, result = next_from(self._results)
        if isinstance(result, BaseException):
            raise result
        return at, result

    def _serve(self, at: int) -> None:
        with suppress(_Stopped), parallel.alone():
            try:
                while order := self._orders[at].get():
                    self._results.put((at, self.workers[at].take_turn(*order)))
            except Exception as error:
                self._results.put((at, error))

    def _stop(self) -> None:
        for worker, orders in zip(self.workers, self._orders, strict=True):
            worker.stopped = True
            orders.put(None)
        for thread in self._threads:
            thread.join(_TIME_TO_STOP)
            if thread.is_alive():  # in the script's own code, which may never end
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(_Stopped))
        for thread in self._threads:
            thread.join()
