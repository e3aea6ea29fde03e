"""Kernels: values in, value out. The spec names them, and their signatures say what they take."""
