"""One coordinator's variables at a site, and the only way by which a value leaves it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from dmlrun.cli.site import files
from dmlrun.cli.site.budget import Budget
from dmlrun.cli.site.ceiling import Ceiling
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
    runs: Iterator[int] | None = None  # the numbers of those that may still begin, if they are limited


class SiteWorkspace:
    def __init__(self, terms: Terms, budget: Budget, ceiling: Ceiling, peer: str) -> None:
        self.terms = terms
        self.budget = budget
        self.ceiling = ceiling
        self.peer = peer
        self.variables: dict[str, Traced] = {}

    def close(self) -> None:
        for name in list(self.variables):
            self.free(name)

    def take(self, step: Any, received: Iterator[Array]) -> None:
        match step:
            case str():
                instruction = SiteInstruction(step, self.variables)
                with self.discreetly(f"{instruction.opcode} failed on its rows", instruction.has_rows):
                    result = instruction.run(self.terms.least_rows)
                self.set(instruction.result_name, result)
            case ["put", str(name), description]:
                self.set(name, Traced(wire.unpacked(description, received)))
            case ["read", str(name), str(path), str(data_type), int(rows), int(cols)]:
                self.set(name, self._read(path, data_type, (rows, cols)))
            case _:
                raise SiteError("the request has a step that a site does not take")

    def _read(self, name: str, data_type: str, shape: tuple[int, int]) -> Traced:
        path = files.found(self.terms.root, name)
        log(f"{self.peer} reads {name}")
        with self.discreetly(f"{name} cannot be read as a {data_type}", True, f"{_HEADER}; "):
            value = files.read(path, data_type, shares_rows=self.terms.least_rows is None)
        if value.shape != shape:
            hint = _HEADER * (value.shape[0] > shape[0])
            raise ShapeError(f"{name} is {size_text(value)}, but its range is {shape[0]}x{shape[1]}", hint)
        return Traced(value, FREE if self.terms.least_rows is None else Trace(down=max(1, shape[0])))

    @contextmanager
    def discreetly(self, problem: str, has_rows: bool, hint: str = "") -> Iterator[None]:
        """An error may quote a cell, so one that arose from rows that may not leave goes only to the log."""
        try:
            with self.ceiling:
                yield
        except (TooLargeError, MemoryError, PrivacyError):
            raise
        except Exception as error:
            if isinstance(error, DMLError) and (self.terms.least_rows is None or not has_rows):
                raise
            log(f"{self.peer}: {problem}: {error if isinstance(error, DMLError) else repr(error)}")
            raise SiteError(problem, f"{hint}the cause may quote a cell, so it is only in the site's log") from None

    def set(self, name: str, new: Traced) -> None:
        if len(name) > _LONGEST_NAME:
            raise LimitError(f"the name of a variable has at most {_LONGEST_NAME} characters")
        self.budget.take(new.value)
        self.free(name)
        self.variables[name] = new

    def free(self, name: str) -> None:
        if old := self.variables.pop(name, None):
            self.budget.give_back(old.value)

    def released(self, name: str) -> Any:
        found, least = variable(name, self.variables), self.terms.least_rows
        if found.trace == FREE or least is None:
            return found.value
        if fewest(*found.trace) < least:
            problem = f"this would reveal single rows, and only aggregates of at least {least} may leave"
        else:
            problem = "this needs its rows, and only aggregates of them may leave"
        log(f"{self.peer} was refused: {problem}")
        raise PrivacyError(problem, "its owner can allow that with --share-rows")
