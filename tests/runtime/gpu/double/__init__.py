"""A strict stand-in for CuPy, for machines with no GPU.

Its arrays refuse to mix with the host's, and each call must suit the signature and the types of the real CuPy, which
is installed. Each CUDA source is compiled by NVRTC, and then by g++ to be run on the CPU.
"""
