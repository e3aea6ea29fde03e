"""Encodes frames as matrices, and decodes them."""
