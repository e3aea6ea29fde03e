"""Which operations of a graph one CUDA kernel can do, and that kernel for a group of them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from dmlrun.execution.fusion.native_pass import NativePass, kind_of_part
from dmlrun.ir.graph import Apply
from dmlrun.ir.shapes import Shapes, operands_of, operator_of
from dmlrun_runtime.core.shapes import Shape
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.gpu.aggregates import is_recordable
from dmlrun_runtime.gpu.pass_layout import TILED_FROM, WIDEST_FOR_TENSORS, fits_product
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.products import LEAST_ROWS
from dmlrun_runtime.gpu.tapes import NOWHERE, Number, Symbol, Tape
from dmlrun_runtime.jit.fusion import operations
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import GPU


class GpuPass(NativePass):
    home = GPU

    @staticmethod
    def _key(kind: type, node: Apply, main: Shape, shapes: Shapes) -> tuple[int, Hashable] | None:
        """Rows that are cut into tiles share a pass only with rows of their own width."""
        if kind is operations.Aggregate:
            fits = operator_of(node).direction != "diagonal" and is_recordable(operator_of(node).fold)
        else:
            fits = kind is operations.Cell or fits_product(main.cols, shapes[node].cols)
        if node.op.fusion == "product" and 1 not in (main.cols, shapes[node].cols):
            could_share = (shape.cols for shape in shapes.values() if shape.rows == main.rows)
            fits &= main.rows >= LEAST_ROWS and not any(WIDEST_FOR_TENSORS < each < TILED_FROM for each in could_share)
        return (main.rows, main.cols * (main.cols >= TILED_FROM)) if fits else None

    @staticmethod
    def goes_by_result(node: Apply, shapes: Shapes) -> bool:
        return False

    @staticmethod
    def flows(shapes: Shapes, source: Apply, user: Apply) -> bool:
        is_aggregate = kind_of_part(source) is operations.Aggregate
        in_tiles = is_aggregate and shapes[operands_of(source, "x")[0]].cols >= TILED_FROM
        return NativePass.flows(shapes, source, user) and not in_tiles

    def _pass(self, steps: Sequence[operations.Operation], outputs: Sequence[int]) -> Pass:
        return Pass(steps, outputs)

    def __call__(self, *inputs: Value) -> list[Value] | None:
        """Runs the pass as one step of a group that the GPU has taken."""
        fused, constants, picks = self._built
        values, gpu = (*inputs, *constants), session.current().places.fusing
        return gpu.run_recorded(fused, [values[at] for at in picks]) if gpu else None

    def record(self, tape: Tape, *inputs: Symbol) -> list[Symbol]:
        fused, constants, picks = self._built
        values = (*inputs, *(Number(NOWHERE, float(each)) for each in constants))
        return fused.record(tape, *(values[at] for at in picks))  # type: ignore[no-any-return]


class SmallGpuPass(GpuPass):
    least_cells = 2
