"""Arithmetic on numbers that stay on the device. All that is pending when one is needed shares a launch."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.gpu.tapes import Argument, Number, Tape, TapeSlot
from dmlrun_runtime.jit import cuda
from dmlrun_runtime.jit.loop_ir import Assign, Declare, Expr, Name, select
from dmlrun_runtime.jit.reader import formula

_MOST_PENDING = 40  # steps, whose operands must fit a kernel's parameters


def number_argument(position: int) -> Expr:
    """A `Number` reaches a kernel as an address, or else as a value."""
    address = Name(f"in{position}")
    return select(address, address[0], Name(f"given{position}"))


class Arithmetic:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._pending: dict[TapeSlot, tuple[str, Sequence[Number]]] = {}

    def apply(self, text: str, operands: Sequence[Number], address: TapeSlot | None = None) -> Number:
        """`text` is as `CellOp.formula`. A kernel can read the result only after `flush`."""
        if len(self._pending) == _MOST_PENDING:
            self.flush()
        address = address or self._tape.space(1)
        self._pending[address] = text, operands
        return Number(address, 0.0)

    def ready(self, x: Number) -> Number:
        if x.address in self._pending:
            self.flush()
        return x

    def flush(self) -> None:
        names: dict[TapeSlot, Expr] = {}
        parameters, lines = [], []
        arguments: list[Argument] = []
        for address, (text, operands) in self._pending.items():
            values = []
            for operand in operands:
                if (value := names.get(operand.address)) is None:
                    value = number_argument(len(arguments))
                    parameters.append(f"const double* __restrict__ in{len(arguments)}, double given{len(arguments)}")
                    arguments += operand
                values.append(value)
            name = names[address] = Name(f"v{len(names)}")
            steps = Declare("const double", name, formula(text, *values)), Assign(Name(f"out_{name}")[0], name)
            lines += [f"  {cuda.statement(step)}\n" for step in steps]
            parameters.append(f"double* __restrict__ out_{name}")
            arguments.append(address)
        if lines:
            head = f'extern "C" __global__ void compute({", ".join(parameters)}) {{\n  if (threadIdx.x) return;\n'
            self._tape.launch(self._tape.kernel(head + "".join(lines) + "}\n", "compute"), 1, arguments, (), [*names])
        self._pending = {}
