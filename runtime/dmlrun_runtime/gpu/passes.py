"""A pass on the GPU: one kernel that reads each input once, and one that merges its blocks' parts of reductions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import cupy
import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.fusion.operations import Aggregate, Cell, Cross, Factor, Input, Operation
from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.launching import THREADS, WARP
from dmlrun_runtime.gpu.pass_layout import Layout, Misfit, View, is_reduction
from dmlrun_runtime.gpu.pass_source import Source

_MOST_PARAMETERS = 500  # a kernel takes 4 kB of them
_BLOCK = (THREADS,)

_Strided = tuple[tuple[int, int], tuple[int, int]]  # a shape and its strides


class Pass:
    """As the CPU's pass, with `CellOp.cuda` for formulas. Every reduction must be among the outputs."""

    def __init__(self, operations: Sequence[Operation], outputs: Sequence[int] = ()) -> None:
        self._operations = tuple(operations)
        self._outputs = tuple(outputs or [len(operations) - 1])
        self._prepared = lru_cache(maxsize=64)(self._prepare)

    def __call__(self, *inputs: Any) -> list[Any] | None:
        """The inputs are floats, and dense device matrices with cells. None if they are too wide for one pass."""
        prepared = self._prepared(tuple([None if type(x) is float else (x.shape, x.strides) for x in inputs]))
        return prepared.run([np.float64(x) if type(x) is float else x for x in inputs]) if prepared else None

    def one(self, *inputs: Any) -> Any:
        """The only output of a pass that suits any width."""
        results = self(*inputs)
        assert results is not None
        return results[0]

    def _prepare(self, inputs: tuple[_Strided | None, ...]) -> _Prepared | None:
        operations = self._operations
        roles = [(at, role) for at, role in enumerate(operations) if isinstance(role, Input | Factor)]
        views = {at: x and _view(x, role) for (at, role), x in zip(roles, inputs, strict=True)}
        flat = None
        if all(isinstance(x, Input | Cell) or (isinstance(x, Aggregate) and x.direction == "all") for x in operations):
            flat = _common_layout([*filter(None, views.values())])
        if flat:  # with nothing broadcast, the cells are one long column
            views = {at: view and View(view.rows * view.cols, 1, 1, 0) for at, view in views.items()}
        try:
            return _Prepared(operations, self._outputs, views, flat)
        except Misfit:
            return None


def _view(x: _Strided, role: Input | Factor) -> View:
    (rows, cols), (down, across) = x
    down, across = down // 8 * (rows > 1), across // 8 * (cols > 1)
    is_turned = isinstance(role, Factor) and role.transposed
    return View(cols, rows, across, down) if is_turned else View(rows, cols, down, across)


def _common_layout(views: list[View]) -> tuple[tuple[int, int], str] | None:
    rows, cols, _, _ = views[0]
    for order, down, across in ("C", cols, 1), ("F", 1, rows):
        if all(view == (rows, cols, down * (rows > 1), across * (cols > 1)) for view in views):
            return (rows, cols), order
    return None


class _Prepared:
    """A pass for inputs of certain shapes and strides."""

    def __init__(
        self,
        operations: Sequence[Operation],
        outputs: Sequence[int],
        views: dict[int, View | None],
        flat: tuple[tuple[int, int], str] | None,
    ) -> None:
        layout = Layout(operations, views)
        form, rows, tiles = layout.form, layout.rows, layout.tiles
        source = Source(operations, outputs, form)
        if source.parameter_count > _MOST_PARAMETERS:
            raise Misfit
        self._run = launching.kernel(source.text, "run_pass")
        needed = -(-rows // (THREADS // form.lanes * form.unrolled))
        bands = max(1, min(needed, launching.resident_blocks(self._run) // tiles))
        self._grid = (bands * tiles,)
        sizes = {"rows": rows, "tiles": tiles} | {f"width{n}": width for n, width in enumerate(layout.widths)}
        for at, view in views.items():
            sizes |= {f"down{at}": view.down, f"across{at}": view.across} if view else {}
        self._order = flat[1] if flat else "C"
        self._shapes: list[tuple[int, int] | None] = []
        self._parts = merged = 0
        for at in outputs:
            if is_reduction(operations, form, at):
                shape, parts, folded = _reduction(operations[at], layout, bands)
                cells = shape[0] * shape[1] if shape else 1
                sizes |= {f"first{at}": self._parts, f"cells{at}": cells, f"parts{at}": parts, f"folded{at}": folded}
                self._parts, merged = self._parts + cells * parts, merged + cells
            else:
                shape = flat[0] if flat else (rows, layout.cols[at] or 1)
                memory.require_dense(*shape)
            self._shapes.append(shape)
        self._totals = self._shapes.count(None)
        self._sizes = [np.int64(sizes[name]) for name in source.sizes]
        self._finish = launching.kernel(source.text, "finish") if merged else None
        self._finishing_grid = (-(-merged * WARP // THREADS),)

    def run(self, inputs: list[Any]) -> list[Any]:
        matrices = [cupy.empty(shape, order=self._order) for shape in self._shapes if shape]
        if self._finish is None:
            self._run(self._grid, _BLOCK, (*inputs, *matrices, *self._sizes))
            return matrices
        totals = cupy.empty(self._totals)
        arguments = (*inputs, *matrices, totals, cupy.empty(2 * self._parts), *self._sizes)
        self._run(self._grid, _BLOCK, arguments)
        self._finish(self._finishing_grid, _BLOCK, arguments)
        if not self._totals:
            return matrices
        numbers = totals.get().tolist()  # the one wait for the device
        return [(matrices if shape else numbers).pop(0) for shape in self._shapes]


def _reduction(operation: Operation, layout: Layout, bands: int) -> tuple[tuple[int, int] | None, int, int]:
    """Its shape unless it is a number, the parts that each of its cells has, and how many values each one folds."""
    assert isinstance(operation, Aggregate | Cross)
    rows, cols = layout.rows, [layout.cols[each] or 1 for each in operation.operands]
    if isinstance(operation, Cross):
        return (cols[0], cols[1]), bands, rows
    if operation.direction == "row":
        return (rows, 1), layout.tiles, cols[0]
    if operation.direction == "col":
        return (1, cols[0]), bands if cols[0] > 1 else bands * layout.tiles, rows
    return None, bands * layout.tiles, rows * cols[0]
