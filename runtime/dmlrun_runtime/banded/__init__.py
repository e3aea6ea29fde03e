"""Matrices and frames as bands of rows, and a graph of the steps that make them. A `Runner` computes the graph."""
