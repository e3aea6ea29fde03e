"""Kernels that act on lists, variables, calls and output."""
