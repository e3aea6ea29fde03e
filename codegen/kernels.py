"""What a kernel takes and gives, read from its signature without importing it."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from pathlib import Path

import dmlrun_runtime
from codegen.entries import Entry
from codegen.layouts import LayoutSpec
from dmlrun_runtime.core.signatures import CONTEXT, TYPES
from dmlrun_runtime.instructions.model import KernelInput

_RUNTIME = Path(dmlrun_runtime.__file__).parent


@dataclass(frozen=True)
class KernelSpec:
    module: str
    function: str
    inputs: tuple[KernelInput, ...]
    results: tuple[int, ...]
    constants: tuple[tuple[str, str], ...]  # each parameter, and the Python expression of its value
    context: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.module}.{self.function}"

    @property
    def constant(self) -> str:
        fixed = [name for name, _ in self.constants if name != "op"]  # they are inputs where no entry fixes them
        return "_" + "_".join([*self.module.replace(".kernels.", ".").split(".")[1:], self.function, *fixed]).upper()


def find_function(entry: Entry, name: str) -> tuple[str, ast.FunctionDef]:
    """`name` is `module.function`, under `kernels/` or else under the runtime's root."""
    module, _, function = name.rpartition(".")
    module = next((each for each in (f"kernels.{module}", module) if _path(each).exists()), "")
    definition = functions_in(_path(module)).get(function) if module else None
    if definition is None:
        raise entry.fail(f"there is no kernel {name}")
    return f"dmlrun_runtime.{module}", definition


def read_kernel(entry: Entry, name: str, layout: LayoutSpec, constants: dict[str, str]) -> KernelSpec:
    module, definition = find_function(entry, name)
    signature = definition.args
    optional = [False] * (len(signature.args) - len(signature.defaults)) + [True] * len(signature.defaults)
    if signature.kwonlyargs or signature.vararg or signature.kwarg or signature.posonlyargs:
        raise entry.fail(f"the kernel {name} must have plain parameters only")
    fields = {field.name for field in layout.inputs}
    inputs = []
    for parameter, has_default in zip(signature.args, optional, strict=True):
        if parameter.arg in constants or (parameter.arg in CONTEXT and parameter.arg not in fields):
            continue
        if parameter.arg not in fields and not layout.has_parameters:
            inputs_there = ", ".join(field.name for field in layout.inputs)
            problem = f"the kernel {name} takes {parameter.arg!r}, which is no field of {layout.name}"
            raise entry.fail(f"{problem} ({inputs_there}); rename it, or name or add another layout")
        annotation, many = _element(parameter.annotation)
        inputs.append(KernelInput(parameter.arg, _types(entry, name, annotation), not has_default, many))
    results, outputs = _results(definition), [field for field in layout.fields if field.traits.is_output]
    if len(results) > len(outputs) and not any(field.many for field in outputs):
        raise entry.fail(f"the kernel {name} gives {len(results)} results, but {layout.name} has {len(outputs)}")
    names = [parameter.arg for parameter in signature.args]
    return KernelSpec(
        module,
        definition.name,
        tuple(inputs),
        tuple(reduce(or_, (TYPES[each].gives for each in _types(entry, name, one))) for one in results),
        tuple((key, value) for key, value in constants.items() if key in names),
        tuple(each for each in names if each in CONTEXT and each not in fields),
    )


def _path(module: str) -> Path:
    return _RUNTIME / f"{module.replace('.', '/')}.py"


@cache
def functions_in(path: Path) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _element(annotation: ast.expr | None) -> tuple[ast.expr | None, bool]:
    """`Sequence[X]` takes a run of fields, and `Mapping[str, X]` takes all the key=value fields."""
    match annotation:
        case ast.Subscript(value=ast.Name(id="Sequence"), slice=element):
            return element, True
        case ast.Subscript(value=ast.Name(id="Mapping"), slice=ast.Tuple(elts=[_, element])):
            return element, True
    return annotation, False


def _results(definition: ast.FunctionDef) -> list[ast.expr | None]:
    match definition.returns:
        case ast.Constant(value=None) | ast.Name(id="NoReturn"):
            return []
        case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=elements)):
            return list(elements)
    return [definition.returns]


def _types(entry: Entry, kernel: str, annotation: ast.expr | None) -> tuple[str, ...]:
    names = [name for name in (ast.unparse(annotation) if annotation else "").split(" | ") if name != "None"]
    for name in names:
        if name not in TYPES:
            raise entry.fail(f"the kernel {kernel} is annotated {name!r}, which is none of {', '.join(TYPES)}")
    return tuple(names)
