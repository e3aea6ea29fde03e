"""The frame value."""

from dmlrun_runtime import kinds
from dmlrun_runtime.values import Composite


class Frame(Composite):
    kind = kinds.FRAME
