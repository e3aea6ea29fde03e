"""Shortens the wait for the cell that the last iteration wrote, in the recurrences of dynamic programming.

`min(a, min(b, last) + 1)` becomes `min(min(a, b + 1), last + 1)`, of which the inner minimum need not wait.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import isfinite
from operator import or_

from dmlrun.execution.loops.frame import Access, LoopFrame
from dmlrun.execution.loops.held import Held, TaggedNumber
from dmlrun.ir import polynomials
from dmlrun_generated.cells import MINUS
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, Name, Op, walk

_PICKS = {"lesser": "min", "greater": "max"}  # these pass on only the NaN of their first operand
_MOST_NODES = 48


def note_read(frame: LoopFrame, value: Expr, matrix: Held, cell: Access) -> None:
    frame.origins[value], frame.read_from[value] = value, (matrix, cell)


def note_result(frame: LoopFrame, value: Expr, formula: Callable[..., Expr], operands: list[TaggedNumber]) -> None:
    """Remembers how a double comes from cells. The leaves are variables that nothing else sets."""
    if any(each.value in frame.origins for each in operands):
        given = tuple(frame.origins.get(each.value) or _leaf(frame, each) for each in operands)
        origin = formula(*given)
        if origin.name in ("Add", "Sub", *_PICKS) and origin.operands == given and len([*walk(origin)]) <= _MOST_NODES:
            frame.origins[value] = origin


def _leaf(frame: LoopFrame, x: TaggedNumber) -> Expr:
    if isinstance(x.value, Const):
        return Const(float(x.value.value))
    return x._replace(value=frame.named(x.value)).double


def shortened(frame: LoopFrame, value: TaggedNumber, matrix: Held, cell: Access) -> Expr:
    """Gives the double to write to a cell. LLVM drops the first way of working it out, if nothing else needs that."""

    def waits(term: Expr) -> bool:
        reads = (frame.read_from[leaf] for leaf in walk(term) if isinstance(leaf, Name) and leaf in frame.read_from)
        return any(source == matrix and _is_last_written(frame, read, cell) for source, read in reads)

    def rebuilt(node: Expr) -> Expr:
        if node.name not in _PICKS:
            return type(node)(node.name, *map(rebuilt, node.operands)) if node.operands else node
        terms = _terms(node.name, node)
        late, early = [*filter(waits, terms)], [term for term in terms if not waits(term)]
        signs_matter = any(map(_may_be_minus_zero, terms))
        if len(late) != 1 or len(early) < 2 or (signs_matter and Const(0.0) in early):  # a zero would not be rare
            return node
        result = frame.named(Call(pick := _PICKS[node.name], late[0], Call(pick, *early)))
        # The order of the terms matters only to NaN and to the sign of a zero.
        rare = [reduce(or_, (term.ne(term) for term in early)), *[result.eq(0.0) | result.ne(result)] * signs_matter]
        for test in rare:
            with frame.when(Call("unlikely", test)):
                frame.call("keep_apart")
                frame.set(result, node)
        return result

    origin = frame.origins.get(value.value)
    return better if origin and (better := rebuilt(origin)) != origin else value.double


def _terms(extreme: str, node: Expr) -> list[Expr]:
    """Rounding keeps order, so a finite constant may be added to each term instead of to their extreme."""
    match node:
        case Call(name, operands) if name == extreme:
            return [term for each in operands for term in _terms(extreme, each)]
        case Op("Add" | "Sub" as name, (x, Const() as shift)) | Op("Add" as name, (Const() as shift, x)):
            if isfinite(shift.value):
                return [Op(name, term, shift) for term in _terms(extreme, x)]
    return [node]


def _may_be_minus_zero(term: Expr) -> bool:
    match term:
        case Const():
            return repr(term) == "-0.0"
        case Op("Add", operands):
            return all(map(_may_be_minus_zero, operands))
        case Op("Sub", (x, y)):
            return _may_be_minus_zero(x) and not (isinstance(y, Const) and y.value)
    return term.name != "float"  # of an int


def _is_last_written(frame: LoopFrame, read: Access, written: Access) -> bool:
    """Whether two cells are neighbours along the line that the innermost `for` walks. It decides only speed."""
    gaps = [polynomials.combined(MINUS, *pair) for pair in zip(read, written, strict=True)]
    moves = [bool(index and frame.counter and frame.counter.keys() <= index.keys()) for index in written]
    return any(moves) and all(
        gap in (polynomials.constant(move), polynomials.constant(-move)) for gap, move in zip(gaps, moves, strict=True)
    )
