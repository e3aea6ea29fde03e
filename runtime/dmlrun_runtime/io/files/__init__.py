"""Reads and writes values in files. `store` is the way in, and each format has a module."""
