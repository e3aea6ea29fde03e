"""Starts the back end."""

from dmlrun_runtime.errors import UnavailableError
from dmlrun_runtime.placement import BackEnd, Places


def start(places: Places) -> BackEnd:
    raise UnavailableError("dmlrun has no GPU back end")
