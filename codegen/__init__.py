"""Loads and checks spec/, then emits generated/ and the reference pages. Run it with `make generate`."""
