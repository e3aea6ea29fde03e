"""Turns text into instructions, given the generated table of opcodes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from dmlrun_runtime.core import passwords
from dmlrun_runtime.core.errors import ArgumentError, ParseError, Place, Source, did_you_mean
from dmlrun_runtime.instructions import explained
from dmlrun_runtime.instructions.fields import FieldFault, Fields
from dmlrun_runtime.instructions.model import DIALECTS, ExecType, Instruction, Row, Syntax
from dmlrun_runtime.instructions.operands import FIELD_SEPARATOR

# A literal may hold line ends, so only a line that starts an instruction or a comment ends the one before.
_BOUNDARY = re.compile(r"‡|\n(?=[ \t]*(?:#|\w+°|-*(?:CP|CP_FILE|SPARK|GPU|FED|OOC) ))")
_REST_OF_LITERAL = re.compile(r"[^°‡]*·SCALAR·STRING·true")
_LEADING = re.compile(r"(?:\s+|#[^\n]*)*")
_TRAILING_LINES = re.compile(r"\r?\n\s*\Z|\r\Z")
_QUOTED_LENGTH = 300


def check_dialect(dialect: str) -> None:
    if dialect not in DIALECTS:
        raise ArgumentError(f"there is no dialect {dialect!r}", f"the dialects are {' and '.join(map(repr, DIALECTS))}")


class Reader:
    def __init__(self, rows: Mapping[str, Mapping[str, Row]]) -> None:
        self._rows = rows

    def parse(self, text: str, dialect: str) -> Instruction:
        """Parses one instruction, in SystemDS's own form or as its `-explain` prints it."""
        try:
            return self._parse(text, dialect)
        except _Refusal as refusal:
            problem = refusal.problem
            if passwords.may_be_in(text):
                problem, text = passwords.without_quotations(problem, text), passwords.masked_program(text)
            shown = text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "..."
            raise ParseError(f"{problem}, in the instruction {shown!r}", refusal.hint) from None

    def parse_all(self, source: Source, dialect: str) -> Iterator[tuple[Instruction, Place]]:
        """The instructions between ‡ or line ends. Blank lines and lines that start with # are skipped."""
        check_dialect(dialect)
        for start, text in _split(source.text):
            try:
                yield self._parse(text, dialect), Place(source, start, len(text))
            except _Refusal as refusal:
                offset, length = _span(text, refusal.part)
                raise ParseError(refusal.problem, refusal.hint, Place(source, start + offset, length)) from None

    def type_of(self, exec_type: str, opcode: str, dialect: str) -> str:
        try:
            return self._find([exec_type, opcode], dialect)[1].type
        except _Refusal as refusal:
            raise ParseError(refusal.problem, refusal.hint) from None

    def _parse(self, text: str, dialect: str) -> Instruction:
        if FIELD_SEPARATOR in text:
            return self._from_parts(text.split(FIELD_SEPARATOR), text, dialect)
        readings, refusals = [], []
        for parts in explained.readings(text):
            try:
                readings.append(self._from_parts(parts, text, dialect))
            except _Refusal as refusal:
                refusals.append(refusal)
        if len(readings) == 1:
            return readings[0]
        advice = "write the instruction with ° between its fields"
        if readings:
            raise _Refusal("this line of -explain is ambiguous: a space may part two fields or belong to one", advice)
        if refusals[0].part not in (0, 1):
            refusals[0].hint += f"; if a field holds a space, this form is ambiguous: {advice}"
        raise refusals[0]

    def _from_parts(self, parts: list[str], text: str, dialect: str) -> Instruction:
        row, syntax = self._find(parts, dialect)
        try:
            fields = syntax.parse(Fields(parts[2:]))
        except FieldFault as fault:
            what = f"{parts[0]} {parts[1]}"
            raise _Refusal(
                f"{what} {fault.problem}" if fault.index is None else f"{what}: {fault.problem}",
                f"in dialect {dialect} its fields are: {syntax.usage}",
                None if fault.index is None else fault.index + 2,
            ) from None
        return Instruction(ExecType(parts[0]), parts[1], row.op, syntax.type, fields, text)

    def _find(self, parts: list[str], dialect: str) -> tuple[Row, Syntax]:
        check_dialect(dialect)
        rows = self._rows.get(parts[0])
        if rows is None:
            hint = did_you_mean(parts[0], self._rows) or f"an instruction starts with {', '.join(self._rows)}"
            raise _Refusal(f"unknown execution type {parts[0][:40]!r}", hint, 0)
        if len(parts) < 2:
            raise _Refusal("the opcode is missing", "an instruction is TYPE°opcode°field°field...", 0)
        key = parts[1].lower()
        if (row := rows.get(key)) is None:
            elsewhere = [exec_type for exec_type, others in self._rows.items() if key in others]
            near = did_you_mean(parts[1], (row.op.name for row in rows.values()))
            hint = f"it is an opcode of {' and '.join(elsewhere)}" if elsewhere else near
            raise _Refusal(f"unknown {parts[0]} opcode {parts[1][:40]!r}", hint, 1)
        if (syntax := row.syntax(dialect)) is None:
            raise _Refusal(f"dialect {dialect} has no {parts[0]} {parts[1]}", "the other dialect has", 1)
        return row, syntax


class _Refusal(Exception):
    def __init__(self, problem: str, hint: str, part: int | None = None) -> None:
        self.problem = problem
        self.hint = hint
        self.part = part  # the position of the faulty part; the execution type is 0


def _split(text: str) -> Iterator[tuple[int, str]]:
    position = 0
    while (position := _LEADING.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        end = _end_of_instruction(text, position)
        piece = text[position:end]
        content = len(piece.rstrip())  # spaces and tabs on the last line may be a field
        if piece := piece[:content] + _TRAILING_LINES.sub("", piece[content:]):
            yield position, piece
        position = end + 1


def _end_of_instruction(text: str, start: int) -> int:
    position = start
    while boundary := _BOUNDARY.search(text, position):
        has_fields = text.find(FIELD_SEPARATOR, start, boundary.start()) >= 0
        if not (literal := has_fields and _REST_OF_LITERAL.match(text, boundary.start())):
            return boundary.start()
        position = literal.end()
    return len(text)


def _span(text: str, part: int | None) -> tuple[int, int]:
    parts = text.split(FIELD_SEPARATOR)
    if part is None or len(parts) == 1:
        return 0, len(text)
    return sum(len(before) + 1 for before in parts[:part]), len(parts[part])
