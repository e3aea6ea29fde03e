"""Exact searches for near rows, none of which holds a matrix of all distances."""
