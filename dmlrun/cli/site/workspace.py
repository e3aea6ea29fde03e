"""One coordinator's variables at a site, and the only way by which a value leaves it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from dmlrun.cli.site import files
from dmlrun.cli.site.budget import Budget
from dmlrun.cli.site.instructions import SiteInstruction, variable
from dmlrun.cli.site.log import log
from dmlrun_runtime.core.errors import DMLError, LimitError, PrivacyError, ShapeError, SiteError, TooLargeError
from dmlrun_runtime.core.values import size_text
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.sites import wire
from dmlrun_runtime.sites.traces import FREE, Trace, Traced, fewest

_LONGEST_NAME = 100
_HEADER = "a header counts as a row unless the file's .mtd says that it has one"


class Terms(NamedTuple):
    """What the owner allows."""

    root: Path
    least_rows: int | None  # that an aggregate rests on; None if rows may leave
    request_bytes: int
    memory_bytes: int


class SiteWorkspace:
    def __init__(self, terms: Terms, budget: Budget, peer: str, is_cancelled: Callable[[], bool]) -> None:
        self._terms = terms
        self._budget = budget
        self._peer = peer
        self._is_cancelled = is_cancelled
        self._variables: dict[str, Traced] = {}

    def answer(self, request: wire.Message) -> tuple[Any, list[Array]]:
        """Takes the steps in order, and gives the variables that are asked for: all of them, or an error."""
        received, arrays = iter(request.arrays), list[Array]()
        try:
            self._take_all(iter(request.body["steps"]), received)
            values = [wire.packed(self._released(name), arrays) for name in dict.fromkeys(request.body["fetch"])]
        except (TooLargeError, MemoryError):
            raise self._budget.exceeded() from None
        except DMLError:
            raise
        except Exception as error:
            log(f"{self._peer} sent a request that cannot be read: {error!r}")
            raise SiteError("the request cannot be read") from None
        return {"values": values}, arrays

    def close(self) -> None:
        for name in list(self._variables):
            self._free(name)

    def _take_all(self, steps: Iterator[Any], received: Iterator[Array]) -> None:
        """After a step has failed, only those that free a variable are taken."""
        try:
            for step in steps:
                if self._is_cancelled():
                    raise SiteError("the request was cancelled")
                self._take(step, received)
        finally:
            for step in steps:
                if isinstance(step, list) and step[:1] == ["free"]:
                    self._take(step, received)

    def _take(self, step: Any, received: Iterator[Array]) -> None:
        match step:
            case str():
                instruction = SiteInstruction(step, self._variables)
                with self._discreetly(f"{instruction.opcode} failed on its rows", instruction.has_rows):
                    result = instruction.run(self._terms.least_rows)
                self._set(instruction.result_name, result)
            case ["free", str(name)]:
                self._free(name)
            case ["put", str(name), description]:
                self._set(name, Traced(wire.unpacked(description, received)))
            case ["read", str(name), str(path), str(data_type), int(rows), int(cols)]:
                self._set(name, self._read(path, data_type, (rows, cols)))
            case _:
                raise SiteError("the request has a step that a site does not take")

    def _read(self, name: str, data_type: str, shape: tuple[int, int]) -> Traced:
        path = files.found(self._terms.root, name)
        log(f"{self._peer} reads {name}")
        with self._discreetly(f"{name} cannot be read as a {data_type}", True, f"{_HEADER}; "):
            value = files.read(path, data_type, shares_rows=self._terms.least_rows is None)
        if value.shape != shape:
            hint = _HEADER * (value.shape[0] > shape[0])
            raise ShapeError(f"{name} is {size_text(value)}, but its range is {shape[0]}x{shape[1]}", hint)
        return Traced(value, FREE if self._terms.least_rows is None else Trace(down=max(1, shape[0])), as_read=True)

    @contextmanager
    def _discreetly(self, problem: str, has_rows: bool, hint: str = "") -> Iterator[None]:
        """An error may quote a cell, so one that arose from rows that may not leave goes only to the log."""
        try:
            yield
        except (TooLargeError, MemoryError, PrivacyError):
            raise
        except Exception as error:
            if isinstance(error, DMLError) and (self._terms.least_rows is None or not has_rows):
                raise
            log(f"{self._peer}: {problem}: {error if isinstance(error, DMLError) else repr(error)}")
            raise SiteError(problem, f"{hint}the cause may quote a cell, so it is only in the site's log") from None

    def _set(self, name: str, new: Traced) -> None:
        if len(name) > _LONGEST_NAME:
            raise LimitError(f"the name of a variable has at most {_LONGEST_NAME} characters")
        self._budget.take(new.value)
        self._free(name)
        self._variables[name] = new

    def _free(self, name: str) -> None:
        if old := self._variables.pop(name, None):
            self._budget.give_back(old.value)

    def _released(self, name: str) -> Any:
        found, least = variable(name, self._variables), self._terms.least_rows
        if found.trace == FREE or least is None:
            return found.value
        if fewest(*found.trace) < least:
            problem = f"this would reveal single rows, and only aggregates of at least {least} may leave"
        else:
            problem = "this needs its rows, and only aggregates of them may leave"
        log(f"{self._peer} was refused: {problem}")
        raise PrivacyError(problem, "its owner can allow that with --share-rows")
