"""Renders the templates. They only loop and print: every decision is the model's."""

from __future__ import annotations

import subprocess
import sys
from math import isfinite
from pathlib import Path

import jinja2

from codegen.factories import read_factories
from codegen.spec import ROOT, Spec
from dmlrun_runtime.core import kinds
from dmlrun_runtime.instructions.model import DIALECTS, ExecType

_TEMPLATES = Path(__file__).with_name("templates")
_TARGETS = {".py": ROOT / "generated" / "dmlrun_generated", ".md": ROOT / "docs" / "reference"}
_KIND_GROUPS = ("ANY", "SCALAR", "NUMBER", "MATRIX")
_SINGLE_KINDS = ("FLOAT", "INT", "BOOL", "STR", "BLOCK", "FRAME", "LIST", "COMPRESSED", "PARTITIONED")


def render_all(spec: Spec) -> dict[Path, str]:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"py": _python, "kinds": _kinds, "cell": _table_cell}
    environment.globals |= {
        "spec": spec,
        "factories": read_factories(spec),
        "DIALECTS": DIALECTS,
        "EXEC_TYPES": [str(each) for each in ExecType],
    }
    files = {}
    for template in sorted(_TEMPLATES.glob("*.j2")):
        name = Path(template.stem)
        text = environment.get_template(template.name).render()
        target = _TARGETS[name.suffix] / name
        files[target] = _formatted(text, target) if name.suffix == ".py" else text
    for area in spec.titles:
        if any(opcode.area == area for opcode in spec.opcodes.values()):
            page = environment.get_template("per_area/opcodes.md.j2").render(area=area)
            files[_TARGETS[".md"] / "opcodes" / f"{area}.md"] = page
    return files


def _formatted(source: str, path: Path) -> str:
    source = "# Generated from spec/ by `make generate`. Do not edit.\n" + source
    for command in (["check", "--fix-only", "--quiet", "--select", "I,F401,PIE808"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path), "-"]
        source = subprocess.run(ruff, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return source


def _python(value: object) -> str:
    return f"float('{value}')" if isinstance(value, float) and not isfinite(value) else repr(value)


def _kinds(bits: int) -> str:
    names = []
    for name in _KIND_GROUPS + _SINGLE_KINDS:
        if kinds.within(group := getattr(kinds, name), bits):
            names.append(f"kinds.{name}")
            bits &= ~group
    return " | ".join(names)


def _table_cell(text: object) -> str:
    return str(text).replace("|", "\\|").replace("\n", " ").strip()
