"""Lineage: the instructions that made a value, as text that can be replayed and differentiated."""
