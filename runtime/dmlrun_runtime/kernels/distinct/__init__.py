"""Distinct values: their counts, and the values themselves. NaN is one value, and so are 0 and -0."""
