"""The IR for each of the primitives."""

from __future__ import annotations

import platform
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from dmlrun_runtime.jit.inference import BOOL, FLOAT, INT
from dmlrun_runtime.jit.ir import CELL_TYPES, Builder, Pointer, Register, constant, i32, suffix, type_text
from dmlrun_runtime.jit.primitives import LANES


def _lane_numbers(ir: Builder) -> Register:
    numbers = f"{type_text(INT, True)} <{', '.join(f'i64 {number}' for number in range(LANES))}>"
    return ir.value(f"freeze {numbers}", INT, True)


def _is_all(count: Register | None) -> bool:
    return count is None or count.known == LANES


def _mask(ir: Builder, count: Register | None) -> Register:
    if count is None or _is_all(count):
        return ir.cast(constant(True), BOOL, True)
    return ir.apply("Lt", _lane_numbers(ir), count)


def _read(ir: Builder, array: Pointer, position: Register, count: Register | None = None) -> Register:
    stored, address = CELL_TYPES[array.dtype][0], ir.address(array, position)
    if not address.wide and _is_all(count):
        return ir.widened(ir.value(f"load {type_text(stored, True)}, {address}, align 1", stored, True), array)
    name = f"gather.{suffix(stored, True)}.v{LANES}p0" if address.wide else f"load.{suffix(stored, True)}.p0"
    zeros = Register("zeroinitializer", stored, True)
    return ir.widened(ir.intrinsic(f"masked.{name}", stored, True, address, i32(1), _mask(ir, count), zeros), array)


def _write(ir: Builder, array: Pointer, position: Register, values: Register, count: Register | None = None) -> None:
    cells, address = ir.narrowed(values, array, wide=True), ir.address(array, position)
    if _is_all(count):
        ir.do(f"store {cells}, {address}, align 1")
    else:
        ir.intrinsic(
            f"masked.store.{suffix(cells.base, True)}.p0", "void", False, cells, address, i32(1), _mask(ir, count)
        )


def _add_pair(ir: Builder, array: Pointer, position: Register, first: Register, second: Register) -> None:
    if array.dtype != "f8":
        raise TypeError("a pair is added to doubles")
    pair, address, terms = f"<2 x {FLOAT}>", ir.address(array, position), Register("poison", f"<2 x {FLOAT}>")
    for at, term in enumerate((first, second)):
        terms = ir.value(f"insertelement {terms}, {ir.cast(term, FLOAT, False)}, i64 {at}", pair)
    cells = ir.value(f"load {pair}, {address}, align 8", pair)
    ir.do(f"store {ir.value(f'fadd {cells}, {terms.text}', pair)}, {address}, align 8")


def _store_word(ir: Builder, array: Pointer, position: Register, word: Register) -> None:
    ir.do(f"store {word}, {ir.address(array, position)}, align 1")


def _lane_bits(ir: Builder, flags: Register) -> Register:
    return ir.value(f"zext {ir.value(f'bitcast {flags} to i{LANES}', f'i{LANES}')} to i64", INT)


def _product_high(ir: Builder, a: Register, b: Register) -> Register:
    first, second = (ir.value(f"zext {each} to i128", "i128") for each in (a, b))
    product = ir.value(f"mul {first}, {second.text}", "i128")
    return ir.value(f"trunc {ir.value(f'lshr {product}, 64', 'i128')} to i64", INT)


def _shuffle(ir: Builder, first: Register, second: Register, *numbers: Register) -> Register:
    chosen = ", ".join(f"i32 {number.text}" for number in numbers)
    return ir.value(f"shufflevector {first}, {second}, <{LANES} x i32> <{chosen}>", first.base, True)


def _lane_sum(ir: Builder, values: Register) -> Register:
    if values.base == FLOAT:
        name = f"vector.reduce.fadd.{suffix(FLOAT, True)}"
        return ir.intrinsic(name, FLOAT, False, constant(-0.0), values, flags="reassoc ")
    return ir.intrinsic(f"vector.reduce.add.{suffix(INT, True)}", INT, False, ir.cast(values, INT))


def _on_floats(name: str, ir: Builder, *operands: Register) -> Register:
    wide = any(each.wide for each in operands)
    return ir.intrinsic(f"{name}.{suffix(FLOAT, wide)}", FLOAT, wide, *(ir.cast(x, FLOAT, wide) for x in operands))


def _abs(ir: Builder, x: Register) -> Register:
    if x.base == FLOAT:
        return _on_floats("fabs", ir, x)
    return ir.intrinsic(f"abs.{suffix(INT, x.wide)}", INT, x.wide, ir.cast(x, INT), constant(False))


