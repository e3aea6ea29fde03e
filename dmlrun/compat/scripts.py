"""Runs a script that the `systemds` package wrote. It marks its inputs with `read` and its outputs with `write`."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any, NamedTuple

from systemds.operator import Frame
from systemds.script_building import DMLScript

from dmlrun.api.executable import Executable
from dmlrun.compat.conversions import to_caller, to_engine
from dmlrun.execution.link.failures import deep_recursion
from dmlrun.execution.link.profile import Profile
from dmlrun.frontend.modules import Modules
from dmlrun.frontend.syntax.statements import parse_script
from dmlrun.ir import tree
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core.errors import DMLError, Source
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.state.session import Session

_HEAVY_HITTERS = 10


class Outcome(NamedTuple):
    values: dict[str, Any]
    lineage: str | list[str]  # one trace, or one for each of several outputs
    statistics: str


def execute(script: DMLScript, lineage: bool, statistics: bool, session: Session) -> Outcome:
    profile = Profile() if statistics else None
    text, names = script.dml_script, tuple(script.out_var_name)
    try:
        data = {name: n._pd_dataframe if isinstance(n, Frame) else n._np_array for name, n in script.inputs.items()}
        inputs = [to_engine(name, each) for name, each in data.items()]
        is_reusable = not profile and "source(" not in text  # a sourced file may have changed
        input_kinds = tuple(zip(data, map(kind_of, inputs), strict=True))
        executable = (_remembered if is_reusable else _compile)(text, input_kinds, names, lineage, profile)
        results = executable.run(inputs, session)
    except DMLError as error:
        error.__class__ = _also_runtime_error(type(error))  # type: ignore[arg-type]
        raise
    traces = [results.pop(_trace_of(name)) for name in names if lineage]
    report = _report(profile) if profile else ""
    return Outcome(to_caller(results, inputs), traces[0] if len(traces) == 1 else traces, report)


@cache
def _also_runtime_error(kind: type[DMLError]) -> type[DMLError]:
    """Derives a class that is also a RuntimeError, which programs written for the package catch."""

    def pickled(error: DMLError) -> tuple[Any, ...]:
        """No module has this class, so the other process makes it again."""
        return _runtime_error, (kind, error.args), vars(error)

    return type(kind.__name__, (kind, RuntimeError), {"__module__": kind.__module__, "__reduce__": pickled})


def _runtime_error(kind: Any, arguments: tuple[Any, ...]) -> DMLError:
    return _also_runtime_error(kind)(*arguments)


def _compile(
    text: str, inputs: tuple[tuple[str, Kinds], ...], outputs: tuple[str, ...], lineage: bool, profile: Profile | None
) -> Executable:
    traces = [_trace_of(name) for name in outputs if lineage]
    asking = "".join(f"{trace} = lineage({name})\n" for trace, name in zip(traces, outputs, strict=False))
    source, given = Source("<script>", text + asking), dict(inputs)
    with deep_recursion():
        script = parse_script(source)
        body = tuple(each for each in script.body if not _is_marker(each, given, outputs))
        modules = Modules(source, script._replace(body=body))
        return Executable(Compilation(modules, given, [*outputs, *traces], {}), profile)


_remembered = lru_cache(maxsize=32)(_compile)


def _trace_of(name: str) -> str:
    return f"{name}_lineage"


def _is_marker(statement: tree.Statement, inputs: Collection[str], outputs: Collection[str]) -> bool:
    match statement:
        case tree.Assign(targets=[tree.Name(name=name)], value=tree.Call(name="read")):
            return name in inputs
        case tree.Assign(value=tree.Call(name="write", arguments=[tree.Argument(value=tree.Name(name=name)), _])):
            return name in outputs
    return False


def _report(profile: Profile) -> str:
    """Prints statistics under SystemDS's headings, which programs search for."""
    compiling, running = profile.seconds()
    times = {"elapsed": compiling + running, "compilation": compiling, "execution": running}
    lines = ["SystemDS Statistics:", *(f"Total {name} time:\t\t{seconds:.3f} sec." for name, seconds in times.items())]
    lines += ["Heavy hitter instructions:", f"{'#':>3}  {'Instruction':<20} {'Time(s)':>8} {'Count':>8}"]
    for rank, (seconds, count, name) in enumerate(profile.by_opcode()[:_HEAVY_HITTERS], 1):
        lines.append(f"{rank:3}  {name:<20} {seconds:8.3f} {count:8}")
    return "\n".join([*lines, "", ""])
