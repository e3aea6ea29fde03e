"""LLVM's textual IR: typed values, and the instructions that native loops need."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple

from dmlrun_runtime.jit.inference import BOOL, FLOAT, INT, Typed, TypedOp, operation
from dmlrun_runtime.jit.primitives import LANES

# Each operator's instruction on floats and on integers.
_INSTRUCTIONS = {
    "Add": ("fadd", "add"), "Sub": ("fsub", "sub"), "Mult": ("fmul", "mul"), "Div": ("fdiv", ""),
    "FloorDiv": ("", "udiv"), "Mod": ("", "urem"), "LShift": ("", "shl"), "RShift": ("", "ashr"),
    "BitAnd": ("", "and"), "BitOr": ("", "or"), "BitXor": ("", "xor"),
    "Eq": ("fcmp oeq", "icmp eq"), "NotEq": ("fcmp une", "icmp ne"), "Lt": ("fcmp olt", "icmp slt"),
    "LtE": ("fcmp ole", "icmp sle"), "Gt": ("fcmp ogt", "icmp sgt"), "GtE": ("fcmp oge", "icmp sge"),
}  # fmt: skip
_SUFFIX = {FLOAT: "f64", "float": "f32"}
# For each dtype's code: the type in memory, the type once loaded, and the instructions there and back.
CELL_TYPES = {
    "f8": (FLOAT, FLOAT, "", ""),
    "f4": ("float", FLOAT, "fpext", "fptrunc"),
    "i8": (INT, INT, "", ""),
    "u8": (INT, INT, "", ""),
    "i4": ("i32", INT, "sext", "trunc"),
    "i2": ("i16", INT, "sext", "trunc"),
    "u4": ("i32", INT, "zext", "trunc"),
    "u2": ("i16", INT, "zext", "trunc"),
    "u1": ("i8", INT, "zext", "trunc"),
    "b1": ("i8", INT, "zext", "trunc"),
}


class Register(NamedTuple):
    text: str
    base: str
    wide: bool = False
    known: float | None = None  # the value of a constant

    @property
    def type(self) -> str:
        return type_text(self.base, self.wide)

    def __str__(self) -> str:
        return f"{self.type} {self.text}"


class Pointer(NamedTuple):
    text: str
    dtype: str


def type_text(base: str, wide: bool) -> str:
    return f"<{LANES} x {base}>" if wide else base


def suffix(base: str, wide: bool) -> str:
    """Gives a type as the name of an intrinsic spells it."""
    return f"{f'v{LANES}' if wide else ''}{_SUFFIX.get(base, base)}"


def constant(value: float) -> Register:
    if isinstance(value, bool):
        return Register(str(value).lower(), BOOL, known=value)
    if isinstance(value, int):
        return Register(str((value + 2**63) % 2**64 - 2**63), INT, known=value)
    return Register("0x" + struct.pack(">d", value).hex(), FLOAT, known=value)


def i32(value: int) -> Register:
    return Register(str(value), "i32")


class Builder:
    """Writes one function. `module` has the text of the others that it calls, by name."""

    def __init__(self, module: dict[str, str] | None = None) -> None:
        self.others = {} if module is None else module
        self._allocations: list[str] = []
        self._lines: list[str] = []
        self._count = 0

    def function(self, name: str, returns: str, parameters: list[str], attributes: str = "") -> str:
        header = f"define {returns} @{name}({', '.join(parameters)}) {attributes} nounwind {{"
        return "\n".join([header, *self._allocations, *self._lines, "unreachable", "}"])

    def module(self, name: str, returns: str, parameters: list[str]) -> str:
        return "\n".join([*self.others.values(), self.function(name, returns, parameters)])

    def fresh(self, prefix: str) -> str:
        self._count += 1
        return f"%{prefix}{self._count}"

    def do(self, text: str) -> None:
        self._lines.append(text)

    def value(self, text: str, base: str, wide: bool = False) -> Register:
        register = Register(self.fresh("r"), base, wide)
        self.do(f"{register.text} = {text}")
        return register

    def allocate(self, type_: str) -> str:
        name = self.fresh("m")
        self._allocations.append(f"{name} = alloca {type_}, align 64")
        return name

    def start(self, label: str) -> None:
        self.do(f"{label[1:]}:")

    def leave(self, terminator: str, then: str | None = None) -> None:
        """Ends the current block, and starts `then` or one that nothing reaches."""
        self.do(terminator)
        self.start(then or self.fresh("b"))

    def intrinsic(self, name: str, base: str, wide: bool, *arguments: Register, flags: str = "") -> Register:
        returns = type_text(base, wide)
        self.others[f"llvm.{name}"] = f"declare {returns} @llvm.{name}({', '.join(each.type for each in arguments)})"
        call = f"call {flags}{returns} @llvm.{name}({', '.join(map(str, arguments))})"
        if base != "void":
            return self.value(call, base, wide)
        self.do(call)
        return Register("", base)

    def cast(self, x: Register, base: str, wide: bool | None = None) -> Register:
        if x.base != base:
            if base == BOOL:
                test = "fcmp une" if x.base == FLOAT else "icmp ne"
                x = self.value(f"{test} {x}, zeroinitializer", base, x.wide)
            elif x.base == FLOAT:
                x = self.value(f"fptosi {x} to {type_text(base, x.wide)}", base, x.wide)
                x = self.value(f"freeze {x}", base, x.wide)  # out of range it is some integer, and not poison
            else:
                how = "zext" if base == INT else "uitofp" if x.base == BOOL else "sitofp"
                x = self.value(f"{how} {x} to {type_text(base, x.wide)}", base, x.wide)
        if wide and not x.wide:
            first = self.value(f"insertelement {type_text(base, True)} poison, {x}, i64 0", base, True)
            x = self.value(f"shufflevector {first}, {first.type} poison, <{LANES} x i32> zeroinitializer", base, True)
        if wide is False and x.wide:
            raise TypeError("several lanes cannot stand for one value")
        return x

    def render(self, node: Typed) -> Any:
        """Adds the instructions of a typed expression. Its leaves have been rendered already."""
        if not isinstance(node, TypedOp):
            return node
        match node.name, [*map(self.render, node.operands)]:
            case "Convert", [x]:
                return self.cast(x, node.base, node.wide)
            case "USub", [x]:
                text = f"fneg {x}" if x.base == FLOAT else f"sub {x.type} zeroinitializer, {x.text}"
            case "IfExp", [test, then, otherwise]:
                text = f"select {test}, {then}, {otherwise}"
            case name, [left, right]:
                text = f"{_INSTRUCTIONS[name][left.base != FLOAT]} {left}, {right.text}"
        return self.value(text, node.base, node.wide)

    def apply(self, operator: str, *operands: Typed) -> Register:
        result: Register = self.render(operation(operator, *operands))
        return result

    def address(self, array: Pointer, position: Register) -> Register:
        position = self.cast(position, INT)
        return self.value(
            f"getelementptr {CELL_TYPES[array.dtype][0]}, ptr {array.text}, {position}", "ptr", position.wide
        )

    def widened(self, cells: Register, array: Pointer) -> Register:
        _, loaded, how, _ = CELL_TYPES[array.dtype]
        return self.value(f"{how} {cells} to {type_text(loaded, cells.wide)}", loaded, cells.wide) if how else cells

    def narrowed(self, value: Register, array: Pointer, wide: bool) -> Register:
        stored, loaded, _, how = CELL_TYPES[array.dtype]
        value = self.cast(value, loaded, wide)
        return self.value(f"{how} {value} to {type_text(stored, wide)}", stored, wide) if how else value
