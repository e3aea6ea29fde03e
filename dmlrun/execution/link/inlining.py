"""Writes a kernel's views in front of its call."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping, Sequence

import numpy as np

from dmlrun.execution.link.code import Code
from dmlrun_runtime.core.views import View

_OF_NUMBERS = re.compile(r"(\d+) (<|<=|==) (\d+)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq}


def with_views(code: Code, views: Sequence[View], arguments: Mapping[str, str], call: str, gives_matrix: bool) -> str:
    """Only for variables and whole numbers, as a view reads them several times."""
    if not (arguments["x"].isidentifier() and all(each.isalnum() for each in arguments.values())):
        return call
    # A back end may want the view of a matrix for itself, but has nothing to gain from a number.
    dense = (
        code.namespace.switched(np.ndarray, lambda: None, key=np.ndarray) if gives_matrix else code.constant(np.ndarray)
    )
    is_dense = f"type({arguments['x']}) is {dense}"
    is_sized = f"type({arguments['x']}) is {code.constant(np.ndarray)}"
    for view in reversed(views):
        tests = [_decided(test.format_map(arguments)) for test in view.when]
        if "False" not in tests:
            remaining = [test for test in tests if test != "True" and not _was_just_set(code, test, is_sized)]
            call = f"{view.gives.format_map(arguments)} if {' and '.join([is_dense, *remaining])} else {call}"
    return f"({call})"


def _decided(test: str) -> str:
    """Python folds no comparison."""
    found = _OF_NUMBERS.fullmatch(test)
    return str(_COMPARISONS[found[2]](int(found[1]), int(found[3]))) if found else test


def _was_just_set(code: Code, test: str, is_dense: str) -> bool:
    """Whether it is `variable == view`, and the last line set the one to the other, as for the columns of `X[1:9,]`."""
    variable, _, view = test.partition(" == ")
    return code.last_line.startswith(f"{variable} = ({view} if {is_dense} else ")
