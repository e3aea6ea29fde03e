"""Arithmetic on numbers that stay on the device. All that is pending when one is needed shares a launch."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.gpu.tapes import Argument, Number, Slot, Tape

_MOST_PENDING = 40  # steps, whose operands must fit a kernel's parameters


class Arithmetic:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._pending: dict[Slot, tuple[str, Sequence[Number]]] = {}

    def apply(self, formula: str, operands: Sequence[Number], address: Slot | None = None) -> Number:
        """`formula` is as `CellOp.cuda`. A kernel can read the result only after `flush`."""
        if len(self._pending) == _MOST_PENDING:
            self.flush()
        address = address or self._tape.space(1)
        self._pending[address] = formula, operands
        return Number(address, 0.0)

    def ready(self, x: Number) -> Number:
        if x.address in self._pending:
            self.flush()
        return x

    def flush(self) -> None:
        names: dict[Slot, str] = {}
        parameters, lines = [], []
        arguments: list[Argument] = []
        for address, (formula, operands) in self._pending.items():
            texts = []
            for operand in operands:
                if (text := names.get(operand.address)) is None:
                    text = f"(in{len(arguments)} ? *in{len(arguments)} : given{len(arguments)})"
                    parameters.append(f"const double* __restrict__ in{len(arguments)}, double given{len(arguments)}")
                    arguments += operand
                texts.append(text)
            name = names[address] = f"v{len(names)}"
            lines.append(f"  const double {name} = *out_{name} = {formula.format(*texts)};\n")
            parameters.append(f"double* __restrict__ out_{name}")
            arguments.append(address)
        if lines:
            head = f'extern "C" __global__ void compute({", ".join(parameters)}) {{\n  if (threadIdx.x) return;\n'
            self._tape.launch(self._tape.kernel(head + "".join(lines) + "}\n", "compute"), 1, arguments, (), [*names])
        self._pending = {}
