"""The native source for each kernel that a compiled loop can do itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from dmlrun import selection
from dmlrun.compiler import polynomials
from dmlrun.fusion.shapes import Shape, Unknown, broadcast
from dmlrun.loops.frame import Frame, Large, Number, Small, Unsupported, literal
from dmlrun_runtime import kinds
from dmlrun_runtime.aggregate_op import AggregateOp
from dmlrun_runtime.cell_op import CellOp
from dmlrun_runtime.two_sum import SHORT_ROW

_MOST_MULTIPLICATIONS = 2**16  # of a product; above this, BLAS is faster even with Python's overhead
_LARGEST_SYSTEM = 32
_TAGS = {
    "number": f"{kinds.INT} if tags & {kinds.FLOAT | kinds.INT} == {kinds.INT} else {kinds.FLOAT}",
    "logical": f"{kinds.FLOAT} if tags & {kinds.FLOAT} else {kinds.BOOL}",
    "negation": f"{kinds.BOOL} if tags == {kinds.BOOL} else {kinds.FLOAT}",
    "choice": f"{kinds.FLOAT} if tags & {kinds.FLOAT} else {kinds.INT} if tags & {kinds.INT} else {kinds.BOOL}",
}
_FOLDS = {"PROD": "total * y", "MIN": "minimum(total, y)", "MAX": "maximum(total, y)"}


class Update(NamedTuple):
    """The result is `target` once `write` has run on it, or on its copy."""

    target: Small | Large
    write: Callable[[Small | Large], None]


Result = Number | Small | Update


class StepWriter:
    """Each method writes one kernel, whose parameters it takes. It leaves the result in a place of its own."""

    def __init__(self, frame: Frame, guard: Callable[[str], None]) -> None:
        self._frame = frame
        self._guard = guard  # what is written after it runs only if the condition holds; if not, Python runs the step

    def _value(self, text: str, known: kinds.Kinds = kinds.FLOAT, tag: str = "", whole: Any = None) -> Number:
        name = self._frame.fresh("y")
        self._frame.line(f"{name} = float({text})")
        return Number(name, tag or str(known), known, whole)

    def scalars(self, op: CellOp, **operands: Any) -> Number:
        numbers = list(operands.values())
        if op.formula is None or not all(isinstance(number, Number) for number in numbers):
            raise Unsupported
        known, tag = selection.scalar_result(op, [number.kinds for number in numbers]), ""
        if known & (known - 1):
            tag = self._frame.fresh("tag")
            deciding = numbers[1:] if op.scalar_rule == "choice" else numbers
            self._frame.line(f"tags = {' | '.join(number.tag for number in deciding)}")
            self._frame.line(
                f"{tag} = {_TAGS['negation' if op.arity == 1 and op.scalar_rule == 'logical' else op.scalar_rule]}"
            )
        whole = polynomials.combined(op.opcode, numbers[0].whole, numbers[1].whole) if op.arity == 2 else None
        result = self._value(op.formula.format(*(number.text for number in numbers)), known, tag, whole)
        if known & kinds.INT and op.scalar_rule == "number":
            self._frame.line(f"{result.text} += 0.0 if {result.tag} == {kinds.INT} else -0.0")  # no integer is -0
            self._guard(f"{result.tag} != {kinds.INT} or abs({result.text}) < {2.0**63}")
        return result

    def fold_scalars(self, op: CellOp, inputs: Sequence[Number]) -> Number:
        return reduce(lambda left, right: self.scalars(op, left=left, right=right), inputs)

    def to_double(self, x: Any) -> Number:
        return self._value(self._scalar(x))

    def to_integer(self, x: Any) -> Number:
        result = self._value(f"whole({self._scalar(x)})", kinds.INT, whole=x.whole if isinstance(x, Number) else None)
        self._guard(f"abs({result.text}) < {2.0**63}")
        return result

    def to_boolean(self, x: Any) -> Number:
        return self._value(f"{self._scalar(x)} != 0.0", kinds.BOOL)

    def same(self, x: Number | Small) -> Result:
        return x if isinstance(x, Number) else self._mapped(_small(x).rows, x.cols, x.at("r", "c"))

    def _scalar(self, x: Any) -> str:
        if isinstance(x, Small) and x[1:] == (1, 1):
            return x.at(0, 0)
        if not isinstance(x, Number):
            raise Unsupported
        return x.text

    def _size(self, size: int | str) -> Number:
        if isinstance(size, int):
            return literal(size)
        return self._value(size, kinds.INT, whole=polynomials.unknown(f"?{size}"))  # no variable has such a name

    def rows(self, x: Any) -> Number:
        return self._size(_matrix(x).rows)

    def cols(self, x: Any) -> Number:
        return self._size(_matrix(x).cols)

    def length(self, x: Any) -> Number:
        rows, cols = _matrix(x)[1:]
        return self._size(rows * cols if isinstance(rows, int) and isinstance(cols, int) else f"{rows} * {cols}")

    def _start(self, index: Any, count: int, size: int | str) -> str:
        """The position from 0 of a range that lies inside `size`."""
        name, text = self._frame.fresh("i"), self._scalar(index)
        if not (isinstance(index, Number) and index.whole):
            text = f"whole({text})"
        self._frame.line(f"{name} = int({text}) - 1")
        self._guard(f"({text} >= 1.0) & ({text} <= {size} - {count - 1})")
        return name

    def _count(self, first: Any, last: Any) -> int:
        if first == last:
            return 1
        if not (isinstance(first, Number) and isinstance(last, Number)) or first.whole is None or last.whole is None:
            raise Unsupported
        return self._frame.fixed(polynomials.minus(last.whole, first.whole)) + 1

    def read_cell(self, x: Any, row: Any, col: Any) -> Number:
        return self._value(_matrix(x).at(self._start(row, 1, x.rows), self._start(col, 1, x.cols)))

    def read(self, x: Any, first_row: Any, last_row: Any, first_col: Any, last_col: Any) -> Small:
        rows, cols = self._count(first_row, last_row), self._count(first_col, last_col)
        row, col = self._start(first_row, rows, _matrix(x).rows), self._start(first_col, cols, x.cols)
        return self._mapped(rows, cols, x.at(f"({row} + r)", f"({col} + c)"))

    def write_cell(self, x: Any, value: Any, row: Any, col: Any) -> Update:
        return self.write(x, value, row, row, col, col)

    def write(self, x: Any, value: Any, first_row: Any, last_row: Any, first_col: Any, last_col: Any) -> Update:
        rows, cols = self._count(first_row, last_row), self._count(first_col, last_col)
        if (rows, cols) != ((1, 1) if isinstance(value, Number) else _small(value)[1:]):
            raise Unsupported
        row, col = self._start(first_row, rows, _matrix(x).rows), self._start(first_col, cols, x.cols)

        def write(target: Small | Large) -> None:
            if isinstance(value, Number):
                self._frame.line(f"{target.at(row, col)} = {value.text}")
                return
            with self._frame.each_cell(rows, cols):
                self._frame.line(f"{target.at(f'({row} + r)', f'({col} + c)')} = {value.at('r', 'c')}")

        return Update(x, write)

    def _mapped(self, rows: int, cols: int, cell: str) -> Small:
        result = self._frame.new_matrix(rows, cols)
        with self._frame.each_cell(rows, cols):
            self._frame.line(f"{result.at('r', 'c')} = {cell}")
        return result

    def cells(self, op: CellOp, **operands: Any) -> Small:
        try:
            shapes = [Shape(*_small(x)[1:]) for x in operands.values() if not isinstance(x, Number)]
            shape = broadcast(shapes, left_decides=op.arity == 2)
        except Unknown:
            raise Unsupported from None
        if op.formula is None or shape is None:
            raise Unsupported
        texts = (x.text if isinstance(x, Number) else x.at("r", "c") for x in operands.values())
        return self._mapped(shape.rows, shape.cols, op.formula.format(*texts))

    def fill(self, value: Any, rows: Any, cols: Any) -> Small:
        return self._mapped(self._fixed(rows), self._fixed(cols), self._scalar(value))

    def _fixed(self, number: Any) -> int:
        return self._frame.fixed(number.whole if isinstance(number, Number) else None)

    def scalar_to_matrix(self, x: Any) -> Small:
        return self._mapped(1, 1, self._scalar(x))

    def transpose(self, x: Any) -> Small:
        return self._mapped(_small(x).cols, x.rows, x.at("c", "r"))

    def diagonal(self, x: Any) -> Small:
        if _small(x).cols == 1:
            return self._mapped(x.rows, x.rows, f"{x.at('r', 0)} if r == c else 0.0")
        return self._mapped(_square(x).rows, 1, x.at("r", "r"))

    def reshape(self, x: Any, rows: Any, cols: Any, by_row: Any) -> Small:
        result = Small(_small(x).offset, self._fixed(rows), self._fixed(cols))
        if result.rows * result.cols != x.rows * x.cols or not self._fixed(by_row):
            raise Unsupported
        return self._mapped(result.rows, result.cols, result.at("r", "c"))

    def bind(self, inputs: Sequence[Any], by_column: bool) -> Small:
        along, across = (2, 1) if by_column else (1, 2)
        if len({_small(part)[across] for part in inputs}) != 1:
            raise Unsupported
        sizes = (inputs[0][across], sum(part[along] for part in inputs))
        result, start = self._frame.new_matrix(*(sizes if by_column else sizes[::-1])), 0
        for part in inputs:
            with self._frame.each_cell(part.rows, part.cols):
                place = ("r", f"({start} + c)") if by_column else (f"({start} + r)", "c")
                self._frame.line(f"{result.at(*place)} = {part.at('r', 'c')}")
            start += part[along]
        return result

    def aggregate(self, op: AggregateOp, x: Any) -> Result:
        frame, function = self._frame, op.fold.function
        if function not in ("SUM", "SUM_SQ", "MEAN", *_FOLDS):
            raise Unsupported
        rows, cols = {"all": (1, 1), "row": (_small(x).rows, 1), "col": (1, x.cols)}[op.direction]
        count = _small(x).rows * x.cols // (rows * cols)
        first, stride = (f"{x.offset} + c", x.cols) if op.direction == "col" else (f"{x.offset} + r * {x.cols}", 1)
        result, divisor = frame.new_matrix(rows, cols), count if function == "MEAN" else 1
        with frame.each_cell(rows, cols):
            if function in _FOLDS:
                frame.line(f"total = {op.fold.initial}")
                with frame.block(f"for k in range({count})"):
                    frame.line(f"y = space[{first} + k * {stride}]")
                    frame.line(f"total = {_FOLDS[function]}")
            elif op.direction == "row" and function != "MEAN" and count <= SHORT_ROW:
                cells = f"load(space, {first}, {count})"
                frame.line(f"total = short_sum({cells}{f' * {cells}' * (function == 'SUM_SQ')}, {count})")
            else:
                frame.line(f"total = sum_of(space, {first}, {count}, {stride}, {function == 'SUM_SQ'}, {divisor})")
            frame.line(f"{result.at('r', 'c')} = total")
        return self._value(result.at(0, 0)) if op.direction == "all" else result

    def row_index(self, op: AggregateOp, x: Any) -> Small:
        sign = 1.0 if op.fold.initial < 0 else -1.0
        return self._mapped(_small(x).rows, 1, f"last_largest(space, {x.offset} + r * {x.cols}, {x.cols}, {sign})")

    def multiply(self, left: Any, right: Any, transpose_left: Any = None, transpose_right: Any = None) -> Small:
        flip_left, flip_right = (bool(flag and self._fixed(flag)) for flag in (transpose_left, transpose_right))
        a = self.transpose(left) if flip_left else _small(left)
        inner, cols = _small(right)[1:][:: -1 if flip_right else 1]
        if a.cols != inner or (a.rows * inner * cols > _MOST_MULTIPLICATIONS and min(a.rows, cols) > 1):
            raise Unsupported
        result = self._frame.new_matrix(a.rows, cols)
        how = "times_transposed" if flip_right or cols == 1 else "times"
        self._frame.line(f"{how}(space, {result.offset}, {a.offset}, {right.offset}, {a.rows}, {inner}, {cols})")
        return result

    def self_product(self, x: Any, side: str) -> Small:
        return self.multiply(x, x, literal(side == "LEFT"), literal(side != "LEFT"))

    def chain(self, x: Any, v: Any, kind: str, w: Any = None) -> Small:
        inner = self.multiply(x, v)
        if w is not None:
            if _small(w)[1:] != inner[1:]:
                raise Unsupported
            symbol = "*" if kind == "XtwXv" else "-"
            inner = self._mapped(inner.rows, inner.cols, f"{inner.at('r', 'c')} {symbol} {w.at('r', 'c')}")
        return self.multiply(x, inner, literal(True))

    def solve(self, left: Any, right: Any) -> Small:
        size = _square(left).rows
        if size > _LARGEST_SYSTEM or _small(right).rows != size:
            raise Unsupported
        a, b = (self._mapped(x.rows, x.cols, x.at("r", "c")) for x in (left, right))
        self._guard(f"eliminate(space, {a.offset}, {b.offset}, {size}, {b.cols})")
        return b

    def inverse(self, x: Any) -> Small:
        return self.solve(x, self._mapped(_square(x).rows, x.rows, "r == c"))


def _matrix(x: Any) -> Small | Large:
    if not isinstance(x, Small | Large):
        raise Unsupported
    return x


def _small(x: Any) -> Small:
    if not isinstance(x, Small):
        raise Unsupported
    return x


def _square(x: Any) -> Small:
    if _small(x).rows != x.cols:
        raise Unsupported
    return _small(x)


# By the end of a kernel's qualified name.
WRITERS: dict[str, Callable[..., Result]] = {
    **dict.fromkeys(("scalars.unary", "scalars.binary", "scalars.ternary"), StepWriter.scalars),
    **dict.fromkeys(("cellwise.unary", "cellwise.binary", "cellwise.ternary"), StepWriter.cells),
    **dict.fromkeys(("aggregate.of_all", "aggregate.of_row", "aggregate.of_col"), StepWriter.aggregate),
    **dict.fromkeys(("variables.identity_scalar", "variables.identity_matrix"), StepWriter.same),
    **dict.fromkeys(("variables.to_double", "variables.matrix_to_scalar"), StepWriter.to_double),
    "scalars.nary": StepWriter.fold_scalars,
    "variables.to_integer": StepWriter.to_integer,
    "variables.to_boolean": StepWriter.to_boolean,
    "variables.scalar_to_matrix": StepWriter.scalar_to_matrix,
    "sizes.rows": StepWriter.rows,
    "sizes.cols": StepWriter.cols,
    "sizes.length": StepWriter.length,
    "indexing.read": StepWriter.read,
    "indexing.read_cell": StepWriter.read_cell,
    "indexing.write": StepWriter.write,
    "indexing.write_cell": StepWriter.write_cell,
    "generate.fill": StepWriter.fill,
    "reorganise.diagonal": StepWriter.diagonal,
    "reorganise.reshape": StepWriter.reshape,
    "append.bind": StepWriter.bind,
    "aggregate.row_index": StepWriter.row_index,
    "products.transpose": StepWriter.transpose,
    "products.multiply": StepWriter.multiply,
    "products.self_product": StepWriter.self_product,
    "products.chain": StepWriter.chain,
    "solvers.solve": StepWriter.solve,
    "solvers.inverse": StepWriter.inverse,
}
