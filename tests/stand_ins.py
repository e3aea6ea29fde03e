"""Runs one opcode as the body of a loop, for the tests of the writers and recorders in spec/loops.yaml."""

import numpy as np
import pytest

import dmlrun
from dmlrun.frontend import modules
from dmlrun.passes.emission import Emitter
from dmlrun_generated.opcodes import OPCODES
from tests.arguments import WITH_ARGUMENTS


class Consulted(dict):
    """A table of stand-ins, which notes the kernels whose entries are taken from it."""

    def __init__(self, table):
        super().__init__(table)
        self.taken = set()

    def __getitem__(self, kernel):
        self.taken.add(kernel)
        return super().__getitem__(kernel)


def cases(table):
    """Each opcode with each of its kernels that is in the table."""
    pairs = ((op, kernel) for op in WITH_ARGUMENTS for kernel in OPCODES[op.opcode].kernels if kernel.name in table)
    return [
        pytest.param(op.opcode, kernel, id=f"{op}-{kernel.module.rpartition('.')[2]}.{kernel.function}")
        for op, kernel in pairs
    ]


def fitted(fields, kernel):
    """The arguments in the kinds that select this kernel among those of its opcode."""

    def fit(x, types):
        if isinstance(x, list):
            return [fit(each, types) for each in x]
        if not {"Matrix", "Dense", "Value"} & {*types}:
            return float(np.append(x, 0.5)[0]) if isinstance(x, np.ndarray) else x
        return np.full((1, 1), float(x)) if np.isscalar(x) and types == ("Matrix",) else x

    first = next(iter(fields.values()))
    inputs = (each for each in kernel.inputs if each.required or each.name in fields)
    taken = {each.name: fit(fields.get(each.name, first), each.types) for each in inputs}
    return fields | taken if taken.keys() <= fields.keys() else taken


def in_a_loop(opcode, fields, **options):
    """The result of the opcode as the body of a loop, or the message of its error.

    A GPU records only a loop that has work for it, and takes only the numbers that come from that work.
    """
    inputs, outputs = {"Z": np.ones((2, 2))}, ["R", "Z"]
    work = "Z = Z * 0.5 + 1; one = min(Z > 0);" if options else ""

    def written(x):
        if isinstance(x, list):
            return ", ".join(map(written, x))
        if isinstance(x, bool | int | str):
            return str(x).upper() if isinstance(x, bool) else repr(x)
        inputs[name := f"in{len(inputs)}"] = x
        return f"one * {name}" if work and type(x) is float else name

    call = ", ".join(written(x) if isinstance(x, list) else f"{name}={written(x)}" for name, x in fields.items())
    parse = modules.parse_script
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(modules, "parse_script", lambda source, opcodes=False: parse(source, True))
        patch.setattr(Emitter, "_loop_body", _without_hoisting)
        try:
            return dmlrun.run(
                f"for (i in 1:6) {{ {work} R = `{opcode}`({call}) }}", inputs, outputs, seed=1, **options
            )["R"]
        except dmlrun.DMLError as error:
            return error.message


def _without_hoisting(emitter, loop, at_head, is_sure_to_run):
    return (), emitter.body(loop.body, at_head)[0], at_head
