"""Aggregates and cumulative aggregates."""
