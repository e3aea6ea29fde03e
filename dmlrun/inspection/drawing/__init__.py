"""Draws a plan as a Graphviz graph: instructions joined by the values that flow between them."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import graphviz

from dmlrun.execution.link.profile import Profile
from dmlrun.inspection.drawing.flow import Drawing
from dmlrun.inspection.drawing.times import Times
from dmlrun.ir import plan
from dmlrun_runtime.core.errors import FileError, UnavailableError

_TEXT_SUFFIXES = (".dot", ".gv")


def draw(functions: Iterable[plan.Function], profile: Profile | None) -> Any:
    """Draws functions. With a profile, each instruction has its time and count, and is redder if it took longer."""
    functions = list(functions)
    graph = graphviz.Digraph("plan", graph_attr={"fontname": "sans-serif", "labeljust": "l"})
    graph.attr("node", fontname="sans-serif", fontsize="11", shape="box", style="rounded,filled", fillcolor="white")
    graph.attr("edge", fontname="sans-serif", fontsize="9")
    drawing = Drawing(graph, Times(functions, profile))
    for function in functions:
        drawing.function(function)
    drawing.finish()
    return graph


def check_path(path: Path) -> None:
    """Refuses a path before the run, which a drawing that fails would waste."""
    if not path.parent.is_dir():
        raise FileError(f"cannot write {path}: there is no folder {path.parent}")
    if path.suffix not in _TEXT_SUFFIXES and path.suffix[1:] not in graphviz.FORMATS:
        raise FileError(f"cannot draw to {path}", "end its name in .svg, .pdf, .png or .dot")
    if path.suffix not in _TEXT_SUFFIXES and not shutil.which("dot"):
        raise UnavailableError(f"drawing to {path} needs Graphviz's program dot", "install it, or draw to a .dot file")


def save(graph: Any, path: Path) -> None:
    try:
        path.write_bytes(
            graph.source.encode() if path.suffix in _TEXT_SUFFIXES else graph.pipe(path.suffix[1:], quiet=True)
        )
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None
    except graphviz.CalledProcessError as error:
        raise FileError(f"Graphviz cannot draw {path}: {error.stderr.decode(errors='replace').strip()}") from None
