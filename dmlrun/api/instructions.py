"""Parses and runs SystemDS's runtime instructions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dmlrun.execution.exchange import by_name, from_python
from dmlrun.execution.link.linker import Linker
from dmlrun.execution.link.profile import Profile
from dmlrun.execution.link.running import run_linked
from dmlrun.ir.plan import Function, steps
from dmlrun.passes.instruction_plan import plan_instructions
from dmlrun_generated.opcodes import TAGGED
from dmlrun_generated.parser import READER
from dmlrun_runtime.core.errors import Place, Source
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.instructions.model import Instruction
from dmlrun_runtime.instructions.reader import check_dialect
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session

_UNNAMED = "<instructions>"


def parse_instruction(text: str, dialect: str = "3.4") -> Instruction:
    """One instruction, with ° between its fields or as SystemDS's `-explain` prints it."""
    return READER.parse(text, dialect)


def parse_instructions(text: str, dialect: str = "3.4") -> list[Instruction]:
    """The instructions between ‡ or line ends. Blank lines and lines that start with # are skipped."""
    return [instruction for instruction, _ in READER.parse_all(Source(_UNNAMED, text), dialect)]


def execute(
    instructions: str | Instruction | Iterable[Instruction | str],
    variables: Mapping[str, Any] | None = None,
    *,
    dialect: str = "3.4",
    seed: int | None = None,
    blocksize: int = 1000,
    gpu: bool | str = False,
    exec: str = "hybrid",
) -> dict[str, Any]:
    """Runs instructions on the given variables, which do not change, and gives all the variables that are left.

    `blocksize` is the block size of SPARK instructions.
    """
    if isinstance(instructions, str):
        placed = list(READER.parse_all(Source(_UNNAMED, instructions), dialect))
    else:
        placed = _placed([instructions] if isinstance(instructions, Instruction) else instructions, dialect)
    check_dialect(dialect)
    inputs = {name: from_python(name, value) for name, value in by_name(variables).items()}
    function = plan_instructions(placed, {name: kind_of(value) for name, value in inputs.items()})
    return run_plan(function, list(inputs.values()), dialect, Session(seed, Places(gpu, exec, blocksize)))


def run_plan(
    function: Function, inputs: Sequence[Value], dialect: str, session: Session, profile: Profile | None = None
) -> dict[str, Any]:
    tracing = any(step.op.name in TAGGED["needs_tracer"] for step in steps(function.body))
    return run_linked(Linker(dialect, scripted=False, profile=profile, tracing=tracing), function, inputs, session)


def _placed(items: Iterable[Instruction | str], dialect: str) -> list[tuple[Instruction, Place]]:
    instructions = [READER.parse(item, dialect) if isinstance(item, str) else item for item in items]
    source = Source(_UNNAMED, "\n".join(map(str, instructions)))
    placed, offset = [], 0
    for instruction in instructions:
        placed.append((instruction, Place(source, offset, len(str(instruction)))))
        offset += len(str(instruction)) + 1
    return placed
