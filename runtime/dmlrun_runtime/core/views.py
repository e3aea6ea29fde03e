"""To give a size or some cells of a matrix takes less time than a call does, so the linker writes it inline."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class UnlessLiteral(NamedTuple):
    """A test that is left out where the script gives a parameter as a literal."""

    parameter: str
    test: str


# A term, or a comparison of two, which the linker may decide. A term is a number, a parameter's name or an expression.
Test: TypeAlias = str | tuple[int | str, str, int | str] | UnlessLiteral


class View(NamedTuple):
    """A shortcut for a dense `x`, as Python expressions of the kernel's parameters, each in braces."""

    gives: str
    when: tuple[Test, ...] = ()


_VIEWS: dict[object, tuple[View, ...]] = {}


def inline(*views: View) -> Callable[[F], F]:
    """The first that applies stands in for the kernel, which itself must do no arithmetic and use no machine code."""

    def marked(kernel: F) -> F:
        _VIEWS[kernel] = views
        return kernel

    return marked


def views_of(kernel: object) -> tuple[View, ...]:
    return _VIEWS.get(kernel, ())
