"""Splits, checks and edits the text of an instruction without parsing it. Empty fields are kept.

Positions count the execution type as 0 and the opcode as 1.
"""

from __future__ import annotations

from dmlrun_runtime.core.errors import BoundsError, ParseError, did_you_mean
from dmlrun_runtime.instructions.model import ExecType
from dmlrun_runtime.instructions.operands import FIELD_SEPARATOR, PART_SEPARATOR, split_operand

_FIRST_FIELD = 2
_PLACEMENTS = ("FOUT", "LOUT", "NONE")


def exec_type_of(instruction: str) -> ExecType:
    word = _pieces(instruction)[0]
    if word not in list(ExecType):
        raise ParseError(f"unknown execution type {word[:40]!r}", did_you_mean(word, map(str, ExecType)))
    return ExecType(word)


def opcode_of(instruction: str) -> str:
    return _pieces(instruction)[1]


def split_instruction(instruction: str, keep_types: bool = True) -> list[str]:
    """The opcode and the fields. Without `keep_types`, an operand gives only its name."""
    opcode, *fields = _pieces(instruction)[1:]
    return [opcode, *(fields if keep_types else map(_name, fields))]


def check_field_count(instruction: str | list[str], *allowed: int) -> int:
    """Gives the number of fields after the opcode, of a text or of what `split_instruction` gave."""
    opcode, *fields = split_instruction(instruction) if isinstance(instruction, str) else instruction
    if len(fields) not in allowed:
        raise ParseError(f"{opcode} needs {' or '.join(map(str, allowed))} fields, found {len(fields)}")
    return len(fields)


def join_operands(*fields: object) -> str:
    return FIELD_SEPARATOR.join(map(str, fields))


def join_operand_parts(*parts: object) -> str:
    return PART_SEPARATOR.join(map(str, parts))


def replace_operand(instruction: str, position: int, *replacements: object) -> str:
    """Each further replacement takes the next position."""
    pieces = _pieces(instruction, position, position + max(len(replacements) - 1, 0))
    return join_operands(*pieces[:position], *replacements, *pieces[position + len(replacements) :])


def remove_operand(instruction: str, position: int) -> str:
    pieces = _pieces(instruction, position)
    return join_operands(*pieces[:position], *pieces[position + 1 :])


def rename_operand(instruction: str, old: str, new: str) -> str:
    """Every operand that names the variable `old`. A literal with that text stays."""

    def renamed(field: str) -> str:
        operand = split_operand(field)
        names_it = operand is not None and not operand.is_literal and operand.name == old
        return new + field.removeprefix(old) if names_it else field

    pieces = _pieces(instruction)
    return join_operands(*pieces[:_FIRST_FIELD], *map(renamed, pieces[_FIRST_FIELD:]))


def strip_thread_count(instruction: str) -> str:
    """Drops a last field that is a bare count."""
    rest, _, last = instruction.rpartition(FIELD_SEPARATOR)
    return rest if last.isdecimal() and len(_pieces(instruction)) > _FIRST_FIELD else instruction


def strip_placement(instruction: str) -> str:
    """Drops the last field of a federated instruction, if it says where the result stays."""
    rest, _, last = instruction.rpartition(FIELD_SEPARATOR)
    return rest if last in _PLACEMENTS and exec_type_of(instruction) == ExecType.FED else instruction


def _name(field: str) -> str:
    operand = split_operand(field)
    return field.partition(PART_SEPARATOR)[0] if operand is None else operand.name


def _pieces(instruction: str, *positions: int) -> list[str]:
    pieces = instruction.split(FIELD_SEPARATOR)
    if len(pieces) < _FIRST_FIELD:
        raise ParseError(f"there is no opcode in {instruction[:60]!r}", "an instruction is TYPE°opcode°field°field...")
    for position in positions:
        if not 0 <= position < len(pieces):
            raise BoundsError(f"this instruction has the positions 0 to {len(pieces) - 1}, not {position}")
    return pieces
