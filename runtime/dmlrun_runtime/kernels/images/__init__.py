"""Kernels of the library's img_* functions."""
