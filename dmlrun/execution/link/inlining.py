"""Writes a kernel's views in front of its call."""

from __future__ import annotations

import operator
from collections.abc import Collection, Mapping, Sequence

from dmlrun.execution.link.code import Code, Inline, Local
from dmlrun_runtime.core.views import Test, UnlessLiteral, View

_COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq}


def can_inline(arguments: Mapping[str, str]) -> bool:
    """Whether all arguments are variables or literals, as a view reads each of them several times."""
    return isinstance(arguments["x"], Local) and all(isinstance(each, Local | Inline) for each in arguments.values())


def with_views(
    code: Code, views: Sequence[View], arguments: Mapping[str, str], call: str, dense: str, proven: Collection[Test]
) -> str:
    """Returns `call` behind the views that may apply. `dense` names the type of a dense matrix."""
    is_dense = f"type({arguments['x']}) is {dense}"
    for view in reversed(views):
        tests = [_condition(code, test, arguments) for test in view.when if test not in proven]
        if False not in tests:
            remaining = [test for test in tests if isinstance(test, str)]
            call = f"{view.gives.format_map(arguments)} if {' and '.join([is_dense, *remaining])} else {call}"
    return f"({call})"


def _condition(code: Code, test: Test, arguments: Mapping[str, str]) -> bool | str:
    """Gives the outcome of a test if it is known now, as Python folds no comparison, and otherwise its source."""
    if isinstance(test, UnlessLiteral):
        return isinstance(arguments[test.parameter], Inline) or _condition(code, test.test, arguments)
    if isinstance(test, str):
        flag = arguments.get(test) or test.format_map(arguments)
        return bool(flag.value) if isinstance(flag, Inline) else flag
    left, sign, right = test
    a, b = (
        code.constant(side) if isinstance(side, int) else arguments.get(side) or side.format_map(arguments)
        for side in (left, right)
    )
    if isinstance(a, Inline) and isinstance(b, Inline):
        return bool(_COMPARISONS[sign](a.value, b.value))
    return f"{a} {sign} {b}"
