"""Which back end the operators on bands work for. Spark and the disk may both hold values in one process."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

# The class of a `BandedBackEnd`, as values outlast the run. Its `working()` sets this.
at_work: ContextVar[Any] = ContextVar("at_work")
