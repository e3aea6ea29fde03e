"""Compiles a hot loop or recursion of scalars, cells and small matrices to machine code, for the inputs that it meets.

The loop starts in Python and moves over between two iterations. Whatever the native code cannot do, it asks
Python to do: an opcode that it lacks, and any step that is about to fail, so that the error is the usual one.
"""
