"""Operators as objects that a caller applies to arrays. The generated factories make them."""
