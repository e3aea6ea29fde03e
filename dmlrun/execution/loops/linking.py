"""The lines at the top of a loop's body that count its work and hand it over to machine code."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.loops.hot import Clock, HotLoop
from dmlrun.execution.loops.usage import iteration_cost
from dmlrun.ir import plan


def write_hand_over(
    code: Code, flags: Flags, hot: HotLoop, run: object, clock: Clock, body: plan.Body, *position: str
) -> None:
    """`run` is `hot`, perhaps timed."""
    spent = f"{code.constant(clock)}.spent"
    code.line(f"{spent} += {iteration_cost(body)}")
    with code.block(f"if {spent} > {code.constant(hot)}.due{past_the_first(code, hot)}"):
        owned = "".join(f"{flags.sole(name, body)}, " for name in hot.updated)
        code.line(f"try: state = ({owned}), ({''.join(code.local(name) + ', ' for name in hot.inputs)})")
        code.line(f"except NameError: state = {code.constant(hot)}.wait()")
        code.line(f"state = state and {code.call(run, 'state[0]', 'state[1]', *position)}")
        write_outputs(code, flags, hot.outputs, "break")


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
