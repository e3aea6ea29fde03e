"""A pass on the GPU: one kernel that reads each input once, and one that merges its blocks' parts of reductions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.launching import WARP
from dmlrun_runtime.gpu.pass_layout import PassLayout, is_reduction
from dmlrun_runtime.gpu.pass_source import PassSource
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import Argument, Array, Number, Symbol, Tape, TapeSlot
from dmlrun_runtime.gpu.views import StridedView, Unrecordable
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cross, Factor, Input, Operation, is_cell_by_cell

_MOST_PARAMETERS = 500  # a kernel takes 4 kB of them


class Pass(Taped):
    """It takes the same operations as the CPU's pass. Every reduction must be among the outputs."""

    def __init__(self, operations: Sequence[Operation], outputs: Sequence[int] = ()) -> None:
        super().__init__(self.record)
        self._operations = tuple(operations)
        self._outputs = tuple(outputs or [len(operations) - 1])
        self._source = lru_cache(maxsize=64)(partial(PassSource, self._operations, self._outputs))

    def record(self, tape: Tape, *inputs: Symbol) -> list[Symbol]:
        """Raises Unrecordable if an input is sparse, or too wide for one pass."""
        operations = self._operations
        views, flat = self._views(inputs)
        layout = PassLayout(operations, views)
        form, rows, tiles = layout.form, layout.rows, layout.tiles
        source = self._source(form)
        if source.parameter_count > _MOST_PARAMETERS:
            raise Unrecordable
        kernel = tape.kernel(source.text, "run_pass")
        needed = -(-rows // (THREADS // form.lanes * form.unrolled))
        bands = max(1, min(needed, launching.resident_blocks(kernel) // tiles)) if kernel else 1
        sizes = {"rows": rows, "tiles": tiles} | {f"width{n}": width for n, width in enumerate(layout.widths)}
        for at, view in views.items():
            sizes |= {f"down{at}": view.down, f"across{at}": view.across} if view else {}
        arguments: list[Argument] = [word for x in inputs for word in (x if isinstance(x, Number) else [x[0]])]
        results: list[Symbol] = []
        writes: list[TapeSlot] = []
        left = merged = 0
        for at in self._outputs:
            shape: tuple[int, int] | None = flat[0] if flat else (rows, layout.cols[at] or 1)
            if is_reduction(operations, form, at):
                shape, parts, folded = _reduction(operations[at], layout, bands)
                cells = shape[0] * shape[1] if shape else 1
                sizes |= {f"first{at}": left, f"cells{at}": cells, f"parts{at}": parts, f"folded{at}": folded}
                left, merged = left + cells * parts, merged + cells
            result, *report = [tape.array(*shape, flat[1] if flat else "C")] if shape else tape.total()
            results.append(result)
            writes += result.address, *report
        writes += [tape.space(2 * left)] if merged else []
        arguments += writes
        fixed = [sizes[name] for name in source.sizes]
        tape.launch(kernel, bands * tiles, arguments, fixed, writes)
        if merged:
            tape.launch(tape.kernel(source.text, "finish"), -(-merged * WARP // THREADS), arguments, fixed, writes)
        return results

    def _views(
        self, inputs: Sequence[Symbol]
    ) -> tuple[dict[int, StridedView | None], tuple[tuple[int, int], str] | None]:
        """Gives each input's view. With nothing broadcast each is one long column, and its shape and order follow."""
        roles = [(at, role) for at, role in enumerate(self._operations) if isinstance(role, Input | Factor)]
        views: dict[int, StridedView | None] = {}
        for (at, role), x in zip(roles, inputs, strict=True):
            if not isinstance(x, Array | Number):
                raise Unrecordable
            is_turned = isinstance(role, Factor) and role.transposed
            views[at] = None if isinstance(x, Number) else x.view.T if is_turned else x.view
        if all(map(is_cell_by_cell, self._operations)):
            rows, cols, _, _ = next(filter(None, views.values()))
            for order in "CF":
                if all(view == StridedView.packed(rows, cols, order) for view in views.values() if view):
                    column = StridedView(rows * cols, 1, 1, 0)
                    return {at: view and column for at, view in views.items()}, ((rows, cols), order)
        return views, None


def _reduction(operation: Operation, layout: PassLayout, bands: int) -> tuple[tuple[int, int] | None, int, int]:
    """Gives a reduction's shape unless it is a number, the parts of each cell, and how many values each cell folds."""
    assert isinstance(operation, Aggregate | Cross)
    rows, cols = layout.rows, [layout.cols[each] or 1 for each in operation.operands]
    if isinstance(operation, Cross):
        return (cols[0], cols[1]), bands, rows
    if operation.direction == "row":
        return (rows, 1), layout.tiles, cols[0]
    if operation.direction == "col":
        return (1, cols[0]), bands if cols[0] > 1 else bands * layout.tiles, rows
    return None, bands * layout.tiles, rows * cols[0]
