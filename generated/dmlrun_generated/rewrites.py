# Generated from spec/ by `make generate`. Do not edit.
"""The rewrites, in the order that they are tried."""

from dmlrun_runtime.builtin import Rewrite

REWRITES: list[Rewrite] = []
