"""Kernels that treat every column of a matrix alike, and skip its gaps (NaN)."""
