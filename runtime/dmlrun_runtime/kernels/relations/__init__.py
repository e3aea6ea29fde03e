"""Joins, groups and sets, on keys of any value."""
