"""What the writers of one function need from the linker of the whole program."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from dmlrun.execution.link.code import Namespace
from dmlrun.execution.link.profile import Profile
from dmlrun.execution.link.reusing import Reuse
from dmlrun.ir import plan
from dmlrun_runtime.state.session import no_function


class Clock:
    """The nanoseconds of work that a program's loops and recursive functions have done in Python, by estimate."""

    __slots__ = ("spent",)

    def __init__(self) -> None:
        self.spent = 0


class LinkContext(ABC):
    """The options and the namespace of a program. `Linker` completes it, since that imports the writers."""

    def __init__(
        self,
        dialect: str,
        scripted: bool,
        find: Callable[[str, str], plan.Function] = lambda namespace, name: no_function(name),
        profile: Profile | None = None,
        tracing: bool = False,
        compiles_loops: bool = False,
        stays_here: bool = False,
        reuse: Reuse | None = None,
    ) -> None:
        self.dialect = dialect
        self.scripted = scripted
        self.find = find
        self.profile = profile
        self.tracing = tracing  # of lineage: each instruction then runs by itself, on the one thread
        self.compiles_loops = compiles_loops and not tracing
        self.reuse = None if tracing else reuse
        self.clock = Clock()
        self.hot_functions: dict[int, Any] = {}  # a `HotLoop` by the function's id, however often that is linked
        self.namespace = Namespace(stays_here)
        self._names: dict[tuple[str, str, bool], str] = {}

    @abstractmethod
    def link_now(self, function: plan.Function, hands_over: bool = False) -> Callable[..., Any]: ...

    @abstractmethod
    def name_of(self, function: plan.Function, hands_over: bool = False) -> str: ...
