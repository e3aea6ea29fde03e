"""Writes the native source of a pass. Its cell operators are the spec's formulas.

Value 3 is the lanes `x3`, and the array `a3` if it is an input or an output. `work` is a part's own space.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product

from dmlrun_runtime.jit.fusion.operations import WIDEST_PRODUCT, Aggregate, Cell, Cross, Product
from dmlrun_runtime.jit.fusion.schedule import NUMBER, TILE, Schedule, has_lone_column, padded
from dmlrun_runtime.jit.primitives import LANES
from dmlrun_runtime.jit.two_sum import SHORT_ROW

_WIDEST_CONSTANT = 128  # a wider matrix gains nothing from code for its own width
_CROSS_SUMS = 12  # vectors in registers, where the wide side of a cross product is in lanes
_ROWS_AHEAD = 64  # by which a weighted sum of rows fetches them early
_NEUTRAL = {"MIN": "inf", "MAX": "-inf", "MININDEX": "nan", "MAXINDEX": "nan"}
_EXTREMES = {"MIN": "minimum", "MAX": "maximum"}


def _indented(header: str, lines: Iterable[str]) -> list[str]:
    return [f"{header}:", *(f" {line}" for line in lines)]


class Source:
    """The function takes `first, last, sizes, work`, the inputs, and the outputs that have rows."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._operations = schedule.computed
        self.sizes: list[int] = []
        arrays = [*schedule.forms, *(at for at in schedule.outputs if at in schedule.widths)]
        parameters = ["first", "last", "sizes", "work", *(f"a{at}" for at in arrays)]
        parameters += (f"{step}{at}" for at in schedule.staged for step in ("down", "along"))
        self._preamble = [f"x{at} = lanes(a{at})" for at, form in schedule.forms.items() if form == NUMBER]
        self._size_names: dict[object, str] = {}
        totals = [at for at in schedule.reduced if schedule.is_total(at)]
        block = self._size("block", schedule.block_rows)
        body = [f"rows = min({block}, last - start)"]
        for at in schedule.staged:
            body.append(f"stage_in({self._matrix(at)}, a{at}, start, rows, {self._width(at)}, down{at}, along{at})")
        body += (line for stage in schedule.stages for line in self._stage(stage))
        lines = [
            *(line for at in schedule.reduced for line in self._clear(at)),
            *(line for at in totals for line in self._begin(at)),
            *_indented(f"for start in range(first, last, {block})", body),
            *(line for at in totals for line in self._end_total(at)),
        ]
        self.text = "\n".join(_indented(f"def fused({', '.join(parameters)}) -> None", self._preamble + lines))

    def _size(self, key: object, value: int) -> str:
        """A number that the code reads when it starts, so that other shapes can share the code."""
        if key not in self._size_names:
            self._size_names[key] = f"n{len(self.sizes)}"
            self._preamble.append(f"n{len(self.sizes)} = sizes[{len(self.sizes)}]")
            self.sizes.append(value)
        return self._size_names[key]

    def _number(self, value: int) -> str:
        return str(value) if value <= _WIDEST_CONSTANT else self._size(value, value)

    def _width(self, at: int) -> str:
        return self._number(self._schedule.widths[at])

    def _offset(self, at: int) -> str:
        return self._size(("offset", at), self._schedule.offsets[at])

    def _matrix(self, at: int) -> str:
        """The array, and the position in it of the block's first cell."""
        return f"work, {self._offset(at)}" if at in self._schedule.offsets else f"a{at}, start * {self._width(at)}"

    def _cell(self, at: int, position: str) -> str:
        return self._matrix(at).replace(", ", "[") + f" + {position}]"

    def _stage(self, stage: list[int]) -> list[str]:
        first = self._operations[stage[0]]
        if isinstance(first, Product):
            return self._product(stage[0], *first.operands)
        if isinstance(first, Cross):
            return self._cross(stage[0])
        widths = self._schedule.widths
        width = widths[stage[0] if isinstance(first, Cell) else first.operands[0]]
        operands = dict.fromkeys(each for at in stage for each in self._operations[at].operands)
        outside = [each for each in operands if each not in stage and self._schedule.forms.get(each) != NUMBER]
        by_row = [at for at in stage if isinstance(self._operations[at], Aggregate) and not self._schedule.is_total(at)]
        if not by_row and all(widths.get(each) == width for each in outside):
            return self._along(stage, outside, f"rows * {self._number(width)}", "j", None)
        columns = [each for each in outside if widths.get(each, width) != width]
        of_rows = [at for at in by_row if at in widths]
        lines = [f"x{each} = lanes({self._cell(each, 'r')})" for each in columns]
        lines += (line for at in of_rows for line in self._begin(at))
        in_lanes = [each for each in outside if each not in columns]
        lines += self._along(stage, in_lanes, self._number(width), f"r * {self._number(width)} + j", width)
        lines += (f"{self._cell(at, 'r')} = {self._end_row(at)}" for at in of_rows)
        return _indented("for r in range(rows)", lines)

    def _along(self, stage: list[int], loaded: list[int], cells: str, position: str, known: int | None) -> list[str]:
        """A loop over whole lanes, and the same again for the cells that are left."""
        known = known if known and known <= _WIDEST_CONSTANT else None
        lines = [f"whole = {cells} - {cells} % {LANES}"]
        if known is None or known >= LANES:
            lines += _indented(f"for j in range(0, whole, {LANES})", self._lanes(stage, loaded, position, None))
        if known is None or known % LANES:
            rest = ["j = whole", f"count = {cells} - whole", *self._lanes(stage, loaded, position, "count")]
            lines += _indented(f"if whole < {cells}", rest)
        return lines

    def _lanes(self, stage: list[int], loaded: list[int], position: str, count: str | None) -> Iterator[str]:
        schedule, some = self._schedule, f", {count}" if count else ""
        for at in loaded:
            where = f"{self._matrix(at)} + {position}" if at in schedule.widths else f"a{at}, j"
            yield f"x{at} = load({where}{some})"
        for at in stage:
            operation = self._operations[at]
            if isinstance(operation, Cell):
                yield f"x{at} = float({operation.formula.format(*(f'x{each}' for each in operation.operands))})"
                if at in schedule.offsets or at in schedule.outputs:
                    yield f"store({self._matrix(at)} + {position}, x{at}{some})"
            elif isinstance(operation, Aggregate):
                yield from self._accumulate(at, operation, count)

    def _function(self, at: int) -> str:
        aggregate = self._operations[at]
        assert isinstance(aggregate, Aggregate)
        return aggregate.function

    def _clear(self, at: int) -> list[str]:
        """Sets a part's result of a reduction to that of no rows."""
        rows, cols = self._schedule.partial_shape(at)
        neutral = "0.0" if isinstance(self._operations[at], Cross) else _NEUTRAL.get(self._function(at), "0.0")
        return [f"fill_lanes(work, {self._offset(at)}, {self._number(rows * cols)}, {neutral})"]

    def _begin(self, at: int) -> list[str]:
        function = self._function(at)
        if function.endswith("INDEX"):
            return [f"t{at} = lanes(-inf)", f"l{at} = lanes(1.0)"]
        return [f"t{at} = lanes({_NEUTRAL.get(function, '0.0')})", f"l{at} = lanes(0.0)"]

    def _accumulate(self, at: int, operation: Aggregate, count: str | None) -> Iterator[str]:
        """`t` is the total or the extreme so far. `l` is what rounding lost, or the column of the extreme."""
        function, x = operation.function, f"x{operation.operands[0]}"
        x = f"-{x}" if function == "MININDEX" else x
        yield f"y = {x} if lane_numbers() < {count} else {_NEUTRAL.get(function, '0.0')}" if count else f"y = {x}"
        in_memory = at in self._schedule.reduced and not self._schedule.is_total(at)
        kept = {f"t{at}": "j"} if in_memory else {}
        if in_memory and function not in _EXTREMES:
            kept[f"l{at}"] = f"{self._number(self._schedule.partial_shape(at)[1])} + j"
        yield from (f"{name} = load(work, {self._offset(at)} + {position})" for name, position in kept.items())
        if function in _EXTREMES:
            yield f"t{at} = {_EXTREMES[function]}(t{at}, y)"
        elif function.endswith("INDEX"):
            yield f"t{at}, l{at} = y if y >= t{at} else t{at}, float(j + 1 + lane_numbers()) if y >= t{at} else l{at}"
        else:
            yield f"t{at}, l{at} = add_exactly(t{at}, l{at}, y)"
        yield from (f"store(work, {self._offset(at)} + {position}, {name})" for name, position in kept.items())

    def _end_row(self, at: int) -> str:
        function = self._function(at)
        if function in _EXTREMES:
            return f"{_EXTREMES[function]}_across(t{at})"
        if function.endswith("INDEX"):
            return f"last_best_across(t{at}, l{at})"
        (operand,) = self._operations[at].operands
        width = self._width(operand)
        if function != "MEAN" and self._schedule.widths[operand] <= SHORT_ROW:
            return f"short_sum(t{at}, {width})"
        return f"mean_across(t{at}, l{at}, {width})" if function == "MEAN" else f"sum_across(t{at}, l{at})"

    def _end_total(self, at: int) -> list[str]:
        offset, function = self._offset(at), self._function(at)
        if function in _EXTREMES:
            return [f"work[{offset}] = {_EXTREMES[function]}_across(t{at})"]
        return [f"work[{offset}], work[{offset} + {LANES}] = across_exactly(t{at}, l{at})"]

    def _product(self, at: int, left: int, factor: int) -> list[str]:
        """The factor is padded to whole lanes, or a lone last column follows it.

        A tile that passes the last row repeats it.
        """
        widths, inner = self._schedule.widths, self._width(left)
        if widths[at] == 1:
            return [f"times_vector({self._matrix(at)}, {self._matrix(left)}, rows, {inner}, a{factor})"]
        cols = widths[at] - has_lone_column(widths[left], widths[at])
        tile = range(TILE * (2 if cols <= LANES else 1))
        lines = [*(f"r{t} = min(r + {t}, rows - 1)" for t in tile), *self._panels(at, left, factor, cols, tile)]
        for top in tile[::TILE] if cols < widths[at] else ():
            factors = f"{self._matrix(left)}, r + {top}, rows - 1, {inner}, a{factor}, {cols} * {inner}"
            lines.append(f"y = tile_dots({factors})")
            lines += (f"{self._cell(at, f'r{top + t} * {cols + 1} + {cols}')} = lane(y, {t})" for t in range(TILE))
        return _indented(f"for r in range(0, rows, {len(tile)})", lines)

    def _panels(self, at: int, left: int, factor: int, cols: int, tile: range) -> list[str]:
        """The first `cols` columns of a tile of a product."""
        panel, width, inner = min(padded(cols), WIDEST_PRODUCT), self._width(at), self._width(left)
        if cols > panel:  # the last panel moves back, and computes some columns again
            header = f"for panel in range(0, {width}, {panel})"
            first, stride = f"min(panel, {width} - {panel})", self._number(padded(cols))
        else:
            header, first, stride = "if True", "0", str(panel)
        starts = range(0, panel, LANES)
        step = [f"f{j} = load(a{factor}, i * {stride} + c + {j})" for j in starts]
        for t, j in product(tile, starts):
            step.append(f"s{t}_{j} = fma({self._cell(left, f'r{t} * {inner} + i')}, f{j}, s{t}_{j})")
        lines = [f"c = {first}", *(f"s{t}_{j} = lanes(0.0)" for t, j in product(tile, starts))]
        lines += _indented(f"for i in range({inner})", [*step, self._ahead(left, f"r * {inner} + i * {len(tile)}")])
        for t, j in product(tile, starts):
            lines.append(f"store({self._matrix(at)} + r{t} * {width} + c + {j}, s{t}_{j}, {min(LANES, cols - j)})")
        return _indented(header, lines)

    def _ahead(self, at: int, position: str) -> str:
        """A product walks across rows, which the processor does not foresee, so it fetches the next block early."""
        if at not in self._schedule.forms or at in self._schedule.offsets:
            return "pass"
        return f"prefetch(a{at}, (start + rows) * {self._width(at)} + {position})"

    def _cross(self, at: int) -> list[str]:
        broadcast, in_lanes = self._schedule.cross_sides(at)
        cols, width = self._schedule.widths[in_lanes], self._width(in_lanes)
        if self._schedule.widths[broadcast] == 1:
            ahead = "0" if self._ahead(in_lanes, "") == "pass" else f"min(rows, {_ROWS_AHEAD}) * {width}"
            rows_of = f"{self._matrix(in_lanes)}, rows, {width}"
            return [f"add_weighted_rows(work, {self._offset(at)}, {rows_of}, {self._matrix(broadcast)}, {ahead})"]
        if cols <= min(self._schedule.widths[broadcast], WIDEST_PRODUCT):
            return ["c = 0", *self._cross_panel(at, cols, [self._ahead(broadcast, f"i * rows + r * {TILE}")])]
        panel = LANES * min(4, _CROSS_SUMS // self._schedule.cross_tile(at))
        ahead_lines = [self._ahead(in_lanes, f"c * rows + r * {panel} + {j}") for j in range(0, panel, LANES)]
        whole = f"{width} - {cols % panel}"
        lines = _indented(f"for c in range(0, {whole}, {panel})", self._cross_panel(at, panel, ahead_lines))
        return lines + ([f"c = {whole}", *self._cross_panel(at, cols % panel, [])] if cols % panel else [])

    def _cross_panel(self, at: int, cols: int, ahead: list[str]) -> list[str]:
        """Adds a block's share of `cols` columns, from `c` on, of the side that is in lanes."""
        broadcast, in_lanes = self._schedule.cross_sides(at)
        width, stride = self._width(broadcast), self._number(self._schedule.partial_shape(at)[1])
        tile, starts = range(self._schedule.cross_tile(at)), range(0, cols, LANES)
        places = f"work, {self._offset(at)} + c"
        sums = {f"s{t}_{j}": f"{places} + (i + {t}) * {stride} + {j}" for t, j in product(tile, starts)}
        row = f"{self._matrix(in_lanes)} + r * {self._width(in_lanes)} + c"
        step = [f"f{j} = load({row} + {j}, {min(LANES, cols - j)})" for j in starts]
        for t, j in product(tile, starts):
            step.append(f"s{t}_{j} = fma({self._cell(broadcast, f'r * {width} + r{t}')}, f{j}, s{t}_{j})")
        lines = [f"r{t} = min(i + {t}, {width} - 1)" for t in tile]
        lines += (f"{name} = load({place})" for name, place in sums.items())
        lines += _indented("for r in range(rows)", step + ahead)
        lines += (f"store({place}, {name})" for name, place in sums.items())
        stop = f"c + {cols}" if broadcast == in_lanes else width  # a Gram matrix needs only its upper triangle
        return _indented(f"for i in range(0, {stop}, {len(tile)})", lines)
