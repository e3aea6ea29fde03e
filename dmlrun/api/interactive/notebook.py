"""The `%%dml` magic of IPython and Jupyter."""

from __future__ import annotations

from typing import Any

from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from IPython.display import display

from dmlrun.api.interactive.workspace import Workspace
from dmlrun.execution.link.profile import Profile
from dmlrun.inspection.progress import loops_shown
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.state.placement import EXEC_MODES, Places
from dmlrun_runtime.state.session import Session


@magics_class
class DMLMagics(Magics):  # type: ignore[misc]
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._workspace = Workspace(shell.user_ns)

    @no_var_expand  # or IPython would run what is between the braces of a line as Python
    @magic_arguments()
    @argument("-explain", "--explain", action="store_true", help="print the plan")
    @argument("-stats", "--stats", action="store_true", help="print the time by opcode and by line")
    @argument("-draw", "--draw", action="store_true", help="draw the plan, with the times of this run")
    @argument("-seed", "--seed", type=int, help="make every unseeded random call repeat")
    @argument("-gpu", "--gpu", nargs="?", const=True, default=False, choices=["force"], help="use the GPU")
    @argument("-exec", "--exec", choices=EXEC_MODES, default="hybrid", help="when to use Spark")
    @line_cell_magic
    def dml(self, line: str, cell: str | None = None) -> Any:
        """Runs a cell of DML on the notebook's variables, and sets those that it assigns.

        An expression at its end is shown. `%dml expression` gives the value of one line, and takes no options.
        """
        options = parse_argstring(self.dml, "" if cell is None else self.shell.var_expand(line))
        profile = Profile() if options.stats or options.draw else None
        try:
            places = Places(options.gpu, options.exec)
            compiled = self._workspace.compile(line if cell is None else cell, profile)
            if options.explain:
                print(compiled.executable.explain())
            with loops_shown() as output:
                value = self._workspace.run(compiled, Session(options.seed, places, output))
        except DMLError as error:
            lines = str(error).splitlines()
            vars(error)["_render_traceback_"] = lambda: lines  # the place in the cell, without Python's frames
            raise
        if profile and options.stats:
            print(profile.report(places))
        if options.draw:
            display(compiled.executable.draw())
        return value
