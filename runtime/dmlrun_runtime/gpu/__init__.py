"""The GPU back end, on CuPy. Only `back_end` and `availability` may be imported before CuPy is known to be there.

Twins take and give device matrices: CuPy arrays and `Csr`. They return NotImplemented for what they cannot do, and
for bad input, so that the CPU's kernel words every error.
"""
