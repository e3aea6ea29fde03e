# Generated from spec/ by `make generate`. Do not edit.
"""The instruction parser, the operator factories and the compiler's tables."""
