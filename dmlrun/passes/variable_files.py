"""Follows which file each variable of an instruction list is tied to, for `attachfiletovar` and `rmfilevar`.

A list has no branches, so this is known before it runs, and both become instructions on a file of a given name.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dmlrun.ir.dataflow import inputs_of, outputs_of, variables_in
from dmlrun_generated.factory import cp_instruction
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, Place, UndefinedError, did_you_mean
from dmlrun_runtime.instructions.model import Instruction
from dmlrun_runtime.instructions.operands import Operand, placeholder, variable_operand

Located = tuple[Instruction, Place]


class _Tie(NamedTuple):
    path: str | None  # the hidden variable that keeps the name as it was; None for a temporary, which has no file
    declared: Any = None  # the fields of its createvar
    unread: bool = False
    unsaved: bool = False
    inherited: bool = False  # from another variable, so a new value in this one must not replace that file


def with_files_resolved(placed: Iterable[Located], inputs: Iterable[str]) -> list[Located]:
    """Returns the instructions with each `attachfiletovar` and `rmfilevar` replaced."""
    program = list(placed)
    if not any(instruction.op.link in ("attach", "release") for instruction, _ in program):
        return program
    ties, resolved = _Ties(inputs), []
    for instruction, place in program:
        try:
            resolved += [(each, place) for each in ties.resolved(instruction)]
        except DMLError as error:
            error.place = error.place or place
            raise
    return [*resolved, *ties.closing(program[-1][1])]


class _Ties:
    def __init__(self, inputs: Iterable[str]) -> None:
        self._ties = dict.fromkeys(inputs, _Tie(None))
        self._hidden: list[str] = []

    def resolved(self, instruction: Instruction) -> Iterator[Instruction]:
        link, fields = instruction.op.link, instruction.fields
        if link == "declare":
            yield from self._declare(outputs_of(instruction)[0].name, fields)
        elif link == "attach":
            yield from self._attach(fields.x.name, fields.path)
        elif link == "release":
            yield from self._release(fields.x, fields.delete)
        else:
            self._follow(instruction)
            yield instruction

    def closing(self, place: Place) -> list[Located]:
        """Files that were never used are read at the end, and need their names until then."""
        unread = [cp_instruction("cpvar", x=name, out=name) for name, tie in self._ties.items() if tie.unread]
        removal = [cp_instruction("rmvar", names=tuple(self._hidden))] if self._hidden else []
        return [(each, place) for each in (*unread, *removal)]

    def _tie_of(self, name: str) -> _Tie:
        if name not in self._ties:
            raise UndefinedError(f"the variable {name} is not defined", did_you_mean(name, self._ties))
        return self._ties[name]

    def _kept(self, path: Operand) -> Instruction:
        self._hidden.append(f"_file#{len(self._hidden)}")
        return cp_instruction("assignvar", x=path, out=variable_operand(self._hidden[-1], kinds.STR))

    def _declare(self, name: str, fields: Any) -> Iterator[Instruction]:
        self._ties[name] = _Tie(None, fields)
        if not fields.temporary:
            yield self._kept(Operand(fields.path, "SCALAR", "STRING", "true"))
            yield self._read_later(name, fields)

    def _read_later(self, name: str, fields: Any) -> Instruction:
        self._ties[name] = _Tie(self._hidden[-1], fields, unread=True)
        return cp_instruction("createvar", **vars(fields) | {"out": name, "path": placeholder(self._hidden[-1])})

    def _attach(self, name: str, path: Operand) -> Iterator[Instruction]:
        tie = self._tie_of(name)
        yield self._kept(path)
        if tie.unread:
            yield self._read_later(name, tie.declared)
        else:
            self._ties[name] = _Tie(self._hidden[-1], tie.declared, unsaved=True)

    def _release(self, x: Operand, delete: Operand) -> Iterator[Instruction]:
        tie = self._tie_of(x.name)
        del self._ties[x.name]
        if tie.path:
            path = variable_operand(tie.path, kinds.STR)
            how = {key: getattr(tie.declared, key, None) for key in ("format", "header", "sep")}
            unsaved = {"x": x, **how, "format": how["format"] or "binary"} if tie.unsaved else {}
            yield cp_instruction("closefile", path=path, delete=delete, **unsaved)
        yield cp_instruction("rmvar", names=(x.name,))

    def _follow(self, instruction: Instruction) -> None:
        """A copy or a move takes the file along. Any other result belongs to the file of its own createvar."""
        ties, link = self._ties, instruction.op.link
        used = [name for name in variables_in(inputs_of(instruction, dict.fromkeys(ties, kinds.ANY))) if name in ties]
        for name in used:
            ties[name] = ties[name]._replace(unread=False)
        source = ties[used[0]] if used else _Tie(None)
        for name in used if link == "remove" else used[:1] if link == "move" else ():
            ties.pop(name, None)
        for output in outputs_of(instruction):
            own = ties.get(output.name, _Tie(None))
            if link in ("copy", "move"):
                ties[output.name] = source._replace(inherited=True)
            else:
                ties[output.name] = _Tie(None) if own.inherited else own._replace(unread=False, unsaved=True)
