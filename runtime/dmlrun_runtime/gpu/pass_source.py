"""Lowers a pass to the loop IR, over the steps in `cuda/rows.cuh`, and renders it as CUDA. No size is part of it."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import indent

from dmlrun_runtime.gpu.launching import WARP, fold_type, source_of
from dmlrun_runtime.gpu.numbers import number_argument
from dmlrun_runtime.gpu.pass_layout import PassVariant, is_reduction, padded
from dmlrun_runtime.jit import cuda
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Cross, Factor, Input, Operation, Product
from dmlrun_runtime.jit.loop_ir import (
    Assign,
    Call,
    Const,
    Declare,
    Expr,
    For,
    If,
    Jump,
    Name,
    Op,
    Statement,
    member,
    select,
)
from dmlrun_runtime.jit.reader import formula

_COLUMNS_AT_A_TIME = 128  # as in `leave`
_ROW, _EXISTS, _LEFT, _BAND, _BANDS, _CELL = map(Name, ("row", "exists", "left", "band", "bands", "cell"))
_U, _K, _L, _SHARED, _PARTS = map(Name, ("u", "k", "L", "shared", "parts"))
_COLUMN, _LANE, _ZEROS = _LEFT + _K * _L, Name("threadIdx.x") % _L, Op("Tuple")
_THIS_ROW = "const Size row = top + u * GROUPS + threadIdx.x / L;\nconst bool exists = row < rows;"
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


class PassSource:
    """Both kernels take the inputs, the outputs, `parts` if anything is reduced, and then `sizes`.

    A number comes as `tapes.Number`, and a total has the two addresses of `Tape.total`. The value of operation n is
    `vn`: an array of slots, or one double if it is a single column.
    """

    def __init__(self, operations: Sequence[Operation], outputs: Sequence[int], form: PassVariant) -> None:
        self._operations, self._form = operations, form
        self._totals = [at for at in outputs if form.widths[at] is None and not isinstance(operations[at], Cross)]
        self._lines: dict[str, list[str]] = {"before": [], "loaded": [], "loads": [_THIS_ROW], "steps": [_THIS_ROW]}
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
            self._add("before", Declare("__shared__ double", _SHARED[2 * Name("THREADS") / WARP * columns]))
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

    def _add(self, section: str, *statements: Statement) -> None:
        self._lines[section] += map(cuda.statement, statements)

    def _is_wide(self, at: int) -> bool:
        return bool(self._form.widths[at])

    def _width(self, at: int) -> Expr:
        return Name(f"width{self._form.widths[at]}") if self._is_wide(at) else Const(1)

    def _slots(self, at: int) -> int:
        return self._form.slots[self._form.widths[at] or 0]

    def _value(self, at: int) -> Expr:
        is_loaded = isinstance(self._operations[at], Input) and self._form.widths[at] is not None
        return Name(f"v{at}")[_U] if is_loaded else Name(f"v{at}")

    def _cell(self, at: int) -> Expr:
        return self._value(at)[_K] if self._is_wide(at) else self._value(at)

    def _each(self, at: int, statement: Statement) -> Statement:
        return For(_K, Call("range", self._slots(at)), [statement]) if self._is_wide(at) else statement

    def _inside(self, at: int) -> Expr:
        """Whether this lane's cell counts. All the lanes of a row hold the same single column."""
        return Op("And", _EXISTS, _COLUMN < self._width(at) if self._is_wide(at) else _LEFT.eq(0))  # noqa: SIM300

    def _each_inside(self, at: int, statement: Statement) -> Statement:
        return self._each(at, If(self._inside(at), [statement]))

    def _like(self, at: int, variable: Expr) -> Expr:
        """Declares a variable with as many slots as a value has."""
        return variable[self._slots(at)] if self._is_wide(at) else variable

    def _write(self, at: int, operation: Operation) -> None:
        match operation:
            case Input() if self._form.widths[at] is None:
                self._inputs += f"const double* __restrict__ in{at}", f"double given{at}"
                self._add("before", Declare("const double", self._value(at), number_argument(at)))
            case Input() | Factor():
                self._inputs.append(f"const double* __restrict__ in{at}")
                self.sizes += [f"down{at}", f"across{at}"]
                if isinstance(operation, Input):
                    self._load(at)
            case Cell(text, operands):
                self._compute(at, formula(text, *map(self._cell, operands)))
            case Aggregate(function, direction, (x,)):
                (self._of_rows if direction == "row" else self._of_columns)(at, fold_type(function), x)
            case Product((x, factor)):
                self._product(at, x, factor)
            case Cross((x, y)):
                self._cross(at, x, y)

    def _load(self, at: int) -> None:
        """What lies outside is 1, for which no division or logarithm takes its slow path."""
        variable, array, down, across = _names(at, "v", "in", "down", "across")
        inside: Expr = _EXISTS
        position = _ROW * down
        if self._is_wide(at):
            inside, position = self._inside(at), position + (_COLUMN * across if at in self._form.strided else _COLUMN)
        self._add("loaded", Declare("double", self._like(at, variable[Name("U")])))
        self._add("loads", self._each(at, Assign(self._cell(at), select(inside, array[position], 1.0))))

    def _store(self, at: int) -> None:
        place = _ROW * self._width(at) + _LEFT + _K * _L if self._is_wide(at) else _ROW
        self._add("steps", self._each_inside(at, Assign(Name(f"out{at}")[place], self._cell(at))))

    def _compute(self, at: int, value: Expr) -> None:
        declared = Declare("double", self._like(at, self._value(at)))
        self._add("steps", declared, self._each(at, Assign(self._cell(at), value)))

    def _of_rows(self, at: int, fold: str, x: int) -> None:
        row = self._value(x), _LEFT, self._width(x)
        folded, (state, part, first) = Call(f"fold_row<{fold}, L>", *row), _names(at, "fold", "part", "first")
        if not self._is_wide(x):
            self._add("steps", Declare(fold, state), member(state, Call("add", self._value(x), 0)))
            self._compute(at, member(state, Call("value", 1.0)))
        elif self._form.tiled:
            a, b = (member(self._value(at), Name(field)) for field in "ab")
            self._add(
                "steps",
                Declare(f"const {fold}", self._value(at), folded),
                Declare("const Size", part, 2 * (first + _ROW * Name("tiles") + Name("tile"))),
                If(Op("And", _EXISTS, _LANE.eq(0)), [Assign(_PARTS[part], a), Assign(_PARTS[part + 1], b)]),
            )
            self._finish(at, fold)
        else:
            self._compute(at, Call("sum_row<L>", *row) if fold == "Sum" else member(folded, Call("value", row[-1])))

    def _of_columns(self, at: int, fold: str, x: int) -> None:
        """Folds the columns, or all the cells, which makes one column of them."""
        self._add("before", Declare(fold, self._like(at, self._value(at))))
        self._add("steps", self._each_inside(x, member(self._cell(at), Call("add", self._cell(x)))))
        self._leave(at, fold, self._cell(at), at)

    def _product(self, at: int, x: int, factor: int) -> None:
        staged, is_matrix = Name(f"factor{at}"), self._is_wide(x) and self._is_wide(at)
        row, sizes = (self._value(x), staged, _LEFT, self._width(x)), (self._width(x), self._width(at))
        self._add(
            "before",
            Declare("__shared__ double", staged[padded(self._form, x)][padded(self._form, at)]),
            Call("stage_tiles" if is_matrix else "stage", staged, *_names(factor, "in", "down", "across"), *sizes),
        )
        if is_matrix:
            result = self._value(at)
            self._add("steps", Declare("double", self._like(at, result)), Call("times_matrix", result, *row))
        elif self._is_wide(x):
            self._compute(at, Call("times_column<L>", *row))
        else:
            self._compute(at, self._value(x) * staged[0][_COLUMN if self._is_wide(at) else 0] + 0.0)

    def _cross(self, at: int, x: int, y: int) -> None:
        sums, first = _names(at, "v", "first")
        if self._is_wide(x) and self._is_wide(y):
            self._add("before", Declare("double", sums[self._slots(x) // 2][self._slots(y) // 2][2], _ZEROS))
            self._add("steps", Call("add_pairs", sums, self._value(x), self._value(y), _EXISTS))
            sizes = first + _BAND, _BANDS, self._width(x), self._width(y)
            self._add("after", Call("leave_tiles", sums, _SHARED, _PARTS, *sizes))
            self._finish(at, "Sum")
            return
        wide, column = (x, y) if self._is_wide(x) else (y, x)
        total = sums[_K] if self._is_wide(wide) else sums
        added = Assign(total, Call("fma", self._cell(wide), self._cell(column), total))
        self._add("before", Declare("double", self._like(wide, sums), _ZEROS))
        self._add("steps", self._each_inside(wide, added))
        self._leave(at, "Sum", Op("Tuple", total, 0.0), wide)

    def _leave(self, at: int, fold: str, state: Expr, like: int) -> None:
        """`like` is a value whose columns lie in the lanes as those of the reduction do."""
        is_wide = self._is_wide(like)
        band, *place = (_BAND, _BANDS, _LEFT - _LANE, self._width(like)) if is_wide else (Name("blockIdx.x"), 0, 0, 1)
        leave, state_of = (
            f"leave<{fold}, {'L' if is_wide else 1}, {self._slots(like)}>",
            Op("Lambda", _K, Name(fold), state),
        )
        self._add("after", Call(leave, state_of, _SHARED, _PARTS, Name(f"first{at}") + band, *place))
        self._finish(at, fold)

    def _finish(self, at: int, fold: str) -> None:
        first, cells, parts, folded, out, told = _names(at, "first", "cells", "parts", "folded", "out", "told")
        targets = (out, told) if at in self._totals else (out + _CELL,)
        call = Call(f"finish_cell<{fold}>", _PARTS, first + _CELL * parts, parts, folded, *targets)
        self.sizes += [each.name for each in (first, cells, parts, folded)]
        self._add("finishing", If(_CELL < cells, [Jump("return", call)]), Assign(_CELL, _CELL - cells))  # noqa: SIM300


def _names(at: int, *words: str) -> list[Name]:
    return [Name(f"{word}{at}") for word in words]
