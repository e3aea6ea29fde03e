"""Which of an opcode's kernels can run on arguments of given kinds, and what kinds come out."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, reduce
from itertools import product
from operator import or_
from typing import TypeAlias

from dmlrun.ir.dataflow import InputSource, input_key, kinds_of
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError, UnavailableError
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.instructions.model import Kernel, Opcode

# For each input, by `input_key`, the kinds of each value that it holds.
Given: TypeAlias = tuple[tuple[str, tuple[Kinds, ...]], ...]

_SCALAR_KINDS = (kinds.FLOAT, kinds.INT, kinds.BOOL, kinds.STR)


def given_by(sources: Mapping[str, InputSource], known: Mapping[str, Kinds]) -> Given:
    """Returns the kinds of an instruction's inputs, in a form that can key a cache."""
    return tuple((key, kinds_of(source, known)) for key, source in sources.items())


@cache
def candidates(op: Opcode, given: Given) -> tuple[Kernel, ...]:
    """Returns the kernels to try in turn. The last takes whatever the others leave, converting it or raising."""
    if not op.kernels:
        raise UnavailableError(f"{op.name} needs a back end that dmlrun does not have")
    arguments = dict(given)
    complete = [kernel for kernel in op.kernels if not _missing(kernel, arguments)]
    if not complete:
        raise ArgumentError(f"{op.name} needs {' and '.join(_missing(op.kernels[0], arguments))}")
    possible = []
    for kernel in complete:
        pairs = _pairs(kernel, arguments)
        if all(have & accepted for have, accepted in pairs):
            possible.append(kernel)
            if all(kinds.within(have, accepted) for have, accepted in pairs):
                return tuple(possible)
    # What no kernel accepts goes to the first that is for plain matrices, as its errors say the most.
    nearest = max(possible or complete, key=lambda kernel: _fit(kernel, arguments))
    return (*possible, nearest) if nearest not in possible[-1:] else tuple(possible)


def _missing(kernel: Kernel, arguments: dict[str, tuple[Kinds, ...]]) -> list[str]:
    return [each.name for each in kernel.inputs if each.required and input_key(each.name) not in arguments]


def _pairs(kernel: Kernel, arguments: dict[str, tuple[Kinds, ...]]) -> list[tuple[Kinds, Kinds]]:
    return [
        (have, union(each.types).accepts) for each in kernel.inputs for have in arguments.get(input_key(each.name), ())
    ]


def _fit(kernel: Kernel, arguments: dict[str, tuple[Kinds, ...]]) -> tuple[int, bool, bool]:
    pairs = _pairs(kernel, arguments)
    refused = sum(not have & accepted for have, accepted in pairs)
    special = any(kinds.within(accepted, kinds.HELD) for _, accepted in pairs)
    return -refused, not special, any(accepted & kinds.BLOCK for _, accepted in pairs)


def scalar_cell_op(kernel: Kernel) -> CellOp | None:
    """Returns the operator, if this kernel applies a cell operator to scalars."""
    op = kernel.constants.get("op")
    return op if isinstance(op, CellOp) and kernel.results == (kinds.SCALAR,) else None


@cache
def result_kinds(op: Opcode, given: Given, value_type: str = "UNKNOWN") -> tuple[Kinds, ...]:
    """Returns the kinds of each result, over all the kernels that may run."""
    results = []
    for kernel in candidates(op, given):
        cell, operands = scalar_cell_op(kernel), [have for have, _ in _pairs(kernel, dict(given))]
        results.append((scalar_result(cell, operands, value_type),) if cell else kernel.results)
    return tuple(reduce(or_, column) for column in zip(*results, strict=False))


def scalar_result(op: CellOp, operands: list[Kinds], value_type: str = "UNKNOWN") -> Kinds:
    if len(operands) > op.arity:
        return reduce(lambda left, right: scalar_result(op, [left, right]), operands)
    if len(operands) < op.arity:
        return kinds.SCALAR
    choices = ([kind for kind in _SCALAR_KINDS if have & kind] or [kinds.FLOAT] for have in operands)
    return reduce(or_, (op.result_kind(chosen, value_type) for chosen in product(*choices)))
