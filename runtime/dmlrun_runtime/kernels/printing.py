"""Prints to standard output."""

from __future__ import annotations

import sys


def line(x: str) -> str:
    sys.stdout.write(x + "\n")
    return x
