"""One coordinator's requests as a stream of steps. A request is answered when the step after its last is wanted."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from dmlrun.cli.site.log import log
from dmlrun.cli.site.stream import Stream
from dmlrun.cli.site.workspace import SiteWorkspace
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, LimitError, SiteError, TooLargeError
from dmlrun_runtime.core.values import DMLList, Value, kind_of, size_text
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.sites import wire
from dmlrun_runtime.sites.transcript import ANNOUNCEMENTS


class Gate(Protocol):
    """Stands between the steps and the workspace at a site that runs only allowed scripts."""

    call: int  # the coordinator's number for the call that it has begun last

    def take_next(self) -> None: ...

    def forget(self, name: str) -> None: ...

    def reason_to_release(self, name: str) -> str:
        """The line that takes this variable. Raises if none does."""


class _Ended(BaseException):
    """Carries the end of the connection past all that handles the errors of a step."""


class Exchange:
    def __init__(self, workspace: SiteWorkspace, stream: Stream, is_cancelled: Callable[[], bool]) -> None:
        self.workspace = workspace
        self._stream = stream
        self._is_cancelled = is_cancelled
        self._gate: Gate | None = None
        self._steps: deque[Any] = deque()
        self._arrays: Iterator[Array] = iter(())
        self._wanted: list[str] | None = None  # by the request that has not been answered yet

    def serve(self, gate: Gate | None) -> None:
        """Ends by raising what ended the connection."""
        self._gate = gate
        try:
            while True:
                try:
                    gate.take_next() if gate else self._take_query()
                except Exception as error:
                    self._fail(error, gate.call if gate else None)
        except _Ended as ended:
            raise ended.args[0] from None

    def _take_query(self) -> None:
        step = self.pop()
        if not (isinstance(step, list) and step[0] in ANNOUNCEMENTS):
            self.take(step)

    def peek(self) -> Any:
        """The next step that does not free a variable. It may have to wait for the next request."""
        while True:
            while self._steps:
                if not self._frees(self._steps[0]):
                    return self._steps[0]
                self._steps.popleft()
            self._answer()
            self._receive()

    def pop(self) -> Any:
        self.peek()
        return self._steps.popleft()

    def take(self, step: Any) -> None:
        self.check_wanted()
        self.workspace.take(step, self._arrays)

    def check_wanted(self) -> None:
        if self._is_cancelled():
            raise SiteError("the request was cancelled")

    def _frees(self, step: Any) -> bool:
        match step:
            case ["free", str(name)]:
                self.workspace.free(name)
                if self._gate:
                    self._gate.forget(name)
                return True
        return False

    def _receive(self) -> None:
        try:
            request = wire.receive(self._stream, self.workspace.terms.request_bytes)
        except LimitError as error:
            self._wanted = []
            raise LimitError(error.message, "its owner sets that with --max-request") from None
        except MemoryError:
            raise
        except Exception as error:
            raise _Ended(error) from None
        self._wanted = []
        self._arrays = iter(request.arrays)
        self._steps, self._wanted = deque(request.body["steps"]), [*dict.fromkeys(request.body["fetch"])]

    def _answer(self) -> None:
        """Gives the variables that are asked for: all of them, or an error."""
        if self._wanted is None:
            return
        workspace, gate, arrays = self.workspace, self._gate, list[Array]()
        try:
            reasons = [f" for {gate.reason_to_release(name)}" if gate else "" for name in self._wanted]
            values = [*map(workspace.released, self._wanted)]
            with workspace.ceiling:
                packed = [wire.packed(value, arrays) for value in values]
        except Exception as error:
            self._fail(error, None)
            return
        for value, reason in zip(values, reasons, strict=True):
            log(f"{workspace.peer} took {_sizes(value)}{reason}")
        self._send({"values": packed, "terms": [gate is not None, workspace.terms.least_rows is not None]}, arrays)

    def _fail(self, error: Exception, call: int | None) -> None:
        """Of the rest of the request, only the steps that free a variable are taken."""
        if isinstance(error, TooLargeError | MemoryError):
            error = self.workspace.budget.exceeded()
            self._stream.note_refusal()
        elif not isinstance(error, DMLError):
            log(f"{self.workspace.peer} sent a request that cannot be read: {error!r}")
            error = SiteError("the request cannot be read")
        assert isinstance(error, DMLError)
        while self._steps:
            self._frees(self._steps.popleft())
        kind = LimitError if isinstance(error, LimitError) else type(error)
        self._send({"error": [kind.__name__, error.message, error.hint]} | ({} if call is None else {"call": call}), [])

    def _send(self, body: Any, arrays: list[Array]) -> None:
        self._wanted, self._arrays = None, iter(())
        try:
            wire.send(self._stream, body, arrays)
        except MemoryError as error:  # before anything was sent
            self._fail(error, None)
        except Exception as error:
            raise _Ended(error) from None


def _sizes(value: Value) -> str:
    if isinstance(value, DMLList):
        return f"a list of {', '.join(map(_sizes, value.items)) or 'nothing'}"
    return "a scalar" if kind_of(value) & kinds.SCALAR else size_text(value)
