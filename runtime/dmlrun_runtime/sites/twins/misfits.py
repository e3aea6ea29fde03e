"""Errors of shape, which Spark reports in the same way."""

from dmlrun_runtime.merging.misfits import rejected, stand_in

__all__ = ["rejected", "stand_in"]
