"""Every error that a script, a file or an instruction can cause, and how it is shown."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from dmlrun_runtime.core import passwords

_EXCERPT_WIDTH = 160
_CALLS_SHOWN = 12


class Source(NamedTuple):
    name: str
    text: str


class Place(NamedTuple):
    """A stretch of a script or an instruction list."""

    source: Source
    offset: int
    length: int = 1

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.source.text.rfind("\n", 0, self.offset)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self, hint: str = "") -> list[str]:
        """The source line, and under it a marker with the hint."""
        column = self.column - 1
        text = passwords.masked_program(self.source.text) if passwords.may_be_in(self.source.text) else self.source.text
        line = text[self.offset - column :].partition("\n")[0].replace("\t", " ")
        skipped = max(0, column - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
        line, column = line[skipped : skipped + _EXCERPT_WIDTH], column - skipped
        marker = "^" * max(1, min(self.length, len(line) - column))
        gutter = f"  {self.line}"
        return [f"{gutter} | {line}".rstrip(), f"{' ' * len(gutter)} | {' ' * column}{marker} {hint}".rstrip()]


class StackEntry(NamedTuple):
    """A DML function that was running, and where it was called."""

    function: str
    place: Place


def _discreet(message: str, place: Place | None) -> str:
    is_risky = place is not None and passwords.may_be_in(place.source.text)
    return passwords.without_quotations(message, place.source.text) if place and is_risky else message


class DMLError(Exception):
    """The base of every error that a script, a file or an instruction causes.

    A kernel gives the message and perhaps a hint. The executor adds the place and the chain of calls.
    """

    def __init__(self, message: str, hint: str = "", place: Place | None = None) -> None:
        message = _discreet(message, place)
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.place = place
        self.calls: list[StackEntry] = []

    def __str__(self) -> str:
        if self.place is None:
            return f"{self.message}; {self.hint}" if self.hint else self.message
        message = _discreet(self.message, self.place)
        return "\n".join([f"{self.place}: error: {message}", *self.place.excerpt(self.hint), *self._chain()])

    def _chain(self) -> list[str]:
        runs = [(call, sum(1 for _ in repeats)) for call, repeats in groupby(self.calls)]
        lines = [
            f"  in {call.function}(), called at {call.place}" + (f" ({count} times)" if count > 1 else "")
            for call, count in runs[:_CALLS_SHOWN]
        ]
        if len(runs) > _CALLS_SHOWN:
            lines.append(f"  ... and {sum(count for _, count in runs[_CALLS_SHOWN:])} more calls")
        return lines


class ParseError(DMLError):
    """Text that is not valid DML, or not a valid instruction."""


class UndefinedError(DMLError):
    """A variable, function or argument that does not exist."""


class KindError(DMLError):
    """A value of the wrong kind, such as a frame where a matrix is needed."""


class ShapeError(DMLError):
    """Sizes that do not fit together."""


class BoundsError(DMLError):
    """An index outside its matrix, frame or list."""


class ArgumentError(DMLError):
    """A value of the right kind that the operation cannot take."""


class DependencyError(DMLError):
    """A parfor whose iterations depend on each other."""


class FileError(DMLError):
    """A file that is missing, damaged, ambiguous or cannot be written."""


class DatabaseError(DMLError):
    """A database that cannot be reached, or that refuses a login or a query."""


class SiteError(DMLError):
    """A federated site that cannot be reached or started, or whose work failed."""


class PrivacyError(DMLError):
    """What a federated site's owner does not allow."""


class LimitError(DMLError):
    """Work past a stated limit of size, nesting or memory."""


class TooLargeError(LimitError):
    """A value that would not fit in this process's memory."""

    size = 0.0  # bytes


class UnavailableError(DMLError):
    """An operation that needs a package or a back end that is not there."""


class StopError(DMLError):
    """The script's own `stop` or failed `assert`."""


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` was most likely meant to be."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    matches = get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known word, or nothing."""
    match = nearest(word, known)
    return f"did you mean {match}?" if match else ""


def out_of_memory(error: BaseException) -> LimitError | None:
    """Returns a LimitError if memory ran out. Under `ulimit -v`, a library that loads late may find no room."""
    if isinstance(error, ImportError | OSError) and "failed to map segment" in str(error):
        return LimitError(f"out of memory, or of address space: {str(error).strip().splitlines()[-1]}")
    return LimitError(f"out of memory. {error}".strip()) if isinstance(error, MemoryError) else None
