"""Moments, quantiles, grouped aggregates and distributions."""
