"""`ifelse` of scalars by a constant test. SystemDS drops the other branch, so scripts guard a missing cell so."""

from __future__ import annotations

from dmlrun.frontend.binding import GivenArgument
from dmlrun.frontend.builtins import Expander
from dmlrun.ir import tree
from dmlrun.ir.graph import Apply, Block, Const, Node
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Scalar

_STAND_INS: dict[kinds.Kinds, Scalar] = {kinds.FLOAT: 0.0, kinds.INT: 0, kinds.BOOL: False, kinds.STR: ""}


def guarded(builtins: Expander, block: Block, call: tree.Call, given: list[GivenArgument[Node]]) -> Node | None:
    """Returns the result of such an `ifelse`, with no use of the other branch, or None for any other `ifelse`.

    The other branch's type counts as usual, unless the text alone decides. Inlining makes more tests constant, and must
    not change an answer.
    """
    if len(given) != 3 or any(each.name for each in given):
        return None
    test, yes, no = (each.value for each in given)
    if not (isinstance(test, Const) and test.kinds & kinds.NUMBER and kinds.within(yes.kinds | no.kinds, kinds.SCALAR)):
        return None
    chosen, other = (yes, no) if test.value else (no, yes)
    if _is_literal(call.arguments[0].value) and _looks_into_a_variable(call.arguments[2 if test.value else 1].value):
        return chosen
    if isinstance(other, Apply) and other.kinds in _STAND_INS:
        return builtins.positional("ifelse", block.const(True), chosen, block.const(_STAND_INS[other.kinds]))
    return None


def _is_literal(expression: tree.Expression) -> bool:
    return not any(
        isinstance(part, tree.Name) or (isinstance(part, tree.Call) and part.name != "ifdef")
        for part in tree.walk(expression)
    )


def _looks_into_a_variable(expression: tree.Expression) -> bool:
    parts = {type(part) for part in tree.walk(expression)}
    return tree.Name in parts and tree.Call in parts
