"""Kernels of matrix factorisations, each of which treats the rows of a factor one by one."""
