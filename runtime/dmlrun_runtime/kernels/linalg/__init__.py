"""Solvers and decompositions of dense matrices."""
