"""Loops written in a subset of Python and compiled to machine code by LLVM.

Numba would do this too, but it takes about a second to load, and llvmlite a tenth of that.
"""
