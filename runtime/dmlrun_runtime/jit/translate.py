"""Renders a function of the loop IR as LLVM IR."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dmlrun_runtime.jit.inference import BOOL, FLOAT, INT, OPERATORS
from dmlrun_runtime.jit.intrinsics import INTRINSICS
from dmlrun_runtime.jit.ir import CELL_TYPES, Builder, Pointer, Register, constant
from dmlrun_runtime.jit.loop_ir import Assign, Call, Const, Expr, For, Function, If, Jump, Name, Op, Statement, While
from dmlrun_runtime.jit.primitives import CELLS_FIELD
from dmlrun_runtime.jit.reader import function_of

SCALAR_TYPES = {"int": INT, "float": FLOAT, "bool": INT}


def translate(definition: Function, names: Mapping[str, Any], types: Sequence[str], symbol: str) -> str:
    """`types` has a key of SCALAR_TYPES or of CELL_TYPES for each parameter. An array comes as NumPy's object."""
    ir = Builder()
    returns = SCALAR_TYPES.get(definition.returns, "void")
    arguments = [
        Register(f"%a{at}", "ptr" if kind in CELL_TYPES else SCALAR_TYPES[kind]) for at, kind in enumerate(types)
    ]
    values = [
        _cells_of(ir, argument, kind) if kind in CELL_TYPES else argument
        for argument, kind in zip(arguments, types, strict=True)
    ]
    _Function(ir, {**names, **definition.routines}, definition, values, returns).block(definition.body)
    if returns == "void":
        ir.leave("ret void")
    return ir.module(symbol, returns, [*map(str, arguments)])


def translate_part(definition: Function, names: Mapping[str, Any], types: Sequence[str], symbol: str) -> str:
    """Makes `void (part, first, last, packed)`, for a function that takes `first`, `last` and arguments of `types`.

    `packed` has two words for each: a number and nothing, or an array and the bytes by which each part moves on in it.
    """
    ir = Builder()
    part, first, last = (Register(f"%{name}", INT) for name in ("part", "first", "last"))

    def word(at: int, base: str) -> Register:
        return ir.value(f"load {base}, {ir.address(Pointer('%packed', 'i8'), constant(at))}", base)

    def argument(at: int, kind: str) -> Register | Pointer:
        if kind in SCALAR_TYPES:
            return word(2 * at, SCALAR_TYPES[kind])
        offset = ir.value(f"mul {word(2 * at + 1, INT)}, {part.text}", INT)
        return Pointer(ir.address(_cells_of(ir, word(2 * at, "ptr"), "u1"), offset).text, kind)

    values = [first, last, *(argument(*each) for each in enumerate(types))]
    _Function(ir, names, definition, values, "void").block(definition.body)
    ir.leave("ret void")
    return ir.module(symbol, "void", [*map(str, (part, first, last)), "ptr %packed"])


def _cells_of(ir: Builder, array: Register, dtype: str) -> Pointer:
    field = ir.value(f"getelementptr i8, {array}, i64 {CELLS_FIELD}", "ptr")
    return Pointer(ir.value(f"load ptr, {field}", "ptr").text, dtype)


