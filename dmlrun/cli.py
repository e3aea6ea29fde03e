"""The `dmlrun` command. It takes SystemDS's flags, with one dash or two."""

from __future__ import annotations

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from dmlrun_runtime.errors import DMLError, Source, UnavailableError
from dmlrun_runtime.sources import read_source
from dmlrun_runtime.text import parse_double, parse_integer

if TYPE_CHECKING:
    from dmlrun.link.profile import Profile
    from dmlrun_runtime.placement import Places

_INTERNAL, _INTERRUPTED, _BROKEN_PIPE = 70, 130, 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dmlrun",
        description="Runs a DML script, or a FILE.inst of SystemDS's runtime instructions.",
        epilog="Standard output carries only what the program prints. All else goes to standard error.",
        allow_abbrev=False,
    )

    def flag(name: str, *, to: argparse._ActionsContainer = parser, **options: object) -> None:
        to.add_argument(f"-{name}", f"--{name}", **options)  # type: ignore[arg-type]

    program = parser.add_mutually_exclusive_group(required=True)
    program.add_argument("-f", "--file", type=Path, help="the script or instruction file to run")
    program.add_argument("-s", "--script", metavar="TEXT", help="DML text to run")
    program.add_argument("-w", "--worker", metavar="PORT", nargs="?", const="4040", help="not available")
    program.add_argument("--version", action="store_true", help="print the version")
    flag("nvargs", nargs="+", default=[], action="extend", metavar="NAME=VALUE", help="values for $NAME")
    flag("args", nargs="+", default=[], action="extend", metavar="VALUE", help="values for $1, $2...")
    flag("explain", nargs="?", const="runtime", metavar="LEVEL", help="print the plan; every level prints the same")
    flag("stats", nargs="?", type=int, const=10, metavar="ROWS", help="print the time by opcode and by line")
    flag("check", action="store_true", help="report mistakes in the script without running it")
    flag("seed", type=int, help="make every unseeded random call repeat from run to run")
    flag("dialect", choices=("2.0", "3.4"), default="3.4", help="the SystemDS release that wrote FILE.inst")
    flag("no-optimise", action="store_true", help="turn off rewrites, inlining and fusion")
    flag("config", type=Path, metavar="FILE", help="SystemDS's XML settings; those that do not apply are named")
    flag(
        "exec",
        choices=("singlenode", "hybrid", "spark"),
        default="hybrid",
        type=str.lower,
        help="hybrid, the default, puts on Spark only what does not fit in memory",
    )
    flag(
        "gpu",
        nargs="?",
        const=True,
        default=False,
        choices=["force"],
        help="use the GPU where it pays, or wherever it can",
    )
    flag("lineage", nargs="*", metavar="MODE", help="trace even if no lineage() is in sight; MODE has no effect")
    return parser


def _argument(text: str) -> float | int | bool | str:
    number = parse_integer(text)
    number = parse_double(text) if number is None else number  # type: ignore[assignment]
    return {"TRUE": True, "FALSE": False}.get(text, text) if number is None else number


def _arguments(parser: argparse.ArgumentParser, options: argparse.Namespace) -> dict[str, object]:
    arguments: dict[str, object] = {str(at): _argument(text) for at, text in enumerate(options.args, 1)}
    for pair in options.nvargs:
        name, equals, text = pair.partition("=")
        if not name or not equals:
            parser.error(f"-nvargs takes NAME=VALUE, but is given {pair!r}")
        arguments[name] = _argument(text)
    return arguments


def _report(text: str) -> None:
    sys.stdout.flush()
    print(text, file=sys.stderr)


def _drop_output() -> None:
    """Otherwise Python fails again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(options: argparse.Namespace, arguments: dict[str, object]) -> None:
    from dmlrun.link.profile import Profile
    from dmlrun_runtime.placement import Places

    if options.worker:
        raise UnavailableError("dmlrun has no federated back end")
    places = Places(options.gpu, options.exec)
    if options.config:
        from dmlrun.config import unused_settings

        if unused := unused_settings(options.config):
            _report(f"{options.config}: these settings do not apply to dmlrun: {', '.join(unused)}")
    profile = None if options.stats is None else Profile()
    started = perf_counter()
    if options.file and options.file.suffix == ".inst":
        compiled = _run_instructions(read_source(options.file), options, places, profile)
    else:
        compiled = _run_script(options, arguments, places, profile)
    if profile and not options.check:
        _report(profile.report(compiled - started, perf_counter() - compiled, options.stats))
        for back_end in places.started.values():
            _report("\n".join(["", *back_end.report()]))


def _run_instructions(source: Source, options: argparse.Namespace, places: Places, profile: Profile | None) -> float:
    """Gives the time at which the run itself began."""
    from dmlrun.instruction_plan import plan_instructions
    from dmlrun.instructions import run_plan
    from dmlrun_generated.parser import READER

    function = plan_instructions(READER.parse_all(source, options.dialect), {})
    if options.explain:
        from dmlrun.explain import explain

        _report(explain(function, (), {}))
    compiled = perf_counter()
    if not options.check:
        run_plan(function._replace(results=()), (), options.dialect, options.seed, places, profile)
    return compiled


def _run_script(
    options: argparse.Namespace, arguments: dict[str, object], places: Places, profile: Profile | None
) -> float:
    from dmlrun.link.failures import deep_recursion
    from dmlrun.program import Executable, Program

    program = Program(options.file or options.script, (), (), arguments, not options.no_optimise)
    executable = Executable(program.compilation(), profile, tracing=options.lineage is not None)
    if options.explain:
        _report(executable.explain())
    compiled = perf_counter()
    if options.check:
        from dmlrun.checking import check_kinds

        with deep_recursion():
            executable.compilation.compile_all()
            check_kinds(executable.compilation)
    else:
        executable.run((), options.seed, places)
    return compiled


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # scripts and data are UTF-8 in any locale, so output is too
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    parser = _parser()
    options = parser.parse_args(argv)
    if options.version:
        from importlib.metadata import version

        print(f"dmlrun {version('dmlrun')}")
        return 0
    try:
        _run(options, _arguments(parser, options))
        sys.stdout.flush()
    except DMLError as error:
        _report(str(error) if error.place else f"dmlrun: error: {error}")
        return 1
    except KeyboardInterrupt:
        _report("dmlrun: interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _BROKEN_PIPE
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            _drop_output()
            _report(f"dmlrun: error: cannot write the output: {error.strerror}")
            return 1
        if sys.flags.dev_mode:
            raise
        lines = [f"dmlrun: internal error: {type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
        _report("\n".join([*lines, "This is a fault in dmlrun. PYTHONDEVMODE=1 shows where."]))
        return _INTERNAL
    return 0
