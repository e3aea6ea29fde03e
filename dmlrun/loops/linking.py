"""The lines at the top of a loop's body that count its work and hand it over to machine code."""

from __future__ import annotations

from sys import getrefcount

from dmlrun.link.code import Code
from dmlrun.loops.hot import Clock, HotLoop
from dmlrun_runtime.ownership import SOLE_LOCAL


def write_hand_over(code: Code, hot: HotLoop, run: object, clock: Clock, cost: int, *position: str) -> None:
    """`run` is `hot`, perhaps timed."""
    spent = f"{code.constant(clock)}.spent"
    code.line(f"{spent} += {cost}")
    past_the_first = "".join(f" and not {code.local(flag)}" for flag in hot.flags)
    with code.block(f"if {spent} > {code.constant(hot)}.due{past_the_first}"):
        owned = "".join(f"{code.call(getrefcount, code.local(name))} == {SOLE_LOCAL}, " for name in hot.updated)
        code.line(f"try: state = ({owned}), ({''.join(code.local(name) + ', ' for name in hot.inputs)})")
        code.line(f"except NameError: state = {code.constant(hot)}.wait()")
        code.line(f"state = state and {code.call(run, 'state[0]', 'state[1]', *position)}")
        with code.block("if state is not None"):
            for at, name in enumerate(hot.outputs):
                code.line(f"if state[{at}] is not None: {code.local(name)} = state[{at}]")
            code.line("state = None")
            code.line("break")