def _extreme(comparison: str, ir: Builder, *operands: Register) -> Register:
    """As in Python, a later operand wins only if it compares so: a NaN is not passed on."""
    return reduce(lambda best, other: ir.apply("IfExp", ir.apply(comparison, other, best), other, best), operands)


def _same_bits(base: str, ir: Builder, x: Register) -> Register:
    return ir.value(f"bitcast {x} to {type_text(base, x.wide)}", base, x.wide)


def _signed(instruction: str, ir: Builder, a: Register, b: Register) -> Register:
    return ir.value(f"{instruction} {a}, {b.text}", INT)


def _expect(outcome: bool, ir: Builder, test: Register) -> Register:
    return ir.intrinsic("expect.i1", BOOL, False, ir.cast(test, BOOL, False), constant(outcome))


def _prefetch(ir: Builder, array: Pointer, position: Register) -> None:
    ir.intrinsic("prefetch.p0", "void", False, ir.address(array, position), i32(0), i32(3), i32(1))


def _call_back(ir: Builder, function: Register, *arguments: Register) -> None:
    ir.do(f"call void {ir.value(f'inttoptr {function} to ptr', 'ptr').text}({', '.join(map(str, arguments))})")


def _atomic_load(ir: Builder, array: Pointer, position: Register) -> Register:
    return ir.value(f"load atomic i64, {ir.address(array, position)} seq_cst, align 8", INT)


def _atomic_update(operation: str, ir: Builder, array: Pointer, position: Register, value: Register) -> Register:
    return ir.value(f"atomicrmw {operation} {ir.address(array, position)}, {value} seq_cst", INT)


def _pause(ir: Builder) -> None:
    processor = platform.machine().lower()
    if processor in ("x86_64", "amd64"):
        ir.intrinsic("x86.sse2.pause", "void", False)
    elif processor in ("aarch64", "arm64"):
        ir.intrinsic("aarch64.isb", "void", False, i32(15))


INTRINSICS: dict[str, Callable[..., Any]] = {
    "lanes": lambda ir, x: ir.cast(x, x.base, True),
    "lane_numbers": _lane_numbers,
    "lane": lambda ir, values, number: ir.value(f"extractelement {values}, {number}", values.base),
    "load": _read,
    "gather": _read,
    "store": _write,
    "load_word": lambda ir, array, position: ir.value(f"load i64, {ir.address(array, position)}, align 1", INT),
    "store_word": _store_word,
    "lane_bits": _lane_bits,
    "trailing_zeros": lambda ir, x: ir.intrinsic("cttz.i64", INT, False, x, constant(False)),
    "leading_zeros": lambda ir, x: ir.intrinsic("ctlz.i64", INT, False, x, constant(False)),
    "product_high": _product_high,
    "add_pair": _add_pair,
    "shuffle": _shuffle,
    "lane_sum": _lane_sum,
    "prefetch": _prefetch,
    "address": lambda ir, array, position: ir.value(f"ptrtoint {ir.address(array, position)} to i64", INT),
    "cells_from": lambda ir, array, position: Pointer(ir.address(array, position).text, array.dtype),
    "likely": partial(_expect, True),
    "unlikely": partial(_expect, False),
    "assume": lambda ir, test: ir.intrinsic("assume", "void", False, test),
    "keep_apart": lambda ir: ir.intrinsic("sideeffect", "void", False),
    "quotient": partial(_signed, "sdiv"),
    "remainder": partial(_signed, "srem"),
    "call_back": _call_back,
    "atomic_load": _atomic_load,
    "atomic_add": partial(_atomic_update, "add"),
    "atomic_swap": partial(_atomic_update, "xchg"),
    "pause": _pause,
    "scratch": lambda ir, cells: Pointer(ir.allocate(f"[{cells.known:d} x double]"), "f8"),
    "bits": partial(_same_bits, INT),
    "from_bits": partial(_same_bits, FLOAT),
    "abs": _abs,
    "min": partial(_extreme, "Lt"),
    "max": partial(_extreme, "Gt"),
    "int": lambda ir, x: ir.cast(x, INT),
    "float": lambda ir, x: ir.cast(x, FLOAT),
    "fma": partial(_on_floats, "fmuladd"),
    **{name: partial(_on_floats, name) for name in ("sqrt", "floor", "ceil", "rint", "copysign")},
    **{name: partial(_on_floats, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh")},
    **{f"c_{name}": partial(_on_floats, name) for name in ("pow", "exp", "log")},
}
