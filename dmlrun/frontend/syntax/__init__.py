"""DML text to a syntax tree. The generator uses this too, so it depends on nothing generated."""
