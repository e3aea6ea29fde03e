"""What behaves otherwise inside SystemDS's library, which relies on accidents of SystemDS."""

from __future__ import annotations

from collections.abc import Collection

from dmlrun.compiler.binding import Given
from dmlrun.compiler.builtins import Expander
from dmlrun.compiler.graph import Apply, Node
from dmlrun.syntax import tree
from dmlrun_runtime import kinds

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def builtin_call(builtins: Expander, call: tree.Call, given: list[Given[Node]]) -> Node:
    match call:
        case tree.Call(name="unique", arguments=[tree.Argument(value=tree.Call(name="rbind", arguments=[_, _]))]):
            # `union` expects the distinct rows.
            if isinstance(bound := given[0].value, Apply):
                return builtins.expand("`union_distinct`(a, b)", dict(zip("ab", bound.operands(), strict=False)))
    name = call.name
    if name == "list":
        given = _in_hash_order(given)
    node = builtins.call(name, given)
    if name == "detectSchema":
        # The cleaning pipelines recode only strings. In SystemDS a letter keeps the quotes of its file, and is one.
        return builtins.expand("""map(types, 'type -> type.replace("CHARACTER", "STRING")')""", {"types": node})
    if name == "round" and node.kinds == kinds.FLOAT:
        # `glm` halves a rounded exponent until it is 0, to print a ratio that is NaN once the fit is exact.
        return builtins.expand("ifelse(is.nan(x), 0.0, x)", {"x": node})
    return node


def _in_hash_order(items: list[Given[Node]]) -> list[Given[Node]]:
    """SystemDS keeps the items of a named list so, and `hyperband` reads them by position."""
    from dmlrun_runtime.frames.java import hash_order

    names = [item.name for item in items if item.name]
    return [items[at] for at in hash_order(names)] if items and len(names) == len(items) else items


def operation(builtins: Expander, written: tree.Operation, operands: list[Node], selectors: Collection[str]) -> Node:
    match written.symbol, written.operands, operands[0]:
        case "==", [tree.Operation(symbol=symbol), tree.Literal(value=0)], Apply() as test if symbol in _OPPOSITES:
            # `imputeByMode` leaves out the missing cells with `(X < 1) == 0`.
            if not kinds.within(test.kinds, kinds.SCALAR):
                return builtins.expand(f"a {_OPPOSITES[symbol]} b", dict(zip("ab", test.operands(), strict=False)))
    if written.symbol == "%*%":
        # It picks rows by multiplying with a `table`, and expects a NaN to stay in its own row.
        sides = dict(zip("ab", operands, strict=True))
        if _is_selector(written.operands[0], selectors):
            return builtins.expand("`select`(a, b)", sides)
        if _is_selector(written.operands[1], selectors):
            return builtins.expand("t(`select`(t(b), t(a)))", sides)
    return builtins.positional(written.symbol, *operands)


def selectors_in(script: tree.Script) -> set[str]:
    """The variables that some line of a file sets to a selection matrix."""
    names: set[str] = set()
    for function in script.functions.values():
        for statement in tree.statements(function.body):
            if isinstance(statement, tree.Assign) and _is_selector(statement.value, names):
                names.update(target.name for target in statement.targets if isinstance(target, tree.Name))
    return names


def _is_selector(expression: tree.Expression, selectors: Collection[str]) -> bool:
    match expression:
        case tree.Name():
            return expression.name in selectors
        case tree.Call(name="table"):
            return True
        case tree.Call(name="removeEmpty", arguments=(tree.Argument(value=tree.Call(name="diag")), *_)):
            return True
        case tree.Call(name="t" | "removeEmpty", arguments=(tree.Argument(value=inner), *_)) | tree.Index(target=inner):
            return _is_selector(inner, selectors)
    return False
