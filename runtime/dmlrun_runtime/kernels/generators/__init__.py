"""Kernels that make a matrix from scalars."""
