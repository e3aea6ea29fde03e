"""Writes the CUDA source of a pass, from the steps in `cuda/rows.cuh`. No size is part of it."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import indent

from dmlrun_runtime.gpu.launching import WARP, fold_type, source_of
from dmlrun_runtime.gpu.pass_layout import Form, is_reduction, padded
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Cross, Factor, Input, Operation, Product

_COLUMNS_AT_A_TIME = 128  # as in `leave`
_ROW = "const Size row = top + u * GROUPS + threadIdx.x / L;\nconst bool exists = row < rows;"
_KERNELS = """
constexpr int L = {lanes}, U = {unrolled}, GROUPS = THREADS / L;

extern "C" __global__ void __launch_bounds__(THREADS) run_pass({parameters}) {{
  const Size tile = {tile}, band = {band}, bands = {bands};
  const Size left = tile * {tile_width} + threadIdx.x % L;
{before}
  for (Size top = band * U * GROUPS; top < rows; top += bands * U * GROUPS) {{
{loaded}
    EACH(u, U) {{
{loads}
    }}
    EACH(u, U) {{
{steps}
    }}
  }}
{after}
}}

extern "C" __global__ void finish({parameters}) {{
  Size cell = thread_number() / 32;
{finishing}
}}
"""


class Source:
    """Both kernels take the inputs, the outputs, `parts` if anything is reduced, and then `sizes`.

    A number comes as `tapes.Number`, and a total has the two addresses of `Tape.total`. The value of operation n is
    `vn`: an array of slots, or one double if it is a single column.
    """

    def __init__(self, operations: Sequence[Operation], outputs: Sequence[int], form: Form) -> None:
        self._operations, self._form = operations, form
        self._totals = [at for at in outputs if form.widths[at] is None and not isinstance(operations[at], Cross)]
        self._lines: dict[str, list[str]] = {"before": [], "loaded": [], "loads": [_ROW], "steps": [_ROW]}
        self._lines |= {"after": [], "finishing": []}
        self._inputs: list[str] = []
        self.sizes = ["rows", "tiles", *(f"width{n}" for n in range(1, len(form.slots)))]
        for at, operation in enumerate(operations):
            self._write(at, operation)
            if at in outputs and not is_reduction(operations, form, at):
                self._store(at)
        parameters = [*self._inputs]
        for at in outputs:
            is_total = at in self._totals
            parameters += [f"double* out{at}", f"double* told{at}"] if is_total else [f"double* __restrict__ out{at}"]
        if self._lines["finishing"]:
            parameters.append("double* __restrict__ parts")
            columns = min(_COLUMNS_AT_A_TIME, max(WARP, max(form.slots) * form.lanes))
            self._add("before", f"__shared__ double shared[2 * THREADS / 32 * {columns}];")
        self.parameter_count = len(parameters) + len(self.sizes)
        depths = {"loaded": 4, "loads": 6, "steps": 6}
        self.text = (
            source_of("rows.cuh")
            + source_of("tensors.cuh")
            + _KERNELS.format(
                lanes=form.lanes,
                unrolled=form.unrolled,
                parameters=", ".join([*parameters, *(f"Size {name}" for name in self.sizes)]),
                tile="blockIdx.x % tiles" if form.tiled else "0",
                band="blockIdx.x / tiles" if form.tiled else "blockIdx.x",
                bands="gridDim.x / tiles" if form.tiled else "gridDim.x",
                tile_width=max(form.slots) * form.lanes,
                **{name: indent("\n".join(lines), " " * depths.get(name, 2)) for name, lines in self._lines.items()},
            )
        )

    def _add(self, section: str, *lines: str) -> None:
        self._lines[section] += lines

    def _is_wide(self, at: int) -> bool:
        return bool(self._form.widths[at])

    def _width(self, at: int) -> str:
        return f"width{self._form.widths[at]}" if self._is_wide(at) else "1"

    def _slots(self, at: int) -> int:
        return self._form.slots[self._form.widths[at] or 0]

    def _value(self, at: int) -> str:
        is_loaded = isinstance(self._operations[at], Input) and self._form.widths[at] is not None
        return f"v{at}[u]" if is_loaded else f"v{at}"

    def _cell(self, at: int) -> str:
        return self._value(at) + "[k]" * self._is_wide(at)

    def _each(self, at: int) -> str:
        return f"EACH(k, {self._slots(at)}) " * self._is_wide(at)

    def _inside(self, at: int) -> str:
        """Whether this lane's cell counts. All the lanes of a row hold the same single column."""
        return f"exists && left + k * L < {self._width(at)}" if self._is_wide(at) else "exists && left == 0"

    def _declared(self, at: int, more: str = "") -> str:
        return f"v{at}{more}" + f"[{self._slots(at)}]" * self._is_wide(at)

    def _write(self, at: int, operation: Operation) -> None:
        match operation:
            case Input() if self._form.widths[at] is None:
                self._inputs += f"const double* __restrict__ in{at}", f"double given{at}"
                self._add("before", f"const double v{at} = in{at} ? *in{at} : given{at};")
            case Input() | Factor():
                self._inputs.append(f"const double* __restrict__ in{at}")
                self.sizes += [f"down{at}", f"across{at}"]
                if isinstance(operation, Input):
                    self._load(at)
            case Cell(formula, operands):
                self._compute(at, formula.format(*map(self._cell, operands)))
            case Aggregate(function, direction, (x,)):
                (self._of_rows if direction == "row" else self._of_columns)(at, fold_type(function), x)
            case Product((x, factor)):
                self._product(at, x, factor)
            case Cross((x, y)):
                self._cross(at, x, y)

    def _load(self, at: int) -> None:
        """What lies outside is 1, for which no division or logarithm takes its slow path."""
        inside, column = "exists", ""
        if self._is_wide(at):
            inside, column = self._inside(at), " + (left + k * L)" + f" * across{at}" * (at in self._form.strided)
        self._add("loaded", f"double {self._declared(at, '[U]')};")
        self._add("loads", f"{self._each(at)}{self._cell(at)} = {inside} ? in{at}[row * down{at}{column}] : 1.0;")

    def _store(self, at: int) -> None:
        place = f"row * {self._width(at)} + left + k * L" if self._is_wide(at) else "row"
        self._add("steps", f"{self._each(at)}if ({self._inside(at)}) out{at}[{place}] = {self._cell(at)};")

    def _compute(self, at: int, expression: str) -> None:
        self._add("steps", f"double {self._declared(at)};", f"{self._each(at)}{self._cell(at)} = {expression};")

    def _of_rows(self, at: int, fold: str, x: int) -> None:
        row = f"{self._value(x)}, left, {self._width(x)}"
        if not self._is_wide(x):
            self._add("steps", f"{fold} fold{at};", f"fold{at}.add({self._value(x)}, 0);")
            self._compute(at, f"fold{at}.value(1.0)")
        elif self._form.tiled:
            self._add(
                "steps",
                f"const {fold} v{at} = fold_row<{fold}, L>({row});",
                f"const Size part{at} = 2 * (first{at} + row * tiles + tile);",
                f"if (exists && threadIdx.x % L == 0) parts[part{at}] = v{at}.a, parts[part{at} + 1] = v{at}.b;",
            )
            self._finish(at, fold)
        elif fold == "Sum":
            self._compute(at, f"sum_row<L>({row})")
        else:
            self._compute(at, f"fold_row<{fold}, L>({row}).value({self._width(x)})")

    def _of_columns(self, at: int, fold: str, x: int) -> None:
        """Or of all cells, which makes one column of them."""
        self._add("before", f"{fold} {self._declared(at)};")
        self._add("steps", f"{self._each(x)}if ({self._inside(x)}) {self._cell(at)}.add({self._cell(x)});")
        self._leave(at, fold, self._cell(at), at)

    def _product(self, at: int, x: int, factor: int) -> None:
        staged, row, is_matrix = f"factor{at}", f"left, {self._width(x)}", self._is_wide(x) and self._is_wide(at)
        sizes = f"down{factor}, across{factor}, {self._width(x)}, {self._width(at)}"
        self._add(
            "before",
            f"__shared__ double {staged}[{padded(self._form, x)}][{padded(self._form, at)}];",
            f"{'stage_tiles' if is_matrix else 'stage'}({staged}, in{factor}, {sizes});",
        )
        if is_matrix:
            product = f"times_matrix(v{at}, {self._value(x)}, {staged}, {row});"
            self._add("steps", f"double {self._declared(at)};", product)
        elif self._is_wide(x):
            self._compute(at, f"times_column<L>({self._value(x)}, {staged}, {row})")
        else:
            self._compute(at, f"{self._value(x)} * {staged}[0][{'left + k * L' if self._is_wide(at) else 0}] + 0.0")

    def _cross(self, at: int, x: int, y: int) -> None:
        if self._is_wide(x) and self._is_wide(y):
            self._add("before", f"double v{at}[{self._slots(x) // 2}][{self._slots(y) // 2}][2] = {{}};")
            self._add("steps", f"add_pairs(v{at}, {self._value(x)}, {self._value(y)}, exists);")
            sizes = f"first{at} + band, bands, {self._width(x)}, {self._width(y)}"
            self._add("after", f"leave_tiles(v{at}, shared, parts, {sizes});")
            self._finish(at, "Sum")
            return
        wide, column = (x, y) if self._is_wide(x) else (y, x)
        total = f"v{at}" + "[k]" * self._is_wide(wide)
        added = f"{total} = fma({self._cell(wide)}, {self._cell(column)}, {total});"
        self._add("before", f"double v{at}" + f"[{self._slots(wide)}]" * self._is_wide(wide) + " = {};")
        self._add("steps", f"{self._each(wide)}if ({self._inside(wide)}) {added}")
        self._leave(at, "Sum", f"Sum{{{total}, 0.0}}", wide)

    def _leave(self, at: int, fold: str, state: str, like: int) -> None:
        """`like` is a value whose columns lie in the lanes as those of the reduction do."""
        lanes, place = (
            ("L", f"band, bands, left - threadIdx.x % L, {self._width(like)}")
            if self._is_wide(like)
            else ("1", "blockIdx.x, 0, 0, 1")
        )
        state_of = f"[&](int k) {{ return {state}; }}"
        self._add(
            "after", f"leave<{fold}, {lanes}, {self._slots(like)}>({state_of}, shared, parts, first{at} + {place});"
        )
        self._finish(at, fold)

    def _finish(self, at: int, fold: str) -> None:
        out = f"out{at}, told{at}" if at in self._totals else f"out{at} + cell"
        call = f"finish_cell<{fold}>(parts, first{at} + cell * parts{at}, parts{at}, folded{at}, {out})"
        self.sizes += [f"first{at}", f"cells{at}", f"parts{at}", f"folded{at}"]
        self._add("finishing", f"if (cell < cells{at}) return {call};", f"cell -= cells{at};")
