"""Runs a plan: the linker, the faster tiers above it, parfor and lineage."""
