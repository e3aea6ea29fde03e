"""What the writers of one function need from the linker of the whole program."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from dmlrun.execution.link.code import Namespace
from dmlrun.execution.link.profile import Profile
from dmlrun.ir import plan

FindFunction = Callable[[str, str], plan.Function]


class LinkContext(Protocol):
    dialect: str
    scripted: bool
    find: FindFunction
    profile: Profile | None
    tracing: bool
    compiles_loops: bool
    namespace: Namespace

    def link_now(self, function: plan.Function, hands_over: bool = False) -> Callable[..., Any]: ...

    def name_of(self, function: plan.Function, hands_over: bool = False) -> str: ...
