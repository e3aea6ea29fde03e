"""The `dmlrun` command."""

from __future__ import annotations

import errno
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import dmlrun
from dmlrun.cli import flags, interrupts
from dmlrun_runtime.core import status
from dmlrun_runtime.core.errors import ArgumentError, DMLError, FileError, out_of_memory
from dmlrun_runtime.core.sources import read_source

if TYPE_CHECKING:
    from dmlrun.execution.link.profile import Profile
    from dmlrun_runtime.state.session import Session

_INTERNAL, _BROKEN_PIPE = 70, 141


def _report(text: str) -> None:
    sys.stdout.flush()
    print(text, file=sys.stderr)


def _report_fault(error: Exception) -> None:
    lines = [f"dmlrun: internal error: {type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
    _report("\n".join([*lines, "This is a fault in dmlrun. PYTHONDEVMODE=1 shows where."]))


def _drop_output() -> None:
    """Discards standard output, or Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _configure(options: Namespace) -> None:
    """Applies the flags and the settings of -config. Flags win."""
    status.LINE.quiet = options.quiet
    unused, options.blocksize = options.without_effect, 1000
    if options.config:
        from dmlrun.cli.config import read_settings

        settings = read_settings(options.config)
        options.threads, options.blocksize = options.threads or settings.threads, settings.blocksize
        options.no_optimise |= not settings.optimise
        os.environ.update(settings.environment)
        unused += settings.unused
    if unused and not options.quiet:
        _report(f"dmlrun: these settings do not apply, and are ignored: {', '.join(unused)}")
    if options.threads:
        from dmlrun_runtime.core.parallel import limit_cores

        limit_cores(options.threads)
    if options.draw:
        from dmlrun.inspection.drawing import check_path

        check_path(options.draw)


def _run(options: Namespace, owns_process: bool) -> None:
    _configure(options)
    if options.preview:
        from dmlrun.cli.site.starting import preview

        preview(options)
        return
    if options.worker is not None:
        from dmlrun.cli.site.starting import serve

        serve(options)
    if options.file is None and options.script is None and sys.stdin and sys.stdin.isatty():
        _converse(options)
        return
    if owns_process:
        interrupts.end_promptly()
    if options.file and options.file.suffix == ".inst":
        _run_instructions(options)
    else:
        _run_script(options)


def _profile(options: Namespace) -> Profile | None:
    from dmlrun.execution.link.profile import Profile

    return None if options.stats is None and not options.draw else Profile()


@contextmanager
def _reported(
    options: Namespace, profile: Profile | None, explain: Callable[[], str], draw: Callable[[], Any]
) -> Iterator[Session]:
    """Gives the session for a run, and reports before and after it as the flags ask."""
    from dmlrun.inspection.progress import loops_shown
    from dmlrun_runtime.state.placement import Places
    from dmlrun_runtime.state.session import Session

    places = Places(options.gpu, options.exec, options.blocksize)
    if options.explain:
        _report(explain())
    with loops_shown() as output:
        yield Session(options.seed, places, output)
    if profile and options.stats is not None and not options.check:
        _report(profile.report(places, options.stats))
    if options.draw:
        from dmlrun.inspection.drawing import save

        save(draw(), options.draw)


def _run_instructions(options: Namespace) -> None:
    from dmlrun.api.instructions import run_plan
    from dmlrun.inspection.explain import explain
    from dmlrun.passes.instruction_plan import plan_instructions
    from dmlrun_generated.parser import READER

    def draw() -> Any:
        from dmlrun.inspection.drawing import draw

        return draw([function], profile)

    profile = _profile(options)
    function = plan_instructions(READER.parse_all(read_source(options.file), options.dialect), {})._replace(results=())
    with _reported(options, profile, lambda: explain(function, (), {}), draw) as session:
        if not options.check:
            run_plan(function, (), options.dialect, session, profile)


def _run_script(options: Namespace) -> None:
    # First, while the stack is shallow: deep in other imports, CPython may map and unmap a chunk of it at every call.
    import numpy  # noqa: F401

    from dmlrun.api.executable import Executable
    from dmlrun.api.program import Program
    from dmlrun.execution.link.failures import deep_recursion

    profile = _profile(options)
    script = options.file or (_piped() if options.script is None else options.script)
    program = Program(script, (), (), options.arguments, not options.no_optimise)
    tracing = options.lineage is not None and options.reuses is None
    executable = Executable(program.compilation(), profile, tracing, options.reuses)
    with _reported(options, profile, executable.explain, executable.draw) as session:
        if options.check:
            from dmlrun.inspection.checking import check_kinds

            with deep_recursion():
                executable.compilation.compile_all()
                check_kinds(executable.compilation)
        else:
            executable.run((), session)


def _piped() -> str:
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig") if sys.stdin else ""
    except UnicodeError:
        raise FileError("the script on standard input is not UTF-8 text") from None
    if not text:  # as in a job whose -f was forgotten
        raise ArgumentError("there is no script, and no terminal for a prompt", "add -f FILE or -s TEXT")
    return text.replace("\r\n", "\n")


def _converse(options: Namespace) -> None:
    from dmlrun.api.interactive.prompt import converse, shown
    from dmlrun.api.interactive.workspace import Workspace

    if options.check:
        raise ArgumentError("-check needs a script", "add -f FILE")
    workspace = Workspace({}, options.arguments)

    def run(text: str) -> None:
        profile = _profile(options)
        cell = workspace.compile(text, profile, not options.no_optimise)
        with _reported(options, profile, cell.executable.explain, cell.executable.draw) as session:
            if options.seed is not None:
                options.seed += 1  # for the next cell
            value = workspace.run(cell, session)
        if value is not None:
            print(shown(value))

    converse(workspace, run, _report_fault)


def main(argv: Sequence[str] | None = None, owns_process: bool = False) -> int:
    """Runs the command and returns its exit status. If it `owns_process`, a Ctrl-C may end the process."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # scripts and data are UTF-8 in any locale, so output is too
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    options = flags.parse(argv)
    if options.version:
        print(f"dmlrun {dmlrun.__version__}")
        return 0
    try:
        _run(options, owns_process)
        sys.stdout.flush()
    except DMLError as error:
        _report(str(error) if error.place else f"dmlrun: error: {error}")
        return 1
    except KeyboardInterrupt:
        interrupts.report()
        return interrupts.STATUS
    except BrokenPipeError:
        _drop_output()
        return _BROKEN_PIPE
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            _drop_output()
            _report(f"dmlrun: error: cannot write the output: {error.strerror}")
            return 1
        if shortage := out_of_memory(error):
            _report(f"dmlrun: error: {shortage}")
            return 1
        if sys.flags.dev_mode:
            raise
        _report_fault(error)
        return _INTERNAL
    return 0
