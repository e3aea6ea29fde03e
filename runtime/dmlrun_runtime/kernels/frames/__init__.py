"""Frames: tables with a name and a type for each column."""