class _Function:
    def __init__(
        self, ir: Builder, names: Mapping[str, Any], definition: Function, arguments: Sequence[Any], returns: str
    ) -> None:
        self.ir = ir
        self._names = names
        self._returns = returns
        self._fixed: dict[str, Any] = {}  # arrays, and values that are never set again
        self._slots: dict[str, Register] = {}  # each one's text is its address
        self._loops: list[tuple[str, str]] = []
        for parameter, value in zip(definition.parameters, arguments, strict=True):
            if parameter in definition.assigned:
                self._set(parameter, value)
            else:
                self._fixed[parameter] = value

    def block(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except (TypeError, KeyError) as error:
                error.add_note(f"in native code: {statement!r:.120}")
                raise

    def _statement(self, statement: Statement) -> None:
        ir = self.ir
        match statement:
            case Expr():
                self.value(statement)
            case Assign(target, value):
                self._assign(target, self.value(value))
            case If(test, body, otherwise):
                self._branch(self.value(test), lambda: self.block(body), lambda: self.block(otherwise))
            case While(test, body):
                self._loop(lambda: self.value(test), lambda: self.block(body), lambda: None)
            case For(Name(name), Call("range", bounds), body):
                self._count(name, [ir.cast(self.value(bound), INT, False) for bound in bounds], body)
            case For(target, items, body):
                for item in self.value(items):
                    self._assign(target, item)
                    self.block(body)
            case Jump("break" | "continue" as keyword):
                ir.leave(f"br label {self._loops[-1][keyword == 'break']}")
            case Jump("return", result) if self._returns:
                ir.leave(f"ret {ir.cast(self.value(result), self._returns, False)}" if result else "ret void")
            case _:
                raise TypeError("only the last statement of an inlined function may return")

    def _assign(self, target: Expr, value: Any) -> None:
        match target:
            case Name(name):
                self._set(name, value)
            case Op("Each" | "Tuple" as how, targets):
                for each, item in zip(targets, value if how == "Tuple" else [value] * len(targets), strict=True):
                    self._assign(each, item)
            case Op("Subscript", (array, index)):
                pointer = self.value(array)
                cell = self.ir.narrowed(value, pointer, wide=False)
                self.ir.do(f"store {cell}, {self.ir.address(pointer, self.value(index))}")

    def _set(self, name: str, value: Any) -> None:
        if not isinstance(value, Register):
            self._fixed[name] = value
            return
        if name not in self._slots:
            self._slots[name] = value._replace(text=self.ir.allocate(value.type))
        slot = self._slots[name]
        if value.base == FLOAT != slot.base:
            raise TypeError(f"{name} was not a float at first")
        self.ir.do(f"store {self.ir.cast(value, slot.base, slot.wide)}, ptr {slot.text}")

    def _branch(self, test: Register, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        ir = self.ir
        if test.base == BOOL and test.known is not None:
            (then if test.known else otherwise)()
            return
        yes, no, end = (ir.fresh("b") for _ in range(3))
        ir.leave(f"br {ir.cast(test, BOOL, False)}, label {yes}, label {no}", yes)
        then()
        ir.leave(f"br label {end}", no)
        otherwise()
        ir.leave(f"br label {end}", end)

    def _loop(self, test: Callable[[], Register], body: Callable[[], None], advance: Callable[[], None]) -> None:
        ir = self.ir
        head, inside, latch, end = (ir.fresh("b") for _ in range(4))
        ir.leave(f"br label {head}", head)
        ir.leave(f"br {ir.cast(test(), BOOL, False)}, label {inside}, label {end}", inside)
        self._loops.append((latch, end))
        body()
        self._loops.pop()
        ir.leave(f"br label {latch}", latch)
        advance()
        ir.leave(f"br label {head}", end)

    def _count(self, name: str, bounds: list[Register], body: list[Statement]) -> None:
        """A step that is not a constant must be positive."""
        start, stop, step = [constant(0), *bounds, constant(1)] if len(bounds) == 1 else [*bounds, constant(1)][:3]
        counter = self.ir.fresh("counter")
        self._set(counter, start)

        def iteration() -> None:
            self._set(name, self._get(counter))
            self.block(body)

        self._loop(
            lambda: self.ir.apply("Gt" if (step.known or 0) < 0 else "Lt", self._get(counter), stop),
            iteration,
            lambda: self._set(counter, self.ir.value(f"add nsw {self._get(counter)}, {step.text}", INT)),
        )

    def _get(self, name: str) -> Any:
        if slot := self._slots.get(name):
            return self.ir.value(f"load {slot.type}, ptr {slot.text}", slot.base, slot.wide)
        return self._fixed[name] if name in self._fixed else _lifted(self._names[name])

    def value(self, node: Expr) -> Any:
        ir = self.ir
        match node:
            case Const():
                return constant(node.value)
            case Name(name):
                return self._get(name)
            case Call(name, arguments):
                return self._call(name, [*map(self.value, arguments)])
            case Op("Tuple", items):
                return [*map(self.value, items)]
            case Op(op, operands) if op in OPERATORS:
                return ir.apply(op, *map(self.value, operands))
            case Op("Not", (operand,)):
                return ir.apply("BitXor", ir.cast(self.value(operand), BOOL), constant(True))
            case Op("And" | "Or" as op, (first, *others)):
                return self._logical(op, ir.cast(self.value(first), BOOL), others)
            case Op("Subscript", (array, index)):
                pointer = self.value(array)
                stored = CELL_TYPES[pointer.dtype][0]
                return ir.widened(ir.value(f"load {stored}, {ir.address(pointer, self.value(index))}", stored), pointer)
        raise TypeError(f"{node} is not in the subset")

    def _logical(self, op: str, first: Register, others: list[Expr]) -> Register:
        """On single values it stops as soon as it knows."""
        if not others:
            return first

        def rest() -> Register:
            return self._logical(op, self.ir.cast(self.value(others[0]), BOOL), others[1:])

        if first.wide:
            return self.ir.apply("BitAnd" if op == "And" else "BitOr", first, rest())
        result = self.ir.fresh("truth")
        self._set(result, first)
        arms = [lambda: self._set(result, rest()), lambda: None]
        self._branch(first, *(arms if op == "And" else reversed(arms)))
        return self._get(result)  # type: ignore[no-any-return]

    def _call(self, name: str, arguments: list[Any]) -> Any:
        """A function of the module is inlined. Only its last statement may return."""
        if name in INTRINSICS:
            return INTRINSICS[name](self.ir, *arguments)
        function = self._names[name]
        if isinstance(function, Function):
            return self._call_routine(name, function, arguments)
        definition = function_of(function)
        callee = _Function(self.ir, function.__globals__, definition, arguments, returns="")
        *body, last = definition.body
        if not (isinstance(last, Jump) and last.value):
            return callee.block(definition.body)
        callee.block(body)
        return callee.value(last.value)

    def _call_routine(self, name: str, routine: Function, arguments: list[Register | Pointer]) -> Register:
        def listed(values: list[Register | Pointer]) -> list[str]:
            return [f"ptr noalias {each.text}" if isinstance(each, Pointer) else str(each) for each in values]

        if name not in (module := self.ir.others):
            module[name], ir = "", Builder(module)
            parameters = [
                Pointer(f"%a{at}", each.dtype) if isinstance(each, Pointer) else Register(f"%a{at}", each.base)
                for at, each in enumerate(arguments)
            ]
            _Function(ir, self._names, routine, parameters, INT).block(routine.body)
            module[name] = ir.function(name, f"internal {INT}", listed(parameters), "noinline")
        return self.ir.value(f"call {INT} @{name}({', '.join(listed(arguments))})", INT)


def _lifted(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_lifted(item) for item in value]
    if not isinstance(value, int | float):
        raise TypeError(f"{value!r} is not a number")
    return constant(value)
