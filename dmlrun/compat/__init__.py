"""`from dmlrun.compat import SystemDSContext` runs programs written for the `systemds` package, with no JVM."""

from importlib.util import find_spec

from dmlrun.compat.loading import import_systemds
from dmlrun.frontend.library import INSTALL_HINT

if find_spec("systemds") is None:
    raise ModuleNotFoundError(INSTALL_HINT, name="systemds")

import_systemds()

from dmlrun.compat.context import SystemDSContext  # noqa: E402

__all__ = ["SystemDSContext"]
