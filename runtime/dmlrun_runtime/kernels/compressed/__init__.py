"""Lossless column compression, and the kernels that work on the compressed form."""
