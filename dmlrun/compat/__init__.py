"""`from dmlrun.compat import SystemDSContext` runs programs written for the `systemds` package, with no JVM."""

import io
from contextlib import redirect_stdout
from importlib.util import find_spec

from dmlrun.compiler.library import INSTALL_HINT

if find_spec("systemds") is None:
    raise ModuleNotFoundError(INSTALL_HINT, name="systemds")

with redirect_stdout(io.StringIO()):  # as it loads, systemds prints a warning about a part that has no use here
    from dmlrun.compat.context import SystemDSContext

__all__ = ["SystemDSContext"]
