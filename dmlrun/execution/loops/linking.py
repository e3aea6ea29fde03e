"""The lines that count the work of a loop or of a recursive function, and hand it over to machine code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.context import Clock
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.loops.hot import HotLoop
from dmlrun.execution.loops.usage import iteration_cost
from dmlrun.ir import plan


@contextmanager
def timing(code: Code, hot: HotLoop, clock: Clock) -> Iterator[str]:
    """Is around the lines of a loop or a function, and gives an expression for all the work that those have done."""
    now, before, origin = f"{code.constant(clock)}.spent", f"{code.constant(hot)}.spent", code.scratch()
    code.line(f"{origin} = {now} - {before}")
    yield f"{now} - {origin}"
    code.line(f"{before} = {now} - {origin}")


def write_count(code: Code, clocks: Sequence[Clock | HotLoop], body: plan.Body) -> None:
    for clock in clocks:
        code.line(f"{code.constant(clock)}.spent += {iteration_cost(body)}")


def write_hand_over(
    code: Code, flags: Flags, hot: HotLoop, run: object, spent: str, body: plan.Body, *position: str
) -> None:
    """`run` is `hot`, perhaps timed."""
    with code.block(f"if {spent} > {code.constant(hot)}.due{past_the_first(code, hot)}"):
        owned = "".join(f"{flags.sole(name, body)}, " for name in hot.updated)
        code.line(f"try: state = ({owned}), {_inputs(code, hot)}")
        code.line(f"except NameError: state = {code.constant(hot)}.wait({spent})")
        code.line(f"state = state and {code.call(run, spent, 'state[0]', 'state[1]', *position)}")
        write_outputs(code, flags, hot.outputs, "break")


def write_call_hand_over(code: Code, hot: HotLoop, run: object, spent: str, gives_flags: bool) -> None:
    """Writes the lines at the top of a recursive function."""
    with code.block(f"if {spent} > {code.constant(hot)}.due"):
        code.line(f"state = {code.call(run, spent, '()', _inputs(code, hot))}")
        code.line(f"if state: return (*state[0], {'*state[1]' * gives_flags})")


def _inputs(code: Code, hot: HotLoop) -> str:
    return f"({''.join(code.local(name) + ', ' for name in hot.inputs)})"


def past_the_first(code: Code, hot: HotLoop) -> str:
    """More terms for a condition, as hoisted work is Python's to do."""
    return "".join(f" and not {code.local(flag)}" for flag in hot.flags)


def write_outputs(code: Code, flags: Flags, names: Sequence[str], then: str) -> None:
    """Sets variables from `state`, which is None or `hot.Outputs`. A value of None leaves its variable as it is."""
    with code.block("if state is not None"):
        for at, name in enumerate(names):
            with code.block(f"if state[0][{at}] is not None"):
                code.line(f"{code.local(name)} = state[0][{at}]")
                flags.set(name, f"state[1][{at}]")
        code.line("state = None")
        code.line(then)
