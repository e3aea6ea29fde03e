"""The lines at the top of a loop's body that count its work and hand it over to machine code."""

from __future__ import annotations

from dmlrun import plan
from dmlrun.link.code import Code
from dmlrun.link.owning import Flags
from dmlrun.loops.hot import Clock, HotLoop
from dmlrun.loops.usage import iteration_cost


def write_hand_over(
    code: Code, flags: Flags, hot: HotLoop, run: object, clock: Clock, body: plan.Body, *position: str
) -> None:
    """`run` is `hot`, perhaps timed."""
    spent = f"{code.constant(clock)}.spent"
    code.line(f"{spent} += {iteration_cost(body)}")
    past_the_first = "".join(f" and not {code.local(flag)}" for flag in hot.flags)
    with code.block(f"if {spent} > {code.constant(hot)}.due{past_the_first}"):
        owned = "".join(f"{flags.sole(name, body)}, " for name in hot.updated)
        code.line(f"try: state = ({owned}), ({''.join(code.local(name) + ', ' for name in hot.inputs)})")
        code.line(f"except NameError: state = {code.constant(hot)}.wait()")
        code.line(f"state = state and {code.call(run, 'state[0]', 'state[1]', *position)}")
        with code.block("if state is not None"):
            for at, name in enumerate(hot.outputs):
                write_output(code, flags, name, f"state[0][{at}]", f"state[1][{at}]")
            code.line("state = None")
            code.line("break")


def write_output(code: Code, flags: Flags, name: str, value: str, is_owned: str) -> None:
    """A value of None leaves the variable as it is."""
    with code.block(f"if {value} is not None"):
        code.line(f"{code.local(name)} = {value}")
        flags.set(name, is_owned)
