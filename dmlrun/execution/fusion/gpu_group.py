"""A whole group as one list of launches on the GPU, with nothing of Python between them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dmlrun.execution.fusion.gpu_pass import GpuPass, SmallGpuPass
from dmlrun.execution.fusion.specialising import Specialisation
from dmlrun.ir.graph import Apply, Const, Group, Node
from dmlrun.ir.shapes import operands_of, operator_of, setting
from dmlrun_runtime.core.shapes import Shape, Unknown
from dmlrun_runtime.gpu import aggregates, products
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import Array, Number, SparseInput, Symbol, Tape
from dmlrun_runtime.gpu.views import Unrecordable


def recorded(group: Group, is_hot: bool) -> Taped:
    return Taped(lambda tape, *inputs: record(tape, plan_for(group, inputs, is_hot), inputs))


def plan_for(group: Group, inputs: Sequence[Symbol], is_hot: bool) -> Specialisation:
    """The small matrices of a hot group are fused too."""
    shapes = [None if isinstance(x, Number) else Shape(*x.shape, isinstance(x, SparseInput)) for x in inputs]
    try:
        return Specialisation(group, shapes, SmallGpuPass if is_hot else GpuPass)
    except Unknown:
        raise Unrecordable from None


def record(tape: Tape, plan: Specialisation, inputs: Sequence[Symbol]) -> list[Symbol]:
    """The plan's outputs, and then a number for each value that must be finite."""
    values: dict[Node, Any] = dict(zip(plan.inputs, inputs, strict=True))
    for item in plan.order:
        if isinstance(item, Apply) and item.op.fusion != "cell":
            values[item] = _alone(tape, item, values)
            continue
        group = item if isinstance(item, Group) else _of_one(item)
        operands = [values[node] for node in group.inputs]
        if not any(isinstance(x, Array) for x in operands):
            raise Unrecordable
        values.update(zip(group.outputs, GpuPass(group).record(tape, *operands), strict=True))
    outputs = [values[node] for node in plan.outputs]
    return outputs + [aggregates.record_finiteness(tape, values[node]) for node in plan.checked]


def _of_one(part: Apply) -> Group:
    return Group([part], [node for node in dict.fromkeys(part.operands()) if not isinstance(node, Const)], [part])


def _alone(tape: Tape, part: Apply, values: dict[Node, Any]) -> Symbol:
    if part.op.fusion == "product":
        sides = ((values[operands_of(part, side)[0]], setting(part, f"transpose_{side}")) for side in ("left", "right"))
        return products.record(tape, *(x.T if is_transposed else x for x, is_transposed in sides))
    x = values[operands_of(part, "x")[0]]
    if part.op.fusion == "transpose":
        return x.T  # type: ignore[no-any-return]
    op = operator_of(part)
    if not isinstance(x, Array) or op.direction == "diagonal" or not aggregates.is_recordable(op.fold):
        raise Unrecordable
    return aggregates.record(tape, op.fold, op.direction, x)  # type: ignore[no-any-return]
