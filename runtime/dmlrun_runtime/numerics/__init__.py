"""Numerical building blocks: sums, sorting, random streams and Java's number formats."""
