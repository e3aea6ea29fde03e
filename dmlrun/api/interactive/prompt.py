"""The prompt that `dmlrun` opens when it is given no script."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import dmlrun
from dmlrun.api.interactive.workspace import Workspace
from dmlrun.execution.exchange import from_python
from dmlrun.execution.link.failures import deep_recursion
from dmlrun.frontend import library
from dmlrun.frontend.builtins import forms_of
from dmlrun.frontend.syntax.statements import parse_cell
from dmlrun_generated.builtins import BUILTINS
from dmlrun_runtime.core import kinds, passwords
from dmlrun_runtime.core.errors import DMLError, ParseError, Source, UndefinedError, did_you_mean
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import describe, kind_of
from dmlrun_runtime.kernels.control.printing import matrix_text
from dmlrun_runtime.state.placement import Placed, local

_ROWS, _COLS = 10, 10  # that are shown of a matrix
_HISTORY_LINES = 1000
_ASKING = re.compile(r"(?:help\b|\?) ?\(?([\w.:]*)\)?")  # help lm, help(lm) or ?lm
_HELP = """\
Type DML. An expression is shown, and variables and functions stay for later lines.
A statement that is not finished goes on in the next line. Write `} else {` on one line.
  help NAME   describes a function     Tab      completes a name
  vars        lists the variables      Ctrl-C   stops what is running, and keeps the variables
  quit        leaves, as does Ctrl-D"""


def converse(workspace: Workspace, run: Callable[[str], None], report_fault: Callable[[Exception], None]) -> None:
    """Reads cells and gives each to `run`. A cell that fails does not end the session."""
    history = _History(workspace)
    print(f"dmlrun {dmlrun.__version__}. Type help for help, and quit to leave.")
    while True:
        try:
            text = _read_cell()
            history.keep(text)
            words = [] if text.strip() in workspace.variables else text.split()
            if words in (["quit"], ["exit"], ["quit()"], ["exit()"], ["q()"]):
                return
            if words == ["vars"]:
                for name, value in sorted(workspace.variables.items()):
                    print(f"{name}: {describe(from_python(name, value))}")
            elif "help" not in workspace.functions and (asked := _ASKING.fullmatch(" ".join(words))):
                print(_help(asked[1], workspace) if asked[1] else _HELP)
            elif len(words) == 1 and words[0] in _names(workspace):  # a variable would have left no words
                print(_help(words[0], workspace))
            elif re.match(r"\s*else(?![\w.])", text):
                raise ParseError("the if has already run", "write `} else {` on one line")
            elif text.strip():
                run(text)
        except DMLError as error:
            print(error if error.place else f"error: {error}", file=sys.stderr)
        except KeyboardInterrupt:
            print("\ninterrupted", file=sys.stderr)
        except EOFError:
            print()
            return
        except OSError:  # the terminal has gone
            raise
        except Exception as fault:
            report_fault(fault)


def _read_cell() -> str:
    text = input("dml> ")
    while _is_unfinished(text):
        text += "\n" + input("...> ")
    return text


def _is_unfinished(text: str) -> bool:
    try:
        with deep_recursion():
            parse_cell(Source("", text))
    except ParseError as error:
        return error.message.endswith(("is never closed", "comment never ends", "found the end of the script"))
    except DMLError:
        pass
    return False


def shown(value: Any) -> str:
    """Returns the text that the prompt shows for a value: a corner, if it is large."""
    if isinstance(value, list | dict):
        items = value.items() if isinstance(value, dict) else enumerate(value, 1)
        return "\n".join(f"[{key}] {shown(item)}" for key, item in items) or "an empty list"
    held = from_python("the value", value)
    if kind_of(held) & kinds.SCALAR:
        return scalar_text(held)
    if isinstance(value, Placed):  # it may not come here
        return repr(value)
    if kind_of(held) == kinds.FRAME:
        return f"{describe(held)}\n{value.head(_ROWS).iloc[:, :_COLS].to_string(index=False)}"
    corner = f", of which the first {min(_ROWS, held.shape[0])}x{min(_COLS, held.shape[1])}"
    cells = matrix_text(local(held), _ROWS, _COLS)
    return f"{describe(held)}{corner * (held.shape[0] > _ROWS or held.shape[1] > _COLS)}\n{cells}".rstrip()


def _help(name: str, workspace: Workspace) -> str:
    from inspect import signature

    from dmlrun.api.functions import library_function
    from dmlrun.api.functions.describing import docstring_of, signature_of

    namespace, _, member = name.rpartition("::")
    if own := workspace.sourced_function(namespace, member) if namespace else workspace.functions.get(name):
        return f"{name}{signature_of(own)}\n\n{docstring_of(own)}".rstrip()
    if name in BUILTINS:
        return _builtin_help(name)
    if function := library_function(name):
        return f"{name}{signature(function)}\n\n{function.__doc__ or ''}".rstrip()
    raise UndefinedError(f"there is no function {name}", did_you_mean(name, _names(workspace)))


def _builtin_help(name: str) -> str:
    parameters = (each for form in BUILTINS[name] for each in form.parameters)
    defaults = dict.fromkeys(f"{each.name}={each.default}" for each in parameters if each.default)
    return "\n".join([*forms_of(name), *([f"Defaults: {', '.join(defaults)}"] if defaults else [])])


def _names(workspace: Workspace) -> list[str]:
    builtins = filter(str.isidentifier, BUILTINS)
    return sorted({*workspace.variables, *workspace.functions, *builtins, *library.function_names()})


class _History:
    """Line editing, completion and the lines of earlier sessions, where Python has readline."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._matches: list[str] = []
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        self._path = Path(state, "dmlrun", "history")
        self._earlier: list[str] = []
        self._typed: list[str] = []
        with suppress(OSError):
            self._earlier = self._path.read_text(encoding="utf-8", errors="replace").splitlines()
        with suppress(ImportError):
            import readline

            for line in self._earlier:
                readline.add_history(line)
            readline.set_completer(self._complete)
            readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")

    def _complete(self, start: str, number: int) -> str | None:
        if number == 0:
            self._matches = [name for name in _names(self._workspace) if name.startswith(start)]
        return self._matches[number] if number < len(self._matches) else None

    def keep(self, text: str) -> None:
        """Saves a cell. Once a session has used a database, any string may be the password, so all are masked."""
        self._typed += filter(str.strip, text.split("\n"))
        typed = "\n".join(self._typed)
        lines = (passwords.masked_program(typed) if passwords.may_be_in(typed) else typed).splitlines()
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            kept = [*self._earlier, *lines][-_HISTORY_LINES:]
            self._path.write_text("".join(f"{line}\n" for line in kept), encoding="utf-8", errors="replace")
