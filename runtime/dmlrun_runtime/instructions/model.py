"""What the generated tables say about layouts, opcodes and kernels, and the instruction itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import StrEnum
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, dataclass_transform

from dmlrun_runtime.core.errors import ArgumentError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.instructions.fields import Fields
from dmlrun_runtime.instructions.operands import FIELD_SEPARATOR, literal_text

T = TypeVar("T")

DIALECTS = ("2.0", "3.4")


class ExecType(StrEnum):
    CP = "CP"
    CP_FILE = "CP_FILE"
    SPARK = "SPARK"
    GPU = "GPU"
    FED = "FED"
    OOC = "OOC"

    @property
    def is_in_bands(self) -> bool:
        """Whether its instructions leave this process's memory at any size."""
        return self in (ExecType.SPARK, ExecType.OOC)


@dataclass_transform(kw_only_default=True)
class Record:
    """The fields of an instruction. Defining ninety named tuples would take longer than most scripts do."""

    def __init__(self, **fields: Any) -> None:
        self.__dict__ = fields

    def items(self) -> list[tuple[str, Any]]:
        """Lists the fields that are present."""
        return [(name, value) for name, value in sorted(vars(self).items()) if value is not None]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and type(self) is type(other) and self.items() == other.items()

    def __hash__(self) -> int:
        return hash(tuple(self.items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.items())})"


class Field(NamedTuple):
    name: str
    kind: str  # a key of FIELD_KINDS in the generator, such as "operand" or "result"
    many: bool = False
    default: Scalar | None = None  # what the factory writes where the caller gives nothing


class Layout(NamedTuple):
    """Every field that an opcode has on any back end, in the order that they print."""

    name: str
    record: type[Record]
    fields: tuple[Field, ...]
    hints: tuple[str, ...] = ()  # keys of key=value fields that only steer SystemDS's own execution


class KernelInput(NamedTuple):
    """A kernel's parameter, as its signature declares it."""

    name: str
    types: tuple[str, ...]  # keys of `signatures.TYPES`
    required: bool = True
    many: bool = False


class Kernel(NamedTuple):
    module: str
    function: str
    inputs: tuple[KernelInput, ...]
    results: tuple[Kinds, ...]
    context: tuple[str, ...] = ()  # parameters that the linker fills: `signatures.CONTEXT`
    constants: Mapping[str, Any] = {}  # parameters that the spec fixes, such as the operator

    @property
    def name(self) -> str:
        return f"{self.module}.{self.function}"

    def given(self, **constants: Any) -> Kernel:
        return Kernel(self.module, self.function, self.inputs, self.results, self.context, constants)

    def load(self) -> Callable[..., Any]:
        return getattr(import_module(self.module), self.function)  # type: ignore[no-any-return]


class Opcode(NamedTuple):
    name: str
    layout: Layout
    kernels: tuple[Kernel, ...]  # the first that takes the arguments' kinds runs
    link: str = "kernel"  # how the linker runs it, if not by calling a kernel
    effects: bool = False  # it does more than give a result, so it is never dropped, moved or shared
    repeatable: bool = False  # ...but leaves no trace outside the run, which may therefore start again
    fusion: str = ""  # what it is in a fused group, if it can be in one
    cpu_fusion: str = ""  # ...or in a wide group, which only the CPU runs as one
    as_cells: str = ""  # DML for the same result by cell operators, on dense operands
    views: tuple[str, ...] | None = (
        None  # the fields whose cells its results may share; None for any, or a kernel's own
    )

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<opcode {self.name}>"


class Factory(dict[str, T]):
    """The operators of one class, by opcode. A call finds one in any case, and `what` names the class in its error."""

    def __init__(self, what: str, operators: Mapping[str, T]) -> None:
        super().__init__(operators)
        self.what = what

    def __call__(self, opcode: str) -> T:
        if opcode in self:
            return self[opcode]
        for name, operator in self.items():
            if name.lower() == opcode.lower():
                return operator
        raise ArgumentError(f"there is no {self.what} {opcode!r}", did_you_mean(opcode, self))


class Syntax(NamedTuple):
    """How one back end and dialect write a layout."""

    type: str  # SystemDS's name for the instruction type
    parse: Callable[[Fields], Record]
    usage: str


class Row(NamedTuple):
    """An opcode on one back end, with None for a dialect that lacks it."""

    op: Opcode
    syntax_20: Syntax | None
    syntax_34: Syntax | None

    def syntax(self, dialect: str) -> Syntax | None:
        return self.syntax_20 if dialect == DIALECTS[0] else self.syntax_34


class Instruction:
    """One runtime instruction. `fields` has an attribute for each field of its layout, and `str()` gives the text."""

    __slots__ = ("_text", "exec_type", "fields", "op", "opcode", "type")

    def __init__(
        self, exec_type: ExecType, opcode: str, op: Opcode, type: str, fields: Any, text: str | None = None
    ) -> None:
        self.exec_type = exec_type
        self.opcode = opcode  # as it was spelt; opcodes match in any case
        self.op = op
        self.type = type
        self.fields = fields
        self._text = text

    def present(self) -> list[tuple[Field, Any]]:
        """Lists each field that it has, with its value, in order."""
        values = vars(self.fields)
        return [(field, value) for field in self.op.layout.fields if (value := values.get(field.name)) is not None]

    def printed(self) -> str:
        """The text that the fields alone give."""
        texts = [self.exec_type, self.opcode]
        for field, value in self.present():
            texts += [str(item) for item in value] if field.many else [_field_text(value)]
        return FIELD_SEPARATOR.join(texts)

    def __str__(self) -> str:
        return self.printed() if self._text is None else self._text

    def __repr__(self) -> str:
        return f"Instruction({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instruction) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self.exec_type, self.op.name, self.fields


def _field_text(value: object) -> str:
    return literal_text(value) if isinstance(value, bool) else str(value)
